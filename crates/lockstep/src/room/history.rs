//! The last few seconds of a match: they explain a desync, and fill the gap of a lost connection.

use std::collections::VecDeque;
use std::time::Duration;

use fixmunk_replay::{Command, Simulation};

use crate::TickRate;
use crate::protocol::Missed;

/// A desync is reported within a round trip, and a client is dropped well before this many
/// seconds of silence.
const SECONDS: usize = 7;

pub(super) struct History<S: Simulation> {
    /// One for each second.
    states: VecDeque<S>,
    /// Each with the tick that it advances from.
    commands: VecDeque<(u64, Command<S::Input>)>,
    /// For how many ticks commands are kept.
    span: u64,
}

impl<S: Simulation> History<S> {
    /// It keeps the commands for as long as a player can be `away`.
    pub fn new(start: &S, away: Duration) -> Self {
        let kept = away.max(Duration::from_secs(SECONDS as u64));
        let span = TickRate::new(start.tick_rate()).ticks_in(kept);
        Self { states: [start.clone()].into(), commands: VecDeque::new(), span }
    }

    pub fn push(&mut self, commands: &[Command<S::Input>], after: &S) {
        let tick = after.tick();
        self.commands.extend(commands.iter().map(|command| (tick - 1, command.clone())));
        self.commands.drain(..self.place_of(tick.saturating_sub(self.span)));
        if self.states.back().is_none_or(|last| tick - last.tick() >= after.tick_rate().into()) {
            if self.states.len() < SECONDS {
                self.states.push_back(after.clone());
            } else {
                // A fresh copy each second would leave the heap ever more full of holes.
                self.states[0].clone_from(after);
                self.states.rotate_left(1);
            }
        }
    }

    /// The state at a past `tick`, simulated again from the second's start.
    pub fn state_at(&self, tick: u64) -> Option<S> {
        let mut state = self.states.iter().rfind(|state| state.tick() <= tick)?.clone();
        for tick in state.tick()..tick {
            let commands = self.commands.range(self.place_of(tick)..self.place_of(tick + 1));
            state.play(&Vec::from_iter(commands.map(|(_, command)| command.clone()))).ok()?;
        }
        Some(state)
    }

    /// All the commands that it has, for a player who returns at `tick`.
    pub fn missed(&self, tick: u64) -> Missed<S::Input> {
        let commands = self.commands.iter().cloned().collect();
        Missed { ticks: tick.saturating_sub(self.span)..tick, commands }
    }

    fn place_of(&self, tick: u64) -> usize {
        self.commands.partition_point(|(from, _)| *from < tick)
    }
}
