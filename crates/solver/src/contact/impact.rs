//! One elastic impact, solved on its own lane with the contact kernel's parts.

use super::batch::Batch;
use super::batches::{Batches, Seat};
use super::kernel::{Impulses, Pair};
use crate::lanes::{Clamped, Quad, Window};
use crate::macros::both;

/// A change of impulse that is this many raw units or fewer is not worth making.
const SETTLED: i32 = 4;

/// A contact that is bouncing in this substep.
pub(super) struct Impact {
    pub seat: Seat,
    pub round: u32,
    /// The clock of the last change that it has allowed for, or 0 before its first push.
    pub settled: u32,
    /// Each point's target speed, negated.
    bias: [i32; 2],
    impulses: [i32; 3],
}

impl Impact {
    pub fn new(seat: Seat, round: u32, bias: [i32; 2]) -> Self {
        Self { seat, round, settled: 0, bias, impulses: [0; 3] }
    }

    /// Drives its points to their targets, and says whether that changed anything.
    pub fn push(&mut self, batches: &Batches, velocities: &mut [Quad]) -> bool {
        let (batch, lane) = batches.at(self.seat);
        let at = Window::lane(lane);
        let (mut pair, bias) =
            (Pair::read(at, batch, velocities), both!(point => at.constant(self.bias[point])));
        let new = match batch.two_points {
            true => pair.solve_normals::<true>(at, &batch.lanes.rows, self.impulses(at), bias),
            false => pair.solve_normals::<false>(at, &batch.lanes.rows, self.impulses(at), bias),
        };
        let new = both!(point => new[point].get());
        let changed =
            (new[0] - self.impulses[0]).abs().max((new[1] - self.impulses[1]).abs()) > SETTLED;
        if changed {
            pair.write(at, batch, velocities);
            [self.impulses[0], self.impulses[1]] = new;
        }
        changed
    }

    /// Applies friction, once. What that takes from the rebound is not given back, so that an
    /// impact can never gain energy by it.
    pub fn rub(&mut self, batches: &Batches, velocities: &mut [Quad]) {
        let (batch, lane) = batches.at(self.seat);
        if batch.lanes.rows.friction[lane] == 0 {
            return;
        }
        let (at, old) = (Window::lane(lane), self.impulses(Window::lane(lane)));
        let mut pair = Pair::read(at, batch, velocities);
        let [.., tangent] = match batch.two_points {
            true => pair.finish::<true>(at, &batch.lanes.rows, old, [old[0], old[1]]),
            false => pair.finish::<false>(at, &batch.lanes.rows, old, [old[0], old[1]]),
        };
        pair.write(at, batch, velocities);
        self.impulses[2] = tangent.get();
        for (point, speed) in batch.speeds(at, velocities).into_iter().enumerate() {
            if self.impulses[point] > 0 {
                self.bias[point] = -speed;
            }
        }
    }

    /// Adds its impulses to the contact's totals.
    pub fn report(&self, batches: &mut Batches) {
        let (batch, lane) = batches.at_mut(self.seat);
        batch.lanes.rows.add_to_total(Window::lane(lane), self.impulses(Window::lane(lane)));
    }

    #[inline(always)]
    fn impulses(&self, at: Window<Clamped>) -> Impulses<Clamped> {
        [
            at.constant(self.impulses[0]),
            at.constant(self.impulses[1]),
            at.constant(self.impulses[2]),
        ]
    }
}

impl Batch {
    /// How fast the points of one lane are opening. The second means nothing if there is none.
    #[inline(always)]
    pub(super) fn speeds(&self, at: Window<Clamped>, velocities: &[Quad]) -> [i32; 2] {
        let pair = Pair::read(at, self, velocities);
        let speeds = if self.two_points {
            pair.normal_speeds::<true>(at, &self.lanes.rows)
        } else {
            pair.normal_speeds::<false>(at, &self.lanes.rows)
        };
        both!(point => speeds[point].get())
    }
}
