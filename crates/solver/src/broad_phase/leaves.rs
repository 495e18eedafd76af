//! Finds the leaves of a [`Tree`] that each of many seekers reaches.
//!
//! All the seekers go down a level together, so no test waits for the one before it. A level's
//! tests are all made before any result is used, which keeps each chain of instructions short.

use super::Finds;
use super::tree::Tree;
use crate::lanes::{FAN, Lanes, Sides};
use alloc::vec::Vec;

/// How close a look at a node's boxes is worth its cost. A close one is just above the leaves,
/// and wherever rough ones have let many nodes through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Closeness {
    Rough,
    Close,
}

/// The buffers of [`Tree::leaves`].
#[derive(Default)]
pub(crate) struct Descent {
    level: Finds,
    next: Finds,
    hits: Vec<u8>,
}

impl Tree {
    /// The leaves that each seeker reaches, seeker by seeker. `seekers` says which take part, and
    /// `reaches` which boxes of a node one reaches, with a bit for each.
    #[inline(always)]
    pub fn leaves<'a>(
        &self,
        lanes: impl Lanes,
        seekers: impl ExactSizeIterator<Item = bool>,
        Descent { level, next, hits }: &'a mut Descent,
        reaches: impl Fn(usize, &[Sides; 4], Closeness) -> u8,
    ) -> &'a Finds {
        let (nodes, root, has_items) = (&self.nodes[..], [self.root; FAN], self.len > 0);
        level.refill(
            lanes,
            seekers.enumerate(),
            #[inline(always)]
            |(seeker, seeks)| (root, (seeks & has_items).into(), seeker),
        );
        let many = FAN * level.nodes().len();
        let mut branches = nodes.get(self.root as usize).map_or(0, |root| u8::from(!root.leaf));
        while core::mem::take(&mut branches) != 0 {
            let higher =
                if level.nodes().len() > many { Closeness::Close } else { Closeness::Rough };
            hits.resize(hits.len().max(level.nodes().len()), 0);
            for ((node, seeker), hits) in level.iter().zip(&mut hits[..]) {
                let node = &nodes[node as usize];
                let closeness = if node.branches == 0 { Closeness::Close } else { higher };
                *hits = reaches(seeker, &node.bounds, closeness);
            }
            next.refill(
                lanes,
                level.iter().zip(&hits[..]),
                #[inline(always)]
                |((index, seeker), &hits)| {
                    let node = &nodes[index as usize];
                    if node.leaf {
                        core::hint::cold_path();
                        return ([index; FAN], (hits != 0).into(), seeker);
                    }
                    branches |= hits & node.branches;
                    (node.children, hits, seeker)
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
