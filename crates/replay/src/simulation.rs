//! The seam between a game and the tools that record, verify and serve it.

use std::fmt::{self, Debug, Display};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Difference;

/// A seat in a match, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Player(pub u8);

impl Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "player {}", self.0)
    }
}

/// What a player does in a tick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action<I> {
    /// Someone takes the seat. Its input starts as the default.
    Join,
    /// The seat is given up, and its input goes back to the default.
    Leave,
    /// The seat's controls change, and stay so until they next change.
    Input(I),
}

/// One player's action. A tick has at most one for each player, in rising order of player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Command<I> {
    /// Who acts.
    pub player: Player,
    /// What they do.
    pub action: Action<I>,
}

impl<I> Command<I> {
    /// `player` takes the seat.
    pub fn join(player: Player) -> Self {
        Self { player, action: Action::Join }
    }

    /// `player` gives up the seat.
    pub fn leave(player: Player) -> Self {
        Self { player, action: Action::Leave }
    }

    /// `player` holds `input` from now on.
    pub fn input(player: Player, input: I) -> Self {
        Self { player, action: Action::Input(input) }
    }
}

/// Why [`Simulation::play`] refused a tick's commands.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("illegal input at tick {tick}{}: {cause}", player.map_or_default(|p| format!(" by {p}")))]
pub struct IllegalInput {
    /// The tick that the commands were to advance from.
    pub tick: u64,
    /// Whose command it was, if the fault lies with one alone.
    pub player: Option<Player>,
    /// The rule that was broken.
    pub cause: String,
}

/// A deterministic game: the same level, seed and commands always give the same states.
///
/// The state is everything that affects a later tick, **including the input that each player
/// holds**. Rollback copies it with [`Clone::clone_from`], so make that reuse its buffers.
///
/// Levels, inputs and state bytes may come from strangers. No method may panic or hang on them.
pub trait Simulation: Clone + Send + 'static {
    /// Names the game in its files and on the wire.
    const GAME: &'static str;

    /// Raise this whenever the same level, seed and commands would give another checksum.
    const PHYSICS_REVISION: u32;

    /// Everything that a match starts from, besides the seed.
    ///
    /// It is stored by [`codec`](crate::codec), and known by the [`Digest`](crate::Digest) of those
    /// bytes, so it may hold no hash maps, and no untagged, flattened or skipped fields.
    type Level: Serialize + DeserializeOwned + Send + Sync + 'static;

    /// One player's controls. The default is hands off. Each change is stored and sent, so a few
    /// bytes is a good size.
    type Input: Clone + Default + PartialEq + Debug + Serialize + DeserializeOwned + Send + 'static;

    /// Something that happened in a tick.
    type Event: Clone + PartialEq + Debug + Send + 'static;

    /// The result so far, such as a score.
    type Outcome: Debug + Serialize + Send + 'static;

    /// Why a level, a command or state bytes were refused.
    type Error: std::error::Error + Send + Sync + 'static;

    /// Builds the state at tick 0.
    fn start(level: &Self::Level, seed: u64) -> Result<Self, Self::Error>;

    /// How many times the state has advanced since the start.
    fn tick(&self) -> u64;

    /// Ticks a second. It never changes within a match.
    fn tick_rate(&self) -> u32;

    /// Says whether `command` is legal in the coming tick.
    ///
    /// A server seats a client as the first free player whose [`Action::Join`] is legal.
    fn check(&self, command: &Command<Self::Input>) -> Result<(), Self::Error>;

    /// Applies `commands`, each of which passed [`check`](Self::check), and simulates one tick.
    /// A player without a command holds the input of the tick before.
    ///
    /// An error ends the match. Callers use [`play`](Self::play).
    fn advance(&mut self, commands: &[Command<Self::Input>]) -> Result<(), Self::Error>;

    /// What happened in the last tick.
    fn events(&self) -> &[Self::Event];

    /// Whether a player would take two events, a few ticks apart at most, for the same one. After
    /// a rollback, a client announces only events that are new by this test. Override it if events
    /// carry details that a rollback may shift, such as a tick or a strength.
    fn same_event(a: &Self::Event, b: &Self::Event) -> bool {
        a == b
    }

    /// The result if the match were to end now.
    fn outcome(&self) -> Self::Outcome;

    /// What the last tick cost, counted alike on every machine: about one unit for each body,
    /// candidate pair and constraint that it handled.
    fn work(&self) -> u64;

    /// How many bodies there are now.
    fn body_count(&self) -> u64;

    /// A hash of the state, in which every bit is well mixed. It is taken on every tick.
    fn checksum(&self) -> u64;

    /// The whole state, needing no level. Equal states give equal bytes on every machine.
    fn to_bytes(&self) -> Vec<u8>;

    /// Validates and restores what [`to_bytes`](Self::to_bytes) wrote.
    fn from_bytes(bytes: &[u8]) -> Result<Self, Self::Error>;

    /// The first field in which two states differ, hidden state included. For a state that is
    /// `Serialize`, this is [`first_difference(self, other)`](crate::first_difference).
    fn first_difference(&self, other: &Self) -> Option<Difference>;

    /// Checks `commands`, then advances by them. Games leave this as it is.
    fn play(&mut self, commands: &[Command<Self::Input>]) -> Result<(), IllegalInput> {
        let tick = self.tick();
        let illegal =
            |player, cause: &dyn Display| IllegalInput { tick, player, cause: cause.to_string() };
        if let Some(player) = out_of_order(commands) {
            return Err(illegal(Some(player), &"commands must be one a player, in rising order"));
        }
        for command in commands {
            self.check(command).map_err(|error| illegal(Some(command.player), &error))?;
        }
        self.advance(commands).map_err(|error| illegal(None, &error))
    }
}

/// The first player whose command is repeated or misplaced.
pub(crate) fn out_of_order<I>(commands: &[Command<I>]) -> Option<Player> {
    commands.windows(2).find(|pair| pair[0].player >= pair[1].player).map(|pair| pair[1].player)
}
