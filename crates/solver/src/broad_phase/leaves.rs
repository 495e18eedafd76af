//! Finds the leaves of a [`Tree`] that each of many boxes overlaps.
//!
//! All the boxes go down a level together, so no test waits for the one before it.

use super::tree::{Bounds, Tree};
use crate::lanes::{FAN, Lanes};
use alloc::vec::Vec;
use fixmunk_math::Aabb;

/// Nodes, each with the number of a box that overlaps it.
#[derive(Default)]
pub(crate) struct Visits {
    nodes: Vec<u32>,
    seekers: Vec<u32>,
    len: usize,
}

impl Visits {
    #[inline(always)]
    pub fn nodes(&self) -> &[u32] {
        &self.nodes[..self.len]
    }

    #[inline(always)]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (u32, usize)> {
        self.nodes().iter().zip(&self.seekers).map(|(&node, &seeker)| (node, seeker as usize))
    }

    /// Replaces them with what `children` gives for each of `parents`: up to eight nodes, and
    /// how many.
    #[inline(always)]
    fn refill(
        &mut self,
        parents: impl ExactSizeIterator<Item = (u32, usize)>,
        children: impl Fn(u32, usize) -> ([u32; FAN], u32),
    ) {
        let room = self.nodes.len().max(FAN * parents.len());
        let [nodes, seekers] = [&mut self.nodes, &mut self.seekers].map(|column| {
            column.resize(room, 0);
            &mut column[..room]
        });
        let mut len = 0;
        for (parent, seeker) in parents {
            let (children, count) = children(parent, seeker);
            nodes[len..len + FAN].copy_from_slice(&children);
            seekers[len..len + FAN].fill(seeker as u32);
            len += count as usize;
        }
        self.len = len;
    }
}

impl Tree {
    /// The leaves that each box overlaps, box by box. An empty box overlaps none.
    #[inline(always)]
    pub fn leaves<'a, L: Lanes>(
        &self,
        lanes: L,
        boxes: &[Aabb],
        [level, next]: &'a mut [Visits; 2],
    ) -> &'a Visits {
        let nodes = &self.nodes[..];
        level.refill(
            (0..boxes.len()).map(|seeker| (self.root, seeker)),
            #[inline(always)]
            |root, seeker| ([root; FAN], u32::from(self.len > 0 && !boxes[seeker].is_empty())),
        );
        while level.nodes().iter().any(|&node| !nodes[node as usize].leaf) {
            next.refill(
                level.iter(),
                #[inline(always)]
                |index, seeker| {
                    let node = &nodes[index as usize];
                    if node.leaf {
                        return ([index; FAN], 1);
                    }
                    let hits = lanes.at_most(&node.bounds, Bounds::from(boxes[seeker]).limits());
                    (lanes.keep(node.children, hits), hits.count_ones())
                },
            );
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
