//! Builds a [`Tree`] afresh from its items.

use super::tree::{Bounds, Entry, Tree};
use crate::lanes::FAN;
use alloc::vec::Vec;

/// An item this many times the mean size is kept apart, so that it does not swell others' nodes.
const OVERSIZED: i64 = 8;

impl Tree {
    /// Builds the tree again. `entries` is only a buffer.
    pub fn build(&mut self, entries: &mut Vec<Entry>) {
        entries.clear();
        entries.extend(self.nodes.iter().filter(|node| node.leaf).flat_map(|node| node.entries()));
        self.nodes.clear();
        (self.churn, self.wear) = (0, 0);
        let total: i64 = entries.iter().map(|entry| entry.bounds.size()).sum();
        let largest = total / entries.len().max(1) as i64 * OVERSIZED;
        let mut oversized = 0;
        for index in 0..entries.len() {
            if entries[index].bounds.size() > largest {
                entries.swap(index, oversized);
                oversized += 1;
            }
        }
        self.root = match entries.split_at_mut(oversized) {
            ([], all) => self.subtree(all).id,
            (large, small) => {
                let both = [self.subtree(large), self.subtree(small)];
                self.add_node(false, &both).id
            }
        };
    }

    fn subtree(&mut self, entries: &mut [Entry]) -> Entry {
        if entries.len() <= FAN {
            return self.add_node(true, entries);
        }
        let capacity = FAN.pow((entries.len() - 1).ilog(FAN));
        let (mut children, mut count) = ([entries[0]; FAN], 0);
        self.divide(entries, capacity, &mut |child| {
            children[count] = child;
            count += 1;
        });
        self.add_node(false, &children[..count])
    }

    /// Cuts `entries` into the fewest subtrees of at most `capacity` items.
    fn divide(&mut self, entries: &mut [Entry], capacity: usize, done: &mut impl FnMut(Entry)) {
        let parts = entries.len().div_ceil(capacity);
        if parts == 1 {
            return done(self.subtree(entries));
        }
        let (low, high) = bisect(entries, parts / 2 * capacity);
        self.divide(low, capacity, done);
        self.divide(high, capacity, done);
    }
}

/// Splits off the first `count` entries along the axis on which they are most spread out.
pub(super) fn bisect(entries: &mut [Entry], count: usize) -> (&mut [Entry], &mut [Entry]) {
    let Bounds(all) = entries.iter().fold(Bounds::EMPTY, |all, entry| all.union(entry.bounds));
    let extent = |axis: usize| -i64::from(all[axis]) - i64::from(all[axis + 2]);
    if extent(0) > extent(1) {
        entries.select_nth_unstable_by_key(count, |entry| entry.bounds.middle(0));
    } else {
        entries.select_nth_unstable_by_key(count, |entry| entry.bounds.middle(1));
    }
    entries.split_at_mut(count)
}
