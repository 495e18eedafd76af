//! What a client tells its game, with each event announced once however often it is simulated.

use std::fmt::{self, Display};
use std::fs::File;
use std::path::{Path, PathBuf};

use fixmunk_replay::{Difference, Player, RecordError, Simulation, Snapshot};

use super::announced::Announced;

/// A rollback may move an event by this many ticks, and it is still the same event.
const SLACK: u64 = 6;

/// Something for the game to act on.
#[derive(Debug)]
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
#[derive(Debug)]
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

pub(super) struct Notices<S: Simulation> {
    pub waiting: Vec<Notice<S>>,
    /// The announced events that the present prediction holds.
    standing: Announced<S>,
    /// Those that a rollback undid, and that may yet come again.
    undone: Announced<S>,
}

impl<S: Simulation> Notices<S> {
    pub fn new() -> Self {
        Self { waiting: Vec::new(), standing: Announced::new(), undone: Announced::new() }
    }

    pub fn roll_back(&mut self) {
        self.undone.absorb(&mut self.standing);
    }

    /// Announces the events of a predicted state, but for those that an earlier prediction had.
    pub fn predict(&mut self, state: &S) {
        let tick = state.tick();
        for event in state.events() {
            if !self.undone.take_near(event, tick, SLACK) {
                self.tell(tick, event.clone(), Certainty::Predicted);
            }
            self.standing.push(tick, event.clone());
        }
    }

    /// Announces the events of a confirmed state, and retracts those that can no longer come true.
    pub fn confirm(&mut self, state: &S) {
        let tick = state.tick();
        for event in state.events() {
            let was_predicted = self.standing.take_near(event, tick, 0)
                || self.undone.take_near(event, tick, SLACK);
            self.tell(tick, event.clone(), Certainty::Confirmed { was_predicted });
        }
        self.retract_through(tick.saturating_sub(SLACK));
    }

    pub fn retract_through(&mut self, tick: u64) {
        let expired = self.undone.take_through(tick).chain(self.standing.take_through(tick));
        let certainty = Certainty::Retracted;
        self.waiting.extend(expired.map(|(tick, event)| Notice::Event { tick, event, certainty }));
    }

    fn tell(&mut self, tick: u64, event: S::Event, certainty: Certainty) {
        self.waiting.push(Notice::Event { tick, event, certainty });
    }
}
