//! A roll call: finds what has changed in a set of keys that come in no defined order.
//!
//! That order seldom changes, and most bodies stay in a field from one tick to the next. So the old
//! and the new list are walked side by side, and only the keys that are out of step get sorted.

use super::Crossing;
use crate::lanes::prefetch;
use crate::macros::clone_in_place;
use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use core::fmt;
use fixmunk_math::Digest;

/// A set of keys.
#[derive(Default)]
pub(super) struct Roll {
    /// In the order in which they last answered, which reaches no result.
    keys: Vec<u64>,
    checksum: u64,
}

clone_in_place!(Roll { keys, checksum });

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
        Self { checksum: checksum_of(&keys), keys }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    #[inline]
    pub fn checksum(&self) -> u64 {
        self.checksum
    }

    pub fn sorted(&self) -> Vec<u64> {
        let mut keys = self.keys.clone();
        keys.sort_unstable();
        keys
    }

    /// Starts to fetch what a call reads first.
    #[inline]
    pub fn prefetch(&self) {
        self.keys.first().into_iter().chain(self.keys.last()).for_each(prefetch);
    }

    /// Makes it the `answers`, which are distinct. Unless it gives `false`, it has set `changes`.
    #[inline]
    pub fn call(&mut self, answers: &[u64], changes: &mut Changes) -> bool {
        let differs = self.keys != answers;
        if differs {
            changes.find(&self.keys, answers);
            answers.clone_into(&mut self.keys);
            let change = checksum_of(&changes.entered).wrapping_sub(checksum_of(&changes.left));
            self.checksum = self.checksum.wrapping_add(change);
        }
        differs
    }
}

impl fmt::Debug for Roll {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sorted().fmt(f)
    }
}

fn checksum_of(keys: &[u64]) -> u64 {
    keys.iter().map(|&key| Digest::new(key).finish()).fold(0, u64::wrapping_add)
}

impl Changes {
    fn find(&mut self, old: &[u64], new: &[u64]) {
        self.list_suspects(old, new);
        if self.left.len() + self.entered.len() > 1 {
            self.left.sort_unstable();
            self.entered.sort_unstable();
            self.strike_out_common();
        }
    }

    /// Lists every key that has left or entered, and perhaps some others as having done both.
    fn list_suspects(&mut self, mut old: &[u64], mut new: &[u64]) {
        self.left.clear();
        self.entered.clear();
        loop {
            let in_step = old.iter().zip(new).take_while(|(was, is)| was == is).count();
            (old, new) = (&old[in_step..], &new[in_step..]);
            let ([was, old_rest @ ..], [is, new_rest @ ..]) = (old, new) else { break };
            if old_rest.first() == Some(is)
                || (new_rest.first() != Some(was) && old.len() > new.len())
            {
                self.left.push(*was);
                old = old_rest;
            } else {
                self.entered.push(*is);
                new = new_rest;
            }
        }
        self.left.extend(old);
        self.entered.extend(new);
    }

    fn strike_out_common(&mut self) {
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
