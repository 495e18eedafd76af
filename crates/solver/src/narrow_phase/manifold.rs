//! The one or two points at which a pair is held apart.

use super::gap::{Facing, Feature, Gap};
use crate::long::{Length, Long};
use crate::shape::Placed;
use fixmunk_math::Rot;

/// A point of a [`Manifold`].
#[derive(Clone, Copy)]
pub(crate) struct Point {
    /// In the world, midway between the two outlines.
    pub position: Long,
    pub separation: Length,
}

/// Where two hulls touch, or will.
#[derive(Clone, Copy)]
pub(crate) struct Manifold {
    /// From `a` to `b`.
    pub normal: Rot,
    pub first: Point,
    /// Further along the tangent, which is the normal turned anticlockwise. It may still be far
    /// from touching: it is there to catch a tilted face as it lands.
    pub second: Option<Point>,
}

impl Manifold {
    /// The points for a measured `gap`. Two that are within `merge` of each other become one.
    #[inline(always)]
    pub fn new(a: &Placed, b: &Placed, gap: &Gap, merge: Length) -> Self {
        match gap.feature {
            Feature::Point(position) => Self {
                normal: gap.normal,
                first: Point { position, separation: gap.separation },
                second: None,
            },
            Feature::Edges { of_b: false, facing } => {
                Self::clip(&facing, a.radius, b.radius, merge)
            }
            Feature::Edges { of_b: true, facing } => {
                Self::clip(&facing, b.radius, a.radius, merge).reversed()
            }
        }
    }

    /// The manifold from `ground` to `rider` on the edge of `ground` that faces `up`, if it has such
    /// an edge and part of `rider` is over it.
    pub fn on_edge(ground: &Placed, rider: &Placed, up: Rot, merge: Length) -> Option<Self> {
        let edge = ground.edge_facing(up)?;
        let facing = (!rider.corners.is_empty()).then(|| Facing::new(ground, edge, rider))?;
        (!facing.misses()).then(|| Self::clip(&facing, ground.radius, rider.radius, merge))
    }

    /// The same contact, seen from the other hull.
    #[inline(always)]
    pub fn reversed(self) -> Self {
        let (first, second) =
            self.second.map_or((self.first, None), |second| (second, Some(self.first)));
        Self { normal: -self.normal, first, second }
    }

    /// The point that overlaps most.
    #[inline(always)]
    pub fn deepest(&self) -> Point {
        self.second.filter(|second| second.separation < self.first.separation).unwrap_or(self.first)
    }

    /// Cuts the facing edge down to the part that lies over the first edge.
    #[inline(always)]
    fn clip(facing: &Facing, radius: Length, other_radius: Length, merge: Length) -> Self {
        let [low, high] = facing.ends;
        let clip = |end: Long| {
            let y = end.y.clamp(0, facing.length).max(low.y).min(high.y);
            // Both factors are under 2³¹, since they lie within one hull.
            let x = if y == end.y || high.y <= low.y {
                end.x
            } else {
                low.x + (high.x - low.x) * (y - low.y) / (high.y - low.y)
            };
            let separation = x - radius - other_radius;
            let position =
                facing.start + Long { x: radius + separation / 2, y }.rotated(facing.normal);
            (y, Point { position, separation })
        };
        let ((from, first), (to, second)) = (clip(low), clip(high));
        let both = Self { normal: facing.normal, first, second: Some(second) };
        if to - from > merge { both } else { Self { first: both.deepest(), second: None, ..both } }
    }
}
