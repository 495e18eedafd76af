//! Reads one shape.

use super::{Geometry, ShapeDef, ShapeRecord};
use crate::{Body, ShapeId, Space};
use core::fmt;
use fixmunk_math::{Aabb, Vec2, Wide};

/// A view of a shape.
#[derive(Clone, Copy)]
pub struct Shape<'a> {
    pub(crate) space: &'a Space,
    slot: u32,
    pub(crate) record: &'a ShapeRecord,
}

impl<'a> Shape<'a> {
    #[inline]
    pub(crate) fn new(space: &'a Space, slot: u32) -> Self {
        Self { space, slot, record: &space.shapes[slot] }
    }

    /// Its handle.
    pub fn id(self) -> ShapeId {
        ShapeId(self.space.shapes.handle(self.slot))
    }

    /// Its key within its body.
    pub fn key(self) -> u64 {
        self.record.rank.1
    }

    /// Its body.
    pub fn body(self) -> Body<'a> {
        Body::new(self.space, self.record.body.0.slot)
    }

    /// Its definition. A polygon's points are its hull's corners, anticlockwise.
    pub fn def(self) -> &'a ShapeDef {
        &self.record.def
    }

    /// The smallest box around it, in the world.
    #[doc(alias("bb"))]
    pub fn bounds(self) -> Aabb {
        self.space.broad_phase[self.record.site].bounds
    }

    /// Its area, rounding included.
    pub fn area(self) -> Wide {
        self.record.hull.mass.area
    }

    /// The mass that it gives to a dynamic body.
    pub fn mass(self) -> Wide {
        self.def().mass.unwrap_or(self.area() * self.def().density)
    }

    /// The moment of that mass about the shape's own centre.
    pub fn moment(self) -> Wide {
        self.mass() * self.record.hull.mass.gyration_squared
    }

    /// Its centre of mass, in its body's frame.
    pub fn center_of_gravity(self) -> Vec2 {
        self.record.hull.mass.centroid
    }

    /// Its form, in the world.
    pub fn world_geometry(self) -> Geometry {
        let (position, rotation) = (self.body().position(), self.body().rotation());
        self.def().geometry.map(|point| position + rotation.rotate(point))
    }
}

impl fmt::Debug for Shape<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shape").field(&self.id()).field(self.def()).finish()
    }
}
