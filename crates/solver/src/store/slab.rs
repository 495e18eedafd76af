//! A flat array with reusable slots, for the state that changes every tick.

use crate::macros::clone_in_place;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// Values in stable slots. A vacated slot keeps its last value, and slot numbers reach no result.
pub(crate) struct Slab<T> {
    values: Vec<T>,
    free: Vec<u32>,
}

clone_in_place!(Slab<T> { values, free });

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { values: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slab<T> {
    pub fn len(&self) -> usize {
        self.values.len() - self.free.len()
    }

    /// One more than the highest slot ever used.
    pub fn slots(&self) -> usize {
        self.values.len()
    }

    /// The slots in use.
    pub fn live(&self) -> impl Iterator<Item = u32> + use<T> {
        let mut live = alloc::vec![true; self.values.len()];
        self.free.iter().for_each(|&slot| live[slot as usize] = false);
        (0..).zip(live).filter_map(|(slot, live)| live.then_some(slot))
    }

    /// Every slot, in use or not.
    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        &self.values
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// The value in a slot, unless that is [`NONE`](super::NONE).
    #[inline(always)]
    pub fn get_mut(&mut self, slot: u32) -> Option<&mut T> {
        self.values.get_mut(slot as usize)
    }

    /// Takes a vacated slot back into use, with its last value.
    pub fn reuse(&mut self) -> Option<u32> {
        self.free.pop()
    }

    pub fn insert(&mut self, value: T) -> u32 {
        if let Some(slot) = self.reuse() {
            self[slot] = value;
            return slot;
        }
        self.values.push(value);
        self.values.len() as u32 - 1
    }

    pub fn remove(&mut self, slot: u32) {
        self.free.push(slot);
    }
}

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, slot: u32) -> &T {
        &self.values[slot as usize]
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline(always)]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.values[slot as usize]
    }
}
