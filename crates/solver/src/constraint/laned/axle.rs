//! What the rotary rows that run in lanes share: the turning of one body against another.
//!
//! ```text
//! speed = jB·uB − jA·uA       K = iA·jA² + iB·jB²
//!
//! j    the row's lever over the body's, times the ratio for b: Q8.24, at most 8
//! K    from 1/16 to 64        1 / K   Q8.24
//! ```

use super::MAX_VELOCITY;
use super::aim::{FAR, apart, speed};
use crate::Space;
use crate::body::GROUND;
use crate::constraint::ends::turn;
use crate::constraint::tuning::{Tuning, shifted};
use crate::constraint::{Goal, JointRecord, Strain};
use crate::lanes::{Addresses, BATCH, Column, Int, Lanes, Quad, Window};
use crate::long::{raw, scale};
use crate::macros::both;
use crate::solve::resting_row;
use crate::units::MAX_GAP;
use core::ops::RangeInclusive;
use fixmunk_math::{Angle, Fx, Wide, wide};

pub(super) const BITS: u32 = 24;
const LEVERAGE: RangeInclusive<i64> = 1 << 16..=8 << BITS;
const STIFFNESS: RangeInclusive<Wide> = wide!(0.0625)..=wide!(64);

/// The rotary row of one joint.
#[derive(Clone, Copy, Default)]
pub(in crate::constraint) struct Axle {
    pub state: u32,
    pub movers: [u32; 2],
    pub stiffness: Wide,
    /// j, and i·j.
    leverage: [i32; 2],
    response: [i32; 2],
    ratio: Fx,
    /// The row is its angle times 2 to this power.
    power: i32,
    /// The angles of static ends.
    fixed: [Angle; 2],
    /// By how much an angle of zero passes each stop, if the row has any.
    excess: Option<[Wide; 2]>,
}

impl Axle {
    /// The row of a joint, if it fits the lanes. `goal` is that at an angle of zero.
    pub(super) fn new(
        space: &Space,
        joint: &JointRecord,
        tuning: &Tuning,
        goal: Goal,
    ) -> Option<Self> {
        let (law, movers) = (joint.properties.kind.law(), space.joint_states[joint.state].movers);
        let (ratio, power) = (law.leverage(), tuning.scales[1].power);
        let mut axle = Self { state: joint.state, movers, ratio, power, ..Self::default() };
        for side in (0..2).filter(|&side| movers[side] != GROUND) {
            let (ratio, shift) = (raw([Fx::ONE, ratio][side]), 8 + power - tuning.levers[side][0]);
            let leverage = scale(ratio, shift);
            if shift < 0 || !LEVERAGE.contains(&leverage.abs()) {
                return None;
            }
            let response = scale(leverage * tuning.weights[side][1], -28);
            (axle.leverage[side], axle.response[side]) = (leverage as i32, response as i32);
            axle.stiffness += Wide::from_raw((leverage * response) >> 16);
        }
        axle.fixed = joint.bodies.map(|body| space.bodies[body].angle);
        axle.excess = goal.excesses().and_then(|[low, high]| Some([low?, high?]));
        let misses_far_stops = !axle.is_range() || axle.most_travel(space) < FAR;
        (STIFFNESS.contains(&axle.stiffness) && misses_far_stops).then_some(axle)
    }

    fn is_range(&self) -> bool {
        self.excess.is_some_and(|[low, high]| low != high)
    }

    /// How far the row can turn in a tick, as a speed, and within [`FAR`].
    fn most_travel(&self, space: &Space) -> i32 {
        let [a, b] = self.movers.map(|mover| Wide::from(space.movers[mover].inertia.max_spin));
        let fastest = shifted(a + b * self.ratio.abs(), self.power);
        speed(fastest * space.units.substeps as i32, FAR)
    }

    /// How far each stop is from the present angle, as a speed, and within [`FAR`].
    #[inline(always)]
    pub fn stops(&self, space: &Space) -> [i32; 2] {
        let Some(excess) = self.excess else { return [0; 2] };
        let angles = both!(side => self.fixed[side] + space.movers[self.movers[side]].motion.angle);
        let (angle, rate) = (turn(angles, self.ratio), space.units.rate.value as i32);
        let stops = both!(side => -speed(shifted(angle + excess[side], self.power) * rate, FAR));
        apart(stops, self.is_range(), FAR)
    }

    pub fn is_within_reach(&self, space: &Space) -> bool {
        self.stops(space)[0].abs() < FAR
    }
}

/// The rotary rows of a batch.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Axles {
    bodies: [Column; 2],
    leverage: [Column; 2],
    pub response: [Column; 2],
    pub mass: Column,
    /// How far the row has turned in this tick, as a speed.
    pub turned: Column,
    /// The rim speed that the impulse has given to each body in this substep, negated for `a`.
    applied: [Column; 2],
    pub total: Column,
    pub axles: [Axle; BATCH],
    pub len: usize,
}

impl Axles {
    pub fn add(&mut self, axle: Axle) {
        let lane = self.len;
        for side in 0..2 {
            self.leverage[side][lane] = axle.leverage[side];
            self.response[side][lane] = axle.response[side];
        }
        self.mass[lane] = scale((Wide::ONE / axle.stiffness).raw(), -8) as i32;
        (self.axles[lane], self.len) = (axle, lane + 1);
    }

    /// Starts a tick, and hands each lane's stops and strain to `load`.
    #[inline(always)]
    pub fn prepare(
        &mut self,
        space: &Space,
        index: usize,
        mut load: impl FnMut(usize, [i32; 2], &Strain),
    ) {
        (self.turned, self.total) = Default::default();
        for (lane, axle) in self.axles.iter().enumerate().take(self.len) {
            for (bodies, mover) in self.bodies.iter_mut().zip(axle.movers) {
                bodies[lane] = Addresses::of(space.movers[mover].row.max(resting_row(index)));
            }
            load(lane, axle.stops(space), &space.joint_states[axle.state].strain);
        }
    }

    /// J·v.
    #[inline(always)]
    pub fn speed<L: Lanes>(&self, at: Window<L>, quads: &[Quad]) -> Int<L> {
        let [a, b] =
            both!(side => at.gather(quads, &self.bodies[side])[2] * at.get(&self.leverage[side]));
        (b - a).round_within(BITS, MAX_GAP / 2)
    }

    #[inline(always)]
    pub fn follow<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad]) {
        let turned = at.get(&self.turned) + self.speed(at, moved);
        at.set(&mut self.turned, turned.within(at.constant(MAX_GAP)));
    }

    /// Starts the warm start afresh, with this impulse.
    #[inline(always)]
    pub fn warm_start<L: Lanes>(
        &mut self,
        at: Window<L>,
        impulse: Int<L>,
        velocities: &mut [Quad],
    ) {
        both!(side => at.set(&mut self.applied[side], at.constant(0)));
        self.apply(at, impulse, velocities);
    }

    /// Makes this the impulse, and applies what that changes.
    #[inline(always)]
    pub fn apply<L: Lanes>(&mut self, at: Window<L>, impulse: Int<L>, velocities: &mut [Quad]) {
        both!(side => {
            let [x, y, rim, _] = at.gather(velocities, &self.bodies[side]);
            let given = (impulse * at.get(&self.response[side])).round_within(BITS, MAX_GAP / 8);
            let change = given - at.get(&self.applied[side]);
            at.set(&mut self.applied[side], given);
            let rim = [rim - change, rim + change][side].within(at.constant(MAX_VELOCITY));
            at.scatter(velocities, &self.bodies[side], [x, y, rim]);
        });
    }

    #[inline(always)]
    pub fn add_to_total<L: Lanes>(&mut self, at: Window<L>, impulse: Int<L>) {
        let total = at.get(&self.total) + impulse;
        at.set(&mut self.total, total.within(at.constant(MAX_GAP)));
    }
}
