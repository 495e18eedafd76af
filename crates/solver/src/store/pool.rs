//! State that changes every tick while it is active, and costs nothing while it is not.

use super::{BitSet, Slab};
use crate::macros::clone_in_place;
use core::ops::{Index, IndexMut};

/// Something that counts towards the checksum.
pub(crate) trait Digested {
    /// A mix of all in it that can affect a later tick. It must not depend on any slot.
    fn digest(&self) -> u64;
}

/// A [`Slab`] that knows which values are active, and keeps the sum of the others' digests.
///
/// An inactive value must not change in any way that its digest covers.
pub(crate) struct Pool<T> {
    values: Slab<T>,
    active: BitSet,
    resting_digest: u64,
}

clone_in_place!(Pool<T> { values, active, resting_digest });

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { values: Slab::default(), active: BitSet::default(), resting_digest: 0 }
    }
}

impl<T: Digested> Pool<T> {
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// One more than the highest slot ever used.
    pub fn slots(&self) -> usize {
        self.values.slots()
    }

    pub fn live(&self) -> impl Iterator<Item = u32> {
        self.values.live()
    }

    /// By slot, free ones too.
    #[inline(always)]
    pub fn as_slice(&self) -> &[T] {
        self.values.as_slice()
    }

    #[inline(always)]
    pub fn as_mut_slice(&mut self) -> &mut [T] {
        self.values.as_mut_slice()
    }

    pub fn active(&self) -> &BitSet {
        &self.active
    }

    /// Adds an active value.
    pub fn insert(&mut self, value: T) -> u32 {
        let slot = self.values.insert(value);
        self.active.set(slot, true);
        slot
    }

    pub fn remove(&mut self, slot: u32) {
        self.set_active(slot, true);
        self.active.set(slot, false);
        self.values.remove(slot);
    }

    /// Says whether that was a change.
    pub fn set_active(&mut self, slot: u32, active: bool) -> bool {
        let changed = self.active.set(slot, active);
        if changed {
            let digest = self.values[slot].digest();
            let change = if active { digest.wrapping_neg() } else { digest };
            self.resting_digest = self.resting_digest.wrapping_add(change);
        }
        changed
    }

    /// The sum of all its values' digests.
    pub fn digest(&self) -> u64 {
        let active = self.active.iter().map(|slot| self.values[slot].digest());
        active.fold(self.resting_digest, u64::wrapping_add)
    }
}

impl<T> Index<u32> for Pool<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, slot: u32) -> &T {
        &self.values[slot]
    }
}

impl<T> IndexMut<u32> for Pool<T> {
    #[inline(always)]
    fn index_mut(&mut self, slot: u32) -> &mut T {
        &mut self.values[slot]
    }
}
