//! A roll call: keeps a sorted list of keys up to date from keys that come in no defined order.
//!
//! That order seldom changes, and most bodies stay in a field from one tick to the next. So only
//! the stretch in which the answers differ from the last ones is sorted.

use super::Crossing;
use crate::lanes::prefetch;
use crate::macros::clone_in_place;
use alloc::borrow::ToOwned;
use alloc::vec::Vec;

/// A set of keys.
#[derive(Debug, Default)]
pub(super) struct Roll {
    sorted: Vec<u64>,
    /// The same keys, in the order in which they last answered. It reaches no result.
    answers: Vec<u64>,
}

clone_in_place!(Roll { sorted, answers });

/// What a call has changed, ascending.
#[derive(Default)]
pub(super) struct Changes {
    left: Vec<u64>,
    entered: Vec<u64>,
}

impl Roll {
    pub fn new(mut keys: Vec<u64>) -> Self {
        keys.sort_unstable();
        keys.dedup();
        Self { sorted: keys.clone(), answers: keys }
    }

    #[inline]
    pub fn keys(&self) -> &[u64] {
        &self.sorted
    }

    /// Starts to fetch what a call reads first.
    #[inline]
    pub fn prefetch(&self) {
        self.answers.first().into_iter().chain(self.answers.last()).for_each(prefetch);
    }

    /// Makes it the `answers`, which are distinct. Unless it gives `false`, it has set `changes`.
    #[inline]
    pub fn call(&mut self, answers: &[u64], changes: &mut Changes) -> bool {
        let differs = self.answers != answers;
        if differs {
            changes.find(&self.answers, answers);
            answers.clone_into(&mut self.answers);
            self.amend(changes);
        }
        differs
    }

    fn amend(&mut self, Changes { left, entered }: &Changes) {
        let mut left = left.iter().peekable();
        self.sorted.retain(|key| left.next_if_eq(&key).is_none());
        // Merges from the end, so that no key moves twice.
        let mut unmoved = self.sorted.len();
        self.sorted.extend(entered);
        for (before, &key) in entered.iter().enumerate().rev() {
            let place = self.sorted[..unmoved].partition_point(|&other| other < key);
            self.sorted.copy_within(place..unmoved, place + before + 1);
            (self.sorted[place + before], unmoved) = (key, place);
        }
    }
}

impl Changes {
    fn find(&mut self, old: &[u64], new: &[u64]) {
        let same = |(old, new): &(&u64, &u64)| old == new;
        let start = old.iter().zip(new).take_while(same).count();
        let (old, new) = (&old[start..], &new[start..]);
        let end = old.iter().rev().zip(new.iter().rev()).take_while(same).count();
        for (list, keys) in [(&mut self.left, old), (&mut self.entered, new)] {
            keys[..keys.len() - end].clone_into(list);
            list.sort_unstable();
        }
        // Strikes out the keys that are in both.
        let (mut read, mut kept) = ([0; 2], [0; 2]);
        while let (Some(&old), Some(&new)) = (self.left.get(read[0]), self.entered.get(read[1])) {
            (self.left[kept[0]], self.entered[kept[1]]) = (old, new);
            kept = [kept[0] + usize::from(old < new), kept[1] + usize::from(new < old)];
            read = [read[0] + usize::from(old <= new), read[1] + usize::from(new <= old)];
        }
        self.left.drain(kept[0]..read[0]);
        self.entered.drain(kept[1]..read[1]);
    }

    #[inline]
    pub fn crossings(&self) -> impl Iterator<Item = Crossing> {
        let left = self.left.iter().copied().map(Crossing::Leave);
        left.chain(self.entered.iter().copied().map(Crossing::Enter))
    }
}
