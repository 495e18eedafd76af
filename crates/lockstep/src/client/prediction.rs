//! Runs ahead of the confirmed state, and rolls back when a guess proves wrong.

use std::collections::VecDeque;

use fixmunk_replay::{Command, Player, Simulation};

use super::notices::Notices;
use crate::input_queue::InputQueue;

/// The guess is that others hold their inputs, and that the client's own arrive in time.
pub(super) struct Prediction<S: Simulation> {
    pub state: S,
    /// The commands guessed for each tick from the confirmed state to `state`.
    guesses: VecDeque<Option<Command<S::Input>>>,
    /// The client's own inputs that no predicted tick has used yet.
    pub unused: InputQueue<S::Input>,
    /// Whether `state` no longer follows from the confirmed one.
    is_stale: bool,
    pub rollbacks: u64,
}

impl<S: Simulation> Prediction<S> {
    pub fn new(confirmed: &S) -> Self {
        let (guesses, unused) = Default::default();
        Self { state: confirmed.clone(), guesses, unused, is_stale: false, rollbacks: 0 }
    }

    /// Compares the oldest guess with what the room played.
    pub fn confirm(&mut self, commands: &[Command<S::Input>], notices: &mut Notices<S>) {
        if self.guesses.pop_front().is_none_or(|guess| guess.as_slice() != commands) {
            self.discard(notices);
        }
    }

    pub fn discard(&mut self, notices: &mut Notices<S>) {
        self.is_stale = true;
        notices.roll_back();
    }

    /// Predicts up to `tick`. `unsettled` are the inputs that no confirmed tick has used.
    pub fn run_to(
        &mut self,
        tick: u64,
        confirmed: &S,
        (player, unsettled): (Option<Player>, &InputQueue<S::Input>),
        notices: &mut Notices<S>,
    ) {
        if std::mem::take(&mut self.is_stale) {
            self.rollbacks += u64::from(self.state.tick() > confirmed.tick());
            self.state.clone_from(confirmed);
            self.unused.clone_from(unsettled);
            self.guesses.clear();
        }
        while self.state.tick() < tick {
            let own = player.zip(self.unused.take_due(self.state.tick()));
            let guess = own.map(|(player, input)| Command::input(player, input));
            let guess = guess.filter(|command| self.state.check(command).is_ok());
            if self.state.advance(guess.as_slice()).is_err() {
                self.state.clone_from(confirmed);
                return self.discard(notices);
            }
            self.guesses.push_back(guess);
            notices.predict(&self.state);
        }
    }
}
