//! A match in memory, from which a replay can be made at any moment.

use std::collections::BTreeMap;

use crate::{Command, IllegalInput, RecordError, Recorder, Simulation};

/// A state, and the commands since.
///
/// Unlike a [`Recorder`] it can be [rewound](Self::rewind), and costs next to nothing a tick:
/// it takes no checksums until it simulates the match again for a replay.
#[derive(Clone)]
pub struct Tape<S: Simulation> {
    start: S,
    end_tick: u64,
    /// By the tick that they advance from. Most ticks have none.
    commands: BTreeMap<u64, Vec<Command<S::Input>>>,
}

/// Why a tape gave no replay.
#[derive(Debug, thiserror::Error)]
pub enum TapeError {
    /// The game refused one of its commands.
    #[error(transparent)]
    Illegal(#[from] IllegalInput),
    /// The replay could not be encoded.
    #[error(transparent)]
    Record(#[from] RecordError),
}

impl<S: Simulation> Tape<S> {
    /// A tape with no ticks yet.
    pub fn new(start: S) -> Self {
        Self { end_tick: start.tick(), start, commands: BTreeMap::new() }
    }

    /// The state that it starts from.
    pub fn start(&self) -> &S {
        &self.start
    }

    /// The tick that its commands lead to.
    pub fn end_tick(&self) -> u64 {
        self.end_tick
    }

    /// Adds a tick.
    pub fn push(&mut self, commands: Vec<Command<S::Input>>) {
        if !commands.is_empty() {
            self.commands.insert(self.end_tick, commands);
        }
        self.end_tick = self.end_tick.saturating_add(1);
    }

    /// Forgets what came after the state of `tick`.
    pub fn rewind(&mut self, tick: u64) {
        self.end_tick = tick.clamp(self.start.tick(), self.end_tick);
        self.commands.split_off(&self.end_tick);
    }

    /// The bytes of a replay file. It starts from `level` and `seed` if they give the tape's start,
    /// and otherwise from that state itself.
    pub fn replay(&self, level: &S::Level, seed: u64) -> Result<Vec<u8>, TapeError> {
        let mut state = self.start.clone();
        let is_fresh = state.tick() == 0
            && S::start(level, seed).is_ok_and(|fresh| fresh.to_bytes() == state.to_bytes());
        let mut recorder = match is_fresh {
            true => Recorder::new(Vec::new(), level, seed, &state)?,
            false => Recorder::from_state(Vec::new(), &state)?,
        };
        for tick in state.tick()..self.end_tick {
            let commands = self.commands.get(&tick).map_or(&[][..], Vec::as_slice);
            state.play(commands)?;
            recorder.record(commands, &state)?;
        }
        Ok(recorder.finish()?)
    }
}
