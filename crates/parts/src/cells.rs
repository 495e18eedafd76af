//! Values that have been changed from their definitions.

use fixmunk_math::{Digest, Wide};
use serde::{Deserialize, Serialize};

use crate::Key;

/// Values by key, in one flat array, so that a rollback copies them without allocating.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Cells<T>(Vec<(u64, T)>);

impl<T: Copy + PartialEq> Cells<T> {
    pub fn get(&self, key: u64) -> Option<T> {
        self.search(key).ok().map(|place| self.0[place].1)
    }

    /// Stores `value`, unless it is the `defined` one: equal states are then stored alike.
    pub fn set(&mut self, key: u64, value: T, defined: T) {
        match (self.search(key), value == defined) {
            (Ok(place), false) => self.0[place].1 = value,
            (Ok(place), true) => _ = self.0.remove(place),
            (Err(place), false) => self.0.insert(place, (key, value)),
            (Err(_), true) => {}
        }
    }

    pub fn forget(&mut self, owner: u32) {
        let place = |owner| self.0.partition_point(|&(key, _)| Key::split(key).owner < owner);
        self.0.drain(place(owner)..place(owner + 1));
    }

    pub fn is_in_order(&self) -> bool {
        self.0.is_sorted_by(|a, b| a.0 < b.0)
    }

    fn search(&self, key: u64) -> Result<usize, usize> {
        self.0.binary_search_by_key(&key, |cell| cell.0)
    }
}

impl<T: Clone> Clone for Cells<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

/// What hooks change: their variables, and sprites' opacities.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Memory {
    pub variables: Cells<Wide>,
    pub opacities: Cells<u8>,
}

impl Memory {
    pub fn mix_into(&self, digest: Digest) -> Digest {
        let variables = self.variables.0.iter().map(|&(key, value)| (key, value.raw() as u64));
        let opacities = self.opacities.0.iter().map(|&(key, value)| (key, value.into()));
        let digest = digest.word(self.variables.0.len() as u64);
        variables.chain(opacities).fold(digest, |digest, (key, value)| digest.pair(key, value))
    }
}

crate::clone_in_place!(Memory { variables, opacities });

/// Implements `Clone` with a `clone_from` that reuses every field's buffers.
#[doc(hidden)]
#[macro_export]
macro_rules! clone_in_place {
    ($name:ident { $($field:ident),* $(,)? }) => {
        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: self.$field.clone()),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

/// A hash of a definition's encoded bytes, for checksums.
pub(crate) fn fingerprint(definition: &impl Serialize) -> u64 {
    let bytes = fixmunk_replay::codec::encode(definition).expect("definitions are plain data");
    Digest::default().bytes(&bytes).finish()
}
