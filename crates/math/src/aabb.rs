//! `Aabb`: axis-aligned boxes.

use core::fmt;

use serde::{Deserialize, Serialize};

use crate::{Fx, Vec2};

/// An axis-aligned box that includes its edges. The default is [`Self::EMPTY`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(C)]
pub struct Aabb {
    /// The bottom-left corner.
    pub min: Vec2,
    /// The top-right corner.
    pub max: Vec2,
}

impl Aabb {
    /// The box that overlaps nothing, and changes nothing in a union.
    pub const EMPTY: Self = Self::new(Vec2::splat(Fx::MAX), Vec2::splat(Fx::MIN));

    /// The box between a bottom-left and a top-right corner.
    #[inline]
    pub const fn new(min: Vec2, max: Vec2) -> Self {
        Self { min, max }
    }

    /// The box that holds one point.
    #[inline]
    pub const fn around(point: Vec2) -> Self {
        Self::new(point, point)
    }

    /// The least box that holds all the points.
    #[inline]
    pub fn from_points(points: impl IntoIterator<Item = Vec2>) -> Self {
        points.into_iter().map(Self::around).fold(Self::EMPTY, Self::union)
    }

    /// Whether the box holds no point.
    #[inline]
    pub const fn is_empty(self) -> bool {
        !in_order(self.min, self.max)
    }

    /// The least box that holds both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// The part that both boxes share, which may be empty.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max))
    }

    /// Whether the boxes share a point. Touching counts.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// Whether all of `other` is inside.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        in_order(self.min, other.min) & in_order(other.max, self.max)
    }

    /// Whether the point is inside or on an edge.
    #[inline]
    pub const fn contains_point(self, point: Vec2) -> bool {
        self.contains(Self::around(point))
    }

    /// The box with each edge moved outwards by `margin`.
    #[inline]
    pub fn grown(self, margin: Fx) -> Self {
        Self::new(self.min - Vec2::splat(margin), self.max + Vec2::splat(margin))
    }

    /// The box moved by `offset`.
    #[inline]
    pub fn translated(self, offset: Vec2) -> Self {
        Self::new(self.min + offset, self.max + offset)
    }

    /// The middle. Moving the box moves it by exactly as much.
    #[inline]
    pub const fn centre(self) -> Vec2 {
        self.min.lerp(self.max, Fx::HALF)
    }

    /// The width and height.
    #[inline]
    pub fn size(self) -> Vec2 {
        (self.max - self.min).max(Vec2::ZERO)
    }
}

#[inline]
const fn in_order(low: Vec2, high: Vec2) -> bool {
    (low.x.raw() <= high.x.raw()) & (low.y.raw() <= high.y.raw())
}

impl Default for Aabb {
    #[inline]
    fn default() -> Self {
        Self::EMPTY
    }
}

impl fmt::Display for Aabb {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} to {}", self.min, self.max)
    }
}
