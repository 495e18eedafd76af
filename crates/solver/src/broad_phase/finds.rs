//! What many searches have found, in one list that is filled without a branch.

use crate::lanes::{FAN, Lanes};
use alloc::vec::Vec;

/// Nodes or items of a tree, each with the number of the *seeker* that found it.
#[derive(Default)]
pub(crate) struct Finds {
    found: Vec<u32>,
    seekers: Vec<u32>,
    len: usize,
}

/// Adds to some [`Finds`].
pub(crate) struct Filler<'a> {
    found: &'a mut [u32],
    seekers: &'a mut [u32],
    /// A copy of `total`, which can stay in a register.
    len: usize,
    total: &'a mut usize,
}

impl Finds {
    #[inline(always)]
    pub fn found(&self) -> &[u32] {
        &self.found[..self.len]
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (u32, usize)> {
        self.found().iter().zip(&self.seekers).map(|(&found, &seeker)| (found, seeker as usize))
    }

    /// Empties it, with room for so many calls to [`Filler::add`].
    #[inline(always)]
    pub fn refill(&mut self, calls: usize) -> Filler<'_> {
        let room = self.found.len().max(FAN * calls);
        let [found, seekers] = [&mut self.found, &mut self.seekers].map(|column| {
            column.resize(room, 0);
            &mut column[..room]
        });
        self.len = 0;
        Filler { found, seekers, len: 0, total: &mut self.len }
    }
}

impl Filler<'_> {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Adds the candidates whose bits are in `set`.
    #[inline(always)]
    pub fn add(&mut self, lanes: impl Lanes, candidates: [u32; FAN], set: u32, seeker: usize) {
        let places = self.len..self.len + FAN;
        self.found[places.clone()].copy_from_slice(&lanes.keep(candidates, set));
        self.seekers[places].fill(seeker as u32);
        self.len += set.count_ones() as usize;
        *self.total = self.len;
    }
}
