//! An object of an object layer, a template or a tile's collision shapes.

use std::rc::Rc;

use fixmunk_math::{Wide, WideVec2};
use fixmunk_parts::LoadError;

use super::cells::Gid;
use super::element::{Element, Place};
use super::properties::{Lookup, Properties};
use super::tileset::{PlacedTile, Tilesets};

#[derive(Clone, Debug)]
pub enum Outline {
    Rectangle,
    Ellipse,
    Capsule,
    Polygon(Rc<[WideVec2]>),
    Polyline(Rc<[WideVec2]>),
    /// A point, or a piece of text.
    None,
}

impl Outline {
    /// The most corners that it can have once it is placed.
    pub fn corners(&self) -> u64 {
        match self {
            Self::Rectangle => 4,
            Self::Ellipse | Self::Capsule => 34,
            Self::Polygon(points) | Self::Polyline(points) => points.len() as u64,
            Self::None => 0,
        }
    }
}

/// An object, with whatever it does not say itself taken from its template. Lengths are pixels.
#[derive(Debug)]
pub struct Object {
    pub place: Place,
    pub id: Option<u32>,
    pub name: Option<Rc<str>>,
    /// The point about which it turns.
    pub position: WideVec2,
    pub size: WideVec2,
    /// Degrees, clockwise.
    pub rotation: Wide,
    pub outline: Outline,
    pub tile: Option<PlacedTile>,
    kind: Option<String>,
    properties: Properties,
    template: Option<Rc<Self>>,
}

impl Object {
    /// Without `tilesets`, the object has no tile.
    pub fn read(
        element: &Element,
        template: Option<Rc<Self>>,
        tilesets: Option<&Tilesets>,
    ) -> Result<Self, LoadError> {
        let base = template.as_deref();
        let tile = match (tilesets, element.parse("gid")?.map(Gid)) {
            (Some(tilesets), Some(gid)) if gid.number() != 0 => {
                Some(tilesets.find(gid, &element.place)?)
            }
            _ => base.and_then(|base| base.tile.clone()),
        };
        let base_size = base.map_or(WideVec2::ZERO, |base| base.size);
        let mut size = WideVec2::new(
            element.pixels("width")?.unwrap_or(base_size.x),
            element.pixels("height")?.unwrap_or(base_size.y),
        );
        if let Some(natural) = tile.as_ref().map(PlacedTile::size) {
            let or_natural = |given, natural| if given == Wide::ZERO { natural } else { given };
            size = WideVec2::new(or_natural(size.x, natural.x), or_natural(size.y, natural.y));
        }
        let outline = read_outline(element)?.or_else(|| base.map(|base| base.outline.clone()));
        Ok(Self {
            place: element.place.clone(),
            id: element.parse("id")?,
            name: element.label("name")?.map(Rc::from).or_else(|| base?.name.clone()),
            position: element.pixel_pair("x", "y")?,
            size,
            rotation: element
                .parse("rotation")?
                .or(base.map(|base| base.rotation))
                .unwrap_or_default(),
            outline: outline.unwrap_or(Outline::Rectangle),
            tile,
            kind: element.kind()?.map(String::from),
            properties: Properties::read(element),
            template,
        })
    }

    /// Whether it is more than a point.
    pub fn has_extent(&self) -> bool {
        match &self.outline {
            Outline::None => false,
            Outline::Polygon(points) | Outline::Polyline(points) => points.len() > 1,
            Outline::Rectangle | Outline::Ellipse | Outline::Capsule => self.size != WideVec2::ZERO,
        }
    }

    /// The point about which it turns, from the top-left corner of its box.
    pub fn anchor(&self) -> WideVec2 {
        let share = self.tile.as_ref().map_or(WideVec2::ZERO, |tile| tile.tileset.anchor);
        WideVec2::new(self.size.x * share.x, self.size.y * share.y)
    }

    /// Its own properties, then its template's.
    pub fn own_properties(&self) -> Lookup<'_> {
        Lookup::default()
            .or([&self.properties])
            .or(self.template.as_ref().map(|base| &base.properties))
    }

    /// Its own properties, then its template's, then its tile's.
    pub fn properties(&self) -> Lookup<'_> {
        Lookup::default().or(self.lineage().map(|(_, properties)| properties))
    }

    /// Its `type` or `class` attribute or its `Type` property, or else its template's or tile's.
    pub fn kind(&self) -> Result<Option<&str>, LoadError> {
        for (attribute, properties) in self.lineage() {
            if attribute.is_some() {
                return Ok(attribute);
            }
            if let Some(property) = Lookup::default().or([properties]).get("type")? {
                return Ok(Some(&property.value));
            }
        }
        Ok(None)
    }

    fn lineage(&self) -> impl Iterator<Item = (Option<&str>, &Properties)> {
        let objects = [Some(self), self.template.as_deref()].into_iter().flatten();
        let tile = self.tile.as_ref().and_then(PlacedTile::details);
        (objects.map(|object| (object.kind.as_deref(), &object.properties)))
            .chain(tile.map(|tile| (tile.kind.as_deref(), &tile.properties)))
    }
}

fn read_outline(object: &Element) -> Result<Option<Outline>, LoadError> {
    for child in &object.children {
        return Ok(Some(match &*child.tag {
            "ellipse" => Outline::Ellipse,
            "capsule" => Outline::Capsule,
            "polygon" => Outline::Polygon(read_points(child)?),
            "polyline" => Outline::Polyline(read_points(child)?),
            "point" | "text" => Outline::None,
            _ => continue,
        }));
    }
    Ok(None)
}

fn read_points(outline: &Element) -> Result<Rc<[WideVec2]>, LoadError> {
    let point = |pair: &str| {
        let expected = || outline.bad("points", pair, "expected pairs such as 12,-3.5");
        let (x, y) = pair.split_once(',').ok_or_else(expected)?;
        Ok(WideVec2::new(outline.pixels_in("points", x)?, outline.pixels_in("points", y)?))
    };
    let pairs = outline.get("points").unwrap_or_default().split_whitespace();
    let mut points = pairs.map(point).collect::<Result<Vec<_>, LoadError>>()?;
    points.dedup();
    Ok(points.into())
}
