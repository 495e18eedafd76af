//! Collects all the items of a [`Tree`] that overlap a box, without a branch for each node.
//!
//! It goes breadth first, so a core tests the nodes of one level at once.

use super::tree::{Bounds, Tree};
use crate::lanes::{FAN, Lanes};
use alloc::vec::Vec;
use fixmunk_math::Aabb;

/// For each set of children, their numbers in order.
static MEMBERS: [[u16; FAN]; 1 << FAN] = {
    let (mut table, mut set) = ([[0; FAN]; 1 << FAN], 0);
    while set < table.len() {
        let (mut rest, mut count) = (set, 0);
        while rest != 0 {
            table[set][count] = rest.trailing_zeros() as u16;
            (rest, count) = (rest & (rest - 1), count + 1);
        }
        set += 1;
    }
    table
};

/// The buffer of a search, and its cost so far.
#[derive(Default)]
pub(crate) struct Harvest {
    /// The places of the nodes that are to be visited, and further on those of the items.
    places: Vec<u32>,
    pub nodes_visited: usize,
}

impl Tree {
    /// The items that overlap `bounds`, in an order that must reach no result.
    #[inline(always)]
    pub fn harvest<'a, L: Lanes>(
        &self,
        lanes: L,
        bounds: Aabb,
        harvest: &'a mut Harvest,
    ) -> &'a mut [u32] {
        let (nodes, limits) = (&self.nodes[..], Bounds::from(bounds).limits());
        let Some(mut node) = nodes.get(self.root as usize) else { return &mut [] };
        let first_item = nodes.len() + FAN;
        if harvest.places.len() < first_item + self.len + FAN {
            harvest.places.resize(2 * (first_item + self.len), 0);
        }
        let places = &mut harvest.places[..];
        let child_at = |place: u32| nodes[place as usize / FAN].children[place as usize % FAN];
        let (mut index, mut visited, mut queued, mut found) = (self.root, 0, 0, first_item);
        loop {
            let hits = lanes.at_most(&node.bounds, limits) as u8;
            let (end, count) = (if node.leaf { found } else { queued }, hits.count_ones() as usize);
            let members = &MEMBERS[usize::from(hits)];
            let children: [u32; FAN] =
                core::array::from_fn(|i| index * FAN as u32 + u32::from(members[i]));
            places[end..][..FAN].copy_from_slice(&children);
            let items = count * usize::from(node.leaf);
            (queued, found) = (queued + count - items, found + items);
            if visited == queued {
                break;
            }
            index = child_at(places[visited]);
            (node, visited) = (&nodes[index as usize], visited + 1);
        }
        harvest.nodes_visited += 1 + visited;
        let items = &mut places[first_item..found];
        items.iter_mut().for_each(|place| *place = child_at(*place));
        items
    }
}

/// Moves the items that `keep` accepts to the front, without a branch, and returns them.
#[inline(always)]
pub(crate) fn sift(items: &mut [u32], mut keep: impl FnMut(u32) -> bool) -> &[u32] {
    let mut kept = 0;
    for place in 0..items.len() {
        let item = items[place];
        items[kept] = item;
        kept += usize::from(keep(item));
    }
    &items[..kept]
}
