//! Opens a replay file without simulating it.

use serde::{Deserialize, Serialize};

use super::chunk::{Chunk, ChunkReader, Tag};
use super::ticks::{Stretch, Ticks};
use super::{FileKind, Mark, Stamp};
use crate::{Digest, FileError, Simulation};

#[derive(Serialize, Deserialize)]
pub(crate) struct Start {
    pub mark: Mark,
    pub tick_rate: u32,
    pub seed: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct End {
    pub recovered: bool,
}

/// What a replay starts from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// A level and a seed.
    Level,
    /// A saved state, which no trusted level matches.
    State,
}

/// What a replay says of itself. None of it is proven until the replay is verified.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Summary {
    /// Who wrote it.
    pub stamp: Stamp,
    /// What it starts from.
    pub origin: Origin,
    /// The digest of that level or state.
    pub level: Digest,
    /// The encoded size of that level or state.
    pub level_bytes: u64,
    /// The seed, or 0 if it starts from a state.
    pub seed: u64,
    /// Ticks a second.
    pub tick_rate: u32,
    /// Its first state.
    pub start: Mark,
    /// Its last state.
    pub end: Mark,
    /// The encoded size of its commands.
    pub command_bytes: u64,
    /// How many keyframes it holds.
    pub keyframes: u64,
    /// Whether it was cut short and then [recovered](crate::recover).
    pub recovered: bool,
}

impl Summary {
    /// How many ticks it lasts.
    pub fn ticks(&self) -> u64 {
        self.end.tick - self.start.tick
    }
}

/// An intact replay file, of any game and physics revision.
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    summary: Summary,
    pub(crate) origin: Chunk<'a>,
    stretches: ChunkReader<'a>,
}

impl<'a> Replay<'a> {
    /// Checks the file's seals and layout.
    pub fn open(bytes: &'a [u8]) -> Result<Self, FileError> {
        let (stamp, mut chunks) = ChunkReader::open(bytes, FileKind::Replay)?;
        let Start { mark, tick_rate, seed } = chunks.expect(Tag::START)?.decode()?;
        let first = chunks.read()?;
        let (origin, level) = match first.tag {
            Tag::LEVEL => (Origin::Level, Digest::of_bytes(first.payload)),
            Tag::STATE => (Origin::State, Digest::of_state(first.payload)),
            _ => return Err(first.misplaced()),
        };
        let stretches = chunks.clone();
        let (mut end, mut command_bytes, mut keyframes) = (mark, 0, 0);
        while let Some(stretch) = Stretch::read(&mut chunks)? {
            end = stretch.end(end.tick)?;
            command_bytes += stretch.commands.len() as u64;
            keyframes += u64::from(stretch.keyframe.is_some());
        }
        let End { recovered } = chunks.expect(Tag::END)?.decode()?;
        let level_bytes = first.payload.len() as u64;
        let summary = Summary {
            stamp,
            origin,
            level,
            level_bytes,
            seed,
            tick_rate,
            start: mark,
            end,
            command_bytes,
            keyframes,
            recovered,
        };
        Ok(Self { summary, origin: first, stretches })
    }

    /// What it says of itself.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// Its own level, unless it starts from a saved state.
    pub fn level<S: Simulation>(&self) -> Result<Option<S::Level>, FileError> {
        self.summary.stamp.expect_game::<S>()?;
        (self.summary.origin == Origin::Level).then(|| self.origin.decode()).transpose()
    }

    /// Its first state, built from its own level and seed.
    pub fn start<S: Simulation>(&self) -> Result<S, FileError> {
        match self.level::<S>()? {
            Some(level) => self.start_from(&level),
            None => self.origin.restore(),
        }
    }

    pub(crate) fn start_from<S: Simulation>(&self, level: &S::Level) -> Result<S, FileError> {
        S::start(level, self.summary.seed)
            .map_err(|error| FileError::invalid(self.origin.offset, error))
    }

    /// Its commands and checksums, tick by tick.
    pub fn ticks<S: Simulation>(&self) -> Result<Ticks<'a, S>, FileError> {
        self.summary.stamp.expect_game::<S>()?;
        Ok(Ticks::new(self.stretches.clone(), self.summary.start.tick))
    }

    /// The last keyframe at or before `tick`: its bytes, what it should be, and the ticks after it.
    pub(crate) fn keyframe_before<S: Simulation>(
        &self,
        tick: u64,
    ) -> Result<Option<(Chunk<'a>, Mark, Ticks<'a, S>)>, FileError> {
        let (mut chunks, mut end, mut found) = (self.stretches.clone(), self.summary.start, None);
        while let Some(stretch) = Stretch::read(&mut chunks)? {
            end = stretch.end(end.tick)?;
            if end.tick > tick {
                break;
            }
            if let Some(keyframe) = stretch.keyframe {
                found = Some((keyframe, end, Ticks::new(chunks.clone(), end.tick)));
            }
        }
        Ok(found)
    }
}
