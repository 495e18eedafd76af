//! The shapes near a point.

use super::Query;
use crate::broad_phase::Site;
use crate::long::Long;
use crate::narrow_phase::Gap;
use crate::shape::Placed;
use crate::{Shape, ShapeId, Space};
use alloc::vec::Vec;
use fixmunk_math::{Aabb, Fx, Rot, Vec2};

/// The point of a shape's outline that is nearest to another point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PointHit {
    /// The shape.
    pub shape: ShapeId,
    /// The nearest point of its outline.
    pub point: Vec2,
    /// How far that is. Negative from inside.
    pub distance: Fx,
    /// The direction in which the distance grows.
    pub gradient: Rot,
}

impl Space {
    /// The shapes within `max_distance` of `point`, nearest first. With 0, those that contain it.
    pub fn point_query(
        &self,
        point: Vec2,
        max_distance: impl Into<Fx>,
        query: Query,
    ) -> Vec<PointHit> {
        let max_distance = max_distance.into();
        self.collect_sorted(Aabb::around(point).grown(max_distance.max(Fx::ZERO)), query, |site| {
            let hit = self.nearest_point(site, point);
            (hit.distance <= max_distance).then_some((hit.distance, hit))
        })
    }

    /// The first of [`point_query`](Self::point_query). A large `max_distance` costs no more than
    /// the distance to the answer calls for.
    pub fn point_query_nearest(
        &self,
        point: Vec2,
        max_distance: impl Into<Fx>,
        query: Query,
    ) -> Option<PointHit> {
        let max_distance = max_distance.into();
        let mut reach = self.units.metre.min(max_distance);
        loop {
            let nearest = self.point_query(point, reach, query).first().copied();
            if nearest.is_some() || reach == max_distance {
                return nearest;
            }
            reach = (reach * 4).min(max_distance);
        }
    }

    pub(super) fn nearest_point(&self, site: Site, point: Vec2) -> PointHit {
        let Gap { separation, normal, .. } =
            Gap::between(&self.placed(site), &Placed::circle(point.into(), 0), 0);
        let point = (Long::from(point) - Long::along(normal, separation)).to_vec2();
        PointHit {
            shape: self.shape_id(site),
            point,
            distance: Fx::saturating_from_raw(separation),
            gradient: normal,
        }
    }
}

impl Shape<'_> {
    /// The point of its outline that is nearest to `point`.
    pub fn point_query(self, point: Vec2) -> PointHit {
        self.space.nearest_point(self.record.site, point)
    }
}
