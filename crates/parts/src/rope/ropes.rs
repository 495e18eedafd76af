//! All the ropes of one space.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use fixmunk_solver::{Error, Space};
use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Knot, Rope, RopeSpec};
use crate::cells::fingerprint;
use crate::{Cause, Fault, Key};

/// The ropes of one [`Space`], by name, cut ones included.
///
/// Save and restore it along with the space. Clones share everything.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Ropes(Arc<List>);

#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
struct List {
    /// In the order of their joints' keys.
    ropes: Vec<Rope>,
    #[serde(skip)]
    places: BTreeMap<String, usize>,
    /// The places of the ropes that have something to do before a tick.
    #[serde(skip)]
    tended: BTreeSet<usize>,
    /// The owner of each body that a rope touches or has touched, with that rope's place.
    #[serde(skip)]
    owners: BTreeSet<(u32, usize)>,
    /// The sum of the ropes' fingerprints.
    #[serde(skip)]
    fingerprint: u64,
}

impl List {
    /// Adds a rope, in place of any other of its name.
    fn put(&mut self, rope: Rope) {
        let place = *self.places.entry(rope.name.clone()).or_insert(self.ropes.len());
        if rope.spec.cut_at.is_some() || rope.ends.iter().any(|end| end.damps) {
            self.tended.insert(place);
        }
        self.owners.extend(rope.knots().map(|knot| (Key::split(knot.body).owner, place)));
        let old = self.ropes.get(place).map_or(0, fingerprint);
        self.fingerprint = self.fingerprint.wrapping_sub(old).wrapping_add(fingerprint(&rope));
        match self.ropes.get_mut(place) {
            Some(old) => *old = rope,
            None => self.ropes.push(rope),
        }
    }

    /// The key of the joint of the rope of this name, whether or not there is one yet.
    fn key_for(&self, name: &str) -> Result<u64, Error> {
        let place = self.places.get(name).copied().unwrap_or(self.ropes.len());
        let owner = u32::try_from(place).ok().and_then(|place| place.checked_add(Key::FIRST_ROPE));
        Ok(Key::join(owner.ok_or(Error::KeysExhausted)?, 0))
    }
}

impl Ropes {
    /// Ties a rope. `knot_of` looks up the names in `spec`. A cut rope's name may be used again.
    pub fn tie(
        &mut self,
        space: &mut Space,
        name: &str,
        spec: &RopeSpec,
        knot_of: impl Fn(&str) -> Result<Knot, Cause>,
    ) -> Result<(), Fault> {
        let key = self.0.key_for(name)?;
        if space.joint_with_key(key).is_some() {
            Err(Cause::Repeated(name.into()))?;
        }
        let rope = Rope::tie(space, key, name, spec, knot_of)?;
        Arc::make_mut(&mut self.0).put(rope);
        Ok(())
    }

    /// Cuts a rope, and says whether it was still whole.
    pub fn cut(&self, space: &mut Space, name: &str) -> Result<bool, Cause> {
        Ok(self.get(name)?.cut(space))
    }

    /// The rope of this name.
    pub fn get(&self, name: &str) -> Result<&Rope, Cause> {
        let rope = self.0.places.get(name).map(|&place| &self.0.ropes[place]);
        rope.ok_or_else(|| Cause::unknown("rope", name, self.0.places.keys()))
    }

    /// The rope whose joint has, or had, this key.
    pub fn with_joint_key(&self, key: u64) -> Option<&Rope> {
        let place = Key::split(key).owner.checked_sub(Key::FIRST_ROPE)?;
        self.0.ropes.get(place as usize).filter(|rope| rope.joint_key == key)
    }

    /// The ropes, in the order of their joints' keys.
    pub fn iter(&self) -> impl Iterator<Item = &Rope> {
        self.0.ropes.iter()
    }

    /// The ropes that have, or once had, a knot whose body has this [owner](Key::owner).
    pub fn touching(&self, owner: u32) -> impl Iterator<Item = &Rope> {
        let places = self.0.owners.range((owner, 0)..=(owner, usize::MAX));
        places.map(|&(_, place)| &self.0.ropes[place])
    }

    /// Damps swings and makes the cuts that are due, whose joints' keys go to `on_cut`. Call it
    /// before each step. It says how many ropes it tended.
    pub fn tend(&self, space: &mut Space, mut on_cut: impl FnMut(u64)) -> u64 {
        for rope in self.0.tended.iter().map(|&place| &self.0.ropes[place]) {
            if rope.spec.cut_at.is_some_and(|tick| tick <= space.tick()) && rope.cut(space) {
                on_cut(rope.joint_key);
            }
            rope.damp(space);
        }
        self.0.tended.len() as u64
    }

    /// A hash of everything, besides their joints, that affects a later tick.
    pub fn checksum(&self) -> u64 {
        self.0.fingerprint
    }
}

impl<'de> Deserialize<'de> for Ropes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut list = List::default();
        for rope in Vec::<Rope>::deserialize(deserializer)? {
            if list.places.contains_key(&rope.name)
                || list.key_for(&rope.name) != Ok(rope.joint_key)
            {
                return Err(de::Error::custom("a rope has an impossible name or key"));
            }
            list.put(rope);
        }
        Ok(Self(Arc::new(list)))
    }
}
