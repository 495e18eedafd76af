//! Questions about what is where. Answers come nearest first, or else in key order.

mod overlap;
mod point;
mod segment;

pub use overlap::{Overlap, Probe};
pub use point::PointHit;

use crate::broad_phase::{Cover, Site};
use crate::shape::Rank;
use crate::{Filter, ShapeId, Space};
use alloc::vec::Vec;
use fixmunk_math::{Aabb, Fx, Rot, Vec2};

/// Which shapes a query sees. The default is every shape but sensors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Query {
    /// It sees the shapes that a shape with this filter would touch.
    pub filter: Filter,
    /// Whether it sees sensors.
    pub sensors: bool,
}

impl Query {
    /// Sees sensors too.
    pub const ALL: Self = Self { filter: Filter::ALL, sensors: true };
}

impl From<Filter> for Query {
    fn from(filter: Filter) -> Self {
        Self { filter, sensors: false }
    }
}

/// Where a segment, or a shape that is cast, first meets a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    /// The shape that was hit.
    pub shape: ShapeId,
    /// How far the query had gone.
    pub distance: Fx,
    /// The point that was hit, on the shape's outline.
    pub point: Vec2,
    /// The shape's outward normal there.
    pub normal: Rot,
    /// Whether the query began in or on the shape. Then `distance` is 0, `point` is where it began,
    /// and `normal` is the shortest way out.
    pub started_inside: bool,
}

impl Space {
    /// The shapes whose [boxes](crate::Shape::bounds) overlap `bounds`, in key order.
    #[doc(alias("bb_query"))]
    pub fn box_query(&self, bounds: Aabb, query: Query) -> Vec<ShapeId> {
        self.collect_sorted(bounds, query, |site| Some(((), self.shape_id(site))))
    }

    /// Visits each shape that `query` sees and whose box overlaps `bounds`, in no defined order.
    fn each_in(&self, bounds: Aabb, query: Query, mut visit: impl FnMut(Site)) {
        let mut consider = |site: Site| {
            if self.broad_phase[site].bounds.overlaps(bounds) && self.sees(query, site) {
                visit(site);
            }
        };
        self.broad_phase
            .moving
            .each_near(self.backend, bounds, |index| consider(Site::moving(index)));
        self.broad_phase
            .fixed
            .each_near(self.backend, bounds, |index| consider(Site::fixed(index)));
    }

    /// What `test` finds among the shapes in `bounds`, in the order that it gives and then in key order.
    fn collect_sorted<K: Ord + Copy, T>(
        &self,
        bounds: Aabb,
        query: Query,
        test: impl Fn(Site) -> Option<(K, T)>,
    ) -> Vec<T> {
        let mut found = Vec::new();
        self.each_in(bounds, query, |site| {
            found.extend(test(site).map(|(key, item)| ((key, self.rank(site)), item)))
        });
        sorted(found)
    }

    #[inline(always)]
    pub(crate) fn sees(&self, query: Query, site: Site) -> bool {
        if Some(self.broad_phase[site].cover) <= Cover::pierced_by(query.filter) {
            return true;
        }
        let def = &self.shape_at(site).def;
        query.filter.accepts(def.filter) && (query.sensors || !def.sensor)
    }

    fn rank(&self, site: Site) -> Rank {
        self.shape_at(site).rank
    }

    fn shape_id(&self, site: Site) -> ShapeId {
        ShapeId(self.shapes.handle(self.broad_phase[site].shape))
    }
}

fn sorted<K: Ord + Copy, T>(mut found: Vec<(K, T)>) -> Vec<T> {
    found.sort_unstable_by_key(|&(key, _)| key);
    found.into_iter().map(|(_, item)| item).collect()
}
