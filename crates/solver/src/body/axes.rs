//! A body's three axes: x, y and its angle. All are integrated at once, each at its own scale.

use super::Inertia;
use super::pull::Pull;
use crate::lanes::{Four, Quad, Simd};
use crate::units::Units;

/// The axes of one body. The fourth value of each [`Four`] is zero.
#[derive(Clone, Copy)]
pub(super) struct Axes<S: Simd> {
    /// A speed goes to kernel units by a shift each way, of which one is zero.
    up: Four<S>,
    down: Four<S>,
    max_speed: Four<S>,
}

/// The power of two that takes a speed along one axis to kernel units, and the greatest speed.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub power: i32,
    pub max_speed: i32,
}

impl Scale {
    #[inline(always)]
    pub fn linear(units: &Units) -> Self {
        Self { power: -units.shift, max_speed: units.max_speed }
    }

    /// Those of x, y and the angle.
    #[inline(always)]
    pub fn all(inertia: &Inertia, units: &Units) -> [Self; 3] {
        let spin = Self { power: inertia.lever, max_speed: inertia.max_spin.raw() };
        [Self::linear(units), Self::linear(units), spin]
    }
}

/// A rest for each axis, as a body keeps them.
pub(super) type Rests = [i16; 3];

impl<S: Simd> Axes<S> {
    #[inline(always)]
    pub fn new(simd: S, inertia: &Inertia, units: &Units) -> Self {
        let [x, y, spin] = Scale::all(inertia, units);
        let max_speed = [x.max_speed, y.max_speed, spin.max_speed, 0];
        let powers = Four::new(simd, [x.power, y.power, spin.power, 0]);
        let up = powers.max(powers.all(0));
        Self { up, down: up - powers, max_speed: Four::new(simd, max_speed) }
    }

    /// The greatest speeds, in kernel units.
    #[inline(always)]
    pub fn most(self) -> Four<S> {
        self.max_speed << self.up >> self.down
    }

    #[inline(always)]
    pub fn in_kernel(self, speed: Four<S>) -> Four<S> {
        shrunk(speed << self.up, self.down)
    }

    /// Clamps the speeds, and predicts the step that they and `pull` will make.
    #[inline(always)]
    pub fn launch(self, speed: Quad, pull: &Pull<Four<S>>, units: &Units) -> [Four<S>; 2] {
        let speed = self.up.with(speed).within(self.max_speed);
        [speed, speed.times(speed.all(units.tick as i32)).round(24) + pull.fall]
    }

    /// What `pull` adds in each substep of this tick. `carried` holds the rests of earlier ticks.
    #[inline(always)]
    pub fn push(self, pull: &Pull<Four<S>>, carried: &mut Rests, units: &Units) -> Four<S> {
        let (rest, rate) = (self.rests(*carried) + pull.rest, self.rate(units));
        let (over, under) = ((rate - rest - rest).signs(), (rate + rest + rest).signs());
        *carried = narrowed(rest - (over & rate) + (under & rate));
        pull.push - over + under
    }

    /// The step that a sum of velocities in kernel units makes. `rests` are those of earlier ticks.
    #[inline(always)]
    pub fn step(self, travel: Quad, rests: Rests, units: &Units) -> Four<S> {
        self.divide(travel, self.rests(rests), units)[0]
    }

    /// The speeds and the step at the end of the tick. A `free` body keeps the low bits of its
    /// speed, `before`, that kernel units drop.
    #[inline(always)]
    pub fn land(
        self,
        (before, free): (Quad, bool),
        [velocity, travel]: [Quad; 2],
        rests: &mut Rests,
        units: &Units,
    ) -> [Four<S>; 2] {
        let before = self.up.with(before);
        let fine =
            (before - (shrunk(before, self.down) << self.down)) & before.all(-i32::from(free));
        let speed = shrunk(before.with(velocity).within(self.most()), self.up) << self.down;
        let extra = fine * fine.all(units.substeps as i32) + self.rests(*rests);
        let [step, rest] = self.divide(travel, extra, units);
        *rests = narrowed(rest);
        [(speed + fine).within(self.max_speed), step]
    }

    /// Divides `travel`, in the space's units, and `extra` by the substep rate, and gives the rest.
    ///
    /// That dividend need not fit 32 bits, so this is long division in two digits. Each quotient is
    /// only nearly the nearest, and its rest is exact.
    #[inline(always)]
    fn divide(self, travel: Quad, extra: Four<S>, units: &Units) -> [Four<S>; 2] {
        let (rate, inverse) = (self.rate(units), extra.all(units.rate.rough_inverse));
        let travel = shrunk(extra.with(travel), self.up);
        let high = travel.times(inverse).round(30);
        let left = ((travel - high * rate) << self.down) + extra;
        let low = left.times(inverse).round(30);
        [(high << self.down) + low, left - low * rate]
    }

    #[inline(always)]
    fn rate(self, units: &Units) -> Four<S> {
        self.up.all(units.rate.value as i32)
    }

    #[inline(always)]
    fn rests(self, [x, y, angle]: Rests) -> Four<S> {
        self.up.with([x.into(), y.into(), angle.into(), 0])
    }
}

#[inline(always)]
fn narrowed<S: Simd>(rests: Four<S>) -> Rests {
    let [x, y, angle, _] = rests.quad();
    [x as i16, y as i16, angle as i16]
}

/// Drops `bits`, towards zero: a body and its mirror image agree, and rounding never adds speed.
#[inline(always)]
fn shrunk<S: Simd>(values: Four<S>, bits: Four<S>) -> Four<S> {
    let signs = values.signs();
    (values + signs - (signs << bits)) >> bits
}
