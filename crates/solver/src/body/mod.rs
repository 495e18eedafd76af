//! Bodies. Each has a [`BodyRecord`], which seldom changes. Unless it is static it also has a
//! [`Mover`], which holds all that a step reads and writes.

mod acceleration;
mod axes;
mod catch;
mod def;
mod drive;
mod edit;
mod handle;
mod inertia;
mod land;
mod launch;
mod mover;
mod pull;
mod view;

pub(crate) use def::inside_world;
pub use def::{BodyDef, BodyKind, BodyProperties, Moment};
use drive::Drive;
pub use drive::Velocity;
pub use handle::BodyMut;
pub(crate) use inertia::Inertia;
pub(crate) use mover::{GROUND, Motion, Mover, Pose, Stance};
pub(crate) use pull::Pulls;
pub use view::Body;

use crate::checksum::Domain;
use crate::store::{Digested, Record};
use fixmunk_math::{Angle, Vec2};
use smallvec::SmallVec;

/// The definition of a body, and its links.
#[derive(Clone)]
pub(crate) struct BodyRecord {
    pub key: u64,
    pub properties: BodyProperties,
    /// Where a static body is. Zero for any other.
    pub position: Vec2,
    pub angle: Angle,
    /// [`GROUND`] for a static body.
    pub mover: u32,
    /// In key order.
    pub shapes: SmallVec<u32, 4>,
    /// In an order that must reach no result.
    pub joints: SmallVec<u32, 4>,
}

impl Digested for BodyRecord {
    fn digest(&self) -> u64 {
        Domain::Body.of(&(self.key, self.properties, self.position, self.angle))
    }
}

impl Record for BodyRecord {
    const NAME: &str = "bodies";
}
