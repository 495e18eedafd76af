//! The messages between a client and a room. They need a reliable, ordered transport that keeps
//! their bounds, and are encoded by [`fixmunk_replay::codec`].

use std::ops::Range;
use std::time::Duration;

use fixmunk_replay::{Checksum, Command, Digest, Player, Simulation, Tape};
use serde::{Deserialize, Serialize};

/// The version of these messages.
pub const PROTOCOL_VERSION: u32 = 1;

/// No honest room keeps a seat for more ticks.
const MOST_MISSED: u64 = 1 << 20;

/// What both ends must share. Every protocol version starts its [`Hello`] with this.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// [`PROTOCOL_VERSION`]
    pub protocol: u32,
    /// [`Simulation::GAME`]
    pub game: String,
    /// [`Simulation::PHYSICS_REVISION`]
    pub physics_revision: u32,
}

impl Build {
    /// This build of `S`.
    pub fn of<S: Simulation>() -> Self {
        Self {
            protocol: PROTOCOL_VERSION,
            game: S::GAME.into(),
            physics_revision: S::PHYSICS_REVISION,
        }
    }
}

/// What a client comes for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// To take a seat.
    #[default]
    Player,
    /// To watch.
    Spectator,
}

/// The secret that gives a player their seat back.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Ticket(pub [u8; 32]);

impl PartialEq for Ticket {
    /// Takes constant time.
    fn eq(&self, other: &Self) -> bool {
        blake3::Hash::from(self.0) == other.0
    }
}

/// A client's first message.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hello {
    /// The client's build.
    pub build: Build,
    /// The level that it expects, or `None` to take the server's.
    pub level: Option<Digest>,
    /// The server's token, if it has one.
    pub token: Option<String>,
    /// What it comes for.
    pub role: Role,
    /// The ticket of an earlier connection.
    pub ticket: Option<Ticket>,
    /// The client's clock, as in [`ToRoom::Ping`].
    pub sent: Duration,
}

/// A client's later messages. None names a player: a connection speaks for its own seat alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ToRoom<I> {
    /// The controls change.
    Input {
        /// The earliest tick to advance from with them.
        tick: u64,
        /// Their new value.
        input: I,
    },
    /// Asks for a [`ToClient::Pong`], and shows that the client is alive.
    Ping {
        /// The client's clock.
        sent: Duration,
    },
    /// The client's checksum differs, and it asks for a [`ToClient::Heal`].
    Desync {
        /// The first tick at which it does.
        tick: u64,
    },
    /// Gives up the seat.
    Bye,
}

/// Both clocks, read as a message left the client and as it reached the room.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Echo {
    /// The client's clock.
    pub sent: Duration,
    /// The room's, on which the state reaches tick `n` at `n` ticks' time.
    pub arrived: Duration,
}

/// One tick, as the room played it. Ticks follow the [`ToClient::Welcome`] without gaps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Confirmed<I> {
    /// What the players did.
    pub commands: Vec<Command<I>>,
    /// The checksum that they led to.
    pub hash: Checksum,
    /// How many of this client's inputs the tick used up, whether played, overtaken or refused.
    pub settled: u32,
}

/// The room's latest ticks, with which a client that records can fill the gap of a lost connection.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Missed<I> {
    /// The ticks that they advance from.
    pub ticks: Range<u64>,
    /// Their commands in order, each with its tick.
    pub commands: Vec<(u64, Command<I>)>,
}

impl<I> Missed<I> {
    /// Brings `tape` up to the present, and says whether it could.
    pub fn mend<S: Simulation<Input = I>>(self, tape: &mut Tape<S>) -> bool {
        let Self { ticks, commands } = self;
        let gap = tape.end_tick()..ticks.end;
        if !(ticks.start..=ticks.end).contains(&gap.start) || gap.end - gap.start > MOST_MISSED {
            return false;
        }
        let mut commands = commands.into_iter().filter(|(tick, _)| gap.contains(tick)).peekable();
        for tick in gap.clone() {
            let due = std::iter::from_fn(|| commands.next_if(|(from, _)| *from == tick));
            tape.push(due.map(|(_, command)| command).collect());
        }
        true
    }
}

/// A room's messages.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ToClient<'a, I> {
    /// The last message of a connection. It comes first here so that every version can read it.
    Dismissed(Dismissal),
    /// The answer to an accepted [`Hello`].
    Welcome {
        /// The seat and its ticket, for a player.
        seat: Option<(Player, Ticket)>,
        /// The clocks.
        echo: Echo,
        /// The checksum of `state`.
        hash: Checksum,
        /// The room's state now.
        state: &'a [u8],
    },
    /// The next tick.
    Tick(Confirmed<I>),
    /// The answer to a [`ToRoom::Ping`].
    Pong(Echo),
    /// The room's state at the tick of a [`ToRoom::Desync`] or, if that is too long ago, now.
    Heal(&'a [u8]),
    /// One of this client's inputs broke the game's rules, and was left out.
    InputRefused(String),
    /// Comes just before the [`Welcome`](Self::Welcome) of a player who gets their seat back.
    Missed(Missed<I>),
}

/// Why a server refused or ended a connection.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Dismissal {
    /// The client is of another game, physics revision or protocol. Holds the server's.
    #[error("the server runs {:?} at physics revision {} and protocol {}, unlike this client", .0.game, .0.physics_revision, .0.protocol)]
    OtherBuild(Build),
    /// The client expects another level. Holds the server's.
    #[error("the server plays another level, whose digest is {0}")]
    OtherLevel(Digest),
    /// The token is wrong or missing.
    #[error("the token is wrong or missing")]
    BadToken,
    /// No seat, or no place to watch from, is free.
    #[error("the room is full")]
    RoomFull,
    /// No more rooms may start.
    #[error("the server has no room to spare")]
    ServerFull,
    /// A message could not be read, or was out of place.
    #[error("the server could not understand a message")]
    Garbled,
    /// Messages came faster than a client needs to send them.
    #[error("too many messages were sent")]
    Flooding,
    /// Nothing came for too long. The seat is kept for a while.
    #[error("the server heard nothing for too long")]
    Silent,
    /// Another connection showed this seat's ticket.
    #[error("another connection took over the seat")]
    Replaced,
    /// The match reached the most that a replay may hold.
    #[error("the match reached its limit")]
    LimitReached,
    /// The game or its recording failed.
    #[error("the room failed")]
    RoomFailed,
    /// The server is stopping.
    #[error("the server is shutting down")]
    ShuttingDown,
}
