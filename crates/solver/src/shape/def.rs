//! What a shape is made from.

use super::Hull;
use crate::error::{Error, within, within_if_given};
use crate::macros::setters;
use crate::store::Keys;
use crate::{BodyKind, limits};
use alloc::vec::Vec;
use fixmunk_math::{Fx, Vec2, Wide, vec2};
use serde::{Deserialize, Serialize};

/// The form of a shape, in its body's frame, before it is rounded by a radius.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Geometry {
    /// A circle about this centre.
    Circle(Vec2),
    /// A line segment or, with a radius, a capsule.
    Segment(Vec2, Vec2),
    /// The convex hull of these points, which may come in any order.
    Polygon(Vec<Vec2>),
}

impl Geometry {
    /// The centre, the two ends, or the corners.
    pub fn points(&self) -> impl Iterator<Item = Vec2> {
        let (ends, corners) = match self {
            Self::Circle(centre) => ([Some(*centre), None], &[][..]),
            Self::Segment(a, b) => ([Some(*a), Some(*b)], &[][..]),
            Self::Polygon(corners) => ([None, None], &corners[..]),
        };
        ends.into_iter().flatten().chain(corners.iter().copied())
    }

    /// The same form with every point moved.
    #[must_use]
    pub fn map(&self, moved: impl Fn(Vec2) -> Vec2) -> Self {
        match self {
            Self::Circle(centre) => Self::Circle(moved(*centre)),
            Self::Segment(a, b) => Self::Segment(moved(*a), moved(*b)),
            Self::Polygon(corners) => Self::Polygon(corners.iter().copied().map(moved).collect()),
        }
    }
}

/// Decides which shapes may touch, and which a query sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Filter {
    /// Shapes of the same group pass through each other, unless it is 0, the default.
    pub group: u64,
    /// The categories that this shape is in, one bit each. Default: all.
    pub categories: u32,
    /// The categories that this shape collides with. Default: all.
    pub mask: u32,
}

impl Filter {
    /// Collides with everything.
    pub const ALL: Self = Self { group: 0, categories: u32::MAX, mask: u32::MAX };
    /// Collides with nothing.
    pub const NONE: Self = Self { group: 0, categories: 0, mask: 0 };

    /// Whether shapes with these two filters may touch.
    pub fn accepts(self, other: Self) -> bool {
        (self.group == 0 || self.group != other.group)
            && self.categories & other.mask != 0
            && other.categories & self.mask != 0
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::ALL
    }
}

/// The definition of a shape, for [`Space::add_shape`](crate::Space::add_shape).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShapeDef {
    /// Its rank among the shapes of its body. By default, one more than the largest there.
    pub key: Option<u64>,
    /// Its form.
    pub geometry: Geometry,
    /// A circle's radius, or the rounding added around a segment or polygon.
    pub radius: Fx,
    /// Mass for each unit of area. Default 1, for sensors too.
    pub density: Wide,
    /// Overrides the mass that its density gives.
    pub mass: Option<Wide>,
    /// A pair's friction is the product of its shapes'. Default 0.
    pub friction: Fx,
    /// A pair's elasticity is the product of its shapes'. Default 0.
    pub elasticity: Fx,
    /// The velocity of its surface, in the world's frame, as on a conveyor belt.
    pub surface_velocity: Vec2,
    /// A sensor raises events and calls handlers, but pushes nothing.
    pub sensor: bool,
    /// Makes it solid only to what comes from this direction, in its body's frame: `(0, 1)` is a
    /// platform that can be crossed from below.
    pub one_way: Option<Vec2>,
    /// What it may touch.
    pub filter: Filter,
    /// Selects its collision [handlers](crate::Handlers).
    pub collision_type: u32,
    /// Yours to use.
    pub user_data: u64,
}

impl ShapeDef {
    /// A shape of any form, rounded by `radius`.
    pub fn new(geometry: Geometry, radius: impl Into<Fx>) -> Self {
        Self {
            key: None,
            geometry,
            radius: radius.into(),
            density: Wide::ONE,
            mass: None,
            friction: Fx::ZERO,
            elasticity: Fx::ZERO,
            surface_velocity: Vec2::ZERO,
            sensor: false,
            one_way: None,
            filter: Filter::ALL,
            collision_type: 0,
            user_data: 0,
        }
    }

    /// A circle about the body's origin.
    pub fn circle(radius: impl Into<Fx>) -> Self {
        Self::new(Geometry::Circle(Vec2::ZERO), radius)
    }

    /// A line segment. Give it a [radius](Self::radius) to make a capsule.
    pub fn segment(a: Vec2, b: Vec2) -> Self {
        Self::new(Geometry::Segment(a, b), 0)
    }

    /// The convex hull of some points. Split a concave outline first, with
    /// [`convex_decomposition`](crate::geometry::convex_decomposition).
    pub fn polygon(points: impl Into<Vec<Vec2>>) -> Self {
        Self::new(Geometry::Polygon(points.into()), 0)
    }

    /// A box of this full width and height, centred on the body's origin.
    pub fn rectangle(width: impl Into<Fx>, height: impl Into<Fx>) -> Self {
        let (x, y) = (width.into() / 2, height.into() / 2);
        Self::polygon([vec2(-x, -y), vec2(x, -y), vec2(x, y), vec2(-x, y)])
    }

    /// Moves it within its body's frame.
    #[must_use]
    pub fn offset(self, offset: Vec2) -> Self {
        Self { geometry: self.geometry.map(|point| point + offset), ..self }
    }

    /// Sets its key.
    #[must_use]
    pub fn key(self, key: u64) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Makes it a sensor.
    #[must_use]
    pub fn sensor(self) -> Self {
        Self { sensor: true, ..self }
    }

    /// Sets its filter's group.
    #[must_use]
    pub fn group(mut self, group: u64) -> Self {
        self.filter.group = group;
        self
    }

    /// Sets its collision type.
    #[must_use]
    pub fn collision_type(self, collision_type: u32) -> Self {
        Self { collision_type, ..self }
    }

    setters! {
        /// Sets its radius.
        radius: Fx,
        /// Sets its density.
        density: Wide,
        /// Overrides the mass that its density gives.
        mass: Wide,
        /// Sets its friction.
        friction: Fx,
        /// Sets its elasticity.
        elasticity: Fx,
        /// Sets the velocity of its surface.
        surface_velocity: Vec2,
        /// Makes it solid only to what comes from this direction.
        one_way: Vec2,
        /// Sets its filter.
        filter: Filter,
    }

    /// Its key, or else the one after the `largest` on its body.
    pub(super) fn key_after(&self, largest: Option<u64>) -> Result<u64, Error> {
        self.key.map_or_else(|| Keys::after(largest), Ok)
    }

    /// Checks it for a body of this kind, and tidies its geometry.
    pub(super) fn hull(&mut self, kind: BodyKind) -> Result<Hull, Error> {
        self.validate()?;
        Hull::new(&mut self.geometry, self.radius, kind.reach())
    }

    /// Checks everything but the geometry, which [`Hull`] checks.
    pub(crate) fn validate(&self) -> Result<(), Error> {
        within("density", self.density, Wide::ZERO..=*limits::MASS.end())?;
        within_if_given("mass", self.mass, Wide::ZERO..=*limits::MASS.end())?;
        within("friction", self.friction, limits::FRICTION)?;
        within("elasticity", self.elasticity, limits::ELASTICITY)?;
        if self.one_way == Some(Vec2::ZERO) { Err(Error::Zero("one_way")) } else { Ok(()) }
    }
}
