//! What a body is made from.

use crate::error::{Error, within, within_if_given};
use crate::limits;
use crate::macros::setters;
use fixmunk_math::{Angle, Fx, Vec2, Wide};
use serde::{Deserialize, Serialize};

/// How a body moves. In a pair, the body of the earlier kind is `a`.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum BodyKind {
    /// Moved by gravity, forces, contacts and joints.
    #[default]
    Dynamic,
    /// Moved by its velocity alone. It pushes dynamic bodies and nothing pushes it.
    Kinematic,
    /// Does not move, and costs nothing a tick.
    Static,
}

/// A body's moment of inertia about its centre of gravity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Moment {
    /// That of its shapes, scaled to its mass. A body without shapes has a radius of gyration of a metre.
    #[default]
    FromShapes,
    /// This value.
    Given(Wide),
    /// Nothing turns the body.
    Infinite,
}

/// What a body is, apart from where it is and how it is moving.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BodyProperties {
    /// How it moves.
    pub kind: BodyKind,
    /// Overrides the total of its shapes. With neither, the mass is 1.
    pub mass: Option<Wide>,
    /// Its moment of inertia.
    pub moment: Moment,
    /// Overrides the centre of mass of its shapes, in its own frame.
    pub center_of_gravity: Option<Vec2>,
    /// Multiplies the space's gravity. Default 1.
    pub gravity_scale: Fx,
    /// The share of its velocity kept each second, on top of the space's damping. Default 1.
    pub damping: Fx,
    /// The share of its spin kept each second, on top of the space's damping. Default 1.
    pub spin_damping: Fx,
    /// Its speed is cut to this at the start of each tick.
    pub max_speed: Option<Fx>,
    /// Whether it, and so its group, may sleep. Default true.
    pub can_sleep: bool,
    /// Yours to use.
    pub user_data: u64,
}

impl Default for BodyProperties {
    fn default() -> Self {
        Self {
            kind: BodyKind::Dynamic,
            mass: None,
            moment: Moment::FromShapes,
            center_of_gravity: None,
            gravity_scale: Fx::ONE,
            damping: Fx::ONE,
            spin_damping: Fx::ONE,
            max_speed: None,
            can_sleep: true,
            user_data: 0,
        }
    }
}

impl BodyProperties {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        within_if_given("mass", self.mass, limits::MASS)?;
        if let Moment::Given(moment) = self.moment {
            within("moment", moment, Wide::from_raw(1)..=Wide::MAX)?;
        }
        let offset = self.center_of_gravity.map(Vec2::length);
        within_if_given("the centre of gravity's offset", offset, Fx::ZERO..=limits::MOVING_REACH)?;
        within("damping", self.damping, Fx::ZERO..=Fx::ONE)?;
        within("spin_damping", self.spin_damping, Fx::ZERO..=Fx::ONE)?;
        within_if_given("max_speed", self.max_speed, Fx::ZERO..=Fx::MAX)
    }
}

/// The definition of a body, for [`Space::add_body`](crate::Space::add_body).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BodyDef {
    /// Its rank among the bodies: results depend on the order of keys, never on the order of calls.
    /// By default, one more than the largest so far.
    pub key: Option<u64>,
    /// Where its origin is.
    pub position: Vec2,
    /// Its angle, anticlockwise.
    pub angle: Angle,
    /// The velocity of its centre of gravity.
    pub velocity: Vec2,
    /// Its angular velocity.
    pub spin: Fx,
    /// Everything else.
    pub properties: BodyProperties,
}

impl BodyDef {
    /// A body of the given kind, at rest at the origin.
    pub fn new(kind: BodyKind) -> Self {
        Self::default().with(|body| body.kind = kind)
    }

    /// A body that gravity, forces, contacts and joints move.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// A body that only its velocity moves.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// A static body.
    pub fn fixed() -> Self {
        Self::new(BodyKind::Static)
    }

    /// Sets the position of its origin.
    #[must_use]
    pub fn at(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    /// Sets its key.
    #[must_use]
    pub fn key(self, key: u64) -> Self {
        Self { key: Some(key), ..self }
    }

    setters! {
        /// Sets its angle.
        angle: Angle,
        /// Sets its velocity.
        velocity: Vec2,
        /// Sets its angular velocity.
        spin: Fx,
    }

    setters! {
        in properties;
        /// Overrides the mass of its shapes, and scales the moment with it.
        mass: Wide,
        /// Sets its moment of inertia.
        moment: Moment,
        /// Overrides the centre of mass of its shapes, in its own frame.
        center_of_gravity: Vec2,
        /// Multiplies the space's gravity.
        gravity_scale: Fx,
        /// Sets the share of its velocity kept each second.
        damping: Fx,
        /// Sets the share of its spin kept each second.
        spin_damping: Fx,
    }

    /// Changes any of its properties.
    #[must_use]
    pub fn with(mut self, change: impl FnOnce(&mut BodyProperties)) -> Self {
        change(&mut self.properties);
        self
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        inside_world(self.position)?;
        let moves = self.velocity != Vec2::ZERO || self.spin != Fx::ZERO;
        if moves && self.properties.kind == BodyKind::Static {
            return Err(Error::StaticMotion);
        }
        self.properties.validate()
    }
}

/// Refuses a position beyond the world's edge.
pub(crate) fn inside_world(position: Vec2) -> Result<(), Error> {
    let world = -limits::WORLD_EDGE..=limits::WORLD_EDGE;
    within("position x", position.x, world.clone())?;
    within("position y", position.y, world)
}
