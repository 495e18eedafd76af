//! A ring of saved states, for rollback.

use alloc::vec::Vec;

/// The tick was never saved, or a later one has taken its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("tick {0} is not in the rollback ring")]
pub struct NotSaved(pub u64);

/// The last few states of a [`Space`](crate::Space), or of anything that holds one.
///
/// It copies with [`Clone::clone_from`], so once every slot has been used it does not allocate,
/// unless the state has grown.
///
/// ```
/// use fixmunk_solver::{RollbackRing, Settings, Space};
///
/// let mut space = Space::new(Settings::default())?;
/// let mut ring = RollbackRing::new(8);
/// for _ in 0..20 {
///     ring.save(space.tick(), &space);
///     space.step();
/// }
/// ring.restore(13, &mut space)?;
/// assert_eq!(space.tick(), 13);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct RollbackRing<T> {
    slots: Vec<Option<(u64, T)>>,
}

impl<T: Clone> RollbackRing<T> {
    /// A ring that holds `capacity` consecutive ticks, and at least one.
    pub fn new(capacity: usize) -> Self {
        Self { slots: alloc::vec![None; capacity.max(1)] }
    }

    /// Saves `state` as that of `tick`, in the place of the tick `capacity` before it.
    pub fn save(&mut self, tick: u64, state: &T) {
        let index = self.index(tick);
        match &mut self.slots[index] {
            Some((saved_tick, saved)) => {
                *saved_tick = tick;
                saved.clone_from(state);
            }
            empty => *empty = Some((tick, state.clone())),
        }
    }

    /// The state saved for `tick`.
    pub fn get(&self, tick: u64) -> Option<&T> {
        self.slots[self.index(tick)]
            .as_ref()
            .filter(|(saved, _)| *saved == tick)
            .map(|(_, state)| state)
    }

    /// Makes `state` what it was at `tick`.
    pub fn restore(&self, tick: u64, state: &mut T) -> Result<(), NotSaved> {
        state.clone_from(self.get(tick).ok_or(NotSaved(tick))?);
        Ok(())
    }

    fn index(&self, tick: u64) -> usize {
        (tick % self.slots.len() as u64) as usize
    }
}
