//! The bytes of replays and snapshots, as `docs/formats.md` specifies them.

mod chunk;
mod recover;
mod replay;
mod snapshot;
mod ticks;

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

pub(crate) use chunk::{ChunkWriter, Tag};
pub use recover::{Recovered, recover};
pub(crate) use replay::{End, Start};
pub use replay::{Origin, Replay, Summary};
pub use snapshot::Snapshot;
pub(crate) use ticks::TicksWriter;
pub use ticks::{Check, RecordedTick, Ticks};

use crate::{Checksum, FileError, Simulation};

/// The version of the layout that this build reads and writes.
pub const FORMAT_VERSION: u32 = 1;

/// The two kinds of binary file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    /// A start, and the inputs since.
    Replay,
    /// One state.
    Snapshot,
}

impl FileKind {
    /// The kind of file that starts with `bytes`, if any.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        [Self::Replay, Self::Snapshot].into_iter().find(|kind| bytes.starts_with(&kind.magic()))
    }

    fn magic(self) -> [u8; 8] {
        match self {
            Self::Replay => *b"FXMKRPLY",
            Self::Snapshot => *b"FXMKSNAP",
        }
    }
}

impl Display for FileKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Replay => "replay",
            Self::Snapshot => "snapshot",
        })
    }
}

/// Who wrote a file. Every format version starts with this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    /// How to read the file.
    pub format: u32,
    /// The game's [name](Simulation::GAME).
    pub game: String,
    /// Which results to expect.
    pub physics_revision: u32,
}

impl Stamp {
    /// What this build of `S` writes.
    pub fn of<S: Simulation>() -> Self {
        Self { format: FORMAT_VERSION, game: S::GAME.into(), physics_revision: S::PHYSICS_REVISION }
    }

    pub(crate) fn expect_game<S: Simulation>(&self) -> Result<(), FileError> {
        if self.game != S::GAME {
            return Err(FileError::OtherGame { expected: S::GAME, found: self.game.clone() });
        }
        Ok(())
    }
}

/// A tick, and the checksum of the state at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    /// The tick.
    pub tick: u64,
    /// The checksum.
    pub hash: Checksum,
}

impl Mark {
    /// Where `state` is now.
    pub fn of(state: &impl Simulation) -> Self {
        Self { tick: state.tick(), hash: Checksum(state.checksum()) }
    }
}
