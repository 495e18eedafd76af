//! The rule by which one player's inputs are dealt to ticks. The room follows it, and the client
//! follows it to predict the room.

use std::collections::VecDeque;

/// Inputs that wait for their tick, oldest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct InputQueue<I>(VecDeque<(u64, I)>);

impl<I> InputQueue<I> {
    pub fn push(&mut self, tick: u64, input: I) {
        self.0.push_back((tick, input));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn drop_oldest(&mut self, count: usize) {
        self.0.drain(..count.min(self.0.len()));
    }

    /// The input to play at `tick`, if one is due.
    ///
    /// A late input is played at once. Of several, later ones overtake earlier ones, so that a
    /// stall leaves no backlog. The last two are both played, so that it does not swallow a tap.
    pub fn take_due(&mut self, tick: u64) -> Option<I> {
        while self.0.len() > 2 && self.0[1].0 <= tick {
            self.0.pop_front();
        }
        self.0.pop_front_if(|(due, _)| *due <= tick).map(|(_, input)| input)
    }
}
