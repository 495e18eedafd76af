//! An arena for definitions, which seldom change. Copies of a space share its pages.

use super::{Digested, Handle};
use crate::Error;
use crate::limits::MAX_OBJECTS;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Index;
use serde::{Deserialize, Serialize};

const PAGE: usize = 64;

/// A definition.
pub(crate) trait Record: Clone + Digested {
    /// The plural that errors use.
    const NAME: &str;
}

#[derive(Clone)]
struct Slot<T> {
    generation: u32,
    value: Option<T>,
}

/// What decides the handles that an arena has given and will give.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Layout {
    /// The handle of each record, in the order in which the records are saved.
    pub live: Vec<Handle>,
    /// The handles that come next, last first.
    pub free: Vec<Handle>,
}

impl Layout {
    /// Whether it names each slot once.
    pub fn is_whole(&self) -> bool {
        let mut slots: Vec<u32> =
            self.live.iter().chain(&self.free).map(|handle| handle.slot).collect();
        slots.sort_unstable();
        slots.len() <= MAX_OBJECTS as usize && slots.iter().copied().eq(0..slots.len() as u32)
    }
}

/// Records behind generational handles, in pages that are copied on write.
pub(crate) struct Paged<T> {
    pages: Vec<Arc<[Slot<T>; PAGE]>>,
    free: Vec<u32>,
    slots: u32,
    digest: u64,
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self { pages: Vec::new(), free: Vec::new(), slots: 0, digest: 0 }
    }
}

impl<T> Clone for Paged<T> {
    fn clone(&self) -> Self {
        Self { pages: self.pages.clone(), free: self.free.clone(), ..*self }
    }

    /// Leaves alone the pages that the two share already, which is nearly all of them.
    fn clone_from(&mut self, source: &Self) {
        self.pages.truncate(source.pages.len());
        for (page, wanted) in self.pages.iter_mut().zip(&source.pages) {
            if !Arc::ptr_eq(page, wanted) {
                page.clone_from(wanted);
            }
        }
        self.pages.extend_from_slice(&source.pages[self.pages.len()..]);
        self.free.clone_from(&source.free);
        (self.slots, self.digest) = (source.slots, source.digest);
    }
}

impl<T: Record> Paged<T> {
    /// An empty arena that gives the handles of a [whole](Layout::is_whole) `layout`, live ones first.
    pub fn with_layout(layout: &Layout) -> Self {
        let mut arena = Self::default();
        for _ in 0..layout.live.len() + layout.free.len() {
            arena.grow();
        }
        for handle in layout.free.iter().chain(layout.live.iter().rev()) {
            arena.slot_mut(handle.slot).generation = handle.generation;
            arena.free.push(handle.slot);
        }
        arena
    }

    /// Its layout, with its records listed in the order of `live`.
    pub fn layout(&self, live: &[u32]) -> Layout {
        let handles = |slots: &[u32]| slots.iter().map(|&slot| self.handle(slot)).collect();
        Layout { live: handles(live), free: handles(&self.free) }
    }

    pub fn len(&self) -> usize {
        self.slots as usize - self.free.len()
    }

    /// The sum of its records' digests.
    pub fn digest(&self) -> u64 {
        self.digest
    }

    /// The slot that the next record will take.
    pub fn vacancy(&self) -> Result<u32, Error> {
        match self.free.last() {
            Some(&slot) => Ok(slot),
            None if self.slots < MAX_OBJECTS => Ok(self.slots),
            None => Err(Error::TooMany { what: T::NAME, limit: MAX_OBJECTS.into() }),
        }
    }

    /// Puts `record` in the [vacancy](Self::vacancy).
    pub fn insert(&mut self, record: T) -> Handle {
        let slot = self.free.pop().unwrap_or_else(|| self.grow());
        self.digest = self.digest.wrapping_add(record.digest());
        self.slot_mut(slot).value = Some(record);
        self.handle(slot)
    }

    pub fn remove(&mut self, slot: u32) {
        self.digest = self.digest.wrapping_sub(self[slot].digest());
        let vacated = self.slot_mut(slot);
        *vacated = Slot { generation: vacated.generation.wrapping_add(1), value: None };
        self.free.push(slot);
    }

    /// Changes what a record defines.
    pub fn edit(&mut self, slot: u32, change: impl FnOnce(&mut T)) {
        let before = self[slot].digest();
        change(self.links(slot));
        self.digest = self.digest.wrapping_sub(before).wrapping_add(self[slot].digest());
    }

    /// A record, to change only the links and derived values that its digest leaves out.
    pub fn links(&mut self, slot: u32) -> &mut T {
        self.slot_mut(slot).value.as_mut().expect("links name only live slots")
    }

    /// The slot of `handle`, if it is live.
    pub fn find(&self, handle: Handle) -> Option<u32> {
        let slot = (handle.slot < self.slots).then(|| self.slot(handle.slot))?;
        (slot.generation == handle.generation && slot.value.is_some()).then_some(handle.slot)
    }

    pub fn handle(&self, slot: u32) -> Handle {
        Handle { slot, generation: self.slot(slot).generation }
    }

    /// The live slots, in an order that must reach no result.
    pub fn live(&self) -> impl Iterator<Item = u32> {
        (0..self.slots).filter(|&slot| self.slot(slot).value.is_some())
    }

    /// The live slots, sorted by `key`.
    pub fn sorted<K: Ord>(&self, key: impl Fn(&T) -> K) -> Vec<u32> {
        let mut slots: Vec<u32> = self.live().collect();
        slots.sort_unstable_by_key(|&slot| key(&self[slot]));
        slots
    }

    fn grow(&mut self) -> u32 {
        if self.slots as usize == self.pages.len() * PAGE {
            self.pages.push(Arc::new([const { Slot { generation: 0, value: None } }; PAGE]));
        }
        self.slots += 1;
        self.slots - 1
    }

    #[inline(always)]
    fn slot(&self, slot: u32) -> &Slot<T> {
        &self.pages[slot as usize / PAGE][slot as usize % PAGE]
    }

    fn slot_mut(&mut self, slot: u32) -> &mut Slot<T> {
        &mut Arc::make_mut(&mut self.pages[slot as usize / PAGE])[slot as usize % PAGE]
    }
}

impl<T: Record> Index<u32> for Paged<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, slot: u32) -> &T {
        self.slot(slot).value.as_ref().expect("links name only live slots")
    }
}
