//! One lane: the portable back end, and the one that checks for overflow in debug builds.

use super::{Addresses, Lanes, Quad, Simd};

/// One lane, in an `i64`. If it `CLAMPS`, a value that outgrows 32 bits saturates.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lane<const CLAMPS: bool>;

/// Gives the same bits as the vector back ends.
pub(crate) type Scalar = Lane<false>;
/// For constraints that are solved one by one on every machine, and may need the protection.
pub(crate) type Clamped = Lane<true>;

/// The most that a clamping lane makes of a body's velocity.
const MAX_VELOCITY: i64 = 2048 << 16;

/// The low half of a lane. This lane keeps the true high half, so it can tell if any was lost.
#[inline(always)]
fn low<const CLAMPS: bool>(value: i64) -> i32 {
    if CLAMPS {
        return i32::try_from(value).unwrap_or_else(|_| {
            core::hint::cold_path();
            if value < 0 { -i32::MAX } else { i32::MAX }
        });
    }
    debug_assert!(i32::try_from(value).is_ok(), "a kernel's value overflowed: {value}");
    value as i32
}

impl<const CLAMPS: bool> Lanes for Lane<CLAMPS> {
    const WIDTH: usize = 1;
    type Raw = i64;
    type Wide = i64;
    type Widest = Self;

    #[inline(always)]
    fn simd(self) -> impl Simd {
        super::PLAIN
    }

    #[inline(always)]
    fn widest(self) -> Self {
        self
    }

    #[inline(always)]
    fn wrap(self, value: i64) -> i64 {
        (value as i32).into()
    }

    #[inline(always)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        kernel()
    }

    #[inline(always)]
    fn splat(self, value: i32) -> i64 {
        self.splat_wide(value.into())
    }

    #[inline(always)]
    fn splat_wide(self, value: i64) -> i64 {
        value
    }

    #[inline(always)]
    fn load(self, values: &[i32]) -> i64 {
        values[0].into()
    }

    #[inline(always)]
    fn store(self, value: i64, values: &mut [i32]) {
        values[0] = low::<CLAMPS>(value);
    }

    #[inline(always)]
    fn gather(self, quads: &[Quad], indices: &[i32]) -> [i64; 4] {
        let [x, y, z, w] = quads[Addresses::row(indices[0])];
        [x.into(), y.into(), z.into(), w.into()]
    }

    #[inline(always)]
    fn scatter(self, [x, y, z]: [i64; 3], quads: &mut [Quad], indices: &[i32]) {
        let velocity = |value: i64| {
            low::<CLAMPS>(if CLAMPS { value.clamp(-MAX_VELOCITY, MAX_VELOCITY) } else { value })
        };
        quads[Addresses::row(indices[0])] = [velocity(x), velocity(y), velocity(z), 0];
    }

    #[inline(always)]
    fn add(self, a: i64, b: i64) -> i64 {
        a + b
    }

    #[inline(always)]
    fn sub(self, a: i64, b: i64) -> i64 {
        a - b
    }

    #[inline(always)]
    fn add_wide(self, a: i64, b: i64) -> i64 {
        a + b
    }

    #[inline(always)]
    fn sub_wide(self, a: i64, b: i64) -> i64 {
        a - b
    }

    #[inline(always)]
    fn min_wide(self, a: i64, b: i64) -> i64 {
        a.min(b)
    }

    #[inline(always)]
    fn max_wide(self, a: i64, b: i64) -> i64 {
        a.max(b)
    }

    #[inline(always)]
    fn shift(self, value: i64, bits: u32) -> i64 {
        value >> bits
    }

    #[inline(always)]
    fn mul(self, a: i64, b: i64) -> i64 {
        i64::from(low::<CLAMPS>(a)) * i64::from(low::<CLAMPS>(b))
    }

    #[inline(always)]
    fn min(self, a: i64, b: i64) -> i64 {
        low::<CLAMPS>(a).min(low::<CLAMPS>(b)).into()
    }

    #[inline(always)]
    fn max(self, a: i64, b: i64) -> i64 {
        low::<CLAMPS>(a).max(low::<CLAMPS>(b)).into()
    }

    #[inline(always)]
    fn if_negative(self, test: i64, value: i64) -> i64 {
        i64::from(low::<CLAMPS>(test) >> 31) & value
    }

    #[inline(always)]
    fn negatives(self, test: i64) -> u32 {
        (low::<CLAMPS>(test) < 0).into()
    }
}
