//! The last few seconds of a match, from which a desync is explained.

use std::collections::VecDeque;

use fixmunk_replay::{Command, Simulation};

/// A desync is reported within a round trip, and a client is dropped well before this many
/// seconds of silence.
const SECONDS: usize = 7;

/// A state, and the commands of up to a second after it.
struct Second<S: Simulation> {
    start: S,
    ticks: Vec<Vec<Command<S::Input>>>,
}

pub(super) struct History<S: Simulation>(VecDeque<Second<S>>);

impl<S: Simulation> History<S> {
    pub fn new(start: &S) -> Self {
        Self(VecDeque::from([Second { start: start.clone(), ticks: Vec::new() }]))
    }

    pub fn push(&mut self, commands: Vec<Command<S::Input>>, after: &S) {
        let Some(last) = self.0.back_mut() else { return };
        last.ticks.push(commands);
        if last.ticks.len() >= after.tick_rate() as usize {
            self.0.drain(..self.0.len().saturating_sub(SECONDS - 1));
            self.0.push_back(Second { start: after.clone(), ticks: Vec::new() });
        }
    }

    /// The state at `tick`, simulated again from the second's start.
    pub fn state_at(&self, tick: u64) -> Option<S> {
        let second = self.0.iter().rfind(|second| second.start.tick() <= tick)?;
        let mut state = second.start.clone();
        for commands in second.ticks.get(..usize::try_from(tick - state.tick()).ok()?)? {
            state.play(commands).ok()?;
        }
        Some(state)
    }
}
