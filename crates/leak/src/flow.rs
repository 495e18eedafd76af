//! What makes a leak's force change with time: tanks, pulses and turbulence.
//!
//! Each runs on the leak's own clock, which counts the ticks for which it has been switched on. A
//! leak therefore behaves alike whenever it is added.

use fixmunk_math::{Fx, Rng, Wide, fx, round};
use serde::{Deserialize, Serialize};

use crate::error::{LeakError, within};
use crate::falloff::smoothstep;
use crate::limits;

/// A finite supply of gas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tank {
    /// The force at the mouth, summed over the seconds until the tank is empty.
    pub impulse: Wide,
    /// What it holds at the start, if it is not full.
    pub left: Option<Wide>,
    /// How the force changes as it empties.
    pub drain: Drain,
}

/// How a leak's force changes as its tank empties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Drain {
    /// It falls evenly to 0, over `2 · impulse / force` seconds.
    #[default]
    Fading,
    /// It holds for `impulse / force` seconds, and stops.
    Steady,
}

impl Tank {
    /// A full, fading tank that holds this impulse.
    pub fn new(impulse: impl Into<Wide>) -> Self {
        Self { impulse: impulse.into(), left: None, drain: Drain::Fading }
    }

    /// What it holds at the start.
    pub fn at_start(self) -> Wide {
        self.left.unwrap_or(self.impulse)
    }

    /// Takes one tick of the force `wanted` out of `left`, and returns the force that it gave.
    pub(crate) fn draw(self, wanted: Wide, left: &mut Wide, tick_rate: u32) -> Wide {
        if wanted == Wide::ZERO {
            return wanted;
        }
        // Both floors keep the last dregs draining, so that every tank does empty.
        let pressure = match self.drain {
            Drain::Fading => (*left / self.impulse).max(Wide::EPSILON).sqrt(),
            Drain::Steady => Wide::ONE,
        };
        let spent = (wanted.abs() * pressure / tick_rate as i32).max(Wide::EPSILON).min(*left);
        *left -= spent;
        spent * tick_rate as i32 * wanted.signum()
    }

    pub(crate) fn validate(self) -> Result<(), LeakError> {
        within("the tank's impulse", self.impulse, limits::IMPULSE)?;
        within("the tank's left", self.at_start(), Wide::ZERO..=self.impulse)
    }
}

/// Bursts of gas. Each time is in seconds, and is rounded to whole ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pulse {
    /// How long a burst lasts: one tick at least.
    pub on: Fx,
    /// The pause after each burst: one tick at least.
    pub off: Fx,
    /// The wait before the first burst.
    pub delay: Fx,
}

impl Pulse {
    /// Bursts that start at once.
    pub fn new(on: impl Into<Fx>, off: impl Into<Fx>) -> Self {
        Self { on: on.into(), off: off.into(), delay: Fx::ZERO }
    }

    pub(crate) fn is_open(self, clock: u64, tick_rate: u32) -> bool {
        let [on, off] = [self.on, self.off].map(|seconds| ticks(seconds, tick_rate).max(1));
        clock.checked_sub(ticks(self.delay, tick_rate)).is_some_and(|time| time % (on + off) < on)
    }

    pub(crate) fn validate(self) -> Result<(), LeakError> {
        within("the pulse's on", self.on, limits::DURATION)?;
        within("the pulse's off", self.off, limits::DURATION)?;
        within("the pulse's delay", self.delay, Fx::ZERO..=Fx::MAX)
    }
}

/// Smooth, seeded gusts.
///
/// They depend on the seed, on `stream`, and on the leak's angle, size and force. They never depend
/// on its key or position, so a pasted copy gusts as its original does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turbulence {
    /// The force varies by up to this share either way, from 0 to 1. Default 0.5.
    pub strength: Fx,
    /// The push veers by up to this many radians either way, from 0 to π. Default 0.2.
    pub veer: Fx,
    /// The seconds from one gust to the next. Default 0.25.
    pub period: Fx,
    /// Tells apart leaks that are otherwise alike. Default 0.
    pub stream: u64,
}

impl Default for Turbulence {
    fn default() -> Self {
        Self { strength: Fx::HALF, veer: fx!(0.2), period: fx!(0.25), stream: 0 }
    }
}

/// The turbulence of one tick.
pub(crate) struct Gust {
    /// Multiplies the force.
    pub gain: Fx,
    /// Turns the push.
    pub veer: Fx,
}

impl Turbulence {
    pub(crate) fn gust(self, seed: u64, stream: u64, clock: u64, tick_rate: u32) -> Gust {
        let period = ticks(self.period, tick_rate).max(1);
        let blend = smoothstep(Wide::from_raw((((clock % period) << 32) / period) as i64)).to_fx();
        let mut before = Rng::new(seed, stream, clock / period);
        let mut after = Rng::new(seed, stream, (clock / period).wrapping_add(1));
        let mut noise =
            |most: Fx| before.fx_in(-most..=most).lerp(after.fx_in(-most..=most), blend);
        Gust { gain: Fx::ONE + noise(self.strength), veer: noise(self.veer) }
    }

    pub(crate) fn validate(self) -> Result<(), LeakError> {
        within("the turbulence's strength", self.strength, Fx::ZERO..=Fx::ONE)?;
        within("the turbulence's veer", self.veer, Fx::ZERO..=Fx::PI)?;
        within("the turbulence's period", self.period, limits::DURATION)
    }
}

/// The nearest whole number of ticks to a time that is not negative. It is under 2²⁵.
fn ticks(seconds: Fx, tick_rate: u32) -> u64 {
    round::shift(i64::from(seconds.raw()) * i64::from(tick_rate), Fx::FRACTION_BITS) as u64
}
