//! A client's copy of the match: the confirmed state, what waits to be confirmed, and the
//! prediction that runs ahead.

use std::collections::VecDeque;

use fixmunk_replay::{Checksum, Player, Simulation};

use super::ClientError;
use super::notices::{Desync, Notice, Notices};
use super::prediction::Prediction;
use crate::input_queue::InputQueue;
use crate::protocol::Confirmed;

/// No honest room gets this far ahead of a client that is being updated.
const MOST_WAITING_TICKS: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Health {
    InSync,
    Unreported,
    AwaitingHeal,
}

pub(super) struct Timeline<S: Simulation> {
    pub seat: Option<Player>,
    pub confirmed: S,
    /// The tick that `confirmed` should be at, and its checksum in the room.
    tick: u64,
    hash: Checksum,
    health: Health,
    waiting: VecDeque<Confirmed<S::Input>>,
    unsettled: InputQueue<S::Input>,
    pub prediction: Option<Prediction<S>>,
}

impl<S: Simulation> Timeline<S> {
    pub fn new(
        seat: Option<Player>,
        state: &[u8],
        hash: Checksum,
        predicts: bool,
    ) -> Result<Self, ClientError> {
        let confirmed: S = restore(state)?;
        if confirmed.checksum() != hash.0 {
            return Err(ClientError::Protocol("the state does not have its checksum".into()));
        }
        Ok(Self {
            seat,
            tick: confirmed.tick(),
            hash,
            health: Health::InSync,
            waiting: VecDeque::new(),
            unsettled: InputQueue::default(),
            prediction: predicts.then(|| Prediction::new(&confirmed)),
            confirmed,
        })
    }

    pub fn shown(&self) -> &S {
        self.prediction.as_ref().map_or(&self.confirmed, |prediction| &prediction.state)
    }

    pub fn is_in_sync(&self) -> bool {
        self.health == Health::InSync
    }

    pub fn push_tick(&mut self, tick: Confirmed<S::Input>) -> Result<(), ClientError> {
        if self.waiting.len() >= MOST_WAITING_TICKS {
            return Err(ClientError::Protocol("the room is too far ahead".into()));
        }
        self.waiting.push_back(tick);
        Ok(())
    }

    pub fn push_input(&mut self, tick: u64, input: S::Input) {
        if let Some(prediction) = &mut self.prediction {
            prediction.unused.push(tick, input.clone());
        }
        self.unsettled.push(tick, input);
    }

    /// Plays the room's ticks up to `tick`, and stops at the first whose checksum differs.
    pub fn confirm_to(&mut self, tick: u64, notices: &mut Notices<S>) {
        while self.is_in_sync() && self.tick < tick {
            let Some(next) = self.take_tick() else { break };
            if let Some(prediction) = &mut self.prediction {
                prediction.confirm(&next.commands, notices);
            }
            if self.confirmed.play(&next.commands).is_err() {
                self.health = Health::Unreported;
            }
            self.compare();
            if self.is_in_sync() {
                notices.confirm(&self.confirmed);
            }
        }
    }

    fn take_tick(&mut self) -> Option<Confirmed<S::Input>> {
        let next = self.waiting.pop_front()?;
        (self.tick, self.hash) = (self.tick.saturating_add(1), next.hash);
        self.unsettled.drop_oldest(next.settled as usize);
        Some(next)
    }

    pub fn compare(&mut self) {
        if self.is_in_sync() && self.confirmed.checksum() != self.hash.0 {
            self.health = Health::Unreported;
        }
    }

    /// Predicts up to `tick`, never backwards, and at most `most_ticks` past the confirmed state.
    pub fn predict_to(&mut self, tick: u64, most_ticks: u64, notices: &mut Notices<S>) {
        let Some(prediction) = &mut self.prediction else { return };
        let tick = tick.max(prediction.state.tick()).min(self.tick.saturating_add(most_ticks));
        prediction.run_to(tick, &self.confirmed, (self.seat, &self.unsettled), notices);
    }

    /// The tick of a desync that the room has not been told of.
    pub fn take_desync(&mut self) -> Option<u64> {
        (self.health == Health::Unreported).then(|| {
            self.health = Health::AwaitingHeal;
            self.tick
        })
    }

    /// Goes on from the room's state. The ticks that came meanwhile are still to be played.
    pub fn heal(&mut self, state: &[u8], notices: &mut Notices<S>) -> Result<(), ClientError> {
        let (server, tick): (S, _) = (restore(state)?, self.tick);
        while self.tick < server.tick() && self.take_tick().is_some() {}
        if self.health != Health::AwaitingHeal
            || (server.tick(), server.checksum()) != (self.tick, self.hash.0)
        {
            return Err(ClientError::Protocol(
                "the healing state is not the one that was asked for".into(),
            ));
        }
        let client = std::mem::replace(&mut self.confirmed, server.clone());
        let difference =
            (server.tick() == tick).then(|| client.first_difference(&server)).flatten();
        notices.waiting.push(Notice::Desync(Box::new(Desync { tick, difference, client, server })));
        if let Some(prediction) = &mut self.prediction {
            prediction.discard(notices);
        }
        notices.confirm(&self.confirmed);
        self.health = Health::InSync;
        Ok(())
    }
}

fn restore<S: Simulation>(state: &[u8]) -> Result<S, ClientError> {
    S::from_bytes(state).map_err(|error| ClientError::Protocol(error.to_string()))
}
