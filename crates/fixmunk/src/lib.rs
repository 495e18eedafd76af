//! A deterministic 2D physics core: the same inputs give the same bits on every machine.
//!
//! Build a [`Space`] in code:
//!
//! ```
//! use fixmunk::{BodyDef, Settings, ShapeDef, Space, fx, vec2};
//!
//! let mut space = Space::new(Settings { gravity: vec2(0, -10), ..Settings::default() })?;
//! let ball = space.add_body(BodyDef::dynamic().at(vec2(0, 5)))?;
//! space.add_shape(ball, ShapeDef::circle(fx!(0.5)).elasticity(fx!(0.8)))?;
//! space.step();
//! println!("{} {}", space.body(ball)?.position(), space.checksum());
//! # Ok::<(), fixmunk::Error>(())
//! ```
//!
//! Or start a [`World`] from a level, and record a replay that anyone can verify:
//!
//! ```
//! use fixmunk::level::Pilot;
//! use fixmunk::replay::{Recorder, Verifier};
//! use fixmunk::{Level, Simulation, World};
//!
//! let level = Level::from_json(r#"{"format": 1, "players": {"tom": {"part": "astronaut"}}}"#)?;
//! let (mut world, mut bot) = (World::start(&level, 7)?, Pilot::bot(7));
//! let mut recorder = Recorder::new(Vec::new(), &level, 7, &world)?;
//! for _ in 0..60 {
//!     let commands = bot.commands(&world);
//!     world.play(commands)?;
//!     recorder.record(commands, &world)?;
//! }
//! let accepted = Verifier::<World>::for_level(level)?.verify(&recorder.finish()?)?;
//! assert_eq!(accepted.hash.0, world.checksum());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The solver and the common number types are at the root. The other crates are modules. No
//! feature is on by default:
//!
//! | Feature | Adds |
//! |---|---|
//! | `lockstep` | Rooms and predicting clients, free of I/O |
//! | `net`, `ggrs` | Those, with WebSockets on `tokio`, or peer to peer |
//! | `tiled`, `trace` | Levels from Tiled maps, and parts from artwork |
//! | `view` | GIF, PNG, SVG and an offline player |
//! | `proptest` | Strategies, shrinking and checks for property tests |
//! | `rayon` | Verifying batches on all cores |
//! | `schema` | JSON Schemas of level and part files |
//! | `glam` | Conversions of vectors, for renderers |
//!
//! The manual is the `docs/` folder of the repository.

pub use fixmunk_leak as leak;
pub use fixmunk_level as level;
pub use fixmunk_level::{Level, World};
#[cfg(feature = "lockstep")]
pub use fixmunk_lockstep as lockstep;
pub use fixmunk_math as math;
pub use fixmunk_math::{Aabb, Angle, Fx, Rot, Vec2, Wide, WideVec2, fx, vec2, wide, wide_vec2};
pub use fixmunk_parts as parts;
#[cfg(feature = "proptest")]
pub use fixmunk_proptest as proptest;
pub use fixmunk_replay as replay;
pub use fixmunk_replay::Simulation;
pub use fixmunk_solver::*;
#[cfg(feature = "tiled")]
pub use fixmunk_tiled as tiled;
#[cfg(feature = "trace")]
pub use fixmunk_trace as trace;
#[cfg(feature = "view")]
pub use fixmunk_view as view;

/// The manual's examples are tests.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../../docs/leaks.md")]
    struct Leaks;
    #[doc = include_str!("../../../docs/levels.md")]
    struct Levels;
    #[cfg(all(feature = "net", feature = "ggrs"))]
    #[doc = include_str!("../../../docs/lockstep.md")]
    struct Lockstep;
    #[doc = include_str!("../../../docs/numbers.md")]
    struct Numbers;
    #[doc = include_str!("../../../docs/replays.md")]
    struct Replays;
    #[doc = include_str!("../../../docs/solver.md")]
    struct Solver;
}
