//! A set of slots that is emptied in no time.

use alloc::vec::Vec;

/// For each slot, the last round in which it was marked.
#[derive(Default)]
pub(crate) struct Marks {
    rounds: Vec<u64>,
    round: u64,
}

impl Marks {
    /// Unmarks every slot.
    #[inline]
    pub fn clear(&mut self) {
        self.round += 1;
    }

    /// Gives a function that marks a slot below `slots`, and says whether it was unmarked.
    #[inline(always)]
    pub fn marker(&mut self, slots: usize) -> impl FnMut(u32) -> bool + use<'_> {
        self.rounds.resize(self.rounds.len().max(slots), u64::MAX);
        let (rounds, round) = (&mut self.rounds[..], self.round);
        move |slot| core::mem::replace(&mut rounds[slot as usize], round) != round
    }
}
