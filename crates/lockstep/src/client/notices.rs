//! What a client tells its game, with each event announced once however often it is simulated.

use std::fmt::{self, Display};
use std::fs::File;
use std::path::{Path, PathBuf};

use fixmunk_replay::{Difference, Player, RecordError, Simulation, Snapshot};

/// A rollback may move an event by this many ticks, and it is still the same event.
const SLACK: u64 = 6;

/// Something for the game to act on.
pub enum Notice<S: Simulation> {
    /// The room let the client in, or back in.
    Joined {
        /// The seat, for a player.
        seat: Option<Player>,
        /// The tick of the state that it was given.
        tick: u64,
    },
    /// Something happened in the game.
    Event {
        /// The tick of the state that it led to.
        tick: u64,
        /// What happened.
        event: S::Event,
        /// How sure that is.
        certainty: Certainty,
    },
    /// The room left out one of this client's inputs, for breaking this rule.
    InputRefused(String),
    /// The client's state differed from the room's, and has been replaced by it.
    Desync(Box<Desync<S>>),
}

/// How sure an event is. Every prediction is followed by its confirmation or its retraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// It happened in a predicted tick.
    Predicted,
    /// It happened in a confirmed tick.
    Confirmed {
        /// Whether it has been announced already, as a prediction.
        was_predicted: bool,
    },
    /// It was predicted, and did not happen.
    Retracted,
}

impl Certainty {
    /// Whether the event is announced for the first time: the moment to play its sound.
    pub fn is_first(self) -> bool {
        matches!(self, Self::Predicted | Self::Confirmed { was_predicted: false })
    }
}

/// The evidence of a desync.
pub struct Desync<S> {
    /// The first tick at which the checksums differed.
    pub tick: u64,
    /// The first field that differed then, with the client's value first. `None` if the room no
    /// longer had its state of that tick.
    pub difference: Option<Difference>,
    /// The client's state.
    pub client: S,
    /// The room's state.
    pub server: S,
}

impl<S: Simulation> Desync<S> {
    /// Saves both states in `folder` for `fixmunk diff`, and returns the client's and the server's
    /// path. The names hold the tick and the checksum.
    pub fn save(&self, folder: &Path) -> Result<[PathBuf; 2], RecordError> {
        std::fs::create_dir_all(folder)?;
        let save = |side: &str, state: &S| -> Result<PathBuf, RecordError> {
            let path = folder.join(format!(
                "desync-{}-{side}-{:016x}.snapshot",
                self.tick,
                state.checksum()
            ));
            let partial = path.with_added_extension("partial");
            Snapshot::write(File::create(&partial)?, state)?;
            std::fs::rename(partial, &path)?;
            Ok(path)
        };
        Ok([save("client", &self.client)?, save("server", &self.server)?])
    }
}

impl<S> Display for Desync<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "desync at tick {}", self.tick)?;
        self.difference.iter().try_for_each(|Difference { path, a, b }| {
            write!(f, ": {path} is {a} here and {b} on the server")
        })
    }
}

struct Announced<E> {
    tick: u64,
    event: E,
    /// Whether the present prediction still holds it.
    stands: bool,
}

pub(super) struct Notices<S: Simulation> {
    pub waiting: Vec<Notice<S>>,
    announced: Vec<Announced<S::Event>>,
}

impl<S: Simulation> Notices<S> {
    pub fn new() -> Self {
        Self { waiting: Vec::new(), announced: Vec::new() }
    }

    pub fn roll_back(&mut self) {
        self.announced.iter_mut().for_each(|announced| announced.stands = false);
    }

    /// Announces the events of a predicted state, but for those that an earlier prediction had.
    pub fn predict(&mut self, state: &S) {
        let tick = state.tick();
        for event in state.events() {
            match self.find(event, tick, false) {
                Some(index) => drop(self.announced.remove(index)),
                None => self.tell(tick, event.clone(), Certainty::Predicted),
            }
            self.announced.push(Announced { tick, event: event.clone(), stands: true });
        }
    }

    /// Announces the events of a confirmed state, and retracts those that can no longer come true.
    pub fn confirm(&mut self, state: &S) {
        let tick = state.tick();
        for event in state.events() {
            let predicted = self.find(event, tick, true).map(|index| self.announced.remove(index));
            self.tell(
                tick,
                event.clone(),
                Certainty::Confirmed { was_predicted: predicted.is_some() },
            );
        }
        self.retract_through(tick.saturating_sub(SLACK));
    }

    pub fn retract_through(&mut self, tick: u64) {
        let expired = self.announced.extract_if(.., |announced| announced.tick <= tick);
        self.waiting.extend(expired.map(|Announced { tick, event, .. }| Notice::Event {
            tick,
            event,
            certainty: Certainty::Retracted,
        }));
    }

    /// The nearest announcement of `event` that a rollback undid or, if `or_standing`, that stands
    /// at this very tick.
    fn find(&self, event: &S::Event, tick: u64, or_standing: bool) -> Option<usize> {
        let candidates = self.announced.iter().enumerate().filter(|(_, announced)| {
            let distance = announced.tick.abs_diff(tick);
            let is_near =
                if announced.stands { or_standing && distance == 0 } else { distance <= SLACK };
            is_near && S::same_event(&announced.event, event)
        });
        candidates
            .min_by_key(|(_, announced)| announced.tick.abs_diff(tick))
            .map(|(index, _)| index)
    }

    fn tell(&mut self, tick: u64, event: S::Event, certainty: Certainty) {
        self.waiting.push(Notice::Event { tick, event, certainty });
    }
}
