//! The shapes of the broad phase's leaves, gathered once for all the regions that reach them.

use super::fence::Discs;
use crate::broad_phase::{Cover, Layer, Proxy, sift};
use crate::lanes::{FAN, Lanes, prefetch};
use crate::store::Marks;
use alloc::borrow::ToOwned;
use alloc::vec::Vec;

/// The shapes of one leaf.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Leaf {
    pub discs: Discs,
    pub movers: [u32; FAN],
    /// The shapes with no [`Cover`], and those with at most a partial one, one bit each.
    exposed: [u8; 2],
    /// Whether a shape does not end its body's list. Of two shapes of one body, one at least does not.
    pub is_linked: bool,
}

/// A [`Leaf`] for each node of a tree, filled in when it is first wanted.
#[derive(Default)]
pub(super) struct Leaves {
    by_node: Vec<Leaf>,
    gathered: Marks,
    wanted: Vec<u32>,
    /// Whether any that has been gathered has a shape with some cover, or is linked.
    pub any_covered: bool,
    pub any_linked: bool,
}

impl Leaves {
    pub fn forget(&mut self) {
        self.gathered.clear();
        (self.any_covered, self.any_linked) = (false, false);
    }

    /// Brings the leaves of `nodes` up to date.
    #[inline(always)]
    pub fn gather(&mut self, lanes: impl Lanes, layer: &Layer, nodes: &[u32]) {
        let room = self.by_node.len().max(layer.tree.node_count());
        self.by_node.resize(room, Leaf::default());
        nodes.clone_into(&mut self.wanted);
        let wanted = sift(&mut self.wanted, self.gathered.marker(room));
        let (by_node, proxies) = (&mut self.by_node[..], layer.proxies.as_slice());
        wanted.iter().for_each(|&node| prefetch(layer.tree.items(node)));
        for &node in wanted {
            let leaf = Leaf::new(lanes, layer.tree.items(node), proxies);
            (self.any_covered, self.any_linked) =
                (self.any_covered | (leaf.exposed[0] != u8::MAX), self.any_linked | leaf.is_linked);
            by_node[node as usize] = leaf;
        }
    }

    /// Only those that have been gathered are up to date.
    #[inline(always)]
    pub fn by_node(&self) -> &[Leaf] {
        &self.by_node
    }
}

impl Leaf {
    #[inline(always)]
    fn new(lanes: impl Lanes, items: &[u32; FAN], proxies: &[Proxy]) -> Self {
        let (mut discs, mut movers) = ([Discs::NOTHING; FAN], [0; FAN]);
        let (mut all_bare, mut all_last) = (true, true);
        for (place, &item) in items.iter().enumerate() {
            if let Some(proxy) = proxies.get(item as usize) {
                (discs[place], movers[place]) = (Discs::of(proxy), proxy.mover);
                (all_bare, all_last) =
                    (all_bare & (proxy.cover == Cover::None), all_last & proxy.is_last());
            }
        }
        let exposed = if all_bare { [u8::MAX; 2] } else { exposed_among(items, proxies) };
        Self { discs: Discs::new(lanes, &discs), movers, exposed, is_linked: !all_last }
    }

    /// The shapes that a query is sure to see, if it sees through this much cover.
    #[inline(always)]
    pub fn exposed(&self, pierced: Option<Cover>) -> u8 {
        pierced.map_or(0, |cover| self.exposed[usize::from(cover != Cover::None)])
    }
}

#[inline(never)]
fn exposed_among(items: &[u32; FAN], proxies: &[Proxy]) -> [u8; 2] {
    let covers =
        items.map(|item| proxies.get(item as usize).map_or(Cover::Full, |proxy| proxy.cover));
    [Cover::None, Cover::Partial]
        .map(|most| covers.iter().rev().fold(0, |set, &cover| set << 1 | u8::from(cover <= most)))
}
