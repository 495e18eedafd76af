//! The awake bodies as the kernels see them: one [`Quad`] of (vx, vy, rim speed) a body in each array.

use crate::lanes::{Backend, Quad, with_lanes};
use crate::long::limit;
use alloc::vec::Vec;

/// The first rows are always zero, and stand in for bodies that are static or asleep.
const RESTING_ROWS: usize = 8;

/// A row for a body at rest. Neighbouring batches use different ones, so that none waits for
/// another's write.
#[inline(always)]
pub(crate) fn resting_row(batch: usize) -> u32 {
    (batch % RESTING_ROWS) as u32
}

/// See the module's description. All values are Q16.16, in kernel units.
#[derive(Default)]
pub(crate) struct Bodies {
    pub velocity: Vec<Quad>,
    /// What gravity and forces add in each substep.
    pub push: Vec<Quad>,
    /// The velocity with which it moved in this substep.
    pub moved: Vec<Quad>,
    /// The sum of those, over this tick so far.
    pub travel: Vec<Quad>,
    /// Its velocity before this substep's constraints. What they added is the next warm start.
    pub unconstrained: Vec<Quad>,
    /// [`Mover::ahead`](crate::body::Mover::ahead), for the bodies that began the tick awake.
    pub ahead: Vec<Quad>,
    limit: Vec<Quad>,
    movers: Vec<u32>,
}

/// One body's places in [`Bodies`].
pub(crate) struct Row<'a> {
    pub number: u32,
    pub mover: &'a mut u32,
    pub velocity: &'a mut Quad,
    pub push: &'a mut Quad,
    pub limit: &'a mut Quad,
    pub ahead: &'a mut Quad,
}

/// Applies `$body` to each value of each of the named arrays. The fourth value of a quad is
/// rubbish, so all arithmetic here wraps, and its limit of zero clears it.
macro_rules! each_value {
    ($backend:expr, $bodies:ident: $($array:ident),* => $body:block) => {{
        // Slices that are arguments cannot alias, which lets the compiler vectorise the loop.
        #[inline(always)]
        fn each(len: usize, $($array: &mut [i32]),*) {
            $(let $array = &mut $array[..len];)*
            for index in 0..len {
                $(let $array = &mut $array[index];)*
                $body
            }
        }
        with_lanes!($backend, _lanes => each(4 * $bodies.len(), $($bodies.$array.as_flattened_mut()),*))
    }};
}

#[inline(always)]
fn accelerate(velocity: &mut i32, unconstrained: &mut i32, push: i32, limit: i32) {
    *unconstrained = velocity.wrapping_sub(*unconstrained);
    *velocity = velocity.wrapping_add(push).min(limit).max(-limit);
}

#[inline(always)]
fn repeat(velocity: &mut i32, last_impulses: &mut i32) {
    (*last_impulses, *velocity) = (*velocity, velocity.wrapping_add(*last_impulses));
}

impl Bodies {
    pub fn len(&self) -> usize {
        self.velocity.len()
    }

    /// The movers, in the order of their rows.
    pub fn movers(&self) -> &[u32] {
        &self.movers
    }

    /// Starts a tick with `count` bodies, whose rows are to be filled in.
    #[inline(always)]
    pub fn refill(&mut self, count: usize) -> impl Iterator<Item = Row<'_>> {
        self.movers.resize(count, 0);
        let [velocity, push, limit, ahead] =
            [&mut self.velocity, &mut self.push, &mut self.limit, &mut self.ahead].map(|array| {
                array.resize(RESTING_ROWS + count, [0; 4]);
                &mut array[RESTING_ROWS..]
            });
        let quads = velocity.iter_mut().zip(push).zip(limit).zip(ahead).zip(&mut self.movers);
        quads.enumerate().map(|(index, ((((velocity, push), limit), ahead), mover))| Row {
            number: (RESTING_ROWS + index) as u32,
            mover,
            velocity,
            push,
            limit,
            ahead,
        })
    }

    /// Adds a body, and returns its row.
    pub fn add(&mut self, mover: u32, [velocity, push, limit]: [Quad; 3]) -> u32 {
        self.movers.push(mover);
        self.velocity.push(velocity);
        self.push.push(push);
        self.limit.push(limit);
        self.len() as u32 - 1
    }

    /// The movers, with their final velocities and their travel, `count` at a time.
    #[inline(always)]
    pub fn results(&self, count: usize) -> impl Iterator<Item = (&[u32], &[Quad], &[Quad])> {
        let [velocity, travel] =
            [&self.velocity, &self.travel].map(|array| array[RESTING_ROWS..].chunks(count));
        self.movers
            .chunks(count)
            .zip(velocity.zip(travel))
            .map(|(movers, (velocity, travel))| (movers, velocity, travel))
    }

    pub fn forget_last_impulses(&mut self) {
        self.unconstrained.clone_from(&self.velocity);
    }

    pub fn start(&mut self) {
        self.moved.resize(self.len(), [0; 4]);
        self.travel.clear();
        self.travel.resize(self.len(), [0; 4]);
    }

    /// Adds gravity and forces. For now `unconstrained` holds what the last substep's constraints added.
    pub fn accelerate(&mut self, backend: Backend) {
        each_value!(backend, self: velocity, unconstrained, push, limit => {
            accelerate(velocity, unconstrained, *push, *limit);
        });
    }

    /// Warm starts every constraint at once, by repeating what they added up to on each body.
    pub fn repeat_last_impulses(&mut self, backend: Backend) {
        each_value!(backend, self: velocity, unconstrained => {
            repeat(velocity, unconstrained);
        });
    }

    /// Both of those, in one sweep.
    pub fn accelerate_and_repeat(&mut self, backend: Backend) {
        each_value!(backend, self: velocity, unconstrained, push, limit => {
            accelerate(velocity, unconstrained, *push, *limit);
            repeat(velocity, unconstrained);
        });
    }

    /// Clamps each velocity, which takes no part in the warm start, and has the body move with it.
    pub fn set_off(&mut self, backend: Backend) {
        each_value!(backend, self: velocity, unconstrained, moved, travel, limit => {
            *moved = (*velocity).min(*limit).max(-*limit);
            *unconstrained = unconstrained.wrapping_add(moved.wrapping_sub(*velocity));
            *velocity = *moved;
            *travel = travel.wrapping_add(*moved);
        });
    }

    /// Changes how a body has moved in this substep, but not its velocity. Returns its travel.
    pub fn divert(&mut self, row: u32, change: &[i64]) -> Quad {
        let row = row as usize;
        for (axis, change) in change.iter().enumerate() {
            let old = self.moved[row][axis];
            self.moved[row][axis] = limit(i64::from(old) + change, self.limit[row][axis]);
            self.travel[row][axis] += self.moved[row][axis] - old;
        }
        self.travel[row]
    }

    /// Lets `change` alter the velocities of two rows, without that being repeated as a warm start.
    pub fn outside_warm_start(&mut self, rows: [usize; 2], change: impl FnOnce(&mut [Quad])) {
        let before = rows.map(|row| self.velocity[row]);
        change(&mut self.velocity);
        for (row, before) in rows.into_iter().zip(before) {
            for (i, before) in before.into_iter().enumerate().take(3) {
                self.unconstrained[row][i] += self.velocity[row][i] - before;
            }
        }
    }
}
