//! `Angle`: radians that keep their whole turns.

use fixed::types::I48F16;

use crate::operators::{operator, scalar};
use crate::trigonometry::{PI_Q60, phase};
use crate::{Fx, round};

/// An unwrapped angle in radians, anticlockwise, in Q48.16.
///
/// It has the resolution of [`Fx`], and room for 400,000 years at 10 rad/s.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Angle(I48F16);

scalar!(Angle, I48F16, i64, i128);
operator!(a: Angle * b: Fx => {
    Self::saturating_from_raw(round::shift_wide(i128::from(a.raw()) * i128::from(b.raw()), 16))
});

impl Angle {
    /// The angle of so many radians.
    #[inline]
    pub const fn from_fx(radians: Fx) -> Self {
        Self::from_raw(radians.raw() as i64)
    }

    /// The angle nearest to so many degrees.
    #[inline]
    pub const fn from_degrees(degrees: Fx) -> Self {
        let radians_q60 = degrees.raw() as i128 * (PI_Q60 / 180) as i128;
        Self::from_raw(round::shift_wide(radians_q60, 60) as i64)
    }

    /// The radians, clamped to the range of [`Fx`].
    #[inline]
    pub const fn to_fx(self) -> Fx {
        Fx::saturating_from_raw(self.raw())
    }

    /// The same direction in radians from −π to π.
    #[inline]
    pub const fn wrapped(self) -> Fx {
        let half_turns_q63 = phase(self.raw().unsigned_abs()) as i64;
        let radians = round::shift_wide(half_turns_q63 as i128 * PI_Q60 as i128, 63 + 60 - 16);
        Fx::from_raw(if self.raw() < 0 { -radians } else { radians } as i32)
    }
}

impl From<Fx> for Angle {
    #[inline]
    fn from(radians: Fx) -> Self {
        Self::from_fx(radians)
    }
}
