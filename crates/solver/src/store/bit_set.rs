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

    /// The members from `slot` to the end of its word.
    #[inline(always)]
    pub fn word_from(&self, slot: u32) -> Word {
        let index = slot as usize / Word::LEN;
        Word::new(index, self.words[index] & u64::MAX << (slot as usize % Word::LEN))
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
    rest: Word,
}

impl Cursor {
    #[inline(always)]
    pub fn next(&mut self, set: &BitSet) -> Option<u32> {
        if self.rest.bits == 0 {
            let empty = set.words[self.next_word..].iter().position(|&word| word != 0)?;
            let index = self.next_word + empty;
            (self.rest, self.next_word) = (Word::new(index, set.words[index]), index + 1);
        }
        self.rest.next()
    }
}

/// The members among 64 slots in a row, in order.
#[derive(Clone, Default)]
pub(crate) struct Word {
    first: u32,
    bits: u64,
}

impl Word {
    pub const LEN: usize = 64;

    #[inline(always)]
    pub fn new(index: usize, bits: u64) -> Self {
        Self { first: (Self::LEN * index) as u32, bits }
    }

    /// The first slot of every four that have a member.
    #[inline(always)]
    pub fn fours(&self) -> Self {
        let pairs = self.bits | self.bits >> 1;
        Self { bits: (pairs | pairs >> 2) & (u64::MAX / 15), ..*self }
    }
}

impl Iterator for Word {
    type Item = u32;

    #[inline(always)]
    fn next(&mut self) -> Option<u32> {
        let slot = self.first + self.bits.lowest_one()?;
        self.bits &= self.bits - 1;
        Some(slot)
    }
}
