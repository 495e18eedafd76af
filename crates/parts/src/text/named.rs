//! JSON objects whose keys are names.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{At, Cause, Fault, Ranked};

/// Things by name. Reading a repeated name is an error, where a plain map would lose one of the two.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline, description = ""))]
#[serde(transparent)]
pub struct Named<T>(pub BTreeMap<String, T>);

impl<T> Named<T> {
    /// Resolves each value. An error is placed under `section` and the value's name.
    pub fn resolve<U, E: Into<Fault>>(
        &self,
        section: &str,
        mut resolve: impl FnMut(&T) -> Result<U, E>,
    ) -> Result<Ranked<U>, Fault> {
        self.iter()
            .map(|(name, text)| Ok((name.clone(), resolve(text).at_item(section, name.as_str())?)))
            .collect()
    }

    /// [`resolve`](Self::resolve), where nothing can go wrong.
    pub fn rank<U>(&self, mut resolve: impl FnMut(&T) -> U) -> Ranked<U> {
        self.iter().map(|(name, text)| (name.clone(), resolve(text))).collect()
    }

    /// The value of `name`, or an error that says `what` was looked for.
    pub fn find(&self, what: &'static str, name: &str) -> Result<&T, Cause> {
        self.get(name).ok_or_else(|| Cause::unknown(what, name, self.keys()))
    }
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Deref for Named<T> {
    type Target = BTreeMap<String, T>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<T> DerefMut for Named<T> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<Name: Into<String>, T> FromIterator<(Name, T)> for Named<T> {
    fn from_iter<I: IntoIterator<Item = (Name, T)>>(entries: I) -> Self {
        Self(entries.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Named<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(NamedVisitor(PhantomData))
    }
}

struct NamedVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for NamedVisitor<T> {
    type Value = Named<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object whose keys are names")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Named<T>, A::Error> {
        let mut named = Named::default();
        while let Some(name) = entries.next_key::<String>()? {
            match named.entry(name) {
                Entry::Vacant(entry) => _ = entry.insert(entries.next_value()?),
                Entry::Occupied(entry) => entries.next_value_seed(Repeat(entry.key()))?,
            }
        }
        Ok(named)
    }
}

/// Fails in place of the value, so that the error's path ends in the repeated name.
struct Repeat<'a>(&'a str);

impl<'de> DeserializeSeed<'de> for Repeat<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, _: D) -> Result<(), D::Error> {
        Err(de::Error::custom(Cause::Repeated(self.0.into())))
    }
}
