//! `Rng`: randomness as a pure function of a seed, a stream and a tick.

use core::ops::{Bound, RangeBounds};

use crate::digest::{GOLDEN, scramble};
use crate::{Fx, Rot};

/// A SplitMix64 generator that is made where it is needed, and never stored.
///
/// Give each thing that draws numbers its own stream, such as its key. Adding or removing another
/// thing then changes none of its draws, and a rollback has no generator to restore. It is not
/// cryptographic.
///
/// ```
/// use fixmunk_math::{Rng, fx};
/// let gust = |tick| Rng::new(42, 7, tick).fx_in(fx!(-1)..=fx!(1));
/// assert_eq!(gust(100), gust(100));
/// assert_ne!(gust(100), gust(101));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rng(u64);

impl Rng {
    /// The generator of one stream at one tick.
    #[inline]
    pub const fn new(seed: u64, stream: u64, tick: u64) -> Self {
        let by_seed = Self(seed).next_u64();
        let by_stream = Self(by_seed ^ stream).next_u64();
        Self(Self(by_stream ^ tick).next_u64())
    }

    /// 64 uniform bits.
    #[inline]
    pub const fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        scramble(self.0)
    }

    /// 32 uniform bits.
    #[inline]
    pub const fn next_u32(&mut self) -> u32 {
        (self.next_u64() >> 32) as u32
    }

    /// A uniform number in `0..bound`, or 0 when `bound` is 0.
    #[inline]
    pub const fn below(&mut self, bound: u64) -> u64 {
        // A 128-bit fraction of the bound keeps the bias under 2⁻⁶⁴ without a retry loop.
        let carry = (self.next_u64() as u128 * bound as u128) >> 64;
        ((self.next_u64() as u128 * bound as u128 + carry) >> 64) as u64
    }

    /// A uniform whole number in the range. An empty range gives its start.
    #[inline]
    pub fn int_in(&mut self, range: impl RangeBounds<i32>) -> i32 {
        let first = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(&start) => start.saturating_add(1),
            Bound::Unbounded => i32::MIN,
        };
        let past_last = match range.end_bound() {
            Bound::Included(&end) => i64::from(end) + 1,
            Bound::Excluded(&end) => i64::from(end),
            Bound::Unbounded => i64::from(i32::MAX) + 1,
        };
        let count = (past_last - i64::from(first)).max(0);
        first.saturating_add_unsigned(self.below(count as u64) as u32)
    }

    /// A uniform value in the range. An empty range gives its start.
    #[inline]
    pub fn fx_in(&mut self, range: impl RangeBounds<Fx>) -> Fx {
        let raw = |bound: Bound<&Fx>| bound.map(|value| value.raw());
        Fx::from_raw(self.int_in((raw(range.start_bound()), raw(range.end_bound()))))
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: Fx) -> bool {
        self.fx_in(Fx::ZERO..Fx::ONE) < probability
    }

    /// A uniform direction.
    #[inline]
    pub fn direction(&mut self) -> Rot {
        Rot::from_angle(self.fx_in(-Fx::PI..=Fx::PI))
    }

    /// Puts the items in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u64 + 1) as usize);
        }
    }
}
