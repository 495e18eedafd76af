//! Geometry in 64 bits, for differences of positions that need not fit an `Fx`.

use core::ops::{Add, Neg, Sub};
use fixmunk_math::{Fx, Rot, Vec2};

/// A length in raw Q16.16 units, with 64 bits of range.
pub(crate) type Length = i64;

/// The raw value of `value`, widened.
#[inline(always)]
pub(crate) fn raw(value: Fx) -> i64 {
    value.raw().into()
}

/// Drops `bits` fractional bits, rounding to nearest.
#[inline(always)]
pub(crate) fn round(value: i64, bits: u32) -> i64 {
    (value + (1 << (bits - 1))) >> bits
}

/// `value · 2^power`, rounded to nearest with ties away from zero, so that mirror images agree.
#[inline(always)]
pub(crate) fn scale(value: i64, power: i32) -> i64 {
    if power >= 0 {
        value << power
    } else {
        round(value - i64::from(value < 0), power.unsigned_abs())
    }
}

/// Clamps `value` to ±`limit`.
#[inline(always)]
pub(crate) fn limit(value: i64, limit: i32) -> i32 {
    value.min(limit.into()).max(-i64::from(limit)) as i32
}

/// A vector of [`Length`]s. Its length must stay under 2³³, so that products with a [`Rot`] fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Long {
    pub x: Length,
    pub y: Length,
}

impl Long {
    /// The vector of this `length` in this `direction`.
    #[inline(always)]
    pub fn along(direction: Rot, length: Length) -> Self {
        let (cos, sin) = parts(direction);
        Self { x: round(cos * length, 30), y: round(sin * length, 30) }
    }

    /// Its component along `direction`, with 30 more fractional bits.
    #[inline(always)]
    pub fn fine_dot(self, direction: Rot) -> i64 {
        let (cos, sin) = parts(direction);
        self.x * cos + self.y * sin
    }

    /// `self × direction`, with 30 more fractional bits.
    #[inline(always)]
    pub fn fine_cross(self, direction: Rot) -> i64 {
        let (cos, sin) = parts(direction);
        self.x * sin - self.y * cos
    }

    /// Its component along `direction`.
    #[inline(always)]
    pub fn dot(self, direction: Rot) -> Length {
        round(self.fine_dot(direction), 30)
    }

    /// Its component along `direction` turned a quarter anticlockwise.
    #[inline(always)]
    pub fn beside(self, direction: Rot) -> Length {
        round(-self.fine_cross(direction), 30)
    }

    #[inline(always)]
    pub fn rotated(self, by: Rot) -> Self {
        let (cos, sin) = parts(by);
        Self {
            x: round(self.x * cos - self.y * sin, 30),
            y: round(self.x * sin + self.y * cos, 30),
        }
    }

    #[inline(always)]
    pub fn unrotated(self, by: Rot) -> Self {
        Self { x: self.dot(by), y: self.beside(by) }
    }

    /// Its direction and length. The zero vector points along x, as in Chipmunk.
    #[inline(always)]
    pub fn polar(self) -> (Rot, Length) {
        Rot::normalize(self.x, self.y).unwrap_or((Rot::IDENTITY, 0))
    }

    /// The larger of its components' sizes: within √2 of its length.
    #[inline(always)]
    pub fn span(self) -> Length {
        self.x.abs().max(self.y.abs())
    }

    /// Narrows it, saturating.
    #[inline(always)]
    pub fn to_vec2(self) -> Vec2 {
        Vec2::new(Fx::saturating_from_raw(self.x), Fx::saturating_from_raw(self.y))
    }
}

/// The cosine and sine of `rot`, in Q2.30.
#[inline(always)]
pub(crate) fn parts(rot: Rot) -> (i64, i64) {
    (rot.cos_raw().into(), rot.sin_raw().into())
}

/// Products of rotations for the narrow phase, which are quicker than `*` since they round ties upward.
pub(crate) trait Turn {
    fn turned(self, by: Rot) -> Rot;
    fn unturned(self, by: Rot) -> Rot;
}

impl Turn for Rot {
    #[inline(always)]
    fn turned(self, by: Rot) -> Rot {
        let (x, y) = parts(self);
        let Long { x, y } = Long { x, y }.rotated(by);
        Rot::from_raw(x as i32, y as i32)
    }

    #[inline(always)]
    fn unturned(self, by: Rot) -> Rot {
        self.turned(Rot::from_raw(by.cos_raw(), -by.sin_raw()))
    }
}

/// The cosine of the angle between two directions, in Q2.30.
#[inline(always)]
pub(crate) fn alignment(a: Rot, b: Rot) -> i64 {
    let (x, y) = parts(a);
    Long { x, y }.dot(b)
}

impl From<Vec2> for Long {
    #[inline(always)]
    fn from(vector: Vec2) -> Self {
        Self { x: raw(vector.x), y: raw(vector.y) }
    }
}

impl Add for Long {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Long {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Neg for Long {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { x: -self.x, y: -self.y }
    }
}
