//! A tree of boxes with eight children a node, which one vector comparison tests together.
//!
//! A box that moves is overwritten in place and its ancestors only grow, so updates are cheap and
//! the tree slowly wears. It is built again once searches have cost as much as a build would.

use crate::lanes::{FAN, Lanes, Quad, Sides};
use crate::macros::clone_in_place;
use crate::store::NONE;
use alloc::vec::Vec;
use core::ops::ControlFlow;
use fixmunk_math::{Aabb, Fx, Vec2};

/// The nodes that searches may visit, for each item, before the tree is built again.
const WEAR_PER_ITEM: usize = 40;
/// No tree has this many levels: a split leaves four children, and churn forces a build.
pub(super) const DEPTH: usize = 16;
/// Room for seven siblings at each level.
const STACK: usize = 7 * DEPTH;

/// A box as (min x, min y, !max x, !max y), so that a union is four minima and an overlap four `≤`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Bounds(pub Quad);

impl Bounds {
    pub const EMPTY: Self = Self([i32::MAX; 4]);

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        Self(core::array::from_fn(|i| self.0[i].min(other.0[i])))
    }

    /// The limits that a box's four values must not pass if it is to overlap this one. The first
    /// stays under the largest value, so that an empty place never overlaps anything.
    #[inline(always)]
    pub fn limits(self) -> Quad {
        let [min_x, min_y, not_max_x, not_max_y] = self.0;
        [!not_max_x.max(i32::MIN + 1), !not_max_y, !min_x, !min_y]
    }

    /// Its middle along an axis, halved so as to fit.
    #[inline(always)]
    pub fn middle(self, axis: usize) -> i32 {
        (self.0[axis] >> 1) + (!self.0[axis + 2] >> 1)
    }

    /// Its width plus its height.
    pub fn size(self) -> i64 {
        -self.0.iter().map(|&value| i64::from(value)).sum::<i64>()
    }
}

impl From<Aabb> for Bounds {
    #[inline(always)]
    fn from(Aabb { min, max }: Aabb) -> Self {
        Self([min.x.raw(), min.y.raw(), !max.x.raw(), !max.y.raw()])
    }
}

impl From<Bounds> for Aabb {
    #[inline(always)]
    fn from(Bounds([min_x, min_y, not_max_x, not_max_y]): Bounds) -> Self {
        let point = |x, y| Vec2::new(Fx::from_raw(x), Fx::from_raw(y));
        Self { min: point(min_x, min_y), max: point(!not_max_x, !not_max_y) }
    }
}

/// A child of a node, or an item, with its box.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(super) bounds: Bounds,
    pub(super) id: u32,
}

#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub(super) struct Node {
    pub bounds: [Sides; 4],
    /// Items in a leaf, and nodes elsewhere. `NONE` marks a free place.
    pub children: [u32; FAN],
    /// Its place in its parent: the parent's index times eight, plus which child it is.
    pub place: u32,
    pub leaf: bool,
    /// The children that are not leaves, one bit each.
    pub branches: u8,
}

impl Node {
    #[inline(always)]
    pub fn entry(&self, child: usize) -> Entry {
        let bounds = Bounds(core::array::from_fn(|i| self.bounds[i][child]));
        Entry { bounds, id: self.children[child] }
    }

    #[inline(always)]
    fn set_bounds(&mut self, child: usize, bounds: Bounds) {
        for (column, value) in self.bounds.iter_mut().zip(bounds.0) {
            column[child] = value;
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        (0..FAN).map(|child| self.entry(child)).filter(|entry| entry.id != NONE)
    }
}

/// Finds the items whose boxes overlap a box or a ray, in an order that must reach no result.
#[derive(Default)]
pub(crate) struct Tree {
    pub(super) nodes: Vec<Node>,
    pub(super) root: u32,
    /// The place of each item.
    places: Vec<u32>,
    pub(super) len: usize,
    /// Insertions and removals since the last build.
    pub churn: usize,
    /// Nodes visited in finding pairs since the last build.
    pub wear: usize,
}

clone_in_place!(Tree { nodes, root, places, len, churn, wear });

impl Tree {
    pub fn needs_build(&self) -> bool {
        self.len > FAN && (self.churn > self.len / 4 || self.wear > self.len * WEAR_PER_ITEM)
    }

    pub fn insert(&mut self, item: u32, bounds: Aabb) {
        if self.churn > 4 * self.len + 64 {
            self.build(&mut Vec::new());
        }
        if self.nodes.is_empty() {
            self.root = self.add_node(true, &[]).id;
        }
        if self.places.len() <= item as usize {
            self.places.resize(item as usize + 1, NONE);
        }
        let (bounds, mut node) = (Bounds::from(bounds), self.root);
        while !self.nodes[node as usize].leaf {
            let growth =
                |entry: &Entry| 2 * entry.bounds.union(bounds).size() - entry.bounds.size();
            node = self.nodes[node as usize]
                .entries()
                .min_by_key(growth)
                .map_or(node, |entry| entry.id);
        }
        self.add_child(node, Entry { bounds, id: item });
        (self.len, self.churn) = (self.len + 1, self.churn + 1);
    }

    pub fn remove(&mut self, item: u32) {
        let (node, child) = split(self.places[item as usize]);
        self.nodes[node].set_bounds(child, Bounds::EMPTY);
        self.nodes[node].children[child] = NONE;
        (self.len, self.churn) = (self.len - 1, self.churn + 1);
    }

    /// Gives an item a new box. The boxes above it only grow.
    pub fn update(&mut self, item: u32, bounds: Aabb) {
        let (node, child) = split(self.places[item as usize]);
        self.nodes[node].set_bounds(child, bounds.into());
        self.grow(self.nodes[node].place, bounds.into());
    }

    /// Fits the boxes above an item to what they now hold.
    #[inline(never)]
    pub fn tighten(&mut self, item: u32) {
        let mut node = &self.nodes[split(self.places[item as usize]).0];
        while node.place != NONE {
            let bounds =
                Bounds(node.bounds.map(|sides| sides.into_iter().fold(i32::MAX, i32::min)));
            let (parent, child) = split(node.place);
            self.nodes[parent].set_bounds(child, bounds);
            node = &self.nodes[parent];
        }
    }

    /// Visits each item that overlaps `bounds` until `visit` breaks.
    #[inline(always)]
    pub fn search<L: Lanes>(
        &self,
        lanes: L,
        bounds: Aabb,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) {
        let Some(mut node) = self.nodes.get(self.root as usize) else { return };
        let limits = Bounds::from(bounds).limits();
        let (mut waiting, mut count) = ([0_u32; STACK], 0);
        loop {
            let mut hits = lanes.at_most(&node.bounds, limits);
            while hits != 0 {
                let child = node.children[hits.trailing_zeros() as usize % FAN];
                hits &= hits - 1;
                if !node.leaf {
                    waiting[count] = child;
                    count += 1;
                } else if visit(child).is_break() {
                    return;
                }
            }
            if count == 0 {
                return;
            }
            count -= 1;
            node = &self.nodes[waiting[count] as usize];
        }
    }

    /// Makes the box at `place`, and those above it, cover `bounds`.
    fn grow(&mut self, mut place: u32, bounds: Bounds) {
        while place != NONE {
            let (node, child) = split(place);
            let node = &mut self.nodes[node];
            let old = node.entry(child).bounds;
            if old.union(bounds) == old {
                return;
            }
            node.set_bounds(child, old.union(bounds));
            place = node.place;
        }
    }

    /// Gives `node` another child. A full node splits in half, as in a B-tree.
    fn add_child(&mut self, node: u32, entry: Entry) {
        let full = self.nodes[node as usize];
        self.grow(full.place, entry.bounds);
        if let Some(child) = full.children.iter().position(|&child| child == NONE) {
            return self.set_child(node, child, entry);
        }
        let mut entries = [entry; FAN + 1];
        entries.iter_mut().zip(full.entries()).for_each(|(to, from)| *to = from);
        let (kept, moved) = super::build::bisect(&mut entries, FAN / 2);
        let halves = [self.fill(node, kept), self.add_node(full.leaf, moved)];
        if full.place == NONE {
            self.root = self.add_node(false, &halves).id;
        } else {
            let (parent, child) = split(full.place);
            self.set_child(parent as u32, child, halves[0]);
            self.add_child(parent as u32, halves[1]);
        }
    }

    /// Makes a node of up to eight entries, with no parent yet.
    pub(super) fn add_node(&mut self, leaf: bool, entries: &[Entry]) -> Entry {
        self.nodes.push(Node {
            bounds: [[0; FAN]; 4],
            children: [NONE; FAN],
            place: NONE,
            leaf,
            branches: 0,
        });
        self.fill(self.nodes.len() as u32 - 1, entries)
    }

    fn fill(&mut self, id: u32, entries: &[Entry]) -> Entry {
        let node = &mut self.nodes[id as usize];
        (node.bounds, node.children) = ([[i32::MAX; FAN]; 4], [NONE; FAN]);
        node.branches = 0;
        let mut bounds = Bounds::EMPTY;
        for (child, &entry) in entries.iter().enumerate() {
            self.set_child(id, child, entry);
            bounds = bounds.union(entry.bounds);
        }
        Entry { bounds, id }
    }

    fn set_child(&mut self, id: u32, child: usize, entry: Entry) {
        let node = &mut self.nodes[id as usize];
        node.set_bounds(child, entry.bounds);
        node.children[child] = entry.id;
        let place = id * FAN as u32 + child as u32;
        if node.leaf {
            self.places[entry.id as usize] = place;
        } else {
            self.nodes[entry.id as usize].place = place;
            let is_branch = u8::from(!self.nodes[entry.id as usize].leaf);
            let branches = &mut self.nodes[id as usize].branches;
            *branches = *branches & !(1 << child) | is_branch << child;
        }
    }
}

fn split(place: u32) -> (usize, usize) {
    (place as usize / FAN, place as usize % FAN)
}
