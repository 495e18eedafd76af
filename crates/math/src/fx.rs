//! `Fx`: the Q16.16 number of positions, velocities and the API.

use fixed::types::I16F16;

use crate::operators::{operator, scalar};
use crate::{Rot, Wide, round, trigonometry};

/// A Q16.16 number: from −32,768 to just under 32,768, in steps of 1/65,536.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Fx(I16F16);

/// An [`Fx`] constant from a number literal, rounded once from its decimal text.
///
/// ```
/// use fixmunk_math::{Fx, fx};
/// const DRAG: Fx = fx!(0.5);
/// assert_eq!(DRAG * fx!(-3), fx!(-1.5));
/// ```
///
/// A literal out of range does not compile:
///
/// ```compile_fail
/// let too_far = fixmunk_math::fx!(40000);
/// ```
#[macro_export]
macro_rules! fx {
    ($number:literal) => {{
        const VALUE: $crate::Fx = $crate::Fx::from_literal(stringify!($number));
        VALUE
    }};
}

scalar!(Fx, I16F16, i32, i64);
operator!(a: Fx * b: Fx => Wide::product(a, b).to_fx());
operator!(a: Fx / b: Fx => Self::from_ratio(a.raw(), b.raw()));

impl Fx {
    /// The value nearest to π.
    pub const PI: Self = fx!(3.14159265);
    /// The value nearest to 2π.
    pub const TAU: Self = fx!(6.28318531);
    /// The value nearest to π/2.
    pub const FRAC_PI_2: Self = fx!(1.57079633);

    /// The value nearest to `numerator / denominator`.
    #[inline]
    pub const fn from_ratio(numerator: i32, denominator: i32) -> Self {
        Self::saturating_from_raw(round::divide((numerator as i64) << 16, denominator as i64))
    }

    /// The whole part, rounded towards zero.
    #[inline]
    pub const fn to_int(self) -> i32 {
        self.raw() / Self::ONE.raw()
    }

    /// The greatest whole number that is not above the value.
    #[inline]
    pub const fn floor(self) -> Self {
        Self(self.0.floor())
    }

    /// The least whole number that is not below the value, or `MAX`.
    #[inline]
    pub const fn ceil(self) -> Self {
        Self(self.0.saturating_ceil())
    }

    /// The nearest whole number, with ties away from zero, or `MAX`.
    #[inline]
    pub const fn round(self) -> Self {
        Self(self.0.saturating_round())
    }

    /// The product rounded towards zero, so that repeated damping ends at exactly 0.
    #[inline]
    pub const fn mul_toward_zero(self, factor: Self) -> Self {
        Self::saturating_from_raw(Wide::product(self, factor).raw() / (1 << 16))
    }

    /// `self * mul / div`, rounded once.
    #[inline]
    pub const fn mul_div(self, mul: Self, div: Self) -> Self {
        Self::saturating_from_raw(round::divide(Wide::product(self, mul).raw(), div.raw() as i64))
    }

    /// The value `share` of the way to `end`.
    #[inline]
    pub const fn lerp(self, end: Self, share: Self) -> Self {
        let span = end.raw() as i64 - self.raw() as i64;
        Self::saturating_from_raw(self.raw() as i64 + round::shift(span * share.raw() as i64, 16))
    }

    /// The nearest value to the square root. A negative number gives 0.
    #[inline]
    pub const fn sqrt(self) -> Self {
        if self.raw() < 0 {
            return Self::ZERO;
        }
        Self::from_raw(round::sqrt((self.raw() as u64) << 16) as i32)
    }

    /// The sine of an angle in radians. Exactly odd.
    #[inline]
    pub fn sin(self) -> Self {
        Rot::from_angle(self).to_vec2().y
    }

    /// The cosine of an angle in radians. Exactly even.
    #[inline]
    pub fn cos(self) -> Self {
        Rot::from_angle(self).to_vec2().x
    }

    /// The angle of the vector (`x`, `self`), from −π to π. That of (0, 0) is 0.
    #[inline]
    pub const fn atan2(self, x: Self) -> Self {
        trigonometry::atan2(self.raw(), x.raw())
    }

    /// e to the power of the value.
    pub fn exp(self) -> Self {
        Wide::from(self).exp().to_fx()
    }

    /// The natural logarithm. Zero and negative numbers give `MIN`.
    pub fn ln(self) -> Self {
        Wide::from(self).ln().to_fx()
    }

    /// The value to the power of `exponent`, with the special cases of [`Wide::pow`].
    pub fn pow(self, exponent: Self) -> Self {
        Wide::from(self).pow(exponent.into()).to_fx()
    }
}
