//! Lanes of 64 bits, for x86-64, whose multiply reads the low half of each.
//!
//! An `Int` lives in the low half, and the high half holds rubbish. So a product is one instruction,
//! and a sum of products is rounded by one addition and one shift.

use super::twin::Twin;
use super::{FAN, Lanes, Quad};
use fearless_simd::{Bytes, mask32x8, prelude::*, u32x8};

/// What is written for each instruction set: portable spellings double the cost of a solve.
pub(crate) trait Native: Simd {
    fn multiply(self, a: Self::i64s, b: Self::i64s) -> Self::i64s;
    fn widen(self, values: &[i32]) -> Self::i64s;
    fn narrow(self, value: Self::i64s, values: &mut [i32]);

    /// The first and the second half of the quad at every `STRIDE`-th index, from `first` on.
    fn gather_halves<const STRIDE: usize>(
        self,
        quads: &[Quad],
        indices: &[i32],
        first: usize,
    ) -> [Self::i64s; 2];
    fn scatter_halves<const STRIDE: usize>(
        self,
        halves: [Self::i64s; 2],
        quads: &mut [Quad],
        indices: &[i32],
        first: usize,
    );
}

/// The lanes of one instruction set.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Vector<S>(pub S);

#[inline(always)]
fn halves<S: Simd>(value: S::i64s) -> S::i32s {
    value.bitcast()
}

impl<S: Native> Vector<S> {
    /// Two low halves in one lane.
    #[inline(always)]
    pub(super) fn zip(self, low: S::i64s, high: S::i64s) -> S::i64s {
        (low & self.splat_wide(u32::MAX.into())) | (high << 32)
    }

    /// The four values that two lanes hold.
    #[inline(always)]
    pub(super) fn unzip(self, [xy, zw]: [S::i64s; 2]) -> [S::i64s; 4] {
        [xy, self.shift(xy, 32), zw, self.shift(zw, 32)]
    }
}

impl<S: Native> Lanes for Vector<S> {
    const WIDTH: usize = S::i64s::LEN;
    type Raw = S::i64s;
    type Wide = S::i64s;
    type Widest = Twin<S>;

    #[inline(always)]
    fn simd(self) -> impl Simd {
        self.0
    }

    #[inline(always)]
    fn widest(self) -> Twin<S> {
        Twin(self)
    }

    #[inline(always)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        self.0.vectorize(kernel)
    }

    #[inline(always)]
    fn splat(self, value: i32) -> S::i64s {
        S::i32s::splat(self.0, value).bitcast()
    }

    #[inline(always)]
    fn splat_wide(self, value: i64) -> S::i64s {
        value.simd_into(self.0)
    }

    #[inline(always)]
    fn load(self, values: &[i32]) -> S::i64s {
        self.0.widen(values)
    }

    #[inline(always)]
    fn store(self, value: S::i64s, values: &mut [i32]) {
        Native::narrow(self.0, value, values);
    }

    #[inline(always)]
    fn gather(self, quads: &[Quad], indices: &[i32]) -> [S::i64s; 4] {
        self.unzip(self.0.gather_halves::<1>(quads, indices, 0))
    }

    #[inline(always)]
    fn scatter(self, [x, y, z]: [S::i64s; 3], quads: &mut [Quad], indices: &[i32]) {
        self.0.scatter_halves::<1>([self.zip(x, y), z], quads, indices, 0);
    }

    #[inline(always)]
    fn add(self, a: S::i64s, b: S::i64s) -> S::i64s {
        a + b
    }

    #[inline(always)]
    fn sub(self, a: S::i64s, b: S::i64s) -> S::i64s {
        a - b
    }

    #[inline(always)]
    fn add_wide(self, a: S::i64s, b: S::i64s) -> S::i64s {
        a + b
    }

    #[inline(always)]
    fn sub_wide(self, a: S::i64s, b: S::i64s) -> S::i64s {
        a - b
    }

    #[inline(always)]
    fn min_wide(self, a: S::i64s, b: S::i64s) -> S::i64s {
        a.min(b)
    }

    #[inline(always)]
    fn max_wide(self, a: S::i64s, b: S::i64s) -> S::i64s {
        a.max(b)
    }

    #[inline(always)]
    fn shift(self, value: S::i64s, bits: u32) -> S::i64s {
        (value.bitcast::<S::u64s>() >> bits).bitcast()
    }

    #[inline(always)]
    fn mul(self, a: S::i64s, b: S::i64s) -> S::i64s {
        self.0.multiply(a, b)
    }

    #[inline(always)]
    fn min(self, a: S::i64s, b: S::i64s) -> S::i64s {
        halves::<S>(a).min(halves::<S>(b)).bitcast()
    }

    #[inline(always)]
    fn max(self, a: S::i64s, b: S::i64s) -> S::i64s {
        halves::<S>(a).max(halves::<S>(b)).bitcast()
    }

    #[inline(always)]
    fn if_negative(self, test: S::i64s, value: S::i64s) -> S::i64s {
        (halves::<S>(test) >> 31).bitcast::<S::i64s>() & value
    }

    #[inline(always)]
    fn negatives(self, test: S::i64s) -> u32 {
        (test << 32).simd_lt(0).to_bitmask() as u32
    }

    #[inline(always)]
    fn keep(self, values: [u32; FAN], set: u32) -> [u32; FAN] {
        u32x8::simd_from(self.0, values).compress(mask32x8::from_bitmask(self.0, set.into())).into()
    }
}
