//! From a map's layers, objects and properties to a level.

mod bodies;
mod carriers;
mod copies;
mod items;
mod leaks;
mod names;
mod summary;
mod tiles;

use fixmunk_level::{LevelFile, MarkerText, World};
use fixmunk_math::{Fx, Vec2, Wide, wide, wide_vec2};
use fixmunk_parts::text::{Num, unless};
use fixmunk_parts::{Fault, LoadError, Step};

use self::carriers::{Carrier, Carriers};
use self::items::{Item, Survey};
use crate::budget::Budget;
use crate::geometry::Transform;
use crate::limits::{MAX_BYTES, MAX_CORNERS};
use crate::read::{Lookup, Map, Place};
use crate::{Import, Importer, Role};

/// Every property that has a meaning.
#[rustfmt::skip]
pub const PROPERTIES: &[&str] = &[
    "PixelsPerMetre", "ForceScale", "GravityX", "GravityY", "Damping", "TickRate", "SleepAfter",
    "bodyType", "density", "friction", "restitution", "mass", "sensor", "solid", "Flip", "Player",
    "Force", "Direction", "EndWidth", "Falloff", "FalloffDistance", "Shadows", "Body", "Recoil", "On",
    "Tank", "Drain", "PulseOn", "PulseOff", "PulseDelay", "Turbulence", "Veer", "GustPeriod", "Stream",
];

/// How the map's numbers become the level's.
#[derive(Clone, Copy)]
struct Scale {
    pixels_per_metre: Wide,
    /// The force of a leak whose `Force` is 1.
    force: Wide,
    /// From the map's pixels to the level, whose origin is the map's bottom-left corner.
    to_level: Transform,
}

impl Scale {
    fn of(map: &Map, properties: &Lookup<'_>) -> Result<Self, LoadError> {
        let scale = |name| match properties.get(name)? {
            None => Ok(Wide::from(20)),
            Some(property) => Some(property.parse()?)
                .filter(|value| (wide!(0.001)..=wide!(1000000)).contains(value))
                .ok_or_else(|| property.bad("it must be from 0.001 to 1000000")),
        };
        let pixels_per_metre = scale("PixelsPerMetre")?;
        let from_bottom = Transform::shift(wide_vec2(0, -map.height));
        let to_level = from_bottom.then(Transform::to_metres(pixels_per_metre));
        Ok(Self { pixels_per_metre, force: scale("ForceScale")?, to_level })
    }

    fn metres(&self, pixels: Wide) -> Fx {
        (pixels / self.pixels_per_metre).to_fx()
    }
}

pub fn convert(map: &Map, importer: &Importer) -> Result<Import, LoadError> {
    let properties = Lookup::default().or([&map.properties, &importer.mapping.properties]);
    let scale = Scale::of(map, &properties)?;
    let Survey { mut items, layers } = Survey::of(map, &properties, importer)?;
    names::assign(&mut items);
    let mut file = settings(&properties)?;
    let mut corners = Budget::new("corners in the shapes of its objects and tiles", MAX_CORNERS);
    let mut text = Budget::new("bytes in its markers' properties", MAX_BYTES);

    let (tiles, solid_cells) = tiles::merged(map, &layers, &scale, &mut corners)?;
    file.bodies.extend(tiles.map(|body| (tiles::NAME.into(), body)));
    let mut carriers = Carriers::default();
    let mut copies = copies::Copies::new(&importer.catalogue);
    for item in &items {
        let name = item.name.clone();
        if item.is_marked {
            file.markers.insert(name.clone(), marker(item, &scale, &mut text)?);
        }
        match item.role {
            Role::Wall | Role::Body => {
                let body = bodies::body(item, &scale, &mut corners)?;
                carriers.add(item, Some(Carrier::body(&name, &body)));
                file.bodies.insert(name, body);
            }
            Role::Part | Role::Player => {
                let (copy, carrier) = copies.place(item, &scale, &mut file.definitions)?;
                carriers.add(item, carrier);
                let section =
                    if item.role == Role::Part { &mut file.parts } else { &mut file.players };
                section.insert(name, copy);
            }
            Role::Leak | Role::Marker | Role::Nothing => {}
        }
    }
    for item in items.iter().filter(|item| item.role == Role::Leak) {
        file.leaks.insert(item.name.clone(), leaks::leak(item, &scale, &carriers)?);
    }

    let world = (file.resolve(&importer.catalogue))
        .and_then(|level| World::with_hooks(level, 0, importer.hooks.clone()))
        .map_err(|fault| locate(fault, &items, &map.place))?;
    let (types, files) = (summary::count_types(&items), map.files.clone());
    Ok(Import { level: world.into_level(), types, solid_cells, files })
}

fn settings(properties: &Lookup<'_>) -> Result<LevelFile, LoadError> {
    let [x, y] = ["GravityX", "GravityY"].map(|name| properties.parse(name));
    Ok(LevelFile {
        gravity: unless(Vec2::new(x?.unwrap_or_default(), y?.unwrap_or_default()), Vec2::ZERO),
        damping: properties.parse("Damping")?.map(Num),
        tick_rate: properties.parse("TickRate")?.map(Num),
        sleep_after: properties.parse("SleepAfter")?.map(Num),
        ..LevelFile::new()
    })
}

fn marker(item: &Item<'_>, scale: &Scale, text: &mut Budget) -> Result<MarkerText, LoadError> {
    let size = item.object.size;
    let properties = item.object.properties().texts();
    // A template's properties are copied to each of its objects.
    let bytes = properties.iter().map(|(name, value)| (32 + name.len() + value.len()) as u64);
    text.spend(bytes.sum()).map_err(|cause| item.object.place.error(cause))?;
    Ok(MarkerText {
        kind: item.kind.map(String::from),
        position: Some(Num(item.position(scale)?)),
        angle: unless(item.angle(), Default::default()),
        size: unless(Vec2::new(scale.metres(size.x), scale.metres(size.y)), Vec2::ZERO),
        properties: properties.into_iter().map(|(name, value)| (name, value.into())).collect(),
    })
}

/// Places a fault in the level at the object from which that element came.
fn locate(fault: Fault, items: &[Item<'_>], map: &Place) -> LoadError {
    let item = match fault.element.get(1) {
        Some(Step::Key(name)) => items.iter().find(|item| item.name == *name),
        _ => None,
    };
    item.map_or(map, |item| &item.object.place).error(fault)
}
