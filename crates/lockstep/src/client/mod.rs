//! A player's or spectator's side of a match, free of I/O.

mod announced;
mod notices;
mod pace;
mod prediction;
mod timeline;

use std::time::Duration;

use fixmunk_replay::codec::{self, CodecError};
use fixmunk_replay::{Digest, Player, Simulation};
use serde::Serialize;

use crate::TickRate;
use crate::protocol::{Build, Dismissal, Hello, Role, Ticket, ToClient, ToRoom};
use notices::Notices;
pub use notices::{Certainty, Desync, Notice};
use pace::{PING_INTERVAL, Pace};
use timeline::Timeline;

/// How a client hides the time that its inputs take to come back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It does not: it shows confirmed ticks alone, evenly paced, and inputs show a round trip late.
    Delay,
    /// It runs ahead of the room, and rolls back when another player surprises it.
    Predict {
        /// Ticks by which its own inputs show late. Each spares a tick of prediction.
        input_delay: u64,
        /// The most ticks that it runs past the confirmed state. Then it waits.
        most_ticks: u64,
    },
}

impl Default for Mode {
    fn default() -> Self {
        Self::Predict { input_delay: 0, most_ticks: 30 }
    }
}

/// What a client asks for. By default it plays and predicts, on whatever level the server has.
#[derive(Clone, Debug, Default)]
pub struct ClientSettings {
    /// Whether it plays or watches. A spectator never predicts.
    pub role: Role,
    /// How it hides latency.
    pub mode: Mode,
    /// The level that it expects.
    pub level: Option<Digest>,
    /// The server's token.
    pub token: Option<String>,
}

/// Why a client cannot go on with this connection.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClientError {
    /// The server refused or ended it.
    #[error(transparent)]
    Dismissed(#[from] Dismissal),
    /// The server sent something that no room sends.
    #[error("the server broke the protocol: {0}")]
    Protocol(String),
    /// A message could not be encoded or decoded.
    #[error("a message {0}")]
    Codec(#[from] CodecError),
}

/// What lasts for one connection.
struct Session<S: Simulation> {
    timeline: Timeline<S>,
    pace: Pace,
    rate: TickRate,
    next_ping_at: Duration,
    sent_input: S::Input,
    /// The first tick that has no input yet.
    free_tick: u64,
}

/// Follows a room.
///
/// Call [`connect`](Self::connect) whenever a connection opens, pass it each message, and call
/// [`update`](Self::update) every frame. Then send what is [`outgoing`](Self::outgoing), act on the
/// [`notices`](Self::notices), and draw the [`state`](Self::state). Every `now` is read from one
/// monotonic clock.
pub struct Client<S: Simulation> {
    settings: ClientSettings,
    ticket: Option<Ticket>,
    session: Option<Session<S>>,
    /// Whether `session` belongs to the present connection.
    is_welcome: bool,
    input: S::Input,
    notices: Notices<S>,
    outgoing: Vec<Vec<u8>>,
}

impl<S: Simulation> Client<S> {
    /// A client that has not connected yet.
    pub fn new(mut settings: ClientSettings) -> Self {
        if settings.role == Role::Spectator {
            settings.mode = Mode::Delay;
        }
        let (input, notices) = (S::Input::default(), Notices::new());
        Self {
            settings,
            ticket: None,
            session: None,
            is_welcome: false,
            input,
            notices,
            outgoing: Vec::new(),
        }
    }

    /// Greets the server on a new connection. After a lost one, this asks for the old seat.
    pub fn connect(&mut self, now: Duration) -> Result<(), ClientError> {
        let ClientSettings { role, level, token, .. } = self.settings.clone();
        self.is_welcome = false;
        self.outgoing.clear();
        send(
            &mut self.outgoing,
            &Hello { build: Build::of::<S>(), level, token, role, ticket: self.ticket, sent: now },
        )
    }

    /// Takes a message from the server.
    pub fn receive(&mut self, message: &[u8], now: Duration) -> Result<(), ClientError> {
        match (codec::decode(message)?, self.session.as_mut().filter(|_| self.is_welcome)) {
            (ToClient::Dismissed(why), _) => return Err(why.into()),
            (ToClient::Welcome { seat, echo, hash, state }, None) => {
                let (seat, ticket) = seat.unzip();
                let timeline = Timeline::new(seat, state, hash, self.settings.mode != Mode::Delay)?;
                self.ticket = ticket;
                self.begin(timeline, Pace::new(echo, now), now);
            }
            (ToClient::Missed(_), None) => {}
            (ToClient::Tick(tick), Some(session)) => session.timeline.push_tick(tick)?,
            (ToClient::Pong(echo), Some(session)) => session.pace.sample(echo, now),
            (ToClient::Heal(state), Some(session)) => {
                session.timeline.heal(state, &mut self.notices)?
            }
            (ToClient::InputRefused(cause), Some(_)) => {
                self.notices.waiting.push(Notice::InputRefused(cause))
            }
            _ => return Err(ClientError::Protocol("a message is out of place".into())),
        }
        Ok(())
    }

    fn begin(&mut self, timeline: Timeline<S>, pace: Pace, now: Duration) {
        let (tick, rate) =
            (timeline.confirmed.tick(), TickRate::new(timeline.confirmed.tick_rate()));
        self.notices.retract_through(u64::MAX);
        self.notices.waiting.push(Notice::Joined { seat: timeline.seat, tick });
        let sent_input = S::Input::default();
        self.session =
            Some(Session { timeline, pace, rate, next_ping_at: now, sent_input, free_tick: tick });
        self.is_welcome = true;
    }

    /// Sets the controls, which are held until they are set again. The room gets one change a tick.
    pub fn set_input(&mut self, input: S::Input) {
        self.input = input;
    }

    /// Sends a changed input, confirms what has arrived, and predicts up to the present.
    pub fn update(&mut self, now: Duration) -> Result<(), ClientError> {
        let Some(session) = self.session.as_mut().filter(|_| self.is_welcome) else {
            return Ok(());
        };
        let Session { timeline, pace, rate, .. } = session;
        let mut tell = |message: ToRoom<S::Input>| send(&mut self.outgoing, &message);
        pace.advance_to(now);
        // The first tick that an input sent now is in time for, and that no prediction has passed.
        let tick = rate.ticks_in(pace.reached_by_sending()).max(timeline.shown().tick());
        if timeline.seat.is_some() && self.input != session.sent_input && tick >= session.free_tick
        {
            tell(ToRoom::Input { tick, input: self.input.clone() })?;
            timeline.push_input(tick, self.input.clone());
            (session.sent_input, session.free_tick) = (self.input.clone(), tick.saturating_add(1));
        }
        match self.settings.mode {
            Mode::Delay => timeline.confirm_to(rate.ticks_in(pace.heard_from()), &mut self.notices),
            Mode::Predict { input_delay, most_ticks } => {
                timeline.confirm_to(u64::MAX, &mut self.notices);
                let present = rate.ticks_in(pace.reached_by_sending()).saturating_add(1);
                timeline.predict_to(
                    present.saturating_sub(input_delay),
                    most_ticks,
                    &mut self.notices,
                );
            }
        }
        if let Some(tick) = timeline.take_desync() {
            tell(ToRoom::Desync { tick })?;
        }
        if now >= session.next_ping_at {
            session.next_ping_at = now + PING_INTERVAL;
            tell(ToRoom::Ping { sent: now })?;
        }
        Ok(())
    }

    /// Gives up the seat. The server then closes the connection.
    pub fn leave(&mut self) -> Result<(), ClientError> {
        self.ticket = None;
        send(&mut self.outgoing, &ToRoom::<S::Input>::Bye)
    }

    /// Takes the messages to send, in order.
    pub fn outgoing(&mut self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.outgoing)
    }

    /// Takes what has happened since the last call.
    pub fn notices(&mut self) -> Vec<Notice<S>> {
        std::mem::take(&mut self.notices.waiting)
    }

    /// The state to draw: predicted, or else confirmed. `None` until the room has answered.
    pub fn state(&self) -> Option<&S> {
        self.timeline().map(Timeline::shown)
    }

    /// The last state that the room has confirmed.
    pub fn confirmed(&self) -> Option<&S> {
        self.timeline().map(|timeline| &timeline.confirmed)
    }

    /// The client's seat.
    pub fn seat(&self) -> Option<Player> {
        self.timeline()?.seat
    }

    /// Whether the room has answered, and the confirmed state has the room's checksum.
    pub fn is_in_sync(&self) -> bool {
        self.is_welcome && self.timeline().is_some_and(Timeline::is_in_sync)
    }

    /// How long the last ping took.
    pub fn round_trip(&self) -> Option<Duration> {
        self.session.as_ref().map(|session| session.pace.round_trip)
    }

    /// How many times a prediction was thrown away on this connection.
    pub fn rollbacks(&self) -> u64 {
        self.timeline()
            .and_then(|timeline| timeline.prediction.as_ref())
            .map_or(0, |prediction| prediction.rollbacks)
    }

    /// Edits the confirmed state, as a determinism bug would, to rehearse a desync.
    pub fn tamper<T>(&mut self, edit: impl FnOnce(&mut S) -> T) -> Option<T> {
        let timeline = &mut self.session.as_mut()?.timeline;
        let result = edit(&mut timeline.confirmed);
        timeline.compare();
        Some(result)
    }

    fn timeline(&self) -> Option<&Timeline<S>> {
        self.session.as_ref().map(|session| &session.timeline)
    }
}

fn send(outgoing: &mut Vec<Vec<u8>>, message: &impl Serialize) -> Result<(), ClientError> {
    outgoing.push(codec::encode(message)?);
    Ok(())
}
