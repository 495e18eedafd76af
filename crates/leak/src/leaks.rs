//! All the leaks of one space.

use alloc::vec::Vec;

use fixmunk_math::{Digest, Wide};
use fixmunk_solver::{Crossing, Space};

use crate::shadow::Shadows;
use crate::{Leak, LeakDef, LeakError, LeakEvent, LeakEventKind, limits};

/// The leaks of one [`Space`], each under a key of your choice.
///
/// Call [`Self::apply`] once before each step, and save and restore this along with the space. It
/// holds no handles: bodies are known by their keys. `clone_from` reuses its buffers, and
/// deserializing validates.
#[derive(Debug, Default)]
pub struct Leaks {
    /// Ascending by key.
    pub(crate) leaks: Vec<Leak>,
    /// The (leak, body) pairs that a removal has parted since the last tick, ascending.
    pub(crate) parted: Vec<(u64, u64)>,
    pub(crate) events: Vec<LeakEvent>,
    pub(crate) work: u64,
    shadows: Shadows,
}

impl Leaks {
    /// No leaks.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a leak. Its key ranks its events and its force, in a sum that saturates at ±2³¹.
    pub fn add(&mut self, key: u64, def: LeakDef) -> Result<(), LeakError> {
        let Err(place) = self.search(key) else { return Err(LeakError::RepeatedKey(key)) };
        if self.leaks.len() >= limits::MAX_LEAKS {
            return Err(LeakError::TooMany);
        }
        self.leaks.insert(place, Leak::new(key, def)?);
        Ok(())
    }

    /// Removes a leak. The bodies in it leave in the next tick's events.
    pub fn remove(&mut self, key: u64) -> Result<(), LeakError> {
        let leak = self.leaks.remove(self.place_of(key)?);
        let place = self.parted.partition_point(|&(other, _)| other < key);
        self.parted.splice(place..place, leak.bodies().into_iter().map(|body| (key, body)));
        Ok(())
    }

    /// Switches a leak on or off. While it is off, its pulse, turbulence and tank stand still.
    pub fn switch(&mut self, key: u64, on: bool) -> Result<(), LeakError> {
        let place = self.place_of(key)?;
        self.leaks[place].state.on = on;
        Ok(())
    }

    /// Sets the impulse that is left in a leak's tank, clamped to what the tank holds.
    ///
    /// A leak without a tank is unchanged.
    pub fn fill(&mut self, key: u64, left: Wide) -> Result<(), LeakError> {
        let place = self.place_of(key)?;
        let leak = &mut self.leaks[place];
        if let Some(tank) = leak.def().tank {
            leak.state.left = left.clamp(Wide::ZERO, tank.impulse);
        }
        Ok(())
    }

    /// The leak with this key.
    pub fn get(&self, key: u64) -> Option<&Leak> {
        self.search(key).ok().map(|place| &self.leaks[place])
    }

    /// The leaks, in key order.
    pub fn iter(&self) -> core::slice::Iter<'_, Leak> {
        self.leaks.iter()
    }

    /// The number of leaks.
    pub fn len(&self) -> usize {
        self.leaks.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.leaks.is_empty()
    }

    /// Runs one tick of every leak: puts their forces on the bodies, for the space's next step.
    ///
    /// `seed` chooses the turbulence. Pass the same one on every tick.
    pub fn apply(&mut self, space: &mut Space, seed: u64) {
        self.events.clear();
        self.events.extend(self.parted.drain(..).map(|(leak, body)| LeakEvent {
            leak,
            kind: LeakEventKind::Leave { body, removed: true },
        }));
        self.leaks.iter_mut().for_each(|leak| leak.aim(space, seed, &mut self.events));
        let first_crossing = self.events.len();
        space.apply_fields(&mut self.leaks, |leak, crossing| {
            let kind = match crossing {
                Crossing::Enter(body) => LeakEventKind::Enter { body },
                Crossing::Leave(body) => LeakEventKind::Leave { body, removed: !leak.is_placed() },
            };
            self.events.push(LeakEvent { leak: leak.key(), kind });
        });
        for event in &mut self.events[first_crossing..] {
            if let LeakEventKind::Leave { body, removed } = &mut event.kind {
                *removed |= !space.has_body_with_key(*body);
            }
        }
        for leak in &self.leaks {
            self.work = self.work.saturating_add(leak.finish(space, &mut self.shadows));
        }
    }

    /// The events of the last [`Self::apply`].
    ///
    /// Those of removed leaks come first. Then come each leak's start or stop and its empty, and
    /// last each leak's leaves and enters. Leaks are in key order, and so are bodies.
    pub fn events(&self) -> &[LeakEvent] {
        &self.events
    }

    /// A running total of the leaks, bodies and rays handled. It is the same on every machine.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// A hash of everything that affects a later tick.
    pub fn checksum(&self) -> u64 {
        let digest = Digest::default().pair(self.leaks.len() as u64, self.parted.len() as u64);
        let digest = self.leaks.iter().fold(digest, |digest, leak| leak.mix_into(digest));
        self.parted.iter().fold(digest, |digest, &(leak, body)| digest.pair(leak, body)).finish()
    }

    fn search(&self, key: u64) -> Result<usize, usize> {
        self.leaks.binary_search_by_key(&key, Leak::key)
    }

    fn place_of(&self, key: u64) -> Result<usize, LeakError> {
        self.search(key).map_err(|_| LeakError::UnknownKey(key))
    }
}

impl<'a> IntoIterator for &'a Leaks {
    type Item = &'a Leak;
    type IntoIter = core::slice::Iter<'a, Leak>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Clone for Leaks {
    fn clone(&self) -> Self {
        let mut copy = Self::new();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.leaks.clone_from(&source.leaks);
        self.parted.clone_from(&source.parted);
        self.events.clone_from(&source.events);
        self.work = source.work;
    }
}

impl PartialEq for Leaks {
    fn eq(&self, other: &Self) -> bool {
        (&self.leaks, &self.parted, &self.events, self.work)
            == (&other.leaks, &other.parted, &other.events, other.work)
    }
}

impl Eq for Leaks {}
