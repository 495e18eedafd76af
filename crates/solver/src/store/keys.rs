//! Finds an object by its key, and counts new keys up.

use crate::Error;
use alloc::sync::Arc;
use hashbrown::HashMap;

/// The keys in use, each with its object's slot. Copies share the map until one of them changes it.
#[derive(Clone, Default)]
pub(crate) struct Keys {
    slots: Arc<HashMap<u64, u32>>,
    /// The largest key ever used.
    pub largest: Option<u64>,
}

impl Keys {
    /// The key that a new object gets: the one `wanted`, if it is free, or else the next.
    pub fn choose(&self, wanted: Option<u64>) -> Result<u64, Error> {
        match wanted {
            Some(key) if self.slots.contains_key(&key) => Err(Error::RepeatedKey(key)),
            Some(key) => Ok(key),
            None => Self::after(self.largest),
        }
    }

    /// The key that follows the `largest` so far.
    pub fn after(largest: Option<u64>) -> Result<u64, Error> {
        largest.map_or(Ok(0), |key| key.checked_add(1).ok_or(Error::KeysExhausted))
    }

    pub fn insert(&mut self, key: u64, slot: u32) {
        Arc::make_mut(&mut self.slots).insert(key, slot);
        self.largest = self.largest.max(Some(key));
    }

    pub fn remove(&mut self, key: u64) {
        Arc::make_mut(&mut self.slots).remove(&key);
    }

    #[inline]
    pub fn slot(&self, key: u64) -> Option<u32> {
        self.slots.get(&key).copied()
    }
}
