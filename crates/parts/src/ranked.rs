//! Things in the bytewise order of their names.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Cause;
use crate::text::Named;

/// Named things in bytewise order. A thing's place in that order, its rank, becomes its key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ranked<T>(Vec<(String, T)>);

impl<T> Ranked<T> {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The rank, name and value of each, in order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &str, &T)> {
        (0..).zip(&self.0).map(|(rank, (name, value))| (rank, name.as_str(), value))
    }

    /// The names, in order.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// The values, in order.
    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|(_, value)| value)
    }

    /// The name and value at `rank`.
    pub fn at(&self, rank: u32) -> Option<(&str, &T)> {
        self.0.get(rank as usize).map(|(name, value)| (name.as_str(), value))
    }

    /// The rank and value of `name`.
    pub fn get(&self, name: &str) -> Option<(u32, &T)> {
        let rank = self.0.binary_search_by(|(other, _)| other.as_str().cmp(name)).ok()?;
        Some((rank as u32, &self.0[rank].1))
    }

    /// What follows `prefix` in each name that starts with it.
    pub fn names_after(&self, prefix: &str) -> impl Iterator<Item = &str> {
        let first = self.0.partition_point(|(name, _)| name.as_str() < prefix);
        self.0[first..].iter().map_while(move |(name, _)| name.strip_prefix(prefix))
    }

    /// [`get`](Self::get), with an error that says `what` was looked for.
    pub fn find(&self, what: &'static str, name: &str) -> Result<(u32, &T), Cause> {
        self.get(name).ok_or_else(|| Cause::unknown(what, name, self.names()))
    }

    /// The same names, with each value as its text.
    pub fn to_named<U>(&self, mut write: impl FnMut(&T) -> U) -> Named<U> {
        self.0.iter().map(|(name, value)| (name.clone(), write(value))).collect()
    }
}

impl<T> Default for Ranked<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

/// Of two values with one name, the first stays.
impl<T> FromIterator<(String, T)> for Ranked<T> {
    fn from_iter<I: IntoIterator<Item = (String, T)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        entries.dedup_by(|(a, _), (b, _)| a == b);
        Self(entries)
    }
}

impl<T: Serialize> Serialize for Ranked<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Ranked<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Named::deserialize(deserializer).map(|named| Self(named.0.into_iter().collect()))
    }
}
