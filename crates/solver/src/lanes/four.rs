//! Four values of one body or one box, in one register.

use super::Quad;
use crate::macros::both;
use core::ops::{Add, BitAnd, BitOr, BitXor, Mul, Neg, Shl, Shr, Sub};
use fearless_simd::{Fallback, i32x4, i64x4, prelude::*};
use fixmunk_math::{Aabb, Fx, Vec2};

/// Four 32-bit values. Arithmetic wraps, and gives the same bits with every `S`.
#[derive(Clone, Copy)]
pub(crate) struct Four<S: Simd>(i32x4<S>);

/// Four 64-bit sums of products.
#[derive(Clone, Copy)]
pub(crate) struct FourSums<S: Simd>(i64x4<S>);

/// The instruction set for code that is too seldom run to choose one.
pub(crate) const PLAIN: Fallback = Fallback::new();

const MAXIMA: Quad = [0, 0, -1, -1];

macro_rules! operators {
    ($type:ident: $($name:ident $method:ident),*) => {$(
        impl<S: Simd> $name for $type<S> {
            type Output = Self;

            #[cfg_attr(optimised, inline(always))]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }
    )*};
}

operators!(Four: Add add, Sub sub, Mul mul, BitAnd bitand, BitOr bitor, BitXor bitxor, Shl shl, Shr shr);
operators!(FourSums: Add add);

impl<S: Simd> Neg for Four<S> {
    type Output = Self;

    #[cfg_attr(optimised, inline(always))]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl<S: Simd> Four<S> {
    #[cfg_attr(optimised, inline(always))]
    pub fn new(simd: S, values: Quad) -> Self {
        Self(values.simd_into(simd))
    }

    /// A box as (min x, min y, !max x, !max y): the lower each value, the larger the box.
    #[cfg_attr(optimised, inline(always))]
    pub fn from_box(simd: S, Aabb { min, max }: Aabb) -> Self {
        Self::new(simd, [min.x.raw(), min.y.raw(), max.x.raw(), max.y.raw()])
            ^ Self::new(simd, MAXIMA)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn to_box(self) -> Aabb {
        let [left, bottom, right, top] = (self ^ self.with(MAXIMA)).quad();
        let point = |x, y| Vec2::new(Fx::from_raw(x), Fx::from_raw(y));
        Aabb::new(point(left, bottom), point(right, top))
    }

    /// Whether two boxes overlap or touch. Neither may be empty.
    #[cfg_attr(optimised, inline(always))]
    pub fn overlaps(self, other: Self) -> bool {
        self.at_most(other.swapped() ^ self.all(-1))
    }

    /// Other values, with the same instruction set.
    #[cfg_attr(optimised, inline(always))]
    pub fn with(self, values: Quad) -> Self {
        Self::new(self.0.simd, values)
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn all(self, value: i32) -> Self {
        Self(value.simd_into(self.0.simd))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn quad(self) -> Quad {
        self.0.into()
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// Clamps each to ±`limit`.
    #[cfg_attr(optimised, inline(always))]
    pub fn within(self, limit: Self) -> Self {
        self.min(limit).max(-limit)
    }

    /// −1 where it is negative, and 0 elsewhere.
    #[cfg_attr(optimised, inline(always))]
    pub fn signs(self) -> Self {
        Self(self.0 >> 31)
    }

    /// Subtracts values that are not negative, saturating.
    #[cfg_attr(optimised, inline(always))]
    pub fn lowered(self, by: Self) -> Self {
        self.max(self.all(i32::MIN) + by) - by
    }

    /// Its last two values, and then its first two.
    #[cfg_attr(optimised, inline(always))]
    pub fn swapped(self) -> Self {
        Self(self.0.slide::<2>(self.0))
    }

    /// Whether no value is greater than its counterpart.
    #[cfg_attr(optimised, inline(always))]
    pub fn at_most(self, other: Self) -> bool {
        self.0.simd_gt(other.0).all_false()
    }

    /// The full products.
    #[cfg_attr(optimised, inline(always))]
    pub fn times(self, other: Self) -> FourSums<S> {
        let [a, b] = both!(side => {
            let (low, high) = [self, other][side].0.widen();
            low.combine(high)
        });
        FourSums(a * b)
    }
}

impl<S: Simd> FourSums<S> {
    /// Drops `bits` fractional bits, at most 32, rounding to nearest. The result must fit 32 bits.
    #[cfg_attr(optimised, inline(always))]
    pub fn round(self, bits: u32) -> Four<S> {
        let sums = (self.0 + (1_i64 << (bits - 1))).cast_unsigned() >> bits;
        let (low, high) = sums.cast_signed().split();
        Four(low.narrow(high))
    }
}
