//! The kernel for stiff pins and slides, written once for every lane width.
//!
//! ```text
//! min ≤ |d| ≤ max       n = d / |d|       K = 1 + iA·(rA × n)² + iB·(rB × n)²
//!
//! n, 1 / |d|, 1 / K     Q2.30             K     Q16.16, at most 289
//! ```
//!
//! [`Anchors`] has the rest of the legend. All are worked out again in every substep.

use super::anchors::{ARM_BITS, Anchors, MAX_IMPULSE, Tie, Vector, invert};
use super::tuning::MAX_BIAS;
use crate::Space;
use crate::lanes::{Column, Int, Lanes, Quad, Window};
use crate::long::{Long, limit, raw};
use crate::macros::both;
use crate::units::{MAX_GAP, Units, q30};
use fixmunk_math::{Fx, Wide};

const ONE: i32 = 1 << 30;

/// The least and the greatest length of a rod, as speeds. A least of 0 is no stop.
#[derive(Clone, Copy)]
pub(super) struct Span([i32; 2]);

impl Span {
    /// The span between two lengths, if the lanes hold it with room to stretch.
    pub fn new(lengths: [Fx; 2], units: &Units) -> Option<Self> {
        let [min, max] = lengths.map(|length| units.gap(raw(length)));
        (1 << 16..=MAX_GAP / 2).contains(&max).then_some(Self([min, max]))
    }
}

/// Up to sixteen rods.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Rods {
    /// The least and the greatest length. A missing stop is out of reach.
    stops: [Column; 2],
    /// 1 / the greatest length: the first guess of each tick.
    taut: Column,
    inverse_length: Column,
    length: Column,
    direction: [Column; 2],
    mass: Column,
    drift: Column,
    impulse: Column,
    pub anchors: Anchors,
}

impl Rods {
    pub fn add(&mut self, space: &Space, tie: Tie, Span([min, max]): Span) {
        let lane = self.anchors.len;
        (self.stops[0][lane], self.stops[1][lane]) =
            (if min == 0 { -MAX_GAP / 4 } else { min }, max);
        self.taut[lane] = inverse_of(max.into());
        self.anchors.add(space, tie);
    }

    /// Starts a tick. `index` is this batch's place among the others.
    pub fn prepare(&mut self, space: &Space, index: usize) {
        (self.inverse_length, self.mass) = (self.taut, [ONE; _]);
        self.anchors.prepare(space, index, |lane, strain| {
            self.impulse[lane] = limit(strain.impulses[0].raw() >> 16, MAX_IMPULSE);
            self.drift[lane] = strain.drift[0].raw();
        });
    }

    pub fn store(&self, space: &mut Space) {
        self.anchors.store(space, &[self.impulse], &[self.drift]);
    }

    #[inline(always)]
    pub fn warm_start<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.measure(at);
        self.anchors.warm_start(at, self.along(at, at.get(&self.impulse)), velocities);
    }

    /// Before the bodies move: a stop that has been passed acts like a stiff, damped spring.
    #[inline(always)]
    pub fn push<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad], units: &Units) {
        self.solve::<L, true>(at, velocities, [units.joint.rate, units.joint.give]);
    }

    /// Turns the arms and the rod, and the coming warm start with them.
    #[inline(always)]
    pub fn follow<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad], unconstrained: &mut [Quad]) {
        let curve = self.anchors.follow(at, moved);
        let straight =
            self.dot(at, both!(axis => at.get(&self.anchors.offset[axis]) - curve[axis]));
        self.measure(at);
        at.set(&mut self.drift, (at.get(&self.length) - straight).within(at.constant(MAX_BIAS)));
        let (pair, impulse) = (self.anchors.read(at, unconstrained), at.get(&self.impulse));
        self.anchors.apply::<L, false>(at, pair, self.along(at, impulse), unconstrained);
    }

    /// After the bodies have moved: takes back the speed that pushing gave.
    #[inline(always)]
    pub fn relax<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        let impulse = self.solve::<L, false>(at, velocities, [Wide::ZERO; 2]);
        self.anchors.add_to_total(at, self.along(at, impulse));
    }

    /// Solves both stops, of which at most one acts, and returns the new impulse.
    #[inline(always)]
    fn solve<L: Lanes, const PUSH: bool>(
        &mut self,
        at: Window<L>,
        velocities: &mut [Quad],
        [rate, give]: [Wide; 2],
    ) -> Int<L> {
        let pair = self.anchors.read(at, velocities);
        let (zero, old) = (at.constant(0), at.get(&self.impulse));
        let drift = if PUSH { at.get(&self.drift) } else { zero };
        let speed = self.dot(at, self.anchors.velocity(at, &pair)) + drift;
        let stops = both!(side => at.get(&self.stops[side]));
        let [push, pull] = both!(side => {
            let excess = (at.get(&self.length) - stops[side]).within(at.constant(MAX_GAP / 4));
            // Negative where the stop is free: it lets the rod close the rest of the way.
            let free = [-excess, excess][side].max(stops[0] - stops[1]);
            let mut bias = excess.if_negative(free);
            if PUSH {
                let soft = (excess * at.constant(q30(rate))).round(30).within(at.constant(MAX_BIAS));
                bias = bias + soft - soft.if_negative(free);
            }
            let rigid = (old - (at.get(&self.mass) * (speed + bias)).round(30)).within(at.constant(MAX_IMPULSE));
            let given = (rigid * at.constant(q30(give))).round(30);
            if PUSH { rigid - given + given.if_negative(free) } else { rigid }
        });
        let new = push.max(zero) + pull.min(zero);
        at.set(&mut self.impulse, new);
        self.anchors.apply::<L, true>(at, pair, self.along(at, new), velocities);
        new
    }

    /// Works out the direction, the length and the mass.
    #[inline(always)]
    fn measure<L: Lanes>(&mut self, at: Window<L>) {
        let offset = both!(axis => at.get(&self.anchors.offset[axis]));
        self.normalize(at, offset);
        let length = self.dot(at, offset);
        at.set(&mut self.length, length);
        let [x, y] = both!(axis => at.get(&self.direction[axis]));
        let [a, b] = both!(side => {
            let arm = (at.get(&self.anchors.arms[side][0]) * y - at.get(&self.anchors.arms[side][1]) * x).round(30);
            arm * (arm * at.get(&self.anchors.inertia[side])).round(28)
        });
        invert(at, (a + b).round(2 * ARM_BITS - 16) + at.constant(1 << 16), &mut self.mass);
    }

    /// Scales the offset by the last inverse length, and corrects that by the series of 1 / √(1 − e).
    /// Only a length that has changed by more than a sixty-fourth needs a root.
    #[inline(always)]
    fn normalize<L: Lanes>(&mut self, at: Window<L>, offset: Vector<L>) {
        let guess = at.get(&self.inverse_length);
        let [x, y] = both!(axis => (offset[axis] * guess).round_within(16, ONE / 8 * 9));
        let error = at.constant(ONE) - (x * x + y * y).round_below(30, i32::MAX);
        let far = at.where_negative(at.constant(ONE / 32) - error.max(-error));
        let error = error.within(at.constant(ONE / 32));
        let mut series = at.constant(0);
        for term in [ONE / 128 * 35, ONE / 16 * 5, ONE / 8 * 3, ONE / 2] {
            series = ((series + at.constant(term)) * error).round(30);
        }
        at.set(&mut self.inverse_length, guess + (guess * series).round(30));
        both!(axis => at.set(&mut self.direction[axis], [x, y][axis] + ([x, y][axis] * series).round(30)));
        for lane in far.below(self.anchors.len) {
            let [x, y] = both!(axis => self.anchors.offset[axis][lane].into());
            let (direction, length) = Long { x, y }.polar();
            self.direction[0][lane] = direction.cos_raw();
            self.direction[1][lane] = direction.sin_raw();
            self.inverse_length[lane] = inverse_of(length);
        }
    }

    #[inline(always)]
    fn along<L: Lanes>(&self, at: Window<L>, size: Int<L>) -> Vector<L> {
        both!(axis => (at.get(&self.direction[axis]) * size).round(30))
    }

    #[inline(always)]
    fn dot<L: Lanes>(&self, at: Window<L>, [x, y]: Vector<L>) -> Int<L> {
        (at.get(&self.direction[0]) * x + at.get(&self.direction[1]) * y).round(30)
    }
}

/// 1 / a Q16.16 length, in Q2.30, and at most 1.
fn inverse_of(length: i64) -> i32 {
    ((1 << 46) / length.max(1 << 16)) as i32
}
