//! The shapes of the broad phase's leaves, gathered once for all the regions that reach them.

use super::fence::Discs;
use crate::broad_phase::{Layer, sift};
use crate::lanes::{FAN, Lanes};
use crate::store::Marks;
use alloc::borrow::ToOwned;
use alloc::vec::Vec;

/// The shapes of one leaf.
#[derive(Clone, Copy, Default)]
pub(super) struct Leaf {
    pub discs: Discs,
    pub movers: [u32; FAN],
    pub proxies: [u32; FAN],
    /// One bit for each shape that is [plain](crate::broad_phase::Proxy::is_plain).
    pub plain: u32,
    /// One for each that does not end its body's list. Of two shapes of one body, one at least does not.
    pub linked: u32,
}

/// A [`Leaf`] for each node of a tree, filled in when it is first wanted.
#[derive(Default)]
pub(super) struct Leaves {
    by_node: Vec<Leaf>,
    gathered: Marks,
    wanted: Vec<u32>,
}

impl Leaves {
    pub fn forget(&mut self) {
        self.gathered.clear();
    }

    /// The leaves by node. Only those of `nodes` are sure to be up to date.
    #[inline(always)]
    pub fn gather(&mut self, lanes: impl Lanes, layer: &Layer, nodes: &[u32]) -> &[Leaf] {
        let room = self.by_node.len().max(layer.tree.node_count());
        self.by_node.resize(room, Leaf::default());
        nodes.clone_into(&mut self.wanted);
        for &node in sift(&mut self.wanted, self.gathered.marker(room)) {
            self.by_node[node as usize] = Leaf::new(lanes, layer, node);
        }
        &self.by_node
    }
}

impl Leaf {
    #[inline(always)]
    fn new(lanes: impl Lanes, layer: &Layer, node: u32) -> Self {
        let (mut discs, mut movers, mut plain, mut linked) =
            ([Discs::NOTHING; FAN], [0; FAN], 0, 0);
        let proxies = *layer.tree.items(node);
        for (place, &item) in proxies.iter().enumerate() {
            if let Some(proxy) = layer.proxies.as_slice().get(item as usize) {
                (discs[place], movers[place]) = (Discs::of(proxy), proxy.mover);
                plain |= u32::from(proxy.is_plain) << place;
                linked |= u32::from(!proxy.is_last()) << place;
            }
        }
        Self { discs: Discs::new(lanes, &discs), movers, proxies, plain, linked }
    }
}
