//! `Vec2`: points, offsets and velocities.

use serde::{Deserialize, Serialize};

use crate::operators::vector;
use crate::{Fx, Rot, Wide, WideVec2, round};

/// A vector of two [`Fx`].
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(C)]
pub struct Vec2 {
    /// Rightwards.
    pub x: Fx,
    /// Upwards.
    pub y: Fx,
}

/// A [`Vec2`] from whole numbers or [`Fx`], as in `vec2(0, fx!(-9.81))`.
#[inline]
pub fn vec2(x: impl Into<Fx>, y: impl Into<Fx>) -> Vec2 {
    Vec2::new(x.into(), y.into())
}

vector!(Vec2, Fx);

impl Vec2 {
    /// (1, 0).
    pub const X: Self = Self::new(Fx::ONE, Fx::ZERO);
    /// (0, 1).
    pub const Y: Self = Self::new(Fx::ZERO, Fx::ONE);

    /// The vector with both components equal to `value`.
    #[inline]
    pub const fn splat(value: Fx) -> Self {
        Self::new(value, value)
    }

    /// The vector with these raw components.
    #[inline]
    pub const fn from_raw(x: i32, y: i32) -> Self {
        Self::new(Fx::from_raw(x), Fx::from_raw(y))
    }

    /// The exact dot product.
    #[inline]
    pub fn dot(self, other: Self) -> Wide {
        Wide::product(self.x, other.x) + Wide::product(self.y, other.y)
    }

    /// The exact cross product: positive when `other` points to the left of `self`.
    #[inline]
    pub fn cross(self, other: Self) -> Wide {
        Wide::product(self.x, other.y) - Wide::product(self.y, other.x)
    }

    /// The torque of `force` at the end of this lever arm, rounded once.
    #[inline]
    pub const fn cross_wide(self, force: WideVec2) -> Wide {
        let torque = self.x.raw() as i128 * force.y.raw() as i128
            - self.y.raw() as i128 * force.x.raw() as i128;
        Wide::saturating_from_raw(round::shift_wide(torque, 16))
    }

    /// The exact squared length.
    #[inline]
    pub fn length_squared(self) -> Wide {
        self.dot(self)
    }

    /// The nearest value to the length.
    #[inline]
    pub fn length(self) -> Fx {
        Fx::saturating_from_raw(round::sqrt(self.length_squared().raw() as u64) as i64)
    }

    /// The nearest value to the distance between two points.
    #[inline]
    pub fn distance(self, other: Self) -> Fx {
        (other - self).length()
    }

    /// The unit vector that points the same way, or `None` for (0, 0).
    #[inline]
    pub fn direction(self) -> Option<Rot> {
        Rot::normalize(self.x.raw().into(), self.y.raw().into()).map(|(direction, _)| direction)
    }

    /// The vector, shortened to `limit` if it is longer. A negative limit counts as 0.
    #[inline]
    pub fn clamp_length(self, limit: Fx) -> Self {
        let limit = limit.max(Fx::ZERO);
        if self.length_squared() <= Wide::product(limit, limit) {
            return self;
        }
        self.direction().map_or(self, |direction| direction.scale(limit))
    }

    /// The point `share` of the way to `end`.
    #[inline]
    pub const fn lerp(self, end: Self, share: Fx) -> Self {
        Self::new(self.x.lerp(end.x, share), self.y.lerp(end.y, share))
    }

    /// The lesser of each component.
    #[inline]
    pub fn min(self, other: Self) -> Self {
        Self::new(self.x.min(other.x), self.y.min(other.y))
    }

    /// The greater of each component.
    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y))
    }

    /// The magnitude of each component.
    #[inline]
    pub const fn abs(self) -> Self {
        Self::new(self.x.abs(), self.y.abs())
    }
}
