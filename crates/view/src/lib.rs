//! Draws a running [`World`](fixmunk_level::World): its shapes, sprites, joints, ropes and leaks.
//!
//! Show each tick to a [`Film`], and then write it:
//!
//! ```
//! use fixmunk_level::{Level, World};
//! use fixmunk_view::{Artwork, Film, Format, Options};
//!
//! let level = Level::from_json(r#"{"format": 1, "parts": {"box": {"part": "crate"}}}"#)?;
//! let world = World::new(level, 0)?;
//! let mut film = Film::new(Format::Svg, Options::default(), &world)?;
//! // After each step: `film.observe(&world)`.
//! film.end(&world);
//! let mut svg = Vec::new();
//! film.write(&Artwork::built_in(film.images())?, &mut svg)?;
//! assert!(String::from_utf8(svg)?.contains("<image"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To draw with a renderer of your own, see [`DebugDraw`](fixmunk_solver::DebugDraw).

mod animation;
mod artwork;
mod camera;
mod error;
mod film;
mod html;
mod ink;
mod layer;
mod outline;
mod raster;
mod scene;
mod set;
mod sheet;
mod spray;
mod svg;

pub use artwork::Artwork;
pub use error::Error;
pub use film::{Film, Format, Options};
pub use sheet::Sheet;
