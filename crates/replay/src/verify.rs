//! Judges a stranger's replay.

use std::fs::File;
use std::path::Path;

use serde::Serialize;

use crate::codec::CodecError;
use crate::playback::expect_current;
use crate::{
    Checksum, Digest, FileError, Limits, Origin, Playback, Rejection, Replay, Resource, Simulation,
    Stamp,
};

/// What a [`Verifier`] makes of a replay of `S`.
pub type Verdict<S> = Result<Accepted<<S as Simulation>::Outcome>, Rejection>;

/// What the verifier computed from an honest replay. In JSON its `verdict` is `ok`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "verdict", rename = "ok")]
pub struct Accepted<O> {
    /// How many ticks were simulated.
    pub ticks: u64,
    /// The checksum of the last state.
    pub hash: Checksum,
    /// The digest of the level that was played.
    pub level: Digest,
    /// Whether that level was the verifier's. If not, the replay chose it, and the outcome means
    /// something only to one who knows the digest.
    pub level_trusted: bool,
    /// Whether the replay started from a level or from a saved state.
    pub origin: Origin,
    /// The seed that was played.
    pub seed: u64,
    /// The work of all ticks.
    pub work: u64,
    /// Whether the file was cut short and then recovered.
    pub recovered: bool,
    /// The game's result.
    pub outcome: O,
}

/// Simulates replays again, believing only their inputs.
pub struct Verifier<S: Simulation> {
    level: Option<(S::Level, Digest)>,
    seed: Option<u64>,
    limits: Limits,
}

impl<S: Simulation> Verifier<S> {
    /// Accepts replays of `level` alone.
    pub fn for_level(level: S::Level) -> Result<Self, CodecError> {
        let digest = Digest::of(&level)?;
        Ok(Self { level: Some((level, digest)), ..Self::for_any_level() })
    }

    /// Plays each replay on the level that it brings.
    pub fn for_any_level() -> Self {
        Self { level: None, seed: None, limits: Limits::default() }
    }

    /// Accepts replays of `seed` alone. Otherwise players may search for a lucky one.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// Replaces the default limits.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Judges the replay at `path`.
    pub fn verify_file(&self, path: impl AsRef<Path>) -> Verdict<S> {
        self.verify(&self.limits.read(File::open(path)?)?)
    }

    /// Judges the replay in `bytes`.
    pub fn verify(&self, bytes: &[u8]) -> Verdict<S> {
        Resource::FileBytes.allow(bytes.len() as u64, self.limits.file_bytes)?;
        let replay = Replay::open(bytes).map_err(|error| match error {
            FileError::OtherFormat(found) if found.game == S::GAME => {
                Rejection::OtherRevision { expected: Stamp::of::<S>(), found }
            }
            other => other.into(),
        })?;
        let mut playback = Playback::from_start(&replay, self.start(&replay)?, self.limits)?;
        while playback.step()?.is_some() {}
        let summary = replay.summary();
        Ok(Accepted {
            ticks: summary.ticks(),
            hash: Checksum(playback.state().checksum()),
            level: summary.level,
            level_trusted: self.level.is_some(),
            origin: summary.origin,
            seed: summary.seed,
            work: playback.work(),
            recovered: summary.recovered,
            outcome: playback.state().outcome(),
        })
    }

    /// Builds the start. Given a trusted level, the replay's own is hashed and never decoded.
    fn start(&self, replay: &Replay<'_>) -> Result<S, Rejection> {
        let summary = replay.summary();
        expect_current::<S>(&summary.stamp)?;
        match (&self.level, self.seed) {
            (Some((_, expected)), _) if *expected != summary.level => {
                Err(Rejection::WrongLevel { expected: *expected, found: summary.level })
            }
            (_, Some(expected)) if expected != summary.seed => {
                Err(Rejection::WrongSeed { expected, found: summary.seed })
            }
            (Some((level, _)), _) => Ok(replay.start_from(level)?),
            (None, _) => Ok(replay.start()?),
        }
    }
}
