//! Which copies there are. It changes seldom, so clones of [`Parts`](super::Parts) share it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use fixmunk_math::{Digest, Fx, Wide};
use serde::{Deserialize, Serialize};

use crate::cells::{Memory, fingerprint};
use crate::{At, Cause, Fault, Frame, Hooks, Instance, Key, Part, PartState, Placement};

/// One copy. Its placement has no state, since the space and the memory hold that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub name: String,
    pub placement: Placement,
}

/// A part that has been checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Definition {
    part: Arc<Part>,
    #[serde(skip)]
    fingerprint: u64,
}

impl Definition {
    fn new(part: &Arc<Part>, hooks: &Hooks) -> Result<Self, Fault> {
        part.check_ids()?;
        hooks.check(part).at("hook")?;
        Ok(Self { part: part.clone(), fingerprint: fingerprint(part) })
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Roster {
    length_unit: Fx,
    air_density: Wide,
    last_number: u32,
    copies: BTreeMap<u32, Entry>,
    /// Copies that events may still name, each with the tick of its removal.
    gone: BTreeMap<u32, (u64, Entry)>,
    definitions: BTreeMap<String, Definition>,
    #[serde(skip)]
    numbers: BTreeMap<String, u32>,
    /// The name of the hook of each copy that has one, and the size of that copy.
    #[serde(skip)]
    pub hooked: BTreeMap<u32, (String, u64)>,
    /// The sum of the copies' fingerprints.
    #[serde(skip)]
    fingerprint: u64,
}

impl Roster {
    pub fn new(length_unit: Fx, air_density: Wide) -> Self {
        Self { length_unit, air_density, ..Self::default() }
    }

    /// Checks what was deserialized, and rebuilds what was skipped.
    pub fn revive(&mut self, hooks: &Hooks) -> Result<(), Fault> {
        for (name, definition) in &mut self.definitions {
            *definition = Definition::new(&definition.part, hooks).at_item("parts", &**name)?;
        }
        (self.numbers, self.hooked, self.fingerprint) = Default::default();
        let last_number = self.last_number.min(Key::FIRST_ROPE - 1);
        for (number, Entry { name, placement }) in std::mem::take(&mut self.copies) {
            if !(1..=last_number).contains(&number) {
                Err(Cause::invalid(format_args!("the copy {name:?} has an impossible number")))?;
            }
            let part = self.definition(&placement.part)?.clone();
            let definition = self.admit(&name, &part, &placement, hooks)?;
            self.insert(number, &name, &placement, definition);
        }
        Ok(())
    }

    pub fn unused_numbers(&self) -> Range<u32> {
        self.last_number.saturating_add(1)..Key::FIRST_ROPE
    }

    pub fn frame(&self, number: u32, placement: &Placement) -> Frame {
        Frame::of_copy(number, placement, self.length_unit, self.air_density)
    }

    pub fn definition(&self, part: &str) -> Result<&Arc<Part>, Cause> {
        let definition = self.definitions.get(part).map(|definition| &definition.part);
        definition.ok_or_else(|| Cause::unknown("part", part, self.definitions.keys()))
    }

    /// Checks that a copy can be inserted, as far as the solver has no say.
    pub fn admit(
        &self,
        name: &str,
        part: &Arc<Part>,
        placement: &Placement,
        hooks: &Hooks,
    ) -> Result<Definition, Fault> {
        if self.numbers.contains_key(name) {
            Err(Cause::Repeated(name.into()))?;
        }
        let links = part.hook.iter().flat_map(|hook| &hook.links);
        for link in placement.links.names() {
            if !links.clone().any(|known| known == link) {
                return Err(Cause::unknown("link", link, links)).at_item("links", link);
            }
        }
        match self.definitions.get(&placement.part) {
            None => Definition::new(part, hooks).at("part"),
            Some(known) if known.part == *part => Ok(known.clone()),
            Some(_) => Err(Cause::invalid("another part has this name already")).at("part"),
        }
    }

    pub fn insert(&mut self, number: u32, name: &str, placement: &Placement, part: Definition) {
        if let Some(hook) = &part.part.hook {
            self.hooked.insert(number, (hook.name.clone(), part.part.size()));
        }
        let placement = Placement { state: PartState::default(), ..placement.clone() };
        self.definitions.insert(placement.part.clone(), part);
        let entry = Entry { name: name.into(), placement };
        self.fingerprint = self.fingerprint.wrapping_add(self.fingerprint_of(number, &entry));
        self.last_number = self.last_number.max(number);
        self.numbers.insert(name.into(), number);
        self.copies.insert(number, entry);
    }

    pub fn remove(&mut self, number: u32, tick: u64) {
        let Some(entry) = self.copies.remove(&number) else { return };
        self.fingerprint = self.fingerprint.wrapping_sub(self.fingerprint_of(number, &entry));
        self.numbers.remove(&entry.name);
        self.hooked.remove(&number);
        self.gone.insert(number, (tick, entry));
    }

    fn fingerprint_of(&self, number: u32, entry: &Entry) -> u64 {
        let part = self.definitions.get(&entry.placement.part);
        fingerprint(&(number, entry, part.map(|part| part.fingerprint)))
    }

    pub fn has_forgettable(&self, tick: u64) -> bool {
        self.gone.values().any(|(removed_at, _)| *removed_at < tick)
    }

    pub fn forget(&mut self, tick: u64) {
        self.gone.retain(|_, (removed_at, _)| *removed_at >= tick);
    }

    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.copies.keys().copied()
    }

    pub fn instance<'a>(&'a self, number: u32, memory: &'a Memory) -> Option<Instance<'a>> {
        let entry = self.copies.get(&number).or_else(|| Some(&self.gone.get(&number)?.1))?;
        let part = &self.definitions.get(&entry.placement.part)?.part;
        Some(Instance { number, entry, part, roster: self, memory })
    }

    pub fn find<'a>(&'a self, name: &str, memory: &'a Memory) -> Result<Instance<'a>, Cause> {
        (self.numbers.get(name).and_then(|&number| self.instance(number, memory)))
            .ok_or_else(|| Cause::unknown("copy of a part", name, self.numbers.keys()))
    }

    pub fn mix_into(&self, digest: Digest) -> Digest {
        digest
            .pair(self.length_unit.raw() as u64, self.air_density.raw() as u64)
            .pair(self.last_number.into(), self.fingerprint)
    }
}
