//! A match so far, from which a replay can be made at any moment.

use std::collections::BTreeMap;

use fixmunk_level::{Input, World};
use fixmunk_replay::{Command, Recorder, Simulation};

use crate::convert::Result;

/// A state, and the commands since. It takes no checksums until a replay is asked for.
#[derive(Clone)]
pub struct Tape {
    start: World,
    end_tick: u64,
    /// By the tick that they advance from. Most ticks have none.
    commands: BTreeMap<u64, Vec<Command<Input>>>,
}

impl Tape {
    pub fn new(start: World) -> Self {
        Self { end_tick: start.tick(), start, commands: BTreeMap::new() }
    }

    pub fn push(&mut self, commands: Vec<Command<Input>>) {
        if !commands.is_empty() {
            self.commands.insert(self.end_tick, commands);
        }
        self.end_tick = self.end_tick.saturating_add(1);
    }

    /// Plays it again, into a replay file. That starts from the level, if the tape does.
    pub fn replay(&self) -> Result<Vec<u8>> {
        let mut world = self.start.clone();
        let mut recorder = match self.starts_from_level() {
            true => Recorder::new(Vec::new(), &**world.level(), world.seed(), &world)?,
            false => Recorder::from_state(Vec::new(), &world)?,
        };
        for tick in world.tick()..self.end_tick {
            let commands = self.commands.get(&tick).map_or(&[][..], Vec::as_slice);
            world.play(commands)?;
            recorder.record(commands, &world)?;
        }
        Ok(recorder.finish()?)
    }

    /// A world may have been edited before its first tick.
    fn starts_from_level(&self) -> bool {
        let start = &self.start;
        start.tick() == 0
            && World::start(start.level(), start.seed())
                .is_ok_and(|fresh| fresh.to_bytes() == start.to_bytes())
    }
}
