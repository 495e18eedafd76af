//! Property testing for fixmunk, and for games that are built on it.
//!
//! A [`Search`] draws matches from a [`strategy`], runs a [`check`] on each, and shrinks and saves
//! the first that fails. `docs/property-testing.md` is the guide.
//!
//! ```
//! use fixmunk_proptest::{Recipe, Search, check, strategy};
//!
//! Search::new(4).assert(strategy::world_run(Recipe::default(), 20), check::rollback_is_invisible);
//! ```
#![deny(clippy::float_arithmetic)]

#[cfg(doctest)]
#[doc = include_str!("../../../docs/property-testing.md")]
struct Guide;

pub mod check;
pub mod strategy;

mod generate;
mod physical;
mod recipe;
mod run;
mod sandbox;
mod scene;
mod search;
mod shrink;
mod world;

pub use check::Violation;
pub use physical::{Arranged, Happening, Physical};
pub use proptest;
pub use recipe::{Ground, Recipe};
pub use run::Run;
pub use sandbox::{Change, Edit, Sandbox, SandboxError};
pub use scene::{Scene, SceneBody, SceneJoint};
pub use search::{Failure, Search};
