//! A view of one copy of a part.

use std::sync::Arc;

use fixmunk_math::{Aabb, Vec2, Wide};
use fixmunk_solver::{Body, Joint, Space};

use crate::cells::Memory;
use crate::parts::{Entry, Roster};
use crate::{Cause, Frame, Key, Knot, Part, Placement, Sprite};

/// One copy of a part, in [`Parts`](crate::Parts).
#[derive(Clone, Copy, Debug)]
pub struct Instance<'a> {
    pub(crate) number: u32,
    pub(crate) entry: &'a Entry,
    pub(crate) part: &'a Arc<Part>,
    pub(crate) roster: &'a Roster,
    pub(crate) memory: &'a Memory,
}

impl<'a> Instance<'a> {
    /// Its name.
    pub fn name(&self) -> &'a str {
        &self.entry.name
    }

    /// The [owner](Key::owner) in the keys of its bodies, joints and leaks.
    pub fn number(&self) -> u32 {
        self.number
    }

    /// Its definition.
    pub fn part(&self) -> &'a Arc<Part> {
        self.part
    }

    /// Where it was placed.
    pub fn placement(&self) -> &'a Placement {
        &self.entry.placement
    }

    /// The way from its definition's coordinates to the space's.
    pub fn frame(&self) -> Frame {
        self.roster.frame(self.number, self.placement())
    }

    /// The key of its body with this id.
    pub fn body_key(&self, id: &str) -> Result<u64, Cause> {
        Ok(Key::join(self.number, self.part.bodies.find("body", id)?.0))
    }

    /// Its body with this id, unless that has been removed.
    pub fn body<'s>(&self, space: &'s Space, id: &str) -> Option<Body<'s>> {
        space.body_with_key(self.body_key(id).ok()?)
    }

    /// Its joint with this id, unless that has broken.
    pub fn joint<'s>(&self, space: &'s Space, id: &str) -> Option<Joint<'s>> {
        space.joint_with_key(Key::join(self.number, self.part.joints.get(id)?.0))
    }

    /// The key of its leak with this id.
    pub fn leak_key(&self, id: &str) -> Option<u64> {
        Some(Key::join(self.number, self.part.leaks.get(id)?.0))
    }

    /// The value of one of its hook's variables.
    pub fn variable(&self, name: &str) -> Option<Wide> {
        let (rank, &defined) = self.part.hook.as_ref()?.variables.get(name)?;
        Some(self.memory.variables.get(Key::join(self.number, rank)).unwrap_or(defined))
    }

    /// Its attachment with this id or, failing that, the origin of its body with it.
    pub fn knot(&self, id: &str) -> Result<Knot, Cause> {
        let part = self.part;
        let (body, offset, saved) = match part.attachments.get(id) {
            Some((_, attachment)) => (&*attachment.body, attachment.offset, attachment.saved),
            None if part.bodies.get(id).is_some() => (id, Vec2::ZERO, true),
            None => {
                let known = part.attachments.names().chain(part.bodies.names());
                return Err(Cause::unknown("attachment or body", id, known));
            }
        };
        let (rank, spec) = part.bodies.find("body", body)?;
        let (body, anchor) = (Key::join(self.number, rank), self.frame().local(offset));
        Ok(Knot { body, anchor, damps: spec.damps_rope, saved })
    }

    /// The sprites that it shows, in the order to draw them: by layer, then by id.
    pub fn sprites(&self, space: &Space) -> Vec<Sprite<'a>> {
        let specs = self.part.sprites.iter();
        let mut sprites: Vec<_> =
            specs.filter_map(|(rank, id, spec)| Sprite::of(*self, space, rank, id, spec)).collect();
        sprites.sort_by_key(|sprite| sprite.spec.layer);
        sprites
    }

    /// The box round the sprites that count for it or, if none do, round its shapes.
    pub fn bounds(&self, space: &Space) -> Aabb {
        let counted = self.sprites(space).into_iter().filter(|sprite| sprite.spec.in_bounds);
        let drawn = Aabb::from_points(counted.flat_map(|sprite| sprite.corners()));
        if !drawn.is_empty() {
            return drawn;
        }
        let bodies = self.part.bodies.names().filter_map(|id| self.body(space, id));
        let shapes = bodies.flat_map(|body| body.shapes());
        shapes.map(|shape| shape.bounds()).fold(Aabb::EMPTY, Aabb::union)
    }
}
