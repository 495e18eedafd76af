//! The limits of a leak. Past each comes a [`LeakError`](crate::LeakError).

use core::ops::RangeInclusive;

use fixmunk_math::{Fx, Wide, fx, wide};

/// The most leaks in one [`Leaks`](crate::Leaks).
pub const MAX_LEAKS: usize = 16_384;
/// A leak's length, and the greater of its two widths. The lesser may be 0.
pub const SIZE: RangeInclusive<Fx> = fx!(0.01)..=fx!(8192);
/// A leak's force. A negative one sucks.
pub const FORCE: RangeInclusive<Wide> = wide!(-1000000000)..=wide!(1000000000);
/// The impulse that a tank holds.
pub const IMPULSE: RangeInclusive<Wide> = wide!(0.000001)..=wide!(1000000000);
/// The number of values in a falloff curve.
pub const CURVE_POINTS: RangeInclusive<usize> = 2..=256;
/// The seconds that a pulse is on or off, or that a gust lasts.
pub const DURATION: RangeInclusive<Fx> = fx!(0.001)..=Fx::MAX;
