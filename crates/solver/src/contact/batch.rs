//! Lays the contacts out in batches, colour by colour, and runs passes over them.

use super::kernel::{Pass, Push, Relax, WarmStart};
use super::rows::{FIELDS_OF_ONE_POINT, Rows, UNUSED};
use super::{COLOURS, Fit, Mode, OVERFLOW};
use crate::Space;
use crate::lanes::{BATCH, Backend, Column, FIELDS, Lanes, Scalar, each_window, with_lanes};
use crate::macros::both;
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
    pub bodies: [Column; 2],
    pub rows: Rows<Column>,
}

/// This tick's solid contacts, in the order in which they are solved.
#[derive(Default)]
pub(crate) struct Batches {
    /// Only the first `len` are in use.
    pub(super) batches: Vec<Batch>,
    pub(super) len: usize,
    /// How many come first that hold the overflow, whose lanes must run one by one.
    serial: usize,
    /// The contacts of each colour: those with two points, then those with one.
    queues: Vec<[Vec<u32>; 2]>,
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
        sweep(Scalar, serial, &mut pass);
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
    pub(crate) fn pack_contacts(&self, batches: &mut Batches) {
        let mut queues = core::mem::take(&mut batches.queues);
        queues.resize_with(usize::from(COLOURS) + 1, Default::default);
        let mut colours = 0_u64;
        for slot in self.contacts.active().iter() {
            let contact = &self.contacts[slot];
            let solved =
                contact.mode == Mode::Solid && !contact.skipped && contact.fit != Fit::Outdated;
            // A dynamic body may sleep on a kinematic one that is awake, but at rest.
            if solved && self.movers[contact.movers[0]].row != 0 {
                let single = !contact.two_points && contact.colour != OVERFLOW;
                queues[usize::from(contact.colour)][usize::from(single)].push(slot);
                colours |= 1 << contact.colour;
            }
        }
        batches.len = 0;
        let overflow = &mut queues[usize::from(OVERFLOW)];
        self.sort_contacts(&mut overflow[0]);
        self.pack_colour(overflow, batches);
        batches.serial = batches.len;
        colours &= !(1 << OVERFLOW);
        while colours != 0 {
            self.pack_colour(&mut queues[colours.trailing_zeros() as usize], batches);
            colours &= colours - 1;
        }
        batches.queues = queues;
    }

    fn pack_colour(&self, [queue, singles]: &mut [Vec<u32>; 2], batches: &mut Batches) {
        let doubles = queue.len();
        queue.append(singles);
        with_lanes!(self.backend, lanes => for (index, slots) in queue.chunks(BATCH).enumerate() {
            let ground = resting_row(batches.len);
            let batch = batches.open(slots.len(), index * BATCH < doubles);
            batch.bodies = [[ground as i32; BATCH]; 2];
            let mut sources = [&UNUSED; BATCH];
            for (lane, &slot) in slots.iter().enumerate().take(BATCH) {
                let contact = &self.contacts[slot];
                let [a, b] = both!(side => self.movers[contact.movers[side]].row);
                (batch.bodies[0][lane], batch.bodies[1][lane]) = (a as i32, b.max(ground) as i32);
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
