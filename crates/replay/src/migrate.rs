//! Brings an older file up to date.

use std::io::Write;

use crate::file::End;
use crate::{
    Budget, FileError, FileKind, Limits, RecordError, Recorder, Rejection, Replay, Simulation,
    Snapshot,
};

/// Why a file could not be migrated.
#[derive(Debug, thiserror::Error)]
pub enum MigrateError {
    /// The old file cannot be read.
    #[error(transparent)]
    File(#[from] FileError),
    /// Its inputs break today's rules or the limits.
    #[error(transparent)]
    Rejected(#[from] Rejection),
    /// The new file cannot be written.
    #[error(transparent)]
    Record(#[from] RecordError),
}

/// Writes the replay or snapshot `old` to `out` as this build would have, and returns `out`.
///
/// A replay's inputs are recorded again under today's physics, so its outcome may change. Its old
/// checksums are ignored, and its keyframes are made anew at the same ticks.
pub fn migrate<S: Simulation, W: Write>(
    old: &[u8],
    out: W,
    limits: Limits,
) -> Result<W, MigrateError> {
    if FileKind::of(old) == Some(FileKind::Snapshot) {
        return Ok(Snapshot::write(out, &Snapshot::open(old)?.restore::<S>()?)?);
    }
    let replay = Replay::open(old)?;
    let mut state: S = replay.start()?;
    let mut budget = Budget::for_replay(&replay, &state, limits)?;
    let mut recorder = match replay.level::<S>()? {
        Some(level) => Recorder::new(out, &level, replay.summary().seed, &state)?,
        None => Recorder::from_state(out, &state)?,
    };
    for recorded in replay.ticks::<S>()? {
        let recorded = recorded?;
        budget.play(&mut state, &recorded.commands)?;
        // Every tick is a multiple of 1, and none of 0.
        recorder = recorder.keyframe_every(u64::from(recorded.keyframe.is_some()));
        recorder.record(&recorded.commands, &state)?;
    }
    Ok(recorder.end(End { recovered: replay.summary().recovered })?)
}
