//! The kernel for pins, slides and springs: an [`Aim`] for the distance between two anchors.
//!
//! ```text
//! n = d / |d|           K = 1 + iA·(rA × n)² + iB·(rB × n)²
//!
//! n, 1 / |d|, 1 / K     Q2.30             K     Q16.16, at most 289
//! ```
//!
//! [`Anchors`] has the rest of the legend. All are worked out again in every substep.

use super::aim::{Aim, Aims, FAR, speed};
use super::anchors::{ARM_BITS, Anchors, Tie, Vector, invert};
use super::{Kernel, loaded};
use crate::Space;
use crate::constraint::Law;
use crate::constraint::tuning::{MAX_BIAS, Spring, Tuning, shifted};
use crate::lanes::{BATCH, Column, Int, Lanes, Quad, Window};
use crate::long::Long;
use crate::macros::both;
use crate::units::{MAX_GAP, Units};
use fixmunk_math::Wide;

const ONE: i32 = 1 << 30;

/// One joint.
#[derive(Clone, Copy)]
pub(in crate::constraint) struct Rod {
    pub tie: Tie,
    pub aim: Aim,
    /// The least and the greatest length, as speeds.
    stops: [i32; 2],
    /// Whether its K changes as it turns.
    has_arms: bool,
}

impl Rod {
    /// The rod of a joint, if the lanes hold it with room to stretch.
    pub(super) fn new(law: &dyn Law, tie: Tie, tuning: &Tuning, space: &Space) -> Option<Self> {
        let stop = |excess: Wide| {
            speed(shifted(-excess, -space.units.shift) * tuning.substeps_per_second, MAX_GAP)
        };
        let [min, max] = law.goal(Wide::ZERO).excesses()?.map(|excess| excess.map(stop));
        let (stops, most) = ([min.unwrap_or(-FAR), max?], tie.greatest_stiffness(tuning));
        let aim = Aim::new(law, tuning, false, [Wide::ONE, most])?;
        (stops[1] <= MAX_GAP / 2).then_some(Self { tie, aim, stops, has_arms: most > Wide::ONE })
    }
}

/// Up to sixteen rods.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Rods {
    /// 1 / the greatest length: the first guess of each tick.
    taut: Column,
    inverse_length: Column,
    length: Column,
    direction: [Column; 2],
    mass: Column,
    drift: Column,
    /// Negative for each of the `springs` whose K changes.
    to_tune: Column,
    pub anchors: Anchors,
    aims: Aims,
    springs: [Spring; BATCH],
}

impl Kernel for Rods {
    fn len(&self) -> usize {
        self.anchors.len
    }

    fn lags(&self) -> bool {
        self.aims.lags
    }

    fn prepare(&mut self, space: &Space, index: usize) {
        (self.inverse_length, self.mass) = (self.taut, [ONE; _]);
        self.anchors.prepare(space, index, |lane, strain| {
            self.aims.impulse[lane] = loaded(strain.impulses[0]);
            self.drift[lane] = strain.drift[0].raw();
        });
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.measure(at);
        for lane in at.where_negative(at.get(&self.to_tune)) {
            let stiffness = Wide::from_raw((1 << 62) / i64::from(self.mass[lane]));
            self.aims.tune(lane, &self.springs[lane], stiffness);
        }
        self.anchors.warm_start(at, self.along(at, at.get(&self.aims.impulse)), velocities);
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad], _: &Units) {
        self.solve::<L, true>(at, velocities);
    }

    #[inline(always)]
    fn follow<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad], unconstrained: &mut [Quad]) {
        let (curve, _) = self.anchors.follow(at, moved);
        let straight =
            self.dot(at, both!(axis => at.get(&self.anchors.offset[axis]) - curve[axis]));
        self.measure(at);
        // A spring does not aim off.
        let drift = (at.get(&self.length) - straight)
            .if_negative(at.get(&self.aims.slope) - at.constant(1));
        at.set(&mut self.drift, drift.within(at.constant(MAX_BIAS)));
        let (pair, impulse) = (self.anchors.read(at, unconstrained), at.get(&self.aims.impulse));
        self.anchors.apply::<L, false>(at, pair, self.along(at, impulse), unconstrained);
    }

    #[inline(always)]
    fn relax<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        let impulse = self.solve::<L, false>(at, velocities);
        self.anchors.add_to_total(at, impulse);
    }

    fn store(&self, space: &mut Space) {
        self.anchors.store(space, &[self.aims.impulse], &[self.drift]);
    }
}

impl Rods {
    pub fn add(&mut self, space: &Space, Rod { tie, aim, stops, has_arms }: &Rod) {
        let lane = self.anchors.len;
        [self.aims.stops[0][lane], self.aims.stops[1][lane]] = *stops;
        self.taut[lane] = inverse_of(stops[1].into());
        if let Some(spring) = aim.spring.filter(|_| *has_arms) {
            (self.springs[lane], self.to_tune[lane]) = (spring, -1);
        }
        self.aims.set(lane, aim);
        self.anchors.add(space, *tie);
    }

    /// Returns the new impulse on `b`.
    #[inline(always)]
    fn solve<L: Lanes, const PUSH: bool>(
        &mut self,
        at: Window<L>,
        velocities: &mut [Quad],
    ) -> Vector<L> {
        let pair = self.anchors.read(at, velocities);
        let mut speed = self.dot(at, self.anchors.velocity(at, &pair));
        if PUSH || self.aims.lags {
            speed = speed + at.get(&self.drift);
        }
        let size =
            self.aims.solve::<L, PUSH>(at, [at.get(&self.length), speed], (at.get(&self.mass), 30));
        let impulse = self.along(at, size);
        self.anchors.apply::<L, true>(at, pair, impulse, velocities);
        impulse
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
