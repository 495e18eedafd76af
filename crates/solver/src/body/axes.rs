//! A body's three axes: x, y and its angle. All are integrated at once, each at its own scale.

use super::Inertia;
use crate::lanes::{Four, Quad, Simd};
use crate::long::{round, scale};
use crate::units::Units;

/// The axes of one body. The fourth value of each [`Four`] is zero.
#[derive(Clone, Copy)]
pub(super) struct Axes<S: Simd> {
    /// A speed goes to kernel units by a shift each way, of which one is zero.
    up: Four<S>,
    down: Four<S>,
    max_speed: Four<S>,
}

/// What a steady acceleration does to each axis in a tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Pull<T> {
    /// What it adds in each substep, in kernel units, and the rest of that division.
    push: T,
    rest: T,
    /// How much further it makes the body go.
    fall: T,
}

/// A rest for each axis, as a body keeps them.
pub(super) type Rests = [i16; 3];

impl<const N: usize> Pull<[i32; N]> {
    /// The pull of an acceleration along x and y and, if there are three, about the centre.
    #[inline(always)]
    pub fn new(acceleration: [i64; N], inertia: &Inertia, units: &Units) -> Self {
        let mut pull = Self { push: [0; N], rest: [0; N], fall: [0; N] };
        let (powers, max_speeds) = scales(inertia, units);
        for axis in 0..N {
            let max_speed = i64::from(max_speeds[axis]);
            let bound = 2 * max_speed * units.rate.value;
            let acceleration = seldom_limited(acceleration[axis], bound);
            // The push is at most twice the greatest speed, which is far inside 32 bits.
            let (push, rest) = units.rate.divide(scale(acceleration, powers[axis]));
            // A whole step must fit, even at one tick a second.
            let farthest = round(max_speed * units.tick, 24) as i32;
            let fall = seldom_limited(
                round(acceleration * units.fall, 24),
                farthest.min(i32::MAX - farthest).into(),
            ) as i32;
            (pull.push[axis], pull.rest[axis], pull.fall[axis]) = (push as i32, rest, fall);
        }
        pull
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Pull<Four<S>> {
        let [push, rest, fall] = [padded(self.push), padded(self.rest), padded(self.fall)];
        Pull {
            push: Four::new(simd, push),
            rest: Four::new(simd, rest),
            fall: Four::new(simd, fall),
        }
    }
}

/// Clamps `value` to ±`limit`, at the cost of a branch that is hardly ever taken.
#[inline(always)]
fn seldom_limited(value: i64, limit: i64) -> i64 {
    if (value + limit) as u64 <= 2 * limit as u64 {
        return value;
    }
    core::hint::cold_path();
    limit * value.signum()
}

#[inline(always)]
fn padded<const N: usize>(values: [i32; N]) -> Quad {
    let mut all = [0; 4];
    all[..N].copy_from_slice(&values);
    all
}

/// For each axis, the power of two that takes a speed to kernel units, and the greatest speed.
#[inline(always)]
fn scales(inertia: &Inertia, units: &Units) -> (Quad, Quad) {
    let (power, max_speed) = (-units.shift, units.max_speed);
    ([power, power, inertia.lever, 0], [max_speed, max_speed, inertia.max_spin.raw(), 0])
}

impl<S: Simd> Axes<S> {
    #[inline(always)]
    pub fn new(simd: S, inertia: &Inertia, units: &Units) -> Self {
        let (powers, max_speed) = scales(inertia, units);
        let powers = Four::new(simd, powers);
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
