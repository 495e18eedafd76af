//! Record, verify and compare replays of any deterministic game.
//!
//! A game implements [`Simulation`]. A [`Recorder`] streams its level, seed, inputs and checksums
//! to a file. A [`Verifier`] believes only the inputs: it simulates them again and computes the
//! outcome itself. `docs/replays.md` is the guide, and `docs/formats.md` specifies the bytes.
#![deny(clippy::float_arithmetic)]

#[cfg(feature = "rayon")]
mod batch;
pub mod codec;
mod diff;
mod difference;
mod digest;
mod error;
mod file;
mod limits;
mod migrate;
mod playback;
mod recorder;
mod simulation;
mod tape;
mod verify;

pub use diff::{InputParting, Parting, StateParting, diff_replays, diff_states};
pub use difference::{Difference, first_difference};
pub use digest::{Checksum, Digest};
pub use error::{FileError, RecordError, Rejection};
pub use file::{
    Check, FORMAT_VERSION, FileKind, Mark, Origin, RecordedTick, Recovered, Replay, Snapshot,
    Stamp, Summary, Ticks, recover,
};
pub use limits::{Budget, Limits, Resource};
pub use migrate::{MigrateError, migrate};
pub use playback::Playback;
pub use recorder::Recorder;
pub use simulation::{Action, Command, IllegalInput, Player, Simulation};
pub use tape::{Tape, TapeError};
pub use verify::{Accepted, Verdict, Verifier};
