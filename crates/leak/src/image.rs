//! The saved form of [`Leaks`], which is checked as it is read.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use fixmunk_math::Wide;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::state::State;
use crate::{Leak, LeakDef, LeakError, LeakEvent, Leaks, limits};

#[derive(Serialize, Deserialize)]
struct LeaksImage<'a> {
    leaks: Vec<LeakImage<'a>>,
    parted: Cow<'a, [(u64, u64)]>,
    events: Cow<'a, [LeakEvent]>,
    work: u64,
}

#[derive(Serialize, Deserialize)]
struct LeakImage<'a> {
    key: u64,
    def: Cow<'a, LeakDef>,
    state: State,
    inside: Vec<u64>,
}

impl<'a> From<&'a Leak> for LeakImage<'a> {
    fn from(leak: &'a Leak) -> Self {
        let (def, inside) = (Cow::Borrowed(leak.def()), leak.bodies());
        Self { key: leak.key(), def, state: leak.state, inside }
    }
}

impl LeakImage<'_> {
    fn restore(self) -> Result<Leak, LeakError> {
        let mut leak = Leak::new(self.key, self.def.into_owned())?;
        let full = leak.def().tank.map_or(Wide::ZERO, |tank| tank.impulse);
        require((Wide::ZERO..=full).contains(&self.state.left), "a tank's level is impossible")?;
        require(self.inside.is_sorted_by(|a, b| a < b), "a leak's bodies are out of order")?;
        leak.state = self.state;
        leak.region.set_bodies(self.inside);
        Ok(leak)
    }
}

impl LeaksImage<'_> {
    fn restore(self) -> Result<Leaks, LeakError> {
        if self.leaks.len() > limits::MAX_LEAKS {
            return Err(LeakError::TooMany);
        }
        require(self.leaks.is_sorted_by(|a, b| a.key < b.key), "their keys are out of order")?;
        require(self.parted.is_sorted_by(|a, b| a < b), "their removals are out of order")?;
        let mut restored = Leaks::new();
        restored.leaks =
            self.leaks.into_iter().map(LeakImage::restore).collect::<Result<_, _>>()?;
        restored.parted = self.parted.into_owned();
        restored.events = self.events.into_owned();
        restored.work = self.work;
        Ok(restored)
    }
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), LeakError> {
    holds.ok_or(LeakError::Corrupt(otherwise))
}

impl Serialize for Leaks {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let leaks = self.iter().map(LeakImage::from).collect();
        let (parted, events) = (self.parted[..].into(), self.events[..].into());
        LeaksImage { leaks, parted, events, work: self.work }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Leaks {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        LeaksImage::deserialize(deserializer)?.restore().map_err(de::Error::custom)
    }
}
