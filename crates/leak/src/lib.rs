//! Gas leaks: jets that push the bodies of a [`Space`](fixmunk_solver::Space).
//!
//! A leak is a sensor. Nothing collides with it, and it reports the bodies that enter and leave.
//!
//! ```
//! use fixmunk_leak::{LeakDef, Leaks};
//! use fixmunk_math::{Fx, vec2};
//! use fixmunk_solver::{BodyDef, Settings, ShapeDef, Space};
//!
//! let mut space = Space::new(Settings::default())?;
//! let cargo = space.add_body(BodyDef::dynamic().at(vec2(5, 0)))?;
//! space.add_shape(cargo, ShapeDef::rectangle(1, 1))?;
//!
//! let (length, width, force, seed) = (10, 2, 20, 42);
//! let mut leaks = Leaks::new();
//! leaks.add(0, LeakDef::new(vec2(0, 0), Fx::ZERO, length, width, force))?;
//!
//! leaks.apply(&mut space, seed);
//! space.step();
//! assert!(space.body(cargo)?.velocity().x > Fx::ZERO);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![no_std]
#![deny(clippy::float_arithmetic)]

extern crate alloc;

mod blast;
mod def;
mod error;
mod event;
mod falloff;
mod flow;
mod image;
mod jet;
mod lane;
mod leak;
mod leaks;
pub mod limits;
mod lineup;
mod shadow;
mod silhouette;
mod state;
mod sweep;

pub use def::LeakDef;
pub use error::LeakError;
pub use event::{LeakEvent, LeakEventKind};
pub use falloff::Falloff;
pub use flow::{Drain, Pulse, Tank, Turbulence};
pub use jet::Jet;
pub use leak::Leak;
pub use leaks::Leaks;
