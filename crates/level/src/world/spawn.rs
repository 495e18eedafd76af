//! Finds a place for a guest, in a level that has no players to copy.

use fixmunk_math::{Aabb, Vec2, vec2};
use fixmunk_solver::{BodyKind, Query};

use crate::World;

/// How many metres from the middle it looks.
const REACH: i32 = 32;

impl World {
    /// The point nearest to the level's middle with a clear metre all round it, by a grid of metres,
    /// or else the middle itself. Of two that are as near, the upper wins.
    pub(super) fn free_place(&mut self) -> Vec2 {
        let (middle, metre) = (self.middle(), self.level.settings.length_unit);
        let mut places = (0..=REACH).flat_map(ring).map(|offset| middle + offset * metre);
        let free = places.find(|&place| {
            let near = self.space.point_query(place, metre, Query::default()).len();
            self.work += 1 + near as u64;
            near == 0
        });
        self.work += self.space.shape_count() as u64;
        free.unwrap_or(middle)
    }

    /// The middle of the static shapes, and of the places where the level puts all else.
    fn middle(&self) -> Vec2 {
        let loose = self.level.bodies.values().map(|body| body.def);
        let loose = loose.filter(|def| def.properties.kind != BodyKind::Static);
        let copies = self.level.parts.values().map(|copy| copy.position);
        let placed = Aabb::from_points(loose.map(|def| def.position).chain(copies));
        let fixed = self.space.shapes().filter(|shape| shape.body().kind() == BodyKind::Static);
        let all = fixed.map(|shape| shape.bounds()).fold(placed, Aabb::union);
        if all.is_empty() { Vec2::ZERO } else { all.centre() }
    }
}

/// The points that are so many steps along the axes from the origin, from the top down.
fn ring(steps: i32) -> impl Iterator<Item = Vec2> {
    (-steps..=steps).rev().flat_map(move |y| [1, -1].map(|side| vec2(side * (steps - y.abs()), y)))
}
