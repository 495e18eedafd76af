//! What can be wrong with a file, a recording or a replay.

use std::fmt::Display;

use serde::Serialize;

use crate::codec::{CodecError, DECODE_LIMIT};
use crate::{Digest, FORMAT_VERSION, FileKind, IllegalInput, Player, Resource, Stamp};

/// Why a replay or a snapshot cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    /// It does not start as this kind of file does.
    #[error("not a {0} file")]
    NotA(FileKind),
    /// It stops before its end mark. See [`recover`](crate::recover).
    #[error("the file is cut short: its last whole chunk ends at byte {offset}")]
    Cut {
        /// Where the whole chunks end.
        offset: u64,
    },
    /// A chunk's bytes do not match its seal.
    #[error("the chunk at byte {offset} is damaged")]
    Damaged {
        /// Where the chunk starts.
        offset: u64,
    },
    /// A chunk is sealed, but holds what no recorder writes.
    #[error("the chunk at byte {offset} is invalid: {cause}")]
    Invalid {
        /// Where the chunk starts.
        offset: u64,
        /// What is wrong with it.
        cause: String,
    },
    /// A chunk claims more than [`DECODE_LIMIT`].
    #[error("the chunk at byte {offset} decodes to more than {DECODE_LIMIT} bytes")]
    TooLarge {
        /// Where the chunk starts.
        offset: u64,
    },
    /// It is intact, and in a format that this build does not know.
    #[error("the file has format version {}, and this build reads {FORMAT_VERSION}", .0.format)]
    OtherFormat(Stamp),
    /// It belongs to another game.
    #[error("the file is of the game {found:?}, not {expected:?}")]
    OtherGame {
        /// The game that was asked for.
        expected: &'static str,
        /// The game that wrote the file.
        found: String,
    },
}

impl FileError {
    pub(crate) fn invalid(offset: u64, cause: impl Display) -> Self {
        Self::Invalid { offset, cause: cause.to_string() }
    }

    pub(crate) fn undecodable(offset: u64, error: CodecError) -> Self {
        match error {
            CodecError::TooLarge => Self::TooLarge { offset },
            other => Self::invalid(offset, format_args!("it {other}")),
        }
    }
}

/// Why a replay or a snapshot could not be written.
#[derive(Debug, thiserror::Error)]
pub enum RecordError {
    /// The writer failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The level or an input does not suit the encoding.
    #[error("the level or an input {0}")]
    Codec(#[from] CodecError),
    /// A tick was left out, or recorded twice.
    #[error("expected the state at tick {expected}, and got that at tick {found}")]
    WrongTick {
        /// The tick that comes next.
        expected: u64,
        /// The tick of the state given.
        found: u64,
    },
    /// A tick's commands were not one a player, in rising order.
    #[error("the command of {0} is repeated or out of order")]
    OutOfOrder(Player),
}

/// Why a replay was not accepted. In JSON, `verdict` names the variant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "verdict", rename_all = "snake_case")]
pub enum Rejection {
    /// The inputs do not lead to the recorded checksum or keyframe.
    #[error("diverged at tick {tick}: the inputs do not lead to the recorded {}", if *keyframe { "keyframe" } else { "checksum" })]
    Diverged {
        /// The first tick at which that shows.
        tick: u64,
        /// Whether it was a keyframe that differed.
        keyframe: bool,
    },
    /// It was played on another level than the trusted one.
    #[error("wrong level: it was played on {found:.16}, not {expected:.16}")]
    WrongLevel {
        /// The trusted level.
        expected: Digest,
        /// The replay's level.
        found: Digest,
    },
    /// It was played with another seed than the required one.
    #[error("wrong seed: it was played with {found}, not {expected}")]
    WrongSeed {
        /// The required seed.
        expected: u64,
        /// The replay's seed.
        found: u64,
    },
    /// The game's rules refuse one of its inputs.
    #[error(transparent)]
    IllegalInput(#[from] IllegalInput),
    /// It is damaged, cut short, or no replay of this game.
    #[error("corrupt: {cause}")]
    Corrupt {
        /// What is wrong, and where.
        cause: String,
    },
    /// It needs more than the [`Limits`](crate::Limits) allow.
    #[error("over budget: more than {limit} {resource}")]
    OverBudget {
        /// What ran out.
        resource: Resource,
        /// How much of it is allowed.
        limit: u64,
    },
    /// It is intact, and this build cannot judge it.
    #[error(
        "other revision: it has physics revision {} and format {}, and this build has {} and {}",
        found.physics_revision, found.format, expected.physics_revision, expected.format
    )]
    OtherRevision {
        /// What this build writes.
        expected: Stamp,
        /// What wrote the replay.
        found: Stamp,
    },
    /// Its bytes could not be read, so nothing is known of it.
    #[error("unreadable: {cause}")]
    Unreadable {
        /// The system's error.
        cause: String,
    },
}

impl From<FileError> for Rejection {
    fn from(error: FileError) -> Self {
        match error {
            FileError::TooLarge { .. } => {
                Self::OverBudget { resource: Resource::DecodedBytes, limit: DECODE_LIMIT as u64 }
            }
            other => Self::Corrupt { cause: other.to_string() },
        }
    }
}

impl From<std::io::Error> for Rejection {
    fn from(error: std::io::Error) -> Self {
        Self::Unreadable { cause: error.to_string() }
    }
}
