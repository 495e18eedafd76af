//! A deterministic 2D rigid-body solver in fixed point, with Chipmunk's vocabulary.
//!
//! The same calls give the same bits on every machine, whatever the order in which keyed things are
//! added, wherever the scene is placed, and whatever else is in the space out of its reach.
//!
//! ```
//! use fixmunk_math::{fx, vec2};
//! use fixmunk_solver::{BodyDef, Settings, ShapeDef, Space};
//!
//! let mut space = Space::new(Settings { gravity: vec2(0, -10), ..Settings::default() })?;
//! let ball = space.add_body(BodyDef::dynamic().at(vec2(0, 5)))?;
//! space.add_shape(ball, ShapeDef::circle(fx!(0.5)).elasticity(fx!(0.8)))?;
//! space.step();
//! println!("{} {:016x}", space.body(ball)?.position(), space.checksum());
//! # Ok::<(), fixmunk_solver::Error>(())
//! ```
//!
//! Without the default `std` feature the crate needs only `alloc`, and uses the instruction set
//! that it was built for.

#![no_std]
#![deny(clippy::float_arithmetic)]

extern crate alloc;
#[cfg(test)]
extern crate std;

pub mod geometry;
pub mod limits;

mod body;
mod broad_phase;
mod checksum;
mod constraint;
mod contact;
mod draw;
mod error;
mod event;
mod field;
mod handler;
mod lanes;
mod long;
mod macros;
mod narrow_phase;
mod query;
mod settings;
mod shape;
mod sleep;
mod snapshot;
mod solve;
mod space;
mod step;
mod store;
mod units;

pub use body::{Body, BodyDef, BodyKind, BodyMut, BodyProperties, Moment, Velocity};
pub use constraint::{
    DampedRotarySpring, DampedSpring, Gear, Groove, Joint, JointDef, JointImpulse, JointKind,
    JointProperties, Pin, Pivot, Prismatic, Pulley, Ratchet, RotaryLimit, SimpleMotor, Slide, Weld,
};
pub use contact::{Arbiter, ContactPoint};
pub use draw::DebugDraw;
pub use error::{Error, RefusedShape};
pub use event::{Event, Party};
pub use field::{Crossing, Field, Ramp, Region};
pub use handler::{Collision, Command, Handler, Handlers};
pub use lanes::{SimdLevel, UnknownSimdLevel};
pub use query::{Hit, Overlap, PointHit, Probe, Query};
pub use settings::Settings;
pub use shape::{Filter, Geometry, Shape, ShapeDef};
pub use snapshot::{LoadError, NotSaved, PHYSICS_REVISION, RollbackRing, SpaceImage};
pub use space::Space;
pub use step::Phase;
pub use store::{BodyId, JointId, ShapeId};
