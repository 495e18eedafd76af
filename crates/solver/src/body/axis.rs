//! One of a body's three axes: x, y or its angle. Each is integrated in the same way, at its own scale.

use super::Inertia;
use crate::long::{limit, raw, round};
use crate::units::{MAX_GAP, Units};
use fixmunk_math::Fx;

/// One axis of a body.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    /// Takes a speed to kernel units.
    scale: Scale,
    max_speed: i32,
}

/// A power of two, as a shift each way, of which one is zero. It rounds towards zero, so a body
/// and its mirror image agree, and rounding never adds speed.
#[derive(Clone, Copy)]
struct Scale {
    up: u32,
    down: u32,
}

impl Scale {
    #[inline(always)]
    fn new(power: i32) -> Self {
        Self { up: power.max(0) as u32, down: (-power).max(0) as u32 }
    }

    #[inline(always)]
    fn apply(self, value: i64) -> i64 {
        ((value << self.up) + ((value >> 63) & ((1 << self.down) - 1))) >> self.down
    }

    #[inline(always)]
    fn undo(self, value: i64) -> i64 {
        Self { up: self.down, down: self.up }.apply(value)
    }

    /// The low bits that `apply` loses.
    #[inline(always)]
    fn dropped(self, value: i64) -> i64 {
        value - (Self { up: 0, ..self }.apply(value) << self.down)
    }
}

/// What a steady acceleration does to an axis in a tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Pull {
    /// What it adds in each substep, in kernel units, and the rest of that division.
    push: i32,
    rest: i16,
    /// How much further it makes the body go.
    fall: i32,
}

impl Pull {
    /// What to add in each substep of this tick. `carried` holds the rests of earlier ticks.
    #[inline(always)]
    pub fn push(self, carried: &mut i16, units: &Units) -> i32 {
        if self.rest == 0 {
            return self.push;
        }
        let (sum, rate) = (i32::from(*carried) + i32::from(self.rest), units.rate.value as i32);
        let extra = i32::from(2 * sum > rate) - i32::from(2 * sum < -rate);
        *carried = (sum - extra * rate) as i16;
        self.push + extra
    }
}

impl Axis {
    /// x or y. `shift` is that of `units`, passed apart so that it can be a constant.
    #[inline(always)]
    pub fn linear(shift: i32, units: &Units) -> Self {
        Self { scale: Scale::new(-shift), max_speed: units.max_speed }
    }

    #[inline(always)]
    pub fn angular(inertia: &Inertia) -> Self {
        Self { scale: Scale::new(inertia.lever), max_speed: inertia.max_spin.raw() }
    }

    /// Its greatest speed, in kernel units.
    #[inline(always)]
    pub fn most(self) -> i32 {
        (i64::from(self.max_speed) << self.scale.up >> self.scale.down) as i32
    }

    pub fn pull(self, acceleration: i64, units: &Units) -> Pull {
        let bound = 2 * i64::from(self.max_speed) * units.rate.value;
        let (acceleration, mut rest) = (acceleration.clamp(-bound, bound), 0);
        let push = limit(units.rate.carry(self.scale.apply(acceleration), &mut rest), MAX_GAP);
        let farthest = round(i64::from(self.max_speed) * units.tick, 24) as i32;
        Pull { push, rest, fall: limit(round(acceleration * units.fall, 24), farthest) }
    }

    /// Clamps a speed, and predicts the step that it and `pull` will make.
    #[inline(always)]
    pub fn launch(self, speed: i64, pull: Pull, units: &Units) -> [Fx; 2] {
        let speed = limit(speed, self.max_speed);
        let step = (round(i64::from(speed) * units.tick, 24) as i32).saturating_add(pull.fall);
        [Fx::from_raw(speed), Fx::from_raw(step)]
    }

    #[inline(always)]
    pub fn in_kernel(self, speed: Fx) -> i32 {
        self.scale.apply(raw(speed)) as i32
    }

    /// The step that a sum of velocities in kernel units makes. `rest` is that of earlier ticks.
    #[inline(always)]
    pub fn step(self, travel: i32, mut rest: i16, units: &Units) -> i64 {
        units.rate.carry(self.scale.undo(travel.into()), &mut rest)
    }

    /// Its speed and its step at the end of the tick. A `free` body keeps the low bits of its
    /// speed, `before`, that kernel units drop.
    #[inline(always)]
    pub fn land(
        self,
        before: Fx,
        free: bool,
        [velocity, travel]: [i32; 2],
        rest: &mut i16,
        units: &Units,
    ) -> [Fx; 2] {
        let fine = self.scale.dropped(raw(before)) * i64::from(free);
        let (speed, travel) = (
            self.scale.undo(velocity.into()) + fine,
            self.scale.undo(travel.into()) + fine * units.substeps,
        );
        [
            Fx::from_raw(limit(speed, self.max_speed)),
            Fx::from_raw(units.rate.carry(travel, rest) as i32),
        ]
    }
}
