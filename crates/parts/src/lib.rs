//! Parts: things of several bodies, with their ropes, sprites and sounds, defined in JSON.
//!
//! A [`Catalogue`] finds a [`Part`], and [`Parts`] places copies of it in a space. The [`text`]
//! module mirrors the files, and levels share it. `docs/parts.md` is the guide.
//!
//! ```
//! use fixmunk_leak::Leaks;
//! use fixmunk_math::vec2;
//! use fixmunk_parts::{Catalogue, Parts, Placement};
//! use fixmunk_solver::{Settings, Space};
//!
//! let (mut space, mut leaks) = (Space::new(Settings::default())?, Leaks::new());
//! let cooler = Catalogue::new().part("aidans-cooler")?;
//!
//! let mut parts = Parts::default();
//! let placement = Placement::of("aidans-cooler").at(vec2(4, 1)).flipped();
//! parts.place(&mut space, &mut leaks, "mine", &cooler, &placement)?;
//!
//! let wheel = parts.get("mine")?.body(&space, "wheel").expect("a cooler has a wheel");
//! assert!(wheel.position().x > 4.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(clippy::float_arithmetic)]

// Lets `record!` name this crate alike from inside and outside.
extern crate self as fixmunk_parts;

mod catalogue;
mod cells;
mod fault;
mod frame;
mod hooks;
mod instance;
mod key;
mod part;
mod parts;
mod placement;
mod ranked;
mod rope;
mod sound;
mod spec;
mod sprite;
pub mod text;

pub use catalogue::Catalogue;
pub use fault::{At, Cause, Fault, LoadError, Step};
pub use frame::Frame;
pub use hooks::{Hook, HookContext, Hooks, Need};
pub use instance::Instance;
pub use key::Key;
pub use part::{Attachment, HookSpec, Part, Thruster};
pub use parts::Parts;
pub use placement::{Motion, PartState, Placement, Surface};
pub use ranked::Ranked;
pub use rope::{Knot, Rope, RopeSpec, Ropes};
pub use sound::{Impact, Sound, impacts};
pub use spec::{BodySpec, JointSpec, LeakSpec, ShapeSpec};
pub use sprite::{Shown, Sprite, SpriteSpec};
