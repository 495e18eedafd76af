//! `Wide`: the Q32.32 number of masses, moments, forces and exact products.

use fixed::types::I32F32;

use crate::operators::{operator, scalar};
use crate::{Fx, round};

/// A Q32.32 number: about ±2.1 billion, in steps of 2.3 × 10⁻¹⁰.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Wide(I32F32);

/// A [`Wide`] constant from a number literal. A literal out of range does not compile.
///
/// ```
/// use fixmunk_math::{Wide, wide};
/// assert_eq!(wide!(0.25) * 4, Wide::ONE);
/// ```
#[macro_export]
macro_rules! wide {
    ($number:literal) => {{
        const VALUE: $crate::Wide = $crate::Wide::from_literal(stringify!($number));
        VALUE
    }};
}

scalar!(Wide, I32F32, i64, i128);
operator!(a: Wide * b: Wide => Self::saturating_from_raw(round::shift_wide(a.raw_product(b), 32)));
operator!(a: Wide / b: Wide => a.mul_div(Self::ONE, b));
operator!(a: Wide * b: Fx => a * Self::from(b));
operator!(a: Wide / b: Fx => a / Self::from(b));

impl Wide {
    /// The value nearest to π.
    pub const PI: Self = wide!(3.14159265358979);

    /// The same value as `narrow`.
    #[inline]
    pub const fn from_fx(narrow: Fx) -> Self {
        Self::from_raw((narrow.raw() as i64) << 16)
    }

    /// The exact product.
    #[inline]
    pub const fn product(a: Fx, b: Fx) -> Self {
        Self::from_raw(a.raw() as i64 * b.raw() as i64)
    }

    /// The nearest [`Fx`], clamped to its range.
    #[inline]
    pub const fn to_fx(self) -> Fx {
        // The cap is far outside the range of `Fx`, and leaves room for the rounding.
        const CAP: i64 = 1 << 62;
        Fx::saturating_from_raw(round::shift(if self.raw() > CAP { CAP } else { self.raw() }, 16))
    }

    /// `self * mul / div`, rounded once.
    #[inline]
    pub const fn mul_div(self, mul: Self, div: Self) -> Self {
        Self::saturating_from_raw(round::divide_wide(self.raw_product(mul), div.raw() as i128))
    }

    /// The nearest value to the square root. A negative number gives 0.
    #[inline]
    pub const fn sqrt(self) -> Self {
        if self.raw() < 0 {
            return Self::ZERO;
        }
        Self::from_raw(round::sqrt_wide((self.raw() as u128) << 32) as i64)
    }

    /// The nearest value to the length of the vector (`self`, `other`).
    #[inline]
    pub const fn hypot(self, other: Self) -> Self {
        let square = self.raw_product(self) as u128 + other.raw_product(other) as u128;
        Self::saturating_from_raw(round::sqrt_wide(square) as i128)
    }

    /// The exact product in Q64.64.
    #[inline]
    const fn raw_product(self, other: Self) -> i128 {
        self.raw() as i128 * other.raw() as i128
    }
}

impl From<Fx> for Wide {
    #[inline]
    fn from(narrow: Fx) -> Self {
        Self::from_fx(narrow)
    }
}
