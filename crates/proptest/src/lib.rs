//! Property testing for fixmunk.
#![deny(clippy::float_arithmetic)]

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

pub use check::Violation;
pub use physical::{Arranged, Happening, Physical};
pub use proptest;
pub use recipe::{Ground, Recipe};
pub use run::Run;
pub use sandbox::{Change, Edit, Sandbox, SandboxError};
pub use scene::{Scene, SceneBody, SceneJoint};
pub use search::{Failure, Search};
