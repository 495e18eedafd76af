//! Sorts the contacts that are to be solved by colour, as they are brought up to date.

use super::{Contact, Fit, Mode, OVERFLOW};
use crate::Space;
use crate::macros::both;
use alloc::vec::Vec;

/// A contact, with the solver's rows of its two bodies.
#[derive(Clone, Copy)]
pub(super) struct Queued {
    pub slot: u32,
    pub rows: [u32; 2],
}

/// The contacts of each colour: those with two points, then those with one.
pub(crate) struct Queues {
    colours: [[Vec<Queued>; 2]; OVERFLOW as usize + 1],
    /// The colours that have any, one bit each.
    used: u64,
    outdated: bool,
}

impl Default for Queues {
    fn default() -> Self {
        Self { colours: core::array::from_fn(|_| Default::default()), used: 0, outdated: false }
    }
}

impl Queues {
    /// Queues a contact, if it is to be solved.
    #[inline(always)]
    pub(super) fn add(&mut self, slot: u32, contact: &Contact, rows: [u32; 2]) {
        // A dynamic body may sleep on a kinematic one that is awake, but at rest.
        if (contact.mode == Mode::Solid)
            & !contact.skipped
            & (contact.fit != Fit::Outdated)
            & (rows[0] != 0)
        {
            let colour = if contact.long_armed { OVERFLOW } else { contact.colour };
            let single = !contact.two_points & (colour != OVERFLOW);
            self.colours[usize::from(colour)][usize::from(single)].push(Queued { slot, rows });
            self.used |= 1 << colour;
        }
    }

    /// Has them filled afresh, because bodies have woken or handlers may have refused contacts.
    pub fn outdate(&mut self) {
        self.outdated = true;
    }

    pub(super) fn of_colour(&mut self, colour: u32) -> &mut [Vec<Queued>; 2] {
        &mut self.colours[colour as usize]
    }
}

impl Space {
    #[inline(always)]
    pub(super) fn enqueue(&self, slot: u32, queues: &mut Queues) {
        let contact = &self.contacts[slot];
        queues.add(slot, contact, both!(side => self.movers[contact.movers[side]].row));
    }

    /// Makes sure that the queues are true, and returns the colours in use. The caller empties them.
    pub(super) fn complete(&self, queues: &mut Queues) -> u64 {
        if core::mem::take(&mut queues.outdated) {
            queues.colours.as_flattened_mut().iter_mut().for_each(Vec::clear);
            self.contacts.active().iter().for_each(|slot| self.enqueue(slot, queues));
        }
        core::mem::take(&mut queues.used)
    }
}
