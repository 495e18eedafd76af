//! A roll call: brings a sorted list of keys up to date from keys that come in any order.
//!
//! Most bodies stay in a field from one tick to the next, so this looks each key up and sorts only
//! the new ones.

use super::Crossing;
use alloc::vec::Vec;

const HASH_BITS: u32 = 12;

/// The buffers of a roll call.
pub(super) struct Roll {
    /// For a hash of a key, where that key may be in the list. It is only a guess.
    guesses: [u16; 1 << HASH_BITS],
    /// For each listed key, the number of the last call that it answered.
    answered: Vec<u64>,
    calls: u64,
    entered: Vec<u64>,
    left: Vec<u64>,
}

impl Default for Roll {
    fn default() -> Self {
        let [answered, entered, left] = Default::default();
        Self { guesses: [0; _], answered, calls: 0, entered, left }
    }
}

#[inline(always)]
fn hash(key: u64) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (u64::BITS - HASH_BITS)) as usize
}

impl Roll {
    /// Makes `listed` the `answers`, which are distinct, in ascending order. Yields the changes.
    #[inline]
    pub fn call(
        &mut self,
        listed: &mut Vec<u64>,
        answers: &[u64],
    ) -> impl Iterator<Item = Crossing> + use<'_> {
        self.amend(listed, answers);
        let left = self.left.iter().copied().map(Crossing::Leave);
        left.chain(self.entered.iter().copied().map(Crossing::Enter))
    }

    fn amend(&mut self, listed: &mut Vec<u64>, answers: &[u64]) {
        self.tick_off(listed, answers);
        let stayed = answers.len() - self.entered.len();
        self.left.clear();
        if stayed < listed.len() {
            let mut answered = self.answered.iter();
            self.left.extend(listed.extract_if(.., |_| answered.next() != Some(&self.calls)));
        }
        if !self.entered.is_empty() {
            self.admit(listed);
        }
    }

    /// Marks the listed keys that have answered, and sets the other answers aside.
    #[inline(always)]
    fn tick_off(&mut self, listed: &[u64], answers: &[u64]) {
        let Self { guesses, answered, calls, entered, .. } = self;
        for (place, &key) in listed.iter().enumerate() {
            guesses[hash(key)] = place as u16;
        }
        answered.resize(answered.len().max(listed.len()), 0);
        *calls += 1;
        entered.clear();
        let (answered, call) = (&mut answered[..listed.len()], *calls);
        for &key in answers {
            let guess = usize::from(guesses[hash(key)]);
            if listed.get(guess) == Some(&key) {
                answered[guess] = call;
                continue;
            }
            core::hint::cold_path();
            match listed.binary_search(&key) {
                Ok(place) => answered[place] = call,
                Err(_) => entered.push(key),
            }
        }
    }

    /// Merges the keys that have entered into the list, from its end.
    fn admit(&mut self, listed: &mut Vec<u64>) {
        self.entered.sort_unstable();
        let mut unmoved = listed.len();
        listed.extend(&self.entered);
        for (before, &key) in self.entered.iter().enumerate().rev() {
            while unmoved > 0 && listed[unmoved - 1] > key {
                listed[unmoved + before] = listed[unmoved - 1];
                unmoved -= 1;
            }
            listed[unmoved + before] = key;
        }
    }
}
