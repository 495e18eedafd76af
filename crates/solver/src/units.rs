//! The constants that a step derives from the [`Settings`].
//!
//! The kernels measure length in *kernel units*: the power of two of the space's units that is a
//! metre or a little more. A pile in pixels therefore uses the same range as its twin in metres.
//! They measure a gap as the speed that would close it in one substep.

use crate::checksum::Domain;
use crate::lanes::{Simd, Sizes};
use crate::limits;
use crate::long::{Length, limit, raw, scale};
use crate::settings::Settings;
use fearless_simd::prelude::*;
use fixmunk_math::{Fx, Wide, fx, wide};

/// Shapes this close, in metres, begin a contact.
const TOUCH: Fx = fx!(0.001);
/// Shapes further apart than this, in metres, end one.
const PART: Fx = fx!(0.005);
/// The most that a pair may shift, in metres, before its manifold is built again.
const RECYCLE: Fx = fx!(0.025);
/// The room, in metres, that a shape has inside its box in the broad phase.
const MARGIN: Fx = fx!(0.08);
/// The speed, in m/s, at which overlapping shapes are pushed apart at most.
const PUSH_SPEED: Fx = fx!(3);
/// Slower impacts never bounce, and faster ones always do. Between them it depends on the load.
const BOUNCE_SPEEDS: [Fx; 2] = [fx!(0.01), fx!(1)];
/// The range of the default idle speed, in m/s.
const IDLE_SPEEDS: [Fx; 2] = [fx!(0.001), fx!(0.05)];

/// The largest gap that the kernels hold, and a quarter of it the deepest overlap.
pub(crate) const MAX_GAP: i32 = 16_384 << 16;

/// Divides by a fixed number of substeps with one multiplication.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Divisor {
    pub value: i64,
    /// The place of the value's leading bit, and 2³¹ times that bit over the value.
    place: u32,
    inverse: u32,
    /// In Q2.30, and a little too small, so that ties round towards zero.
    pub rough_inverse: i32,
}

impl Divisor {
    fn new(value: u32) -> Self {
        let (place, rough_inverse) = (value.ilog2(), ((1 << 30) - 1) / value as i32);
        let inverse = ((1 << (31 + place)) / u64::from(value)) as u32;
        Self { value: value.into(), place, inverse, rough_inverse }
    }

    /// Quotients that are out by under ¾, and the exact rests, which wrap below zero. No quotient
    /// may reach 2²⁷.
    #[inline(always)]
    pub fn divide<S: Simd>(self, dividend: Sizes<S>) -> (Sizes<S>, Sizes<S>) {
        debug_assert!(dividend.reduce_max() >> 27 < self.value as u64, "a push is too large");
        let leading = (dividend << 4 >> self.place) & u64::from(u32::MAX);
        let quotient = (leading * u64::from(self.inverse) + (1 << 34)) >> 35;
        (quotient, dividend - quotient * u64::from(self.value as u32))
    }
}

/// A constraint that acts as a damped spring of a given frequency, whatever the masses.
///
/// This is Erin Catto's soft step. With ω the angular frequency times the substep and ζ the damping
/// ratio, a pass aims for the speed `−rate · gap`, then gives up the share `give` of the impulse.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Softness {
    /// ω / (2ζ + ω).
    pub rate: Wide,
    /// 1 / (1 + ω · (2ζ + ω)).
    pub give: Wide,
}

impl Softness {
    fn new(cycles_per_substep: Wide, damping_ratio: i32) -> Self {
        let omega = cycles_per_substep * Fx::TAU;
        let resistance = Wide::from(2 * damping_ratio) + omega;
        Self { rate: omega / resistance, give: Wide::ONE / (Wide::ONE + omega * resistance) }
    }
}

/// See the module's description.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Units {
    /// A kernel unit is 2^`shift` of the space's units.
    pub shift: i32,
    pub substeps: i64,
    /// Substeps in a second.
    pub rate: Divisor,
    /// Seconds in a substep.
    pub substep: Wide,
    /// Seconds in a tick, in Q8.24.
    pub tick: i64,
    /// How far a unit of acceleration moves a body in a tick, in Q8.24.
    pub fall: i64,
    pub metre: Fx,
    pub touch: Length,
    pub part: Length,
    pub recycle: Length,
    pub margin: Length,
    /// In the space's units.
    pub max_speed: i32,
    /// In kernel units, as is `bounce_speeds`.
    pub push_speed: i32,
    pub bounce_speeds: [i32; 2],
    pub contact: Softness,
    pub joint: Softness,
    pub idle_speed: Length,
    /// The ticks at rest after which a group sleeps.
    pub sleep_ticks: Option<u32>,
    /// The settings' share of the checksum.
    pub digest: u64,
}

impl Units {
    pub fn new(settings: &Settings) -> Self {
        let metre = settings.length_unit;
        let shift = (metre.ceil().raw() as u32 >> 16).next_power_of_two().ilog2() as i32;
        let length = |metres: Fx| raw(metres * metre);
        let speed = |metres: Fx| scale(length(metres), -shift) as i32;
        let (tick_rate, rate) = (settings.tick_rate as i32, settings.tick_rate * settings.substeps);
        let stiffest = Wide::ONE / 6;
        let contact =
            settings.contact_hertz.map_or(stiffest, |hertz| Wide::from(hertz) / rate as i32);
        let [least, most] = IDLE_SPEEDS.map(length);
        let default_idle = raw(settings.gravity.length() / tick_rate).clamp(least, most);
        let ticks = |seconds: Fx| (scale(raw(seconds) * i64::from(tick_rate), -16) as u32).max(1);
        Self {
            shift,
            substeps: settings.substeps.into(),
            rate: Divisor::new(rate),
            substep: Wide::ONE / rate as i32,
            tick: (1_u32 << 24).div_ceil(settings.tick_rate).into(),
            fall: (i64::from(settings.substeps + 1) << 23) / i64::from(rate * settings.tick_rate),
            metre,
            touch: length(TOUCH),
            part: length(PART),
            recycle: length(RECYCLE),
            margin: length(MARGIN),
            max_speed: (metre * limits::MAX_SPEED).min(limits::MAX_SPEED_IN_UNITS.into()).raw(),
            push_speed: speed(PUSH_SPEED),
            bounce_speeds: BOUNCE_SPEEDS.map(speed),
            contact: Softness::new(contact.min(stiffest), 10),
            joint: Softness::new(wide!(0.25), 2),
            idle_speed: settings.idle_speed.map_or(default_idle, raw),
            sleep_ticks: settings.sleep_after.map(ticks),
            digest: Domain::Settings.of(settings),
        }
    }

    /// A length or speed, in kernel units.
    #[inline(always)]
    pub fn in_kernel(&self, value: i64) -> i64 {
        if self.shift == 0 { value } else { scale(value, -self.shift) }
    }

    /// A separation as the kernels hold it.
    #[inline(always)]
    pub fn gap(&self, separation: Length) -> i32 {
        limit(self.in_kernel(separation * self.rate.value), MAX_GAP).max(-MAX_GAP / 4)
    }
}

/// The raw Q2.30 form of a value under 2.
#[inline(always)]
pub(crate) fn q30(value: Wide) -> i32 {
    (value.raw() >> 2) as i32
}
