//! Lays the contacts out in batches, colour by colour, and runs passes over them.

use super::OVERFLOW;
use super::kernel::{Pass, Push, Relax, WarmStart};
use super::queue::{Queued, Queues};
use super::rows::{FIELDS_OF_ONE_POINT, Rows, UNUSED};
use crate::Space;
use crate::lanes::{
    Addresses, BATCH, Backend, Clamped, Column, FIELDS, Lane, Lanes, each_window, with_lanes,
};

use crate::solve::{Bodies, resting_row};
use crate::units::Units;
use alloc::vec::Vec;
use fixmunk_math::Fx;

/// Up to sixteen contacts. Unused lanes are all zero, and so do nothing.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Batch {
    pub len: usize,
    /// The number of its first lane, counting through all batches.
    pub first_lane: u32,
    pub two_points: bool,
    pub elastic: bool,
    _padding: [u32; 12],
    pub contacts: [u32; BATCH],
    /// The solver's rows of bodies `a` and `b`.
    pub bodies: [Addresses; 2],
    pub rows: Rows<Column>,
}

/// This tick's solid contacts, in the order in which they are solved.
#[derive(Default)]
pub(crate) struct Batches {
    /// Only the first `len` are in use.
    pub(super) batches: Vec<Batch>,
    pub(super) len: usize,
    /// How many come first whose lanes must run one by one.
    serial: usize,
}

impl Batches {
    pub fn warm_start(&mut self, backend: Backend, bodies: &mut Bodies) {
        self.sweep(backend, WarmStart(&mut bodies.velocity));
    }

    pub fn push(&mut self, backend: Backend, bodies: &mut Bodies, units: &Units) {
        self.sweep(backend, Push::new(&mut bodies.velocity, units));
    }

    pub fn relax(&mut self, backend: Backend, bodies: &mut Bodies) {
        self.sweep(backend, Relax { velocities: &mut bodies.velocity, moved: &bodies.moved });
    }

    pub(super) fn sweep(&mut self, backend: Backend, mut pass: impl Pass) {
        let (serial, parallel) = self.batches[..self.len].split_at_mut(self.serial);
        sweep::<Clamped>(Lane, serial, &mut pass);
        with_lanes!(backend, lanes => sweep(lanes, parallel, &mut { pass }));
    }

    /// The batch of a lane, counting through all batches, and the lane's place in it.
    pub(super) fn lane(&self, lane: u32) -> (&Batch, usize) {
        (&self.batches[lane as usize / BATCH], lane as usize % BATCH)
    }

    #[inline(always)]
    fn open(&mut self, count: usize, two_points: bool) -> &mut Batch {
        if self.len == self.batches.len() {
            self.batches.resize_with(self.len + 1, Batch::default);
        }
        let batch = &mut self.batches[self.len];
        (batch.len, batch.two_points, batch.first_lane) =
            (count, two_points, (self.len * BATCH) as u32);
        (batch.elastic, batch.rows.total) = (false, Default::default());
        self.len += 1;
        batch
    }
}

#[inline(always)]
fn sweep<L: Lanes>(lanes: L, batches: &mut [Batch], pass: &mut impl Pass) {
    for batch in batches {
        if batch.two_points {
            each_window!(lanes, batch.len, at => pass.run::<_, true>(at, batch));
        } else {
            each_window!(lanes, batch.len, at => pass.run::<_, false>(at, batch));
        }
    }
}

impl Space {
    /// Fills the batches with every contact that is to be solved in this tick.
    pub(crate) fn pack_contacts(&self, queues: &mut Queues, batches: &mut Batches) {
        let mut colours = self.complete(queues) & !(1 << OVERFLOW);
        batches.len = 0;
        let overflow = queues.of_colour(OVERFLOW.into());
        overflow[0].sort_unstable_by_key(|queued| self.order(self.contacts[queued.slot].sites));
        self.pack_colour(overflow, batches);
        batches.serial = batches.len;
        while colours != 0 {
            self.pack_colour(queues.of_colour(colours.trailing_zeros()), batches);
            colours &= colours - 1;
        }
    }

    fn pack_colour(&self, [queue, singles]: &mut [Vec<Queued>; 2], batches: &mut Batches) {
        let doubles = queue.len();
        queue.append(singles);
        with_lanes!(self.backend, lanes => for (index, slots) in queue.chunks(BATCH).enumerate() {
            let ground = resting_row(batches.len);
            let batch = batches.open(slots.len(), index * BATCH < doubles);
            batch.bodies = [Addresses::all(ground); 2];
            let mut sources = [&UNUSED; BATCH];
            for (lane, &Queued { slot, rows: [a, b] }) in slots.iter().enumerate().take(BATCH) {
                let contact = &self.contacts[slot];
                batch.bodies[0].set(lane, a);
                batch.bodies[1].set(lane, b.max(ground));
                (batch.contacts[lane], sources[lane]) = (slot, &contact.rows);
                batch.elastic |= contact.material.elasticity > Fx::ZERO;
            }
            let count = if batch.two_points { FIELDS } else { FIELDS_OF_ONE_POINT };
            lanes.transpose(#[inline(always)] |lane| sources[lane % BATCH].fields(), slots.len(), count, batch.rows.columns());
        });
        queue.clear();
    }

    /// Takes the gaps and impulses back from the batches.
    pub(crate) fn unpack_contacts(&mut self, batches: &Batches) {
        for batch in &batches.batches[..batches.len] {
            for (lane, &slot) in batch.contacts.iter().enumerate().take(batch.len) {
                let contact = &mut self.contacts[slot];
                contact.rows.take_results(&batch.rows, lane, contact.two_points);
            }
        }
    }
}
