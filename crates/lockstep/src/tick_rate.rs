//! Converts between ticks and time, without drift.

use std::time::Duration;

const NANOS_A_SECOND: u128 = 1_000_000_000;

/// Ticks a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TickRate(u32);

impl TickRate {
    /// A rate of at least 1.
    pub fn new(ticks_a_second: u32) -> Self {
        Self(ticks_a_second.max(1))
    }

    /// How many ticks make a second.
    pub fn get(self) -> u64 {
        self.0.into()
    }

    /// How many whole ticks fit in `time`.
    pub fn ticks_in(self, time: Duration) -> u64 {
        u64::try_from(time.as_nanos() * u128::from(self.0) / NANOS_A_SECOND).unwrap_or(u64::MAX)
    }

    /// The least time in which `ticks` fit.
    pub fn time_of(self, ticks: u64) -> Duration {
        let nanos = (u128::from(ticks) * NANOS_A_SECOND).div_ceil(self.0.into());
        Duration::from_nanos(u64::try_from(nanos).unwrap_or(u64::MAX))
    }
}
