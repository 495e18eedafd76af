//! What many searches have found, in one list that is filled without a branch.

use crate::lanes::{FAN, Lanes};
use alloc::vec::Vec;

/// Nodes of a tree, each with the number of the *seeker* that found it.
#[derive(Default)]
pub(crate) struct Finds {
    nodes: Vec<u32>,
    seekers: Vec<u32>,
    len: usize,
}

impl Finds {
    #[inline(always)]
    pub fn nodes(&self) -> &[u32] {
        &self.nodes[..self.len]
    }

    #[inline(always)]
    pub fn seeker(&self, find: usize) -> usize {
        self.seekers[find] as usize
    }

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, usize)> {
        self.nodes().iter().zip(&self.seekers).map(|(&node, &seeker)| (node, seeker as usize))
    }

    /// Replaces its contents. For each item, `batch` gives eight nodes, the set of those that are
    /// found, and their seeker.
    #[inline(always)]
    pub(super) fn refill<T>(
        &mut self,
        lanes: impl Lanes,
        items: impl ExactSizeIterator<Item = T>,
        mut batch: impl FnMut(T) -> ([u32; FAN], u8, usize),
    ) {
        let room = self.nodes.len().max(FAN * items.len());
        self.nodes.resize(room, 0);
        self.seekers.resize(room, 0);
        let (nodes, seekers, mut len) = (&mut self.nodes[..room], &mut self.seekers[..room], 0_u32);
        for item in items {
            let ((found, set, seeker), places) = (batch(item), len as usize..len as usize + FAN);
            nodes[places.clone()].copy_from_slice(&lanes.keep(found, set.into()));
            seekers[places].fill(seeker as u32);
            len += set.count_ones();
        }
        self.len = len as usize;
    }
}
