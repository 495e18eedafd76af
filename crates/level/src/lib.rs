//! Level files, and [`World`]: a space with its parts, ropes, leaks and players.
//!
//! `World` is the stock [`Simulation`](fixmunk_replay::Simulation), so it can be recorded,
//! verified and served. `docs/levels.md` describes the files.
//!
//! ```
//! use fixmunk_level::{Level, World};
//!
//! let level = Level::from_json(r#"{
//!     "format": 1,
//!     "gravity": [0, -10],
//!     "bodies": {"ball": {"position": [0, 5], "shapes": [{"circle": 0.5}]}}
//! }"#)?;
//! let mut world = World::new(level, 0)?;
//! world.step();
//! assert!(world.body("ball")?.position().y < 5.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(clippy::float_arithmetic)]

mod error;
mod event;
mod file;
mod level;
mod load;
mod marker;
mod modded;
mod pilot;
mod players;
mod report;
#[cfg(feature = "schema")]
pub mod schema;
mod simd;
mod world;

pub use error::Error;
pub use event::Event;
pub use file::LevelFile;
pub use level::Level;
pub use marker::{Marker, MarkerText};
pub use modded::{Mod, Modded};
pub use pilot::{Pilot, bot_input};
pub use players::{Input, Outcome, Seat, Standing};
pub use report::{NamedEvent, Report};
pub use simd::cap_simd;
pub use world::{Name, World};
