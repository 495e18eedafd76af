//! Finds the leaves of a [`Tree`] that each of many boxes overlaps.
//!
//! All the boxes go down a level together, so no test waits for the one before it.

use super::Finds;
use super::tree::{Bounds, Tree};
use crate::lanes::{FAN, Lanes, Sides};
use fixmunk_math::Aabb;

/// Past this many children of one node, a closer look is worth its cost.
const MANY: u32 = 5;

impl Tree {
    /// The leaves that each box overlaps, box by box. An empty box overlaps none.
    ///
    /// Where a box overlaps many children of a node, it keeps only those that `narrow` gives.
    #[inline(always)]
    pub fn leaves<'a>(
        &self,
        lanes: impl Lanes,
        boxes: &[Aabb],
        [level, next]: &'a mut [Finds; 2],
        narrow: impl Fn(usize, &[Sides; 4]) -> u32,
    ) -> &'a Finds {
        let (nodes, mut roots) = (&self.nodes[..], level.refill(boxes.len()));
        for (seeker, bounds) in boxes.iter().enumerate() {
            roots.add(lanes, [self.root; FAN], (self.len > 0 && !bounds.is_empty()).into(), seeker);
        }
        while level.found().iter().any(|&node| !nodes[node as usize].leaf) {
            let mut below = next.refill(level.found().len());
            for (index, seeker) in level.iter() {
                let node = &nodes[index as usize];
                if node.leaf {
                    below.add(lanes, [index; FAN], 1, seeker);
                } else {
                    let mut hits =
                        lanes.at_most(&node.bounds, Bounds::from(boxes[seeker]).limits());
                    if hits.count_ones() > MANY {
                        hits &= narrow(seeker, &node.bounds);
                    }
                    below.add(lanes, node.children, hits, seeker);
                }
            }
            core::mem::swap(level, next);
        }
        level
    }

    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The items of a leaf. [`NONE`](crate::store::NONE) marks a free place.
    #[inline(always)]
    pub fn items(&self, leaf: u32) -> &[u32; FAN] {
        &self.nodes[leaf as usize].children
    }
}
