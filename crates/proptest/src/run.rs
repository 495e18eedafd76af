//! One match, as plain data.

use std::fmt::{self, Debug};

use fixmunk_replay::{Command, Simulation};

use crate::Violation;

/// A match of the game `S`: what the [checks](crate::check) take.
pub struct Run<S: Simulation> {
    /// The level.
    pub level: S::Level,
    /// The game's seed, which also decides the offsets, orders and bystanders that checks try.
    pub seed: u64,
    /// How many ticks it lasts.
    pub ticks: u64,
    /// Commands, each with the tick that it leads from. Those that are illegal then are left out,
    /// and so is a player's second in one tick, so any list is valid.
    pub commands: Vec<(u64, Command<S::Input>)>,
}

impl<S: Simulation> Run<S> {
    /// A match in which nobody does anything.
    pub fn new(level: S::Level, ticks: u64) -> Self {
        Self { level, seed: 0, ticks, commands: Vec::new() }
    }

    /// The state at tick 0.
    pub fn start(&self) -> Result<S, Violation> {
        self.start_from(&self.level)
    }

    /// Plays it, and shows `inspect` the state at tick 0 and after every tick.
    pub fn watch(
        &self,
        mut inspect: impl FnMut(&S) -> Result<(), String>,
    ) -> Result<(), Violation> {
        let mut state = self.start()?;
        inspect(&state).map_err(Violation::at(0))?;
        (0..self.ticks).try_for_each(|tick| {
            self.advance(&mut state, tick)?;
            inspect(&state).map_err(Violation::at(tick + 1))
        })
    }

    /// Advances `state` by the commands of `tick`, and returns those that were legal.
    pub fn advance(&self, state: &mut S, tick: u64) -> Result<Vec<Command<S::Input>>, Violation> {
        let due = self
            .commands
            .iter()
            .filter(|(due, command)| *due == tick && state.check(command).is_ok());
        let mut commands: Vec<_> = due.map(|(_, command)| command.clone()).collect();
        commands.sort_by_key(|command| command.player);
        commands.dedup_by_key(|command| command.player);
        state.play(&commands).map_err(Violation::at(tick))?;
        Ok(commands)
    }

    pub(crate) fn start_from(&self, level: &S::Level) -> Result<S, Violation> {
        S::start(level, self.seed).map_err(Violation::at(0))
    }
}

impl<S: Simulation<Level: Clone>> Clone for Run<S> {
    fn clone(&self) -> Self {
        Self { level: self.level.clone(), commands: self.commands.clone(), ..*self }
    }
}

impl<S: Simulation<Level: Debug>> Debug for Run<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { level, seed, ticks, commands } = self;
        let mut run = f.debug_struct("Run");
        run.field("ticks", ticks)
            .field("seed", seed)
            .field("commands", commands)
            .field("level", level)
            .finish()
    }
}
