//! The bodies that a leak's `Body` property may refer to.

use std::collections::BTreeMap;

use fixmunk_math::{Angle, Rot, Vec2, vec2};
use fixmunk_parts::text::{BodyText, Given};
use fixmunk_parts::{LoadError, Part, Placement};

use super::items::Item;
use crate::read::Property;

/// A body of the level, and where it starts.
pub struct Carrier {
    pub name: String,
    pub position: Vec2,
    pub angle: Angle,
}

impl Carrier {
    pub fn body(name: &str, body: &BodyText) -> Self {
        let (position, angle) =
            (body.position.value_or(Vec2::ZERO), body.angle.value_or(Angle::ZERO));
        Self { name: name.into(), position, angle }
    }

    /// The body of a copy, if its part has just one.
    pub fn copy(name: &str, part: &Part, placement: &Placement) -> Option<Self> {
        let (id, body) = part.bodies.at(0).filter(|_| part.bodies.len() == 1)?;
        let (offset, angle) = match (body.def.position, body.def.angle) {
            (offset, angle) if placement.flip => (vec2(-offset.x, offset.y), -angle),
            unflipped => unflipped,
        };
        Some(Self {
            name: format!("{name}/{id}"),
            position: placement.position + Rot::from_angle(placement.angle).rotate(offset),
            angle: placement.angle + angle,
        })
    }
}

/// The carriers, by their objects' ids and by their names.
#[derive(Default)]
pub struct Carriers<'a> {
    names: BTreeMap<u32, &'a str>,
    carriers: BTreeMap<&'a str, Option<Carrier>>,
}

impl<'a> Carriers<'a> {
    pub fn add(&mut self, item: &'a Item<'_>, carrier: Option<Carrier>) {
        self.names.extend(item.object.id.map(|id| (id, &*item.name)));
        self.carriers.insert(&item.name, carrier);
    }

    /// Tiled saves a reference to an object as its id, and an unset one as 0.
    pub fn find(&self, reference: &Property) -> Result<Option<&Carrier>, LoadError> {
        let name = match reference.value.parse() {
            Ok(0) => return Ok(None),
            Ok(id) => self.names.get(&id).copied(),
            Err(_) => Some(&*reference.value),
        };
        match name.and_then(|name| self.carriers.get(name)) {
            Some(Some(carrier)) => Ok(Some(carrier)),
            Some(None) => {
                Err(reference
                    .bad("that part has several bodies, so put the leak in the part's file"))
            }
            None => {
                Err(reference
                    .bad("expected the id of a body or a part, or a name that only it has"))
            }
        }
    }
}
