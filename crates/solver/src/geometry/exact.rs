//! Exact products and predicates on raw coordinates.

use core::ops::{Add, Mul, Sub};

use fixmunk_math::{Fx, Vec2};

/// How far rounding may have moved a point off a line: one raw unit for it, and one for the line.
pub const ROUNDING: Fx = Fx::from_raw(2);

/// A raw vector with room for the difference of any two points.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Offset {
    pub x: i64,
    pub y: i64,
}

impl Offset {
    pub fn between(from: Vec2, to: Vec2) -> Self {
        let along = |from: Fx, to: Fx| i64::from(to.raw()) - i64::from(from.raw());
        Self { x: along(from.x, to.x), y: along(from.y, to.y) }
    }

    pub fn dot(self, other: Self) -> i128 {
        i128::from(self.x) * i128::from(other.x) + i128::from(self.y) * i128::from(other.y)
    }

    pub fn cross(self, other: Self) -> i128 {
        i128::from(self.x) * i128::from(other.y) - i128::from(self.y) * i128::from(other.x)
    }

    pub fn squared(self) -> i128 {
        self.dot(self)
    }
}

impl Add for Offset {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Offset {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<i64> for Offset {
    type Output = Self;

    fn mul(self, factor: i64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

/// Twice the signed area of a triangle: positive when the path turns left at `b`. Under 2⁶⁴.
pub fn turn(a: Vec2, b: Vec2, c: Vec2) -> i128 {
    Offset::between(a, b).cross(Offset::between(a, c))
}

/// The start and end of each edge of a closed outline.
pub fn edges(outline: &[Vec2]) -> impl DoubleEndedIterator<Item = (Vec2, Vec2)> + Clone {
    let closing = outline.last().copied().zip(outline.first().copied());
    outline.windows(2).map(|pair| (pair[0], pair[1])).chain(closing)
}

/// Twice the signed area of a closed outline: positive when it runs anticlockwise.
pub fn doubled_area(outline: &[Vec2]) -> i128 {
    edges(outline).map(|(start, end)| turn(outline[0], start, end)).sum()
}

/// The order by x, then by y. The least point of a set is a corner of its hull.
pub fn rank(point: Vec2) -> (Fx, Fx) {
    (point.x, point.y)
}

/// Measures distances from one segment. A *gap* is a squared distance times the segment's squared
/// length, which needs no division and orders points as their distances do.
pub struct Ruler {
    start: Vec2,
    end: Vec2,
    span: Offset,
}

impl Ruler {
    pub fn new(start: Vec2, end: Vec2) -> Self {
        Self { start, end, span: Offset::between(start, end) }
    }

    /// The gap between the segment and `point`.
    pub fn gap(&self, point: Vec2) -> u128 {
        let along = self.span.dot(Offset::between(self.start, point));
        if along <= 0 {
            self.scaled(Offset::between(self.start, point).squared())
        } else if along >= self.span.squared() {
            self.scaled(Offset::between(self.end, point).squared())
        } else {
            self.line_gap(point)
        }
    }

    /// The gap between `point` and the endless line through the segment.
    pub fn line_gap(&self, point: Vec2) -> u128 {
        turn(self.start, self.end, point).unsigned_abs().pow(2)
    }

    /// The gap of a point at `distance`.
    pub fn gap_at(&self, distance: Fx) -> u128 {
        self.scaled(i128::from(distance.raw()).pow(2))
    }

    fn scaled(&self, squared_distance: i128) -> u128 {
        squared_distance.unsigned_abs().saturating_mul(self.span.squared().max(1).unsigned_abs())
    }
}
