//! The one form that every shape takes: a convex hull of one, two or more corners, with a radius.

use super::Geometry;
use crate::error::{Error, within};
use crate::geometry::{MassProperties, convex_hull, mass_properties};
use crate::lanes::{Four, Simd};
use crate::limits;
use crate::long::{Length, Long, alignment, raw};
use alloc::boxed::Box;
use alloc::vec::Vec;
use fixmunk_math::{Aabb, Fx, Rot, Vec2};

/// A corner of a hull, and the edge that runs anticlockwise from it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corner {
    /// Relative to the hull's centroid.
    pub point: Vec2,
    /// The edge's outward normal.
    pub normal: Rot,
    pub edge_length: Fx,
    /// Of the whole hull: the distance from the centroid to the nearest edge, and whether it is a
    /// parallelogram. They are here so that a placed hull needs only its corners.
    pub core_radius: Fx,
    of_parallelogram: bool,
}

/// A shape's geometry, ready for the narrow phase.
#[derive(Clone, Debug)]
pub(crate) struct Hull {
    /// A circle has none. A segment has two, whose edges are its two sides.
    pub corners: Box<[Corner]>,
    pub radius: Fx,
    pub mass: MassProperties,
}

impl Hull {
    /// Checks `geometry` and tidies it, to its anticlockwise hull if it is a polygon. It may
    /// extend `reach` from its origin.
    pub fn new(geometry: &mut Geometry, radius: Fx, reach: Fx) -> Result<Self, Error> {
        let least =
            if matches!(geometry, Geometry::Circle(_)) { limits::MIN_RADIUS } else { Fx::ZERO };
        within("radius", radius, least..=reach)?;
        Self::check_reach(geometry, radius, reach)?;
        match geometry {
            Geometry::Polygon(points) => *points = convex_hull(points)?,
            Geometry::Segment(a, b) if a == b && radius < limits::MIN_RADIUS => {
                return Err(Error::Zero("a segment's length"));
            }
            _ => {}
        }
        let mut points: Vec<Vec2> = geometry.points().collect();
        points.dedup();
        if points.len() > limits::MAX_CORNERS {
            let limit = limits::MAX_CORNERS as u64;
            return Err(Error::TooMany { what: "corners on a polygon", limit });
        }
        let mass = mass_properties(&points, radius);
        let of_parallelogram = matches!(points[..], [a, b, c, d] if a - mass.centroid == mass.centroid - c && b - mass.centroid == mass.centroid - d);
        let ends = points.iter().cycle().skip(1);
        let corners =
            points.iter().zip(ends).filter(|(start, end)| start != end).map(|(&start, &end)| {
                let (direction, length) = Long::from(end - start).polar();
                let edge_length = Fx::saturating_from_raw(length);
                Corner {
                    point: start - mass.centroid,
                    normal: -direction.perp(),
                    edge_length,
                    core_radius: Fx::ZERO,
                    of_parallelogram,
                }
            });
        let mut corners: Box<[Corner]> = corners.collect();
        let to_edges = corners.iter().map(|corner| corner.normal.dot(corner.point));
        let core_radius = to_edges.min().unwrap_or_default().max(Fx::ZERO);
        corners.iter_mut().for_each(|corner| corner.core_radius = core_radius);
        Ok(Self { corners, radius, mass })
    }

    /// Refuses a shape that extends further than `reach` from its body's origin.
    pub fn check_reach(geometry: &Geometry, radius: Fx, reach: Fx) -> Result<(), Error> {
        let farthest = geometry.points().map(Vec2::length).max().unwrap_or_default();
        within("a shape's reach from its body's origin", farthest + radius, Fx::ZERO..=reach)
    }

    /// The distance from `pivot`, in the body's frame, to the farthest corner or a circle's centre.
    /// No part of the outline moves further than this for each radian that the body turns.
    pub fn swing(&self, pivot: Vec2) -> Fx {
        let offset = self.mass.centroid - pivot;
        let corners = self.corners.iter().map(|corner| (offset + corner.point).length());
        corners.max().unwrap_or_else(|| offset.length())
    }

    /// The distance from the centroid to the nearest point of the outline.
    pub fn inner_radius(&self) -> Fx {
        self.corners.first().map_or(Fx::ZERO, |corner| corner.core_radius) + self.radius
    }

    /// The hull on a body whose origin is at `position`.
    pub fn placed(&self, position: Vec2, rot: Rot) -> Placed<'_> {
        let centre = Long::from(position) + Long::from(self.mass.centroid).rotated(rot);
        Placed { corners: &self.corners, radius: raw(self.radius), centre, rot }
    }
}

/// A hull somewhere in the world.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub corners: &'a [Corner],
    pub radius: Length,
    pub centre: Long,
    pub rot: Rot,
}

impl Placed<'_> {
    /// A circle, or with no radius a point.
    pub fn circle(centre: Long, radius: Length) -> Self {
        Self { corners: &[], radius, centre, rot: Rot::IDENTITY }
    }

    /// A point of the world, in the hull's frame.
    #[inline(always)]
    pub fn local(&self, point: Long) -> Long {
        (point - self.centre).unrotated(self.rot)
    }

    /// A point of the hull's frame, in the world.
    #[inline(always)]
    pub fn world(&self, point: Long) -> Long {
        self.centre + point.rotated(self.rot)
    }

    /// Its first two corners, if it has four and the others are exactly opposite them, as a box's are.
    #[inline(always)]
    pub fn half_of_parallelogram(&self) -> Option<&[Corner; 2]> {
        self.corners.first_chunk().filter(|[first, _]| first.of_parallelogram)
    }

    /// The corner after `index`.
    #[inline(always)]
    pub fn next(&self, index: usize) -> &Corner {
        &self.corners
            [core::hint::select_unpredictable(index + 1 == self.corners.len(), 0, index + 1)]
    }

    /// The edge whose normal is nearest to `direction`, if that is within about 5°.
    pub fn edge_facing(&self, direction: Rot) -> Option<usize> {
        let local = self.rot.inverse() * direction;
        let edges = self
            .corners
            .iter()
            .enumerate()
            .map(|(edge, corner)| (alignment(corner.normal, local), edge));
        edges.max().filter(|&(cosine, _)| cosine > (1 << 30) - (1 << 22)).map(|(_, edge)| edge)
    }

    /// How far it extends from `origin` in `direction`.
    pub fn reach(&self, origin: Long, direction: Rot) -> Length {
        let local = self.rot.inverse() * direction;
        let corners = self.corners.iter().map(|corner| Long::from(corner.point).dot(local));
        (self.centre - origin).dot(direction) + corners.max().unwrap_or(0) + self.radius
    }

    #[inline(always)]
    pub fn bounds(&self, simd: impl Simd) -> Aabb {
        let (cos, sin) = (self.rot.cos_raw(), self.rot.sin_raw());
        let (along, across) =
            (Four::new(simd, [cos, sin, -cos, -sin]), Four::new(simd, [-sin, cos, sin, -cos]));
        // How far a corner is from the centre: to the right, up, to the left and down.
        let mut reach = along.all(0);
        let half = self.half_of_parallelogram();
        for Corner { point, .. } in half.map_or(self.corners, |half| half) {
            let sum =
                along.times(along.all(point.x.raw())) + across.times(along.all(point.y.raw()));
            reach = reach.max(sum.round(30));
        }
        let reach = reach.swapped().max(reach & along.all(-i32::from(half.is_some())));
        let centre = Four::from_box(simd, Aabb::around(self.centre.to_vec2()));
        centre.lowered(reach + along.all(self.radius as i32)).to_box()
    }
}
