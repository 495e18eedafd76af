//! The shapes of the broad phase's leaves, gathered once for all the regions that reach them.

use super::fence::Discs;
use crate::broad_phase::{Layer, Proxy};
use crate::lanes::{FAN, Lanes, prefetch};
use crate::store::Marks;
use alloc::vec::Vec;

/// The shapes of one leaf.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Leaf {
    pub discs: Discs,
    pub movers: [u32; FAN],
    /// One bit for each shape that is [plain](Proxy::is_plain).
    pub plain: u8,
    /// Whether a shape does not end its body's list. Of two shapes of one body, one at least does not.
    pub is_linked: bool,
}

/// A [`Leaf`] for each node of a tree, filled in when it is first wanted.
#[derive(Default)]
pub(super) struct Leaves {
    by_node: Vec<Leaf>,
    gathered: Marks,
    wanted: Vec<u32>,
    /// Whether any that has been gathered has a shape that is not plain, or is linked.
    pub any_odd: bool,
    pub any_linked: bool,
}

impl Leaves {
    pub fn forget(&mut self) {
        self.gathered.clear();
        (self.any_odd, self.any_linked) = (false, false);
    }

    /// Brings the leaves of `nodes` up to date.
    #[inline(always)]
    pub fn gather(&mut self, lanes: impl Lanes, layer: &Layer, nodes: &[u32]) {
        let room = self.by_node.len().max(layer.tree.node_count());
        self.by_node.resize(room, Leaf::default());
        self.wanted.resize(self.wanted.len().max(nodes.len()), 0);
        let (wanted, mut count, mut is_new) = (&mut self.wanted[..], 0, self.gathered.marker(room));
        for &node in nodes {
            wanted[count] = node;
            count += usize::from(is_new(node));
        }
        let (by_node, proxies) = (&mut self.by_node[..], layer.proxies.as_slice());
        wanted[..count].iter().for_each(|&node| prefetch(layer.tree.items(node)));
        for &node in &wanted[..count] {
            let leaf = Leaf::new(lanes, layer.tree.items(node), proxies);
            (self.any_odd, self.any_linked) =
                (self.any_odd | (leaf.plain != u8::MAX), self.any_linked | leaf.is_linked);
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
        let (mut all_plain, mut all_last) = (true, true);
        for (place, &item) in items.iter().enumerate() {
            if let Some(proxy) = proxies.get(item as usize) {
                (discs[place], movers[place]) = (Discs::of(proxy), proxy.mover);
                (all_plain, all_last) = (all_plain & proxy.is_plain, all_last & proxy.is_last());
            }
        }
        let plain = if all_plain { u8::MAX } else { plain_among(items, proxies) };
        Self { discs: Discs::new(lanes, &discs), movers, plain, is_linked: !all_last }
    }
}

#[inline(never)]
fn plain_among(items: &[u32; FAN], proxies: &[Proxy]) -> u8 {
    let is_plain = |&item| proxies.get(item as usize).is_some_and(|proxy| proxy.is_plain);
    items.iter().rev().fold(0, |set, item| set << 1 | u8::from(is_plain(item)))
}
