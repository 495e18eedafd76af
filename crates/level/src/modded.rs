//! A world with a game's own hooks, for the tools that make their simulations themselves.

use std::marker::PhantomData;

use fixmunk_parts::Hooks;
use fixmunk_replay::{Command, Difference, Simulation};

use crate::{Error, Event, Input, Level, Outcome, World};

/// A game that is the stock [`World`] with more hooks.
///
/// ```
/// use fixmunk_level::{Level, Mod, Modded};
/// use fixmunk_parts::{Hook, Hooks};
/// use fixmunk_replay::Verifier;
///
/// struct Workshop;
///
/// impl Mod for Workshop {
///     const GAME: &str = "workshop";
///
///     fn hooks() -> Hooks {
///         Hooks::stock().with("ghost", Hook { needs: &[], run: |part| part.set_opacity("sheet", 90) })
///     }
/// }
///
/// let verifier = Verifier::<Modded<Workshop>>::for_any_level();
/// ```
pub trait Mod: 'static {
    /// Names the game in its files and on the wire.
    const GAME: &'static str;
    /// Raise this whenever one of the hooks would give another result.
    const REVISION: u16 = 0;

    /// Every hook that its parts may name.
    fn hooks() -> Hooks;
}

/// The [`Simulation`] of a [`Mod`].
#[derive(Debug)]
pub struct Modded<M> {
    /// The world itself.
    pub world: World,
    game: PhantomData<fn(M)>,
}

impl<M> From<World> for Modded<M> {
    fn from(world: World) -> Self {
        Self { world, game: PhantomData }
    }
}

impl<M> Clone for Modded<M> {
    fn clone(&self) -> Self {
        self.world.clone().into()
    }

    fn clone_from(&mut self, source: &Self) {
        self.world.clone_from(&source.world);
    }
}

impl<M: Mod> Simulation for Modded<M> {
    const GAME: &'static str = M::GAME;
    const PHYSICS_REVISION: u32 = (M::REVISION as u32) << 16 | World::PHYSICS_REVISION;

    type Level = Level;
    type Input = Input;
    type Event = Event;
    type Outcome = Outcome;
    type Error = Error;

    fn start(level: &Level, seed: u64) -> Result<Self, Error> {
        Ok(World::with_hooks(level.clone(), seed, M::hooks())?.into())
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        World::from_bytes_with_hooks(bytes, M::hooks()).map(Self::from)
    }

    fn tick(&self) -> u64 {
        self.world.tick()
    }

    fn tick_rate(&self) -> u32 {
        self.world.tick_rate()
    }

    fn check(&self, command: &Command<Input>) -> Result<(), Error> {
        self.world.check(command)
    }

    fn advance(&mut self, commands: &[Command<Input>]) -> Result<(), Error> {
        self.world.advance(commands)
    }

    fn events(&self) -> &[Event] {
        self.world.events()
    }

    fn same_event(a: &Event, b: &Event) -> bool {
        a.is_like(b)
    }

    fn outcome(&self) -> Outcome {
        self.world.outcome()
    }

    fn work(&self) -> u64 {
        self.world.work()
    }

    fn body_count(&self) -> u64 {
        self.world.body_count()
    }

    fn checksum(&self) -> u64 {
        self.world.checksum()
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.world.to_bytes()
    }

    fn first_difference(&self, other: &Self) -> Option<Difference> {
        self.world.first_difference(&other.world)
    }
}
