//! A set of slots that is walked in memory order, and may change during the walk.

use crate::macros::clone_in_place;
use alloc::vec::Vec;

/// A set of slots, one bit each.
#[derive(Default)]
pub(crate) struct BitSet {
    words: Vec<u64>,
    len: usize,
}

clone_in_place!(BitSet { words, len });

impl BitSet {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn contains(&self, slot: u32) -> bool {
        self.words.get(slot as usize / 64).is_some_and(|word| word >> (slot % 64) & 1 == 1)
    }

    /// Adds or removes `slot`, and says whether that changed the set.
    pub fn set(&mut self, slot: u32, member: bool) -> bool {
        if self.contains(slot) == member {
            return false;
        }
        let word = slot as usize / 64;
        if word >= self.words.len() {
            self.words.resize(word + 1, 0);
        }
        self.words[word] ^= 1 << (slot % 64);
        self.len = if member { self.len + 1 } else { self.len - 1 };
        true
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        let mut cursor = Cursor::default();
        core::iter::from_fn(move || cursor.next(self))
    }
}

/// A place in a [`BitSet`] that does not borrow it. The slot last returned may be removed.
#[derive(Default)]
pub(crate) struct Cursor {
    next_word: usize,
    bits: u64,
}

impl Cursor {
    #[inline(always)]
    pub fn next(&mut self, set: &BitSet) -> Option<u32> {
        if self.bits == 0 {
            self.next_word += set.words[self.next_word..].iter().position(|&word| word != 0)? + 1;
            self.bits = set.words[self.next_word - 1];
        }
        let bit = self.bits.trailing_zeros();
        self.bits &= self.bits - 1;
        Some((self.next_word as u32 - 1) * 64 + bit)
    }
}
