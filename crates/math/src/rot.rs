//! `Rot`: a Q2.30 unit vector, which is both a rotation and a normal.

use core::fmt;
use core::ops::Neg;

use fixed::types::I2F30;
use serde::{Deserialize, Serialize};

use crate::operators::operator;
use crate::text::{debug_as_display, decimal_text, write_pair};
use crate::{Angle, Fx, Vec2, Wide, WideVec2, round, trigonometry};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
struct Component(I2F30);

decimal_text!(Component, I2F30, i32);

/// A unit vector in Q2.30: a direction, or the rotation that takes the x axis to it.
///
/// It is right to a ten-thousandth of a millimetre at 100 m, where a Q16.16 sine is 1.5 mm out.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(C)]
pub struct Rot {
    cos: Component,
    sin: Component,
}

impl Rot {
    /// The raw value of a component that is 1.
    pub const ONE: i32 = 1 << 30;
    /// No rotation, or the direction of the x axis.
    pub const IDENTITY: Self = Self::from_raw(Self::ONE, 0);

    /// The vector with these Q2.30 components. Results mean nothing unless it [`Self::is_unit`].
    #[inline]
    pub const fn from_raw(cos: i32, sin: i32) -> Self {
        Self { cos: Component(I2F30::from_bits(cos)), sin: Component(I2F30::from_bits(sin)) }
    }

    /// The rotation by an angle, within 2 units of Q2.30. The opposite angle gives the exact inverse.
    #[inline]
    pub fn from_angle(angle: impl Into<Angle>) -> Self {
        let (cos, sin) = trigonometry::cos_sin(angle.into().raw());
        Self::from_raw(cos, sin)
    }

    /// The cosine, or x component, in Q2.30.
    #[inline]
    pub const fn cos_raw(self) -> i32 {
        self.cos.0.to_bits()
    }

    /// The sine, or y component, in Q2.30.
    #[inline]
    pub const fn sin_raw(self) -> i32 {
        self.sin.0.to_bits()
    }

    /// Whether the length is within 64 units of 1, which leaves room for a few products.
    #[inline]
    pub const fn is_unit(self) -> bool {
        let (cos, sin) = (self.cos_raw() as i64, self.sin_raw() as i64);
        ((cos * cos) as u64 + (sin * sin) as u64).abs_diff(1 << 60) <= 64 << 31
    }

    /// The angle from the x axis, from −π to π.
    #[inline]
    pub const fn angle(self) -> Fx {
        trigonometry::atan2(self.sin_raw(), self.cos_raw())
    }

    /// The opposite rotation.
    #[inline]
    pub const fn inverse(self) -> Self {
        Self::from_raw(self.cos_raw(), self.sin_raw().wrapping_neg())
    }

    /// The direction a quarter turn anticlockwise.
    #[inline]
    pub const fn perp(self) -> Self {
        Self::from_raw(self.sin_raw().wrapping_neg(), self.cos_raw())
    }

    /// `vector` turned by this rotation.
    #[inline]
    pub const fn rotate(self, vector: Vec2) -> Vec2 {
        self.inverse().unrotate(vector)
    }

    /// `vector` turned back by this rotation.
    #[inline]
    pub const fn unrotate(self, vector: Vec2) -> Vec2 {
        Vec2::new(self.dot(vector), self.cross(vector))
    }

    /// How far `vector` reaches along this direction.
    #[inline]
    pub const fn dot(self, vector: Vec2) -> Fx {
        Fx::saturating_from_raw(self.project(vector.x.raw(), vector.y.raw()))
    }

    /// How far `vector` reaches to the left of this direction.
    #[inline]
    pub const fn cross(self, vector: Vec2) -> Fx {
        self.perp().dot(vector)
    }

    /// The vector of this direction and the given length.
    #[inline]
    pub const fn scale(self, length: Fx) -> Vec2 {
        self.rotate(Vec2::new(length, Fx::ZERO))
    }

    /// [`Self::scale`] for a force or an impulse.
    #[inline]
    pub fn scale_wide(self, length: Wide) -> WideVec2 {
        let scale = |unit: i32| {
            let product = i128::from(unit) * i128::from(length.raw());
            Wide::saturating_from_raw(round::shift_wide(product, 30))
        };
        WideVec2::new(scale(self.cos_raw()), scale(self.sin_raw()))
    }

    /// [`Self::rotate`] for a force or an impulse.
    #[inline]
    pub fn rotate_wide(self, vector: WideVec2) -> WideVec2 {
        self.scale_wide(vector.x) + self.perp().scale_wide(vector.y)
    }

    /// The nearest [`Vec2`].
    #[inline]
    pub const fn to_vec2(self) -> Vec2 {
        self.scale(Fx::ONE)
    }

    /// The dot product with a raw vector, in that vector's format. A unit vector cannot wrap.
    #[inline]
    const fn project(self, x: i32, y: i32) -> i64 {
        let (cos, sin) = (self.cos_raw() as i64, self.sin_raw() as i64);
        round::shift((cos * x as i64).wrapping_add(sin * y as i64), 30)
    }
}

operator!(a: Rot * b: Rot => {
    let (back, cos, sin) = (a.inverse(), b.cos_raw(), b.sin_raw());
    Self::from_raw(back.project(cos, sin) as i32, back.perp().project(cos, sin) as i32)
});

/// The opposite direction.
impl Neg for Rot {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        self.perp().perp()
    }
}

impl Default for Rot {
    #[inline]
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl fmt::Display for Rot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_pair(formatter, self.cos, self.sin)
    }
}

debug_as_display!(Rot);
