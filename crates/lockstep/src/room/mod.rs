//! The server's side of one match, free of I/O.

mod game;
mod gate;
mod history;
mod member;
mod seats;

use std::collections::BTreeMap;
use std::io::Write;
use std::time::Duration;

use fixmunk_replay::{Checksum, Limits, Player, RecordError, Rejection, Simulation, codec};
use tracing::{error, info, warn};

use crate::protocol::{Confirmed, Dismissal, Echo, Hello, Role, Ticket, ToClient, ToRoom};
use game::Game;
pub use gate::Gate;
use member::{Member, MessageCost};
pub use seats::MAX_PLAYERS;
use seats::Seats;

/// Names a connection. The transport chooses it, and never uses it twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PeerId(pub u64);

/// What the transport is to do for a peer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outgoing {
    /// Send this message.
    Message(Vec<u8>),
    /// Close the connection, after the messages before this.
    Close,
}

/// How a room treats its clients.
#[derive(Clone, Copy, Debug)]
pub struct RoomSettings {
    /// How many may play, up to the default of [`MAX_PLAYERS`].
    pub players: u8,
    /// How many may watch. Default 16.
    pub spectators: usize,
    /// How long a client may be silent before it is dropped. Default 5 s.
    pub silence: Duration,
    /// How long a dropped player's seat waits for them. Default 10 s.
    pub seat_kept: Duration,
    /// The match ends before its replay would pass these. The default is the verifier's.
    pub limits: Limits,
}

impl Default for RoomSettings {
    fn default() -> Self {
        Self {
            players: MAX_PLAYERS,
            spectators: 16,
            silence: Duration::from_secs(5),
            seat_kept: Duration::from_secs(10),
            limits: Limits::default(),
        }
    }
}

/// What one match starts from.
pub struct Setup<'a, S: Simulation, W> {
    /// The level.
    pub level: &'a S::Level,
    /// The seed, which clients learn.
    pub seed: u64,
    /// Random bytes that clients never learn, from which tickets are made.
    pub secret: [u8; 32],
    /// Where the replay goes. [`std::io::sink`] keeps none.
    pub replay: W,
}

/// Why a match cannot start or go on.
#[derive(Debug, thiserror::Error)]
pub enum RoomError {
    /// The game refused the level.
    #[error("the level cannot be played: {0}")]
    Level(Box<dyn std::error::Error + Send + Sync>),
    /// The game refused a tick, or a limit was reached.
    #[error(transparent)]
    Stopped(#[from] Rejection),
    /// The replay cannot be written.
    #[error("the replay cannot be written: {0}")]
    Record(#[from] RecordError),
}

impl RoomError {
    /// What the clients are told.
    pub fn dismissal(&self) -> Dismissal {
        match self {
            Self::Stopped(Rejection::OverBudget { .. }) => Dismissal::LimitReached,
            _ => Dismissal::RoomFailed,
        }
    }
}

/// One match. It keeps its own time and waits for nobody.
///
/// Pass it what its peers send, call [`update`](Self::update) at
/// [`next_tick_at`](Self::next_tick_at), and after each call deliver what is
/// [`outgoing`](Self::outgoing). Every `now` is read from one monotonic clock.
pub struct Room<S: Simulation, W> {
    game: Game<S, W>,
    seats: Seats<S>,
    members: BTreeMap<PeerId, Member>,
    settings: RoomSettings,
    message_cost: MessageCost,
    outgoing: Vec<(PeerId, Outgoing)>,
}

impl<S: Simulation, W: Write> Room<S, W> {
    /// Starts the match.
    pub fn new(
        setup: Setup<'_, S, W>,
        settings: RoomSettings,
        now: Duration,
    ) -> Result<Self, RoomError> {
        let seats = Seats::new(settings.players, setup.secret);
        let game = Game::start(setup, settings, now)?;
        let message_cost = MessageCost::at(game.state.tick_rate());
        Ok(Self {
            game,
            seats,
            members: BTreeMap::new(),
            settings,
            message_cost,
            outgoing: Vec::new(),
        })
    }

    /// The state that the room has confirmed.
    pub fn state(&self) -> &S {
        &self.game.state
    }

    /// Whether nobody is here, and no seat is kept for anybody.
    pub fn is_deserted(&self) -> bool {
        self.members.is_empty() && self.seats.is_empty()
    }

    /// When the next tick is due.
    pub fn next_tick_at(&self) -> Duration {
        self.game.next_tick_at()
    }

    /// Takes what the transport is to do, in order.
    pub fn outgoing(&mut self) -> Vec<(PeerId, Outgoing)> {
        std::mem::take(&mut self.outgoing)
    }

    /// Lets in a peer that the [`Gate`] passed, if there is a place for it.
    pub fn admit(&mut self, peer: PeerId, hello: &Hello, now: Duration) {
        let seat = match hello.role {
            Role::Player => self.take_seat(hello, now).map(Some),
            Role::Spectator => {
                let spectators = self.members.values().filter(|member| member.player.is_none());
                (spectators.count() < self.settings.spectators).then_some(None)
            }
        };
        let Some(seat) = seat else { return self.dismiss(peer, Dismissal::RoomFull, now) };
        if seat.is_some_and(|(_, ticket)| hello.ticket == Some(ticket)) {
            self.send(peer, &ToClient::Missed(self.game.history.missed(self.game.state.tick())));
        }
        let (player, state) = (seat.map(|(player, _)| player), &self.game.state);
        info!(peer = peer.0, seat = player.map(|player| player.0), tick = state.tick(), "joined");
        self.members.insert(peer, Member::new(player, now));
        let echo = Echo { sent: hello.sent, arrived: self.game.clock(now) };
        self.send(
            peer,
            &ToClient::Welcome {
                seat,
                echo,
                hash: Checksum(state.checksum()),
                state: &state.to_bytes(),
            },
        );
    }

    fn take_seat(&mut self, hello: &Hello, now: Duration) -> Option<(Player, Ticket)> {
        let kept = hello.ticket.and_then(|ticket| Some((self.seats.holder_of(ticket)?, ticket)));
        let Some((player, _)) = kept else { return self.seats.take(&self.game.state) };
        if let Some((&old, _)) =
            self.members.iter().find(|(_, member)| member.player == Some(player))
        {
            self.dismiss(old, Dismissal::Replaced, now);
        }
        self.seats.reset(player, None);
        kept
    }

    /// Takes a peer's message. An empty one is counted against its rate, and means nothing.
    pub fn receive(&mut self, peer: PeerId, message: &[u8], now: Duration) {
        if let Err(dismissal) = self.obey(peer, message, now) {
            self.dismiss(peer, dismissal, now);
        }
    }

    fn obey(&mut self, peer: PeerId, message: &[u8], now: Duration) -> Result<(), Dismissal> {
        let Some(member) = self.members.get_mut(&peer) else { return Ok(()) };
        if !member.hear(self.message_cost, now) {
            return Err(Dismissal::Flooding);
        }
        if message.is_empty() {
            return Ok(());
        }
        match codec::decode(message).or(Err(Dismissal::Garbled))? {
            ToRoom::Input { tick, input } => {
                let inputs = member
                    .player
                    .and_then(|player| self.seats.inputs(player))
                    .ok_or(Dismissal::Garbled)?;
                if inputs.len() >= self.message_cost.messages_in_a_burst() {
                    return Err(Dismissal::Flooding);
                }
                inputs.push(tick, input);
            }
            ToRoom::Ping { sent } => {
                self.send(peer, &ToClient::Pong(Echo { sent, arrived: self.game.clock(now) }))
            }
            ToRoom::Desync { tick } => member.desync = Some(tick),
            ToRoom::Bye => {
                info!(peer = peer.0, "left");
                self.remove(peer, now);
            }
        }
        Ok(())
    }

    /// A peer's connection is lost. Its controls are let go, and its seat is kept for a while.
    pub fn disconnect(&mut self, peer: PeerId, now: Duration) {
        if self.members.contains_key(&peer) {
            info!(peer = peer.0, "lost");
            self.remove(peer, now.saturating_add(self.settings.seat_kept));
        }
    }

    /// Plays the next tick if it is due, and says whether it was. After an error, call
    /// [`finish`](Self::finish).
    pub fn update(&mut self, now: Duration) -> Result<bool, RoomError> {
        if !self.game.is_due(now) {
            return Ok(false);
        }
        let (commands, receipts) = self.seats.commands(&self.game.state, now);
        self.game.play(&commands)?;
        let hash = Checksum(self.game.state.checksum());
        for peer in self.peers() {
            let Some(member) = self.members.get_mut(&peer) else { continue };
            let receipt = member
                .player
                .map(|player| receipts[usize::from(player.0)].clone())
                .unwrap_or_default();
            let (desync, heard_at) = (member.take_desync(now), member.heard_at);
            self.send(
                peer,
                &ToClient::Tick(Confirmed {
                    commands: commands.clone(),
                    hash,
                    settled: receipt.settled,
                }),
            );
            if let Some(cause) = receipt.refusal {
                self.send(peer, &ToClient::InputRefused(cause));
            }
            if now.saturating_sub(heard_at) > self.settings.silence {
                self.dismiss(peer, Dismissal::Silent, now);
            } else if let Some(tick) = desync {
                self.heal(peer, tick);
            }
        }
        Ok(true)
    }

    /// Dismisses everyone and ends the replay. Returns the last things to deliver, and the writer.
    pub fn finish(
        mut self,
        why: &Dismissal,
        now: Duration,
    ) -> (Vec<(PeerId, Outgoing)>, Result<W, RecordError>) {
        for peer in self.peers() {
            self.dismiss(peer, why.clone(), now);
        }
        (self.outgoing, self.game.recorder.finish())
    }

    fn peers(&self) -> Vec<PeerId> {
        self.members.keys().copied().collect()
    }

    fn heal(&mut self, peer: PeerId, tick: u64) {
        warn!(peer = peer.0, tick, "desync reported");
        let past = self.game.history.state_at(tick.min(self.game.state.tick()));
        self.send(peer, &ToClient::Heal(&past.as_ref().unwrap_or(&self.game.state).to_bytes()));
    }

    fn dismiss(&mut self, peer: PeerId, why: Dismissal, now: Duration) {
        info!(peer = peer.0, %why, "dismissed");
        let kept = if why == Dismissal::Silent { self.settings.seat_kept } else { Duration::ZERO };
        self.send(peer, &ToClient::Dismissed(why));
        self.remove(peer, now.saturating_add(kept));
    }

    fn remove(&mut self, peer: PeerId, seat_kept_until: Duration) {
        if let Some(player) = self.members.remove(&peer).and_then(|member| member.player) {
            self.seats.reset(player, Some(seat_kept_until));
        }
        self.outgoing.push((peer, Outgoing::Close));
    }

    fn send(&mut self, peer: PeerId, message: &ToClient<'_, S::Input>) {
        let encoded =
            codec::encode(message).inspect_err(|error| error!(%error, "a message was not sent"));
        self.outgoing.push((peer, encoded.map_or(Outgoing::Close, Outgoing::Message)));
    }
}
