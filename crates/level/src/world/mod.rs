//! `World`, and its face as a [`Simulation`].

mod build;
mod bytes;
mod difference;
mod edit;
mod names;
mod save;
mod seats;
mod spawn;
mod tick;

use std::sync::Arc;

use fixmunk_leak::Leaks;
use fixmunk_math::Digest;
use fixmunk_parts::{Hooks, Impact, Parts, Ropes, Sprite, clone_in_place};
use fixmunk_replay::{Command, Difference, Simulation};
use fixmunk_solver::Space;

pub use names::Name;

use crate::{Error, Event, Input, Level, Outcome, Seat};

/// A running level: a space with its parts, ropes, leaks and players.
///
/// Clones share the level and the parts' definitions, and `clone_from` reuses its buffers.
#[derive(Debug)]
pub struct World {
    pub(crate) level: Arc<Level>,
    seed: u64,
    space: Space,
    leaks: Leaks,
    parts: Parts,
    ropes: Ropes,
    seats: Vec<Seat>,
    /// Saves looking for sounds in a level of plain bodies.
    level_has_sounds: bool,
    /// Of the last tick, as are the next two.
    events: Vec<Event>,
    impacts: Vec<Impact>,
    work: u64,
}

clone_in_place!(World {
    level,
    seed,
    space,
    leaks,
    parts,
    ropes,
    seats,
    level_has_sounds,
    events,
    impacts,
    work,
});

impl World {
    /// The level that it started from.
    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// The seed that it started from.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Its space.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Its space, to change. Snapshots hold such changes, and replays do not.
    pub fn space_mut(&mut self) -> &mut Space {
        &mut self.space
    }

    /// Its leaks.
    pub fn leaks(&self) -> &Leaks {
        &self.leaks
    }

    /// Its leaks, to switch or refill.
    pub fn leaks_mut(&mut self) -> &mut Leaks {
        &mut self.leaks
    }

    /// Its copies of parts, the players' included.
    pub fn parts(&self) -> &Parts {
        &self.parts
    }

    /// Its ropes.
    pub fn ropes(&self) -> &Ropes {
        &self.ropes
    }

    /// Its players' seats, in order.
    pub fn seats(&self) -> &[Seat] {
        &self.seats
    }

    /// Every sprite, in the order to draw them.
    pub fn sprites(&self) -> Vec<Sprite<'_>> {
        self.parts.sprites(&self.space)
    }
}

impl Simulation for World {
    const GAME: &'static str = "fixmunk";
    const PHYSICS_REVISION: u32 = fixmunk_solver::PHYSICS_REVISION;

    type Level = Level;
    type Input = Input;
    type Event = Event;
    type Outcome = Outcome;
    type Error = Error;

    fn start(level: &Level, seed: u64) -> Result<Self, Error> {
        Ok(Self::new(level.clone(), seed)?)
    }

    fn tick(&self) -> u64 {
        self.space.tick()
    }

    fn tick_rate(&self) -> u32 {
        self.space.settings().tick_rate
    }

    fn check(&self, command: &Command<Input>) -> Result<(), Error> {
        self.check_command(command)
    }

    fn advance(&mut self, commands: &[Command<Input>]) -> Result<(), Error> {
        self.advance_with(commands, Space::step)
    }

    fn events(&self) -> &[Event] {
        &self.events
    }

    fn same_event(a: &Event, b: &Event) -> bool {
        a.is_like(b)
    }

    fn outcome(&self) -> Outcome {
        let players = self.seats.iter().filter_map(|seat| seat.standing(&self.parts, &self.space));
        Outcome { players: players.collect() }
    }

    fn work(&self) -> u64 {
        self.work
    }

    fn body_count(&self) -> u64 {
        self.space.body_count() as u64
    }

    fn checksum(&self) -> u64 {
        let digest = Digest::new(self.seed)
            .pair(self.space.checksum(), self.leaks.checksum())
            .pair(self.parts.checksum(), self.ropes.checksum());
        self.seats.iter().fold(digest, |digest, seat| seat.mix_into(digest)).finish()
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.encode()
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::from_bytes_with_hooks(bytes, Hooks::stock())
    }

    fn first_difference(&self, other: &Self) -> Option<Difference> {
        difference::first(self, other)
    }
}
