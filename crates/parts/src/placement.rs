//! Where a copy of a part goes, and how it differs from its definition.

use fixmunk_math::{Angle, Fx, Vec2, Wide};
use fixmunk_solver::{Body, BodyId, Error, ShapeDef, Space};
use serde::{Deserialize, Serialize};

use crate::{JointSpec, Ranked};

/// Where a copy of a part goes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Placement {
    /// The name of the part.
    pub part: String,
    /// Where the part's origin is.
    pub position: Vec2,
    /// Its angle, anticlockwise.
    pub angle: Angle,
    /// Whether it is mirrored, left to right, before it is turned.
    pub flip: bool,
    /// For each link of the part's hook, the name of another copy.
    pub links: Ranked<String>,
    /// Where it differs from the part's definition.
    pub state: PartState,
}

impl Placement {
    /// The part of this name, upright at the origin.
    pub fn of(part: impl Into<String>) -> Self {
        Self { part: part.into(), ..Self::default() }
    }

    /// Sets its position.
    #[must_use]
    pub fn at(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    /// Turns it further.
    #[must_use]
    pub fn turned(self, by: impl Into<Angle>) -> Self {
        Self { angle: self.angle + by.into(), ..self }
    }

    /// Mirrors it, or mirrors it back.
    #[must_use]
    pub fn flipped(self) -> Self {
        Self { flip: !self.flip, ..self }
    }
}

/// Where a copy differs from its part's definition, by id, in the space's units.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PartState {
    /// Places and motions, with positions from the copy's. `None` is a body that was removed.
    pub bodies: Ranked<Option<Motion>>,
    /// Whole joints. `None` is one that broke.
    pub joints: Ranked<Option<JointSpec>>,
    /// Shapes' surfaces.
    pub shapes: Ranked<Surface>,
    /// Whether each leak is switched on.
    pub leaks: Ranked<bool>,
    /// The impulse that is left in each leak's tank.
    pub tanks: Ranked<Wide>,
    /// Sprites' opacities.
    pub sprites: Ranked<u8>,
    /// The variables of the part's hook.
    pub variables: Ranked<Wide>,
}

/// A body's place and motion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Motion {
    /// Where its origin is.
    pub position: Vec2,
    /// Its angle.
    pub angle: Angle,
    /// The velocity of its centre of gravity.
    pub velocity: Vec2,
    /// Its angular velocity.
    pub spin: Fx,
}

impl Motion {
    /// That of `body` now.
    pub fn of(body: Body<'_>) -> Self {
        let (position, angle) = (body.position(), body.angle());
        Self { position, angle, velocity: body.velocity(), spin: body.spin() }
    }

    pub(crate) fn moved(self, offset: Vec2) -> Self {
        Self { position: self.position + offset, ..self }
    }

    pub(crate) fn give_to(self, space: &mut Space, body: BodyId) -> Result<(), Error> {
        let mut body = space.body_mut(body)?;
        body.set_angle(self.angle)?;
        body.set_position(self.position)?;
        body.set_velocity(self.velocity)?;
        body.set_spin(self.spin)
    }
}

/// What a shape is like to touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Surface {
    /// Its friction.
    pub friction: Fx,
    /// Its elasticity.
    pub elasticity: Fx,
    /// The velocity of its surface.
    pub velocity: Vec2,
    /// Whether it is a sensor.
    pub sensor: bool,
}

impl Surface {
    /// That of `shape`.
    pub fn of(shape: &ShapeDef) -> Self {
        let ShapeDef { friction, elasticity, surface_velocity: velocity, sensor, .. } = *shape;
        Self { friction, elasticity, velocity, sensor }
    }

    /// Makes it that of `shape`.
    pub fn give_to(self, shape: &mut ShapeDef) {
        (shape.friction, shape.elasticity) = (self.friction, self.elasticity);
        (shape.surface_velocity, shape.sensor) = (self.velocity, self.sensor);
    }
}
