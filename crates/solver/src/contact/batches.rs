//! The batches that every contact has a seat in, from one tick to the next.
//!
//! They form lists, in which only the last batch may have room. Seats and the order within a list
//! reach no result, since the contacts of one colour share no dynamic body.

use super::COLOURS;
use super::batch::{Batch, Columns, Seated};
use super::kernel::Pass;
use crate::lanes::{Addresses, BATCH, Backend, Clamped, Lane, Lanes, each_window, with_lanes};
use crate::macros::clone_in_place;
use crate::solve::resting_row;
use crate::store::{NONE, Slab};
use alloc::vec::Vec;

/// The lists, in the order of solving. The first runs one contact at a time, in key order.
pub(super) const SERIAL: usize = 0;
/// Contacts that are awake but not solved.
pub(super) const IDLE: usize = 1 + 2 * COLOURS as usize;
pub(super) const ASLEEP: usize = IDLE + 1;

/// The list of a colour for contacts of any kind, and that for those of one point alone.
pub(super) fn lists_of(colour: u8) -> [usize; 2] {
    [1, 2].map(|first| first + 2 * usize::from(colour))
}

/// With more batches than this, a sweep fetches each from memory so many turns ahead.
const IN_CACHE: usize = 256;
const AHEAD: usize = 2;

/// A batch's index times sixteen, plus a lane.
pub(super) type Seat = u32;

/// See the module's description.
pub(crate) struct Batches {
    pool: Slab<Batch>,
    /// The last batch of each list, and how many contacts the list has.
    last: [u32; ASLEEP + 1],
    pub(super) counts: [u32; ASLEEP + 1],
    /// The lists that have any, one bit each.
    used: u128,
    /// The batches that this tick solves, in order, and how many of them are serial.
    order: Vec<u32>,
    serial: usize,
    /// The sum of the digests of the contacts that sleep.
    pub(super) asleep_digest: u64,
}

clone_in_place!(Batches { pool, last, counts, used, order, serial, asleep_digest });

impl Default for Batches {
    fn default() -> Self {
        let (pool, order) = Default::default();
        Self { pool, last: [NONE; _], counts: [0; _], used: 0, order, serial: 0, asleep_digest: 0 }
    }
}

impl Batches {
    #[inline(always)]
    pub(super) fn at(&self, seat: Seat) -> (&Batch, usize) {
        (&self.pool[seat / BATCH as u32], seat as usize % BATCH)
    }

    #[inline(always)]
    pub(super) fn at_mut(&mut self, seat: Seat) -> (&mut Batch, usize) {
        (&mut self.pool[seat / BATCH as u32], seat as usize % BATCH)
    }

    /// The seat that is solved in this turn.
    #[inline(always)]
    pub(super) fn seat_of(&self, turn: u32) -> Seat {
        self.order[turn as usize / BATCH] * BATCH as u32 + turn % BATCH as u32
    }

    /// Gives a contact the next seat of a list.
    pub(super) fn insert(&mut self, list: usize, contact: Seated<i32>) -> Seat {
        if (self.counts[list] as usize).is_multiple_of(BATCH) {
            self.open(list);
        }
        let (index, batch) = (self.last[list], &mut self.pool[self.last[list]]);
        batch.lanes.set(batch.len, contact);
        batch.len += 1;
        self.counts[list] += 1;
        index * BATCH as u32 + batch.len as u32 - 1
    }

    /// Takes a contact from its seat. The last of its list moves there, and its slot is returned too.
    pub(super) fn remove(&mut self, seat: Seat) -> (Seated<i32>, u32) {
        let list = self.at(seat).0.list;
        let (index, last) = (self.last[list], &mut self.pool[self.last[list]]);
        let mut contact = Seated { bodies: [resting_address(index); 2], ..Seated::default() };
        last.len -= 1;
        last.lanes.swap(last.len, &mut contact);
        let (vacated, moved) = (index * BATCH as u32 + last.len as u32, contact.slot as u32);
        self.counts[list] -= 1;
        if last.len == 0 {
            self.last[list] = last.previous;
            self.used ^= u128::from(self.counts[list] == 0) << list;
            self.pool.remove(index);
        }
        if vacated != seat {
            let (batch, lane) = self.at_mut(seat);
            batch.lanes.swap(lane, &mut contact);
        }
        (contact, moved)
    }

    #[inline(never)]
    fn open(&mut self, list: usize) {
        // A batch that was vacated is clear already.
        let index = self.pool.reuse().unwrap_or_else(|| {
            let index = self.pool.insert(Batch::default());
            self.pool[index].lanes.bodies = [[resting_address(index); _]; 2];
            index
        });
        let batch = &mut self.pool[index];
        (batch.list, batch.previous, batch.two_points) = (list, self.last[list], false);
        self.last[list] = index;
        self.used |= 1 << list;
    }

    /// Visits the batches of the lists before `end`, with their indices.
    #[inline(always)]
    pub(super) fn each_before(&self, end: usize, mut visit: impl FnMut(u32, &Batch)) {
        let mut walk = self.walk(end);
        while let Some(index) = walk.next(self) {
            visit(index, &self.pool[index]);
        }
    }

    #[inline(always)]
    pub(super) fn each_before_mut(&mut self, end: usize, mut visit: impl FnMut(u32, &mut Batch)) {
        let mut walk = self.walk(end);
        while let Some(index) = walk.next(self) {
            visit(index, &mut self.pool[index]);
        }
    }

    /// The slots of the contacts that are awake, in an order that must reach no result.
    pub fn awake(&self) -> impl Iterator<Item = u32> {
        let mut walk = self.walk(ASLEEP);
        core::iter::from_fn(move || walk.next(self)).flat_map(|index| self.pool[index].slots())
    }

    pub fn asleep_count(&self) -> usize {
        self.counts[ASLEEP] as usize
    }

    /// The sum of its contacts' digests.
    pub fn digest(&self, backend: Backend) -> u64 {
        let mut sum = self.asleep_digest;
        with_lanes!(backend, _lanes => self.each_before(ASLEEP, #[inline(always)] |_, batch| {
            sum = sum.wrapping_add(batch.sum_of_digests());
        }));
        sum
    }

    /// Lines up the batches that are to be solved.
    pub(super) fn line_up(&mut self) {
        let mut order = core::mem::take(&mut self.order);
        order.clear();
        self.each_before(IDLE, |index, _| order.push(index));
        // A walk runs backwards, and memory is quicker forwards.
        order.reverse();
        for (turn, &index) in order.iter().enumerate() {
            let batch = &mut self.pool[index];
            let any = |column: &[i32]| column.iter().fold(0, |any, value| any | value) != 0;
            let may_have_two = batch.list == SERIAL || batch.list % 2 == 1;
            batch.two_points = may_have_two && any(&batch.lanes.rows.second.row.mass);
            (batch.elastic, batch.lanes.rows.total) =
                (any(&batch.lanes.elasticity), Default::default());
            batch.first_turn = (turn * BATCH) as u32;
        }
        (self.order, self.serial) = (order, (self.counts[SERIAL] as usize).div_ceil(BATCH));
    }

    /// The batches that are lined up.
    pub(super) fn solved(&self) -> impl ExactSizeIterator<Item = &Batch> + Clone {
        self.order.iter().map(|&index| &self.pool[index])
    }

    /// Runs a pass over them.
    pub fn sweep(&mut self, backend: Backend, mut pass: impl Pass) {
        let ((serial, parallel), pool) =
            (self.order.split_at(self.serial), self.pool.as_mut_slice());
        sweep::<Clamped>(Lane, serial, pool, &mut pass);
        with_lanes!(backend, lanes => sweep(lanes, parallel, pool, &mut { pass }));
    }

    #[inline(always)]
    fn walk(&self, end: usize) -> Walk {
        Walk { lists: self.used & ((1 << end) - 1), next: NONE }
    }
}

/// The address that stands in for a body at rest in a batch.
#[inline(always)]
pub(super) fn resting_address(batch: u32) -> i32 {
    Addresses::of(resting_row(batch as usize))
}

/// A place among some lists' batches, which runs from the last to the first.
struct Walk {
    lists: u128,
    next: u32,
}

impl Walk {
    #[inline(always)]
    fn next(&mut self, batches: &Batches) -> Option<u32> {
        if self.next == NONE {
            let list = self.lists.highest_one()?;
            (self.lists, self.next) = (self.lists ^ 1 << list, batches.last[list as usize]);
        }
        let previous = batches.pool[self.next].previous;
        Some(core::mem::replace(&mut self.next, previous))
    }
}

#[inline(always)]
fn sweep<L: Lanes>(lanes: L, order: &[u32], pool: &mut [Batch], pass: &mut impl Pass) {
    for (turn, &index) in order.iter().enumerate() {
        if order.len() > IN_CACHE
            && let Some(&next) = order.get(turn + AHEAD)
        {
            pool[next as usize].prefetch(pool[index as usize].two_points);
        }
        let batch = &mut pool[index as usize];
        if batch.two_points {
            each_window!(lanes, batch.len, at => pass.run::<_, true>(at, batch));
        } else {
            each_window!(lanes, batch.len, at => pass.run::<_, false>(at, batch));
        }
    }
}
