//! Eight 64-bit values, as sizes and signs. Rounding a size treats mirror images alike.

use fearless_simd::{Bytes, Simd, i64x8, prelude::*, u64x8};

/// Eight values without their signs. Arithmetic wraps, and gives the same bits with every `S`.
pub(crate) type Sizes<S> = u64x8<S>;

#[inline(always)]
pub(crate) fn unsigned<S: Simd>(values: i64x8<S>) -> Sizes<S> {
    values.abs().bitcast()
}

#[inline(always)]
pub(crate) fn with_sign_of<S: Simd>(models: i64x8<S>, sizes: Sizes<S>) -> i64x8<S> {
    let sizes: i64x8<S> = sizes.bitcast();
    models.simd_lt(0).select(-sizes, sizes)
}

/// `sizes · shares / 2³²`, rounded down. No share may be over 2³².
#[inline(always)]
pub(crate) fn scaled<S: Simd>(sizes: Sizes<S>, shares: Sizes<S>) -> Sizes<S> {
    (sizes >> 32) * shares + (((sizes & u64::from(u32::MAX)) * shares) >> 32)
}

/// Drops the last bit, rounding up.
#[inline(always)]
pub(crate) fn halved<S: Simd>(sizes: Sizes<S>) -> Sizes<S> {
    (sizes + 1) >> 1
}
