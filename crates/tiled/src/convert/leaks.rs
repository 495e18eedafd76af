//! Rectangles that become gas leaks.

use fixmunk_leak::{Drain, Falloff, LeakDef, Pulse, Tank, Turbulence};
use fixmunk_math::{Angle, Fx, Rot, Wide, WideVec2, wide_vec2};
use fixmunk_parts::text::LeakText;
use fixmunk_parts::{LeakSpec, LoadError};

use super::Scale;
use super::carriers::Carriers;
use super::items::Item;
use crate::geometry::radians;
use crate::read::{Lookup, Outline};

/// A way to blow, before the object is turned.
#[derive(Clone, Copy)]
enum Direction {
    Right = 0,
    Up = 90,
    Left = 180,
    Down = 270,
}

impl Direction {
    const NAMES: [(&str, Self); 4] =
        [("right", Self::Right), ("up", Self::Up), ("left", Self::Left), ("down", Self::Down)];

    /// Along the longer side, or up and down in a square.
    fn of(size: WideVec2, force: Wide) -> Self {
        match (size.x > size.y, force >= Wide::ZERO) {
            (true, true) => Self::Right,
            (true, false) => Self::Left,
            (false, true) => Self::Up,
            (false, false) => Self::Down,
        }
    }

    /// The middle of the edge that it blows from, and its length and width.
    fn across(self, size: WideVec2) -> (WideVec2, [Wide; 2]) {
        let WideVec2 { x, y } = size;
        match self {
            Self::Right => (wide_vec2(0, y / 2), [x, y]),
            Self::Left => (wide_vec2(x, y / 2), [x, y]),
            Self::Up => (wide_vec2(x / 2, y), [y, x]),
            Self::Down => (wide_vec2(x / 2, 0), [y, x]),
        }
    }
}

pub fn leak(
    item: &Item<'_>,
    scale: &Scale,
    carriers: &Carriers<'_>,
) -> Result<LeakText, LoadError> {
    let (object, properties) = (item.object, &item.properties);
    let has_box =
        matches!(object.outline, Outline::Rectangle | Outline::Ellipse | Outline::Capsule);
    if !has_box || object.size.x.min(object.size.y) <= Wide::ZERO {
        return Err(object.place.refuse("a Leak must be a rectangle, with a width and a height"));
    }
    let force =
        properties.get("Force")?.map_or(Ok(scale.force), |force| force.times(scale.force))?;
    let (direction, force) = match properties.choose("Direction", &Direction::NAMES)? {
        Some(direction) => (direction, force),
        None => (Direction::of(object.size, force), force.abs()),
    };
    let (mouth, size) = direction.across(object.size);
    let [length, width] = size.map(|pixels| scale.metres(pixels));
    let angle = radians(Wide::from(direction as i32) - object.rotation);
    let mut def = LeakDef {
        end_width: properties.parse("EndWidth")?.map(|pixels| scale.metres(pixels)),
        falloff: falloff(properties, scale)?.unwrap_or_default(),
        recoil: properties.parse("Recoil")?.unwrap_or(Fx::ONE),
        shadows: properties.flag("Shadows")?.unwrap_or(false),
        tank: tank(properties, scale)?,
        pulse: pulse(properties)?,
        turbulence: turbulence(properties)?,
        on: properties.flag("On")?.unwrap_or(true),
        ..LeakDef::new(item.locate(mouth, scale)?, angle, length, width, force)
    };
    let carrier =
        properties.get("Body")?.and_then(|body| carriers.find(body).transpose()).transpose()?;
    if let Some(carrier) = carrier {
        def.origin = Rot::from_angle(carrier.angle).unrotate(def.origin - carrier.position);
        def.angle -= carrier.angle;
    }
    Ok(LeakText::of(&LeakSpec {
        body: carrier.map(|carrier| carrier.name.clone()),
        def,
        saved: true,
    }))
}

fn falloff(properties: &Lookup<'_>, scale: &Scale) -> Result<Option<Falloff>, LoadError> {
    let Some(falloff) = properties.get("Falloff")? else { return Ok(None) };
    if falloff.value.contains(',') {
        let shares = falloff.value.split(',').map(|share| share.trim().parse());
        let shares = shares.collect::<Result<_, _>>().map_err(|why| falloff.bad(why))?;
        return Ok(Some(Falloff::Curve(shares)));
    }
    let quarter =
        properties.parse("FalloffDistance")?.map_or(Fx::ONE, |pixels| scale.metres(pixels));
    let choices = [
        ("linear", Falloff::Linear),
        ("constant", Falloff::Constant),
        ("quadratic", Falloff::Quadratic),
        ("smooth", Falloff::Smooth),
        ("inverse square", Falloff::InverseSquare(quarter)),
    ];
    falloff.choose(&choices).map(Some)
}

fn tank(properties: &Lookup<'_>, scale: &Scale) -> Result<Option<Tank>, LoadError> {
    let Some(impulse) = properties.get("Tank")? else { return Ok(None) };
    let drain =
        properties.choose("Drain", &[("fading", Drain::Fading), ("steady", Drain::Steady)])?;
    Ok(Some(Tank { drain: drain.unwrap_or_default(), ..Tank::new(impulse.times(scale.force)?) }))
}

/// One of the two times stands for both.
fn pulse(properties: &Lookup<'_>) -> Result<Option<Pulse>, LoadError> {
    let (on, off): (Option<Fx>, _) = (properties.parse("PulseOn")?, properties.parse("PulseOff")?);
    let delay = properties.parse("PulseDelay")?.unwrap_or_default();
    Ok(on.or(off).zip(off.or(on)).map(|(on, off)| Pulse { on, off, delay }))
}

fn turbulence(properties: &Lookup<'_>) -> Result<Option<Turbulence>, LoadError> {
    let Some(strength) = properties.parse("Turbulence")? else { return Ok(None) };
    let (usual, veer) = (Turbulence::default(), properties.parse("Veer")?);
    Ok(Some(Turbulence {
        strength,
        veer: veer.map_or(usual.veer, |degrees| Angle::from_degrees(degrees).to_fx()),
        period: properties.parse("GustPeriod")?.unwrap_or(usual.period),
        stream: properties.parse("Stream")?.unwrap_or(usual.stream),
    }))
}
