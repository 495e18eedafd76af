//! The [`Goal`] of a joint of one row, in lanes.
//!
//! ```text
//! rigid = λ − (speed + bias) / K        λ ← (1 − give) · rigid − slope · excess
//!
//! excess    the row's value less a stop, as a speed       rate, give   Q2.30
//! bias      rate · excess, or a motor's speed, negated    slope        Q8.24: a spring's stiffness
//! ```

use super::MAX_IMPULSE;
use crate::constraint::tuning::{MAX_BIAS, Spring, Tuning, shifted};
use crate::constraint::{Goal, Law};
use crate::lanes::{Column, Int, Lanes, Window};
use crate::long::{limit, scale};
use crate::macros::both;
use crate::units::{MAX_GAP, q30};
use fixmunk_math::{Wide, wide};

/// The furthest that a stop counts as being.
pub(super) const FAR: i32 = MAX_GAP / 4;
/// A smaller limit on an impulse, a softer spring, or one that gives less, would be coarse in lanes.
const LEAST_LIMIT: i32 = 512;
const LEAST_STRAIN: Wide = wide!(0.00025);
const LEAST_GIVE: Wide = wide!(0.0625);

/// One joint's goal.
#[derive(Clone, Copy)]
pub(in crate::constraint) struct Aim {
    pub lags: bool,
    pub spring: Option<Spring>,
    /// Its K when it is added.
    stiffness: Wide,
    pub rate: i32,
    give: i32,
    pub max_bias: i32,
    drive: i32,
    pub max_impulse: i32,
}

impl Aim {
    /// The goal of a row whose K is within `stiffness`, if the lanes hold it.
    pub fn new(law: &dyn Law, tuning: &Tuning, rotary: bool, stiffness: [Wide; 2]) -> Option<Self> {
        let (limits, goal) = (&tuning.scales[usize::from(rotary)], law.goal(Wide::ZERO));
        let spring = tuning.is_spring.then_some(limits.spring);
        let max_impulse = speed(limits.max_impulse, MAX_IMPULSE);
        let is_coarse = spring.is_some_and(|spring| {
            let [(_, slope), (give, _)] = stiffness.map(|stiffness| spring.against(stiffness));
            slope * spring.substep * stiffness[0].min(Wide::ONE) < LEAST_STRAIN || give < LEAST_GIVE
        });
        let corrects = matches!(goal, Goal::Locked(_) | Goal::Range(_));
        (!is_coarse && max_impulse >= LEAST_LIMIT).then(|| Self {
            lags: tuning.lags(),
            spring,
            stiffness: stiffness[0],
            rate: if corrects { q30(tuning.rate / tuning.substeps_per_second) } else { 0 },
            give: if corrects { q30(tuning.give) } else { 0 },
            max_bias: speed(limits.max_bias, MAX_BIAS),
            drive: if let Goal::Speed(rate) = goal {
                speed(shifted(-rate, limits.power), FAR)
            } else {
                0
            },
            max_impulse,
        })
    }

    pub fn is_spring(&self) -> bool {
        self.spring.is_some()
    }
}

/// A speed or an impulse in Q16.16, within ±`most`.
pub(super) fn speed(value: Wide, most: i32) -> i32 {
    limit(scale(value.raw() >> 1, -15), most)
}

/// Two stops that have been clamped to ±`far`. Those of a range stay apart: equal ones lock a row.
#[inline(always)]
pub(super) fn apart([low, high]: [i32; 2], is_range: bool, far: i32) -> [i32; 2] {
    [low.min(far - i32::from(is_range)), high.max(i32::from(is_range) - far)]
}

/// The goals of a batch.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Aims {
    /// The least and the greatest value. They are the same unless it is a range.
    pub stops: [Column; 2],
    rate: Column,
    give: Column,
    pub slope: Column,
    max_bias: Column,
    drive: Column,
    max_impulse: Column,
    pub impulse: Column,
    pub lags: bool,
}

impl Aims {
    pub fn set(&mut self, lane: usize, aim: &Aim) {
        (self.rate[lane], self.give[lane], self.drive[lane]) = (aim.rate, aim.give, aim.drive);
        (self.max_bias[lane], self.max_impulse[lane]) = (aim.max_bias, aim.max_impulse);
        self.lags = aim.lags;
        aim.spring.inspect(|spring| self.tune(lane, spring, aim.stiffness));
    }

    /// Sets a spring for the K that it has now.
    pub fn tune(&mut self, lane: usize, spring: &Spring, stiffness: Wide) {
        let (give, slope) = spring.against(stiffness);
        self.give[lane] = q30(give);
        self.slope[lane] = scale((slope * spring.substep).raw(), -8) as i32;
    }

    /// Solves both stops, of which at most one acts, and returns the new impulse. `mass` is 1 / K,
    /// with `bits` fractional bits.
    #[inline(always)]
    pub fn solve<L: Lanes, const PUSH: bool>(
        &mut self,
        at: Window<L>,
        [value, speed]: [Int<L>; 2],
        (mass, bits): (Int<L>, u32),
    ) -> Int<L> {
        let (zero, old, most) = (at.constant(0), at.get(&self.impulse), at.get(&self.max_impulse));
        let (stops, speed) =
            (both!(side => at.get(&self.stops[side])), speed + at.get(&self.drive));
        // A stiff joint takes back the speed with which it corrects an error.
        let is_soft = PUSH || self.lags;
        let [push, pull] = both!(side => {
            let excess = (value - stops[side]).within(at.constant(FAR));
            // Negative where the stop is free: it lets the row close the rest of the way.
            let free = [-excess, excess][side].max(stops[0] - stops[1]);
            let mut bias = excess.if_negative(free);
            if is_soft {
                let soft = (excess * at.get(&self.rate)).round(30).within(at.get(&self.max_bias));
                bias = bias + soft - soft.if_negative(free);
            }
            let mut impulse = old - (mass * (speed + bias)).round_within(bits, MAX_GAP);
            if is_soft {
                let given = (impulse * at.get(&self.give)).round(30);
                impulse = impulse - given + given.if_negative(free);
            }
            impulse
        });
        let mut new = push.max(zero) + pull.min(zero);
        if self.lags {
            new = new - (at.get(&self.slope) * (value - stops[0])).round_within(24, FAR);
        }
        at.set(&mut self.impulse, new.within(most));
        new.within(most)
    }
}
