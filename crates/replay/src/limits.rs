//! What a stranger's replay may cost. Every amount is counted, never timed, so every machine
//! reaches the same verdict.

use std::fmt::{self, Display};
use std::io::Read;

use serde::Serialize;

use crate::{Command, Rejection, Replay, Simulation};

/// The most that one replay may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The size of the file. Default 64 MiB.
    pub file_bytes: u64,
    /// Its length. Default 1,000,000, which is over four hours at 60 a second.
    pub ticks: u64,
    /// Bodies at any one tick. Default 100,000.
    pub bodies: u64,
    /// [Work](crate::Simulation::work) in any one tick. Default 1,000,000.
    pub tick_work: u64,
    /// Work over all ticks. Default 500,000,000.
    pub work: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            file_bytes: 64 << 20,
            ticks: 1_000_000,
            bodies: 100_000,
            tick_work: 1_000_000,
            work: 500_000_000,
        }
    }
}

impl Limits {
    /// No limits, for files of one's own.
    pub const NONE: Self = Self {
        file_bytes: u64::MAX,
        ticks: u64::MAX,
        bodies: u64::MAX,
        tick_work: u64::MAX,
        work: u64::MAX,
    };

    /// Reads a file, and stops as soon as it proves too large.
    pub fn read(&self, file: impl Read) -> Result<Vec<u8>, Rejection> {
        let mut bytes = Vec::new();
        file.take(self.file_bytes.saturating_add(1)).read_to_end(&mut bytes)?;
        Resource::FileBytes.allow(bytes.len() as u64, self.file_bytes)?;
        Ok(bytes)
    }
}

/// Counts what a match costs against its limits.
#[derive(Clone, Debug)]
pub struct Budget {
    limits: Limits,
    ticks: u64,
    work: u64,
}

impl Budget {
    /// Opens the account of a match that begins at `start`.
    pub fn new(start: &impl Simulation, limits: Limits) -> Result<Self, Rejection> {
        Resource::Bodies.allow(start.body_count(), limits.bodies)?;
        Ok(Self { limits, ticks: 0, work: 0 })
    }

    /// Refuses at once a replay that is too long.
    pub(crate) fn for_replay(
        replay: &Replay<'_>,
        start: &impl Simulation,
        limits: Limits,
    ) -> Result<Self, Rejection> {
        Resource::Ticks.allow(replay.summary().ticks(), limits.ticks)?;
        Self::new(start, limits)
    }

    /// [Plays](Simulation::play) one tick, and charges for it.
    pub fn play<S: Simulation>(
        &mut self,
        state: &mut S,
        commands: &[Command<S::Input>],
    ) -> Result<(), Rejection> {
        self.ticks += 1;
        Resource::Ticks.allow(self.ticks, self.limits.ticks)?;
        state.play(commands)?;
        let work = state.work();
        self.work = self.work.saturating_add(work);
        Resource::Bodies.allow(state.body_count(), self.limits.bodies)?;
        Resource::TickWork.allow(work, self.limits.tick_work)?;
        Resource::Work.allow(self.work, self.limits.work)
    }

    /// The work of the ticks played so far.
    pub fn work(&self) -> u64 {
        self.work
    }
}

/// Something that is limited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Resource {
    /// [`Limits::file_bytes`]
    FileBytes,
    /// [`DECODE_LIMIT`](crate::codec::DECODE_LIMIT)
    DecodedBytes,
    /// [`Limits::ticks`]
    Ticks,
    /// [`Limits::bodies`]
    Bodies,
    /// [`Limits::tick_work`]
    TickWork,
    /// [`Limits::work`]
    Work,
}

impl Resource {
    pub(crate) fn allow(self, used: u64, limit: u64) -> Result<(), Rejection> {
        if used > limit { Err(Rejection::OverBudget { resource: self, limit }) } else { Ok(()) }
    }
}

impl Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::FileBytes => "bytes of file",
            Self::DecodedBytes => "bytes once decoded",
            Self::Ticks => "ticks",
            Self::Bodies => "bodies",
            Self::TickWork => "units of work in one tick",
            Self::Work => "units of work",
        })
    }
}
