//! The shapes of the broad phase's leaves, gathered once for all the regions that reach them.

use super::fence::Discs;
use crate::broad_phase::{Layer, sift};
use crate::lanes::{FAN, Lanes};
use alloc::borrow::ToOwned;
use alloc::vec::Vec;

/// The shapes of one leaf.
#[derive(Clone, Copy, Default)]
pub(super) struct Leaf {
    pub discs: Discs,
    pub movers: [u32; FAN],
    /// One bit for each shape that is [plain](crate::broad_phase::Proxy::is_plain) and its body's
    /// last. No two of those share a body.
    pub simple: u32,
}

/// A [`Leaf`] for each node of a tree, filled in when it is first wanted.
#[derive(Default)]
pub(super) struct Leaves {
    by_node: Vec<Leaf>,
    /// The round in which each was gathered.
    rounds: Vec<u64>,
    round: u64,
    wanted: Vec<u32>,
}

impl Leaves {
    pub fn forget(&mut self) {
        self.round += 1;
    }

    /// The leaves by node. Only those of `nodes` are sure to be up to date.
    #[inline(always)]
    pub fn gather(&mut self, lanes: impl Lanes, layer: &Layer, nodes: &[u32]) -> &[Leaf] {
        let room = self.by_node.len().max(layer.tree.node_count());
        self.by_node.resize(room, Leaf::default());
        self.rounds.resize(room, 0);
        nodes.clone_into(&mut self.wanted);
        let (rounds, round) = (&mut self.rounds[..], self.round);
        let is_stale = |node| core::mem::replace(&mut rounds[node as usize], round) != round;
        for &node in sift(&mut self.wanted, is_stale) {
            self.by_node[node as usize] = Leaf::new(lanes, layer, node);
        }
        &self.by_node
    }
}

impl Leaf {
    #[inline(always)]
    fn new(lanes: impl Lanes, layer: &Layer, node: u32) -> Self {
        let (mut discs, mut movers, mut simple) = ([Discs::NOTHING; FAN], [0; FAN], 0);
        for (place, &item) in layer.tree.items(node).iter().enumerate() {
            if let Some(proxy) = layer.proxies.as_slice().get(item as usize) {
                (discs[place], movers[place]) = (Discs::of(proxy), proxy.mover);
                simple |= u32::from(proxy.is_plain & proxy.is_last()) << place;
            }
        }
        Self { discs: Discs::new(lanes, &discs), movers, simple }
    }
}
