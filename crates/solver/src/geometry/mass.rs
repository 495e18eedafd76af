//! The area, centroid and spread of a convex polygon with a rounded rim.
//!
//! The shape is a fan of triangles, a rectangle on each edge, and a sector at each corner. Their
//! integrals are summed about the middle of the bounding box, in coordinates scaled up to 32 bits,
//! so that the relative error is the same at every size and place.

use alloc::vec::Vec;

use fixmunk_math::{Aabb, Fx, Rot, Vec2, Wide, round};

use super::exact::{Offset, doubled_area, edges};

/// How a shape of even density spreads its mass.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MassProperties {
    /// The area, rim included.
    pub area: Wide,
    /// The centre of mass.
    pub centroid: Vec2,
    /// The moment of inertia about the centroid, divided by the mass.
    pub gyration_squared: Wide,
}

/// The properties of everything within `radius` of a convex hull, which has one corner for a
/// circle and two for a capsule.
///
/// Either winding will do, and with no radius so will a concave outline. A segment without area
/// counts as a thin rod. No corners give zeros, and a negative radius counts as 0.
pub fn mass_properties(corners: &[Vec2], radius: Fx) -> MassProperties {
    let radius = radius.max(Fx::ZERO);
    let bounds = Aabb::from_points(corners.iter().copied());
    if corners.is_empty() {
        MassProperties::default()
    } else if bounds.min == bounds.max {
        let square = Wide::product(radius, radius);
        MassProperties {
            area: square * Wide::PI,
            centroid: bounds.min,
            gyration_squared: square / 2,
        }
    } else if doubled_area(corners) < 0 {
        integrate(&corners.iter().rev().copied().collect::<Vec<_>>(), radius, bounds)
    } else {
        integrate(corners, radius, bounds)
    }
}

fn integrate(corners: &[Vec2], radius: Fx, bounds: Aabb) -> MassProperties {
    let (origin, diagonal) = (bounds.centre(), Offset::between(bounds.min, bounds.max));
    let reach = (diagonal.x.max(diagonal.y) + 1) / 2 + i64::from(radius.raw());
    let zoom_bits = 32 - reach.ilog2();
    let zoom = 1 << zoom_bits;
    let local = |point| Offset::between(origin, point) * zoom;
    let sides = edges(corners).map(|(start, end)| (local(start), local(end)));

    let mut sums = Integrals::default();
    sides.clone().for_each(|(start, end)| sums.add_triangle(start, end));
    if radius > Fx::ZERO {
        sums.add_rim(sides, i64::from(radius.raw()) * zoom);
    }
    if sums.area <= 0 {
        let rod = Wide::saturating_from_raw(round::divide_wide(diagonal.squared(), 12));
        return MassProperties { area: Wide::ZERO, centroid: origin, gyration_squared: rod };
    }

    // Only an outline that crosses itself can reach the clamp.
    let mean = |sum| round::divide_wide(sum, sums.area).clamp(-1 << 48, 1 << 48) as i64;
    let centroid = Offset { x: mean(sums.x), y: mean(sums.y) };
    let spread = (i128::from(mean(sums.square)) << SQUARE_SHIFT) - centroid.squared();
    let unzoom = |origin: Fx, offset| {
        Fx::saturating_from_raw(i64::from(origin.raw()) + round::divide(offset, zoom))
    };
    let unzoom_square =
        |square| Wide::saturating_from_raw(round::divide_wide(square, 1 << (2 * zoom_bits)));
    MassProperties {
        area: unzoom_square(sums.area / 12),
        centroid: Vec2::new(unzoom(origin.x, centroid.x), unzoom(origin.y, centroid.y)),
        gyration_squared: unzoom_square(spread.max(0)),
    }
}

/// The bits dropped from a squared length before it is multiplied by an area.
const SQUARE_SHIFT: u32 = 24;

/// Twelve times the integrals of 1, x, y and x² + y² over the shape.
#[derive(Default)]
struct Integrals {
    area: i128,
    x: i128,
    y: i128,
    square: i128,
}

impl Integrals {
    /// Adds `weight` times each of the three terms.
    fn add(&mut self, weight: i128, area: i128, position: Offset, square: i128) {
        self.area += weight * area;
        self.x += weight * i128::from(position.x);
        self.y += weight * i128::from(position.y);
        self.square = self.square.saturating_add(weight * (square >> SQUARE_SHIFT));
    }

    /// The triangle between the origin and an edge.
    fn add_triangle(&mut self, a: Offset, b: Offset) {
        self.add(a.cross(b), 6, (a + b) * 2, a.squared() + a.dot(b) + b.squared());
    }

    fn add_rim(
        &mut self,
        sides: impl DoubleEndedIterator<Item = (Offset, Offset)> + Clone,
        radius: i64,
    ) {
        let sides = sides.filter_map(|(start, end)| {
            Some((start, end, Rot::normalize(end.x - start.x, end.y - start.y)?))
        });
        let Some((_, _, (mut before, _))) = sides.clone().next_back() else { return };
        let radius_squared = i128::from(radius).pow(2);
        let times_radius = |direction: Rot| {
            let scale =
                |unit: i32| round::shift_wide(i128::from(unit) * i128::from(radius), 30) as i64;
            Offset { x: scale(direction.cos_raw()), y: scale(direction.sin_raw()) }
        };
        for (start, end, (direction, length)) in sides {
            // The rectangle on the edge.
            let doubled_centre = start + end - times_radius(direction.perp());
            let square = 3 * doubled_centre.squared() + (end - start).squared() + radius_squared;
            self.add(i128::from(length) * i128::from(radius), 12, doubled_centre * 6, square);

            // The sector at its start, as if centred on the corner, and then its outward bulge.
            let doubled_area = (radius_squared * angle_between(before, direction)) >> 30;
            self.add(doubled_area, 6, start * 6, 6 * start.squared() + 3 * radius_squared);
            let bulge = times_radius(before) - times_radius(direction);
            self.add(radius_squared, 0, bulge * 4, 8 * start.dot(bulge));
            before = direction;
        }
    }
}

/// The unsigned angle between two directions, in Q30 radians.
fn angle_between(from: Rot, to: Rot) -> i128 {
    let turn = from.inverse() * to;
    let coarse = turn.angle();
    let rest = (Rot::from_angle(coarse).inverse() * turn).sin_raw();
    ((i128::from(coarse.raw()) << 14) + i128::from(rest)).abs()
}
