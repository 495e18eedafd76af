//! A leak's place in the world. The jet's own frame has the mouth at the origin and the axis along x.

use fixmunk_math::{Angle, Fx, Rot, Vec2};
use fixmunk_solver::{Query, Space};

use crate::LeakDef;
use crate::shadow::first_struck;

/// Where a leak is in the world. See [`Leak::jet`](crate::Leak::jet).
#[derive(Clone, Copy, Debug)]
pub struct Jet<'a> {
    pub(crate) def: &'a LeakDef,
    /// The middle of its mouth.
    pub origin: Vec2,
    /// The angle of its axis.
    pub angle: Angle,
    /// The direction of its axis.
    pub axis: Rot,
}

/// The place and direction of a jet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mouth {
    pub origin: Vec2,
    pub angle: Angle,
    pub axis: Rot,
}

impl Mouth {
    pub fn new(origin: Vec2, angle: Angle) -> Self {
        Self { origin, angle, axis: Rot::from_angle(angle) }
    }
}

impl Jet<'_> {
    /// Its corners, anticlockwise from the right-hand side of the mouth.
    pub fn outline(&self) -> [Vec2; 4] {
        self.def.corners().map(|corner| self.to_world(corner))
    }

    /// The share of a lane's length that the gas runs before a shape casts a shadow. The lanes run
    /// from −1, at the right-hand edge, to 1.
    pub fn reach(&self, lane: Fx, space: &Space) -> Fx {
        let struck = first_struck(self, lane.into(), space, &mut 0);
        struck.map_or(Fx::ONE, |(_, distance)| distance / self.course_of(lane.into()).length())
    }

    /// Which shapes it sees.
    pub(crate) fn query(&self) -> Query {
        self.def.filter.into()
    }

    pub(crate) fn to_world(self, local: Vec2) -> Vec2 {
        self.origin + self.axis.rotate(local)
    }

    pub(crate) fn to_local(self, world: Vec2) -> Vec2 {
        self.axis.unrotate(world - self.origin)
    }

    pub(crate) fn mouth(&self) -> Mouth {
        Mouth { origin: self.origin, angle: self.angle, axis: self.axis }
    }
}
