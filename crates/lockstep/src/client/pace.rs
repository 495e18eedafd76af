//! Keeps pace with the room's clock.
//!
//! The client needs neither the true offset between the clocks nor the latency, only two sums of
//! them: what the room's clock will read when a message sent now arrives, and what it read when a
//! message arriving now left. Each ping measures both.

use std::collections::VecDeque;
use std::time::Duration;

use crate::protocol::Echo;

pub(super) const PING_INTERVAL: Duration = Duration::from_millis(250);

const SAMPLES: usize = 16;

/// Allowed for jitter that the samples have not shown.
const MARGIN: Duration = Duration::from_millis(10);

/// A smaller error is worked off by running a tenth faster or slower, and a larger one at once.
const JUMP: Duration = Duration::from_millis(250);

/// An estimate of the room's clock less the client's, in nanoseconds.
struct Offset {
    samples: VecDeque<i128>,
    /// Which quarter point of the samples is aimed at. A stall's outliers lie beyond it.
    quartile: usize,
    wanted: i128,
    current: i128,
}

impl Offset {
    fn new(first: i128, quartile: usize) -> Self {
        Self { samples: VecDeque::from([first]), quartile, wanted: first, current: first }
    }

    fn sample(&mut self, offset: i128) {
        self.samples.truncate(SAMPLES - 1);
        self.samples.push_front(offset);
        let mut sorted = Vec::from(self.samples.clone());
        let rank = (sorted.len() - 1) * self.quartile / 4;
        self.wanted = *sorted.select_nth_unstable(rank).1;
    }

    fn slew(&mut self, elapsed: Duration) {
        let (error, most) = (self.wanted - self.current, nanos(elapsed) / 10);
        self.current += if error.abs() > nanos(JUMP) { error } else { error.clamp(-most, most) };
    }

    fn read(&self, now: Duration) -> Duration {
        Duration::from_nanos((nanos(now) + self.current).clamp(0, u64::MAX.into()) as u64)
    }
}

pub(super) struct Pace {
    outward: Offset,
    inward: Offset,
    now: Duration,
    sampled_at: Duration,
    pub round_trip: Duration,
}

impl Pace {
    pub fn new(echo: Echo, now: Duration) -> Self {
        let (outward, inward) = offsets(echo, now);
        let round_trip = now.saturating_sub(echo.sent);
        Self {
            outward: Offset::new(outward, 3),
            inward: Offset::new(inward, 1),
            now,
            sampled_at: now,
            round_trip,
        }
    }

    /// Takes a ping's measure, unless it came on the heels of the last one. A stall holds up many
    /// pings and lets them go together, and so counts once.
    pub fn sample(&mut self, echo: Echo, now: Duration) {
        if now < self.sampled_at + PING_INTERVAL / 2 {
            return;
        }
        self.sampled_at = now;
        let (outward, inward) = offsets(echo, now);
        self.outward.sample(outward);
        self.inward.sample(inward);
        self.round_trip = now.saturating_sub(echo.sent);
    }

    pub fn advance_to(&mut self, now: Duration) {
        let elapsed = now.saturating_sub(std::mem::replace(&mut self.now, now));
        self.outward.slew(elapsed);
        self.inward.slew(elapsed);
    }

    /// The room's time by which a message sent now should have arrived.
    pub fn reached_by_sending(&self) -> Duration {
        self.outward.read(self.now) + MARGIN
    }

    /// The room's time up to which its messages should have arrived here.
    pub fn heard_from(&self) -> Duration {
        self.inward.read(self.now).saturating_sub(MARGIN)
    }
}

fn offsets(echo: Echo, now: Duration) -> (i128, i128) {
    (nanos(echo.arrived) - nanos(echo.sent), nanos(echo.arrived) - nanos(now))
}

fn nanos(time: Duration) -> i128 {
    time.as_nanos() as i128
}
