//! Walks the layers, and decides what each object is.

use std::collections::BTreeMap;

use fixmunk_math::{Angle, Vec2, Wide, WideVec2};
use fixmunk_parts::LoadError;
use fixmunk_parts::text::BodyKindText;

use super::Scale;
use crate::geometry::{Transform, narrow, radians};
use crate::mapping::Rule;
use crate::read::{Chunk, Content, Layer, Lookup, Map, Object, Outline, Place, fold};
use crate::{Importer, Role};

/// An object, and what it means.
pub struct Item<'a> {
    pub object: &'a Object,
    /// Its name in the level, once [assigned](super::names::assign).
    pub name: String,
    /// Its type.
    pub kind: Option<&'a str>,
    pub role: Role,
    /// Whether it leaves a marker, which a body of an unknown type does too.
    pub is_marked: bool,
    /// The part of which it is a copy.
    pub part: Option<String>,
    /// The property that scales its mass.
    pub mass_scale: Option<&'a str>,
    /// Its own, its template's and its tile's, and the defaults of its type.
    pub properties: Lookup<'a>,
    /// Those of its layers and the map, which give defaults for bodies alone.
    pub surroundings: Lookup<'a>,
    offset: WideVec2,
}

/// A tile layer, with what its groups and the map hand down.
pub struct TileLayer<'a> {
    pub place: &'a Place,
    pub chunks: &'a [Chunk],
    pub offset: WideVec2,
    pub properties: Lookup<'a>,
}

/// All that a map holds, outside the layers that are ignored.
#[derive(Default)]
pub struct Survey<'a> {
    pub items: Vec<Item<'a>>,
    pub layers: Vec<TileLayer<'a>>,
}

struct Walk<'a> {
    importer: &'a Importer,
    /// The catalogue's parts, by folded name.
    parts: BTreeMap<String, String>,
    survey: Survey<'a>,
}

impl<'a> Survey<'a> {
    pub fn of(
        map: &'a Map,
        properties: &Lookup<'a>,
        importer: &'a Importer,
    ) -> Result<Self, LoadError> {
        let parts =
            importer.catalogue.names().into_iter().map(|name| (fold(&name), name)).collect();
        let mut walk = Walk { importer, parts, survey: Self::default() };
        walk.layers(&map.layers, WideVec2::ZERO, properties)?;
        Ok(walk.survey)
    }
}

impl<'a> Walk<'a> {
    fn layers(
        &mut self,
        layers: &'a [Layer],
        offset: WideVec2,
        outer: &Lookup<'a>,
    ) -> Result<(), LoadError> {
        for layer in layers.iter().filter(|layer| !self.importer.mapping.ignores(&layer.name)) {
            let offset = offset + layer.offset;
            let properties = Lookup::default().or([&layer.properties]).or_all(outer);
            match &layer.content {
                Content::Group(layers) => self.layers(layers, offset, &properties)?,
                Content::Tiles(chunks) => {
                    self.survey.layers.push(TileLayer {
                        place: &layer.place,
                        chunks,
                        offset,
                        properties,
                    });
                }
                Content::Objects(objects) => {
                    for object in objects {
                        let item = self.item(object, offset, properties.clone())?;
                        self.survey.items.push(item);
                    }
                }
            }
        }
        Ok(())
    }

    fn item(
        &self,
        object: &'a Object,
        offset: WideVec2,
        surroundings: Lookup<'a>,
    ) -> Result<Item<'a>, LoadError> {
        let mapping = &self.importer.mapping;
        let mapped_name = object.name.as_deref().filter(|name| mapping.rule(name).is_some());
        let kind = object.kind()?.or(mapped_name);
        let rule = kind.and_then(|kind| mapping.rule(kind));
        let (role, part) = self.meaning(kind, rule);
        let item = Item {
            object,
            name: String::new(),
            kind,
            role,
            is_marked: role == Role::Marker,
            part,
            mass_scale: rule.and_then(|rule| rule.mass_scale.as_deref()),
            properties: object.properties().or(rule.map(|rule| &rule.properties)),
            surroundings,
            offset,
        };
        let role = item.refined_role(rule.is_some())?;
        Ok(Item { role, is_marked: item.is_marked || role == Role::Marker, ..item })
    }

    /// The role and the part that a type stands for.
    fn meaning(&self, kind: Option<&str>, rule: Option<&Rule>) -> (Role, Option<String>) {
        match (rule, kind.map(fold)) {
            (Some(rule), _) => (rule.role, rule.part.clone()),
            (None, None) => (Role::Wall, None),
            (None, Some(kind)) if kind == "leak" => (Role::Leak, None),
            (None, Some(kind)) => match self.parts.get(&kind) {
                Some(part) => (Role::Part, Some(part.clone())),
                None => (Role::Marker, None),
            },
        }
    }
}

impl<'a> Item<'a> {
    /// The role of its type, as its properties and its outline amend it.
    fn refined_role(&self, is_mapped: bool) -> Result<Role, LoadError> {
        let asks_for_body = !is_mapped && self.properties.get("bodyType")?.is_some();
        Ok(match self.role {
            Role::Part if self.properties.flag("Player")? == Some(true) => Role::Player,
            Role::Wall | Role::Body if !self.object.has_extent() => Role::Marker,
            Role::Wall | Role::Body if self.body_properties().flag("solid")? == Some(false) => {
                Role::Nothing
            }
            Role::Marker if !(asks_for_body && self.object.has_extent()) => Role::Marker,
            Role::Wall | Role::Body | Role::Marker => match self.body_kind()? {
                BodyKindText::Static => Role::Wall,
                BodyKindText::Dynamic | BodyKindText::Kinematic => Role::Body,
            },
            role => role,
        })
    }

    pub fn body_properties(&self) -> Lookup<'a> {
        self.properties.clone().or_all(&self.surroundings)
    }

    pub fn body_kind(&self) -> Result<BodyKindText, LoadError> {
        use BodyKindText::{Dynamic, Kinematic, Static};
        let kinds = [("static", Static), ("dynamic", Dynamic), ("kinematic", Kinematic)];
        let default = if self.role == Role::Body { Dynamic } else { Static };
        Ok(self.body_properties().choose("bodyType", &kinds)?.unwrap_or(default))
    }

    /// The factor by which its mass is scaled, if any.
    pub fn mass_factor(&self) -> Result<Option<Wide>, LoadError> {
        let Some(property) = self.mass_scale.and_then(|name| self.properties.get(name).transpose())
        else {
            return Ok(None);
        };
        let (property, factor) = (property.clone()?, property?.parse::<Wide>()?);
        if factor <= Wide::ZERO {
            return Err(property.bad("it scales a mass, so it must be more than 0"));
        }
        Ok(Some(factor))
    }

    /// Its origin in the level, from the top-left corner of its box: the middle, if it has a box.
    pub fn centre(&self) -> WideVec2 {
        match self.object.outline {
            Outline::Rectangle | Outline::Ellipse | Outline::Capsule => self.object.size / 2,
            Outline::Polygon(_) | Outline::Polyline(_) | Outline::None => WideVec2::ZERO,
        }
    }

    /// Where a point, given from the top-left corner of its box, is in the level.
    pub fn locate(&self, point: WideVec2, scale: &Scale) -> Result<Vec2, LoadError> {
        let to_level =
            Transform::object(self.object).then(Transform::shift(self.offset)).then(scale.to_level);
        narrow(to_level.apply(point)).map_err(|cause| self.object.place.error(cause))
    }

    pub fn position(&self, scale: &Scale) -> Result<Vec2, LoadError> {
        self.locate(self.centre(), scale)
    }

    pub fn angle(&self) -> Angle {
        radians(-self.object.rotation)
    }
}
