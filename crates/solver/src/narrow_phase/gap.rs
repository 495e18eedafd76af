//! The separation of two hulls, and the features that decide it.

use crate::long::{Length, Long, Turn, parts, raw, round};
use crate::shape::{Corner, Placed};
use core::hint::select_unpredictable;
use fixmunk_math::Rot;

/// What rounding can add to the height of a corner, in raw units.
pub(crate) const ROUNDING: Length = 4;

/// How two hulls lie to each other.
#[derive(Clone, Copy)]
pub(crate) struct Gap {
    /// Negative when they overlap. It is their distance, except that between two sharp corners it
    /// may be less.
    pub separation: Length,
    /// From `a` to `b`. Along it, they are `separation` apart.
    pub normal: Rot,
    pub(super) feature: Feature,
}

#[derive(Clone, Copy)]
pub(super) enum Feature {
    /// One point of the world, midway between the outlines.
    Point(Long),
    /// An edge of `b`, if `of_b`, or else of `a`, and the other hull's edge that faces it.
    Edges { of_b: bool, facing: Facing },
}

/// An edge, and an edge of another hull measured against it. Radii are left out.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    /// Where the first edge starts, in the world.
    pub start: Long,
    pub normal: Rot,
    pub length: Length,
    /// The other edge's ends, lower `y` first: `x` is height above the first edge, `y` the way along.
    pub ends: [Long; 2],
}

impl Facing {
    /// Pairs edge `edge` of `owner` with the edge of `other` that faces it most squarely.
    #[inline(always)]
    pub fn new(owner: &Placed, edge: usize, other: &Placed) -> Self {
        let corner = &owner.corners[edge];
        let (start, normal) = (owner.world(corner.point.into()), corner.normal.turned(owner.rot));
        let to_edge = other.rot.unturned(normal);
        let (cos, sin) = parts(to_edge);
        let mut squarest = (i64::MAX, 0);
        for (index, corner) in other.corners.iter().enumerate() {
            let agreement = Long { x: cos, y: -sin }.fine_dot(corner.normal);
            squarest = select_unpredictable(agreement < squarest.0, (agreement, index), squarest);
        }
        let centre = (other.centre - start).unrotated(normal);
        let measure = |point| centre + Long::from(point).rotated(to_edge);
        let ends =
            [measure(other.next(squarest.1).point), measure(other.corners[squarest.1].point)];
        Self { start, normal, length: raw(corner.edge_length), ends }
    }

    /// Whether no part of the other edge lies over the first.
    #[inline(always)]
    pub fn misses(&self) -> bool {
        self.ends[0].y > self.length || self.ends[1].y < 0
    }

    /// The way from an end of the first edge to the other edge, if that is the shortest way
    /// between them and it ends at a corner too. In the frame of `ends`.
    #[inline(always)]
    fn corner_to_corner(&self) -> Option<(Long, Long)> {
        [(0, 1), (1, 0)].into_iter().find_map(|(this, other)| {
            let end = self.ends[this];
            let from = Long { x: 0, y: end.y.clamp(0, self.length) };
            let (way, onward) = (end - from, self.ends[other] - end);
            let recedes = i128::from(way.x) * i128::from(onward.x)
                + i128::from(way.y) * i128::from(onward.y)
                >= 0;
            (way.y != 0 && recedes).then_some((from, way))
        })
    }
}

impl Gap {
    /// Measures two hulls. An edge of `b` is chosen unless one of `a` is better by `slack`, so that
    /// a resting pair does not flip between them.
    #[inline(always)]
    pub fn between(a: &Placed, b: &Placed, slack: Length) -> Self {
        Self::within(a, b, slack, Length::MAX / 2).expect("no two hulls are that far apart")
    }

    /// The same, but it may give up once it is plain that they are further apart than `reach`. It
    /// then says how far at least.
    #[inline(always)]
    pub fn within(a: &Placed, b: &Placed, slack: Length, reach: Length) -> Result<Self, Length> {
        let radii = a.radius + b.radius;
        let reach = reach + radii;
        let gap = match (a.corners.is_empty(), b.corners.is_empty()) {
            (true, true) => {
                let (normal, distance) = (b.centre - a.centre).polar();
                not_past(reach, distance)
                    .map(|_| Self::at_point(a.centre, normal, distance, a.radius, b.radius))
            }
            (false, true) => Self::hull_to_circle(a, b, reach),
            (true, false) => Self::hull_to_circle(b, a, reach).map(Self::reversed),
            (false, false) => Self::between_hulls(a, b, slack, reach),
        };
        gap.map_err(|distance| distance - radii)
    }

    /// The gap between a rounded point at `from` and another, `distance` along `normal`.
    #[inline(always)]
    fn at_point(
        from: Long,
        normal: Rot,
        distance: Length,
        radius_a: Length,
        radius_b: Length,
    ) -> Self {
        let separation = distance - radius_a - radius_b;
        let point = from + Long::along(normal, radius_a + separation / 2);
        Self { separation, normal, feature: Feature::Point(point) }
    }

    #[inline(always)]
    fn reversed(self) -> Self {
        Self { normal: -self.normal, ..self }
    }

    fn hull_to_circle(hull: &Placed, circle: &Placed, reach: Length) -> Result<Self, Length> {
        let centre = hull.local(circle.centre);
        let (highest, _) = hull.highest_edges(centre);
        let (height, corner) = (round(highest.0, 30), &hull.corners[highest.1]);
        not_past(reach, height)?;
        let along = (centre - corner.point.into()).beside(corner.normal);
        let inside = height < 0 && hull.corners.len() > 2;
        let (normal, distance) = if inside || (0..=raw(corner.edge_length)).contains(&along) {
            (corner.normal, height)
        } else {
            let nearest = if along < 0 { corner } else { hull.next(highest.1) };
            (centre - nearest.point.into()).polar()
        };
        let inward = -normal.turned(hull.rot);
        Ok(Self::at_point(circle.centre, inward, distance, circle.radius, hull.radius).reversed())
    }

    fn between_hulls(a: &Placed, b: &Placed, slack: Length, reach: Length) -> Result<Self, Length> {
        let b_in_a = b.rot.unturned(a.rot);
        let (height_b, edge_b) = best_edge(b, a, b_in_a);
        not_past(reach, height_b)?;
        let (height_a, edge_a) = best_edge(a, b, b_in_a.inverse());
        not_past(reach, height_a)?;
        let of_b = height_a <= height_b + slack;
        let (owner, other, edge, height) =
            if of_b { (b, a, edge_b, height_b) } else { (a, b, edge_a, height_a) };
        let facing = Facing::new(owner, edge, other);
        let radii = a.radius + b.radius;
        // Rounded corners meet along the line between them. So do segments that lie end to end.
        let apart = height_a.max(height_b) >= 0;
        let corners = (apart && (radii > 0 || facing.misses())).then(|| facing.corner_to_corner());
        let gap = match corners.flatten() {
            // A way that is too short, or that dips under the edge, gets its direction from rounding.
            Some((from, way)) if way.x > -ROUNDING && way.span() > 8 * ROUNDING => {
                let (direction, distance) = way.polar();
                let from = facing.start + from.rotated(facing.normal);
                Self::at_point(
                    from,
                    facing.normal * direction,
                    distance,
                    owner.radius,
                    other.radius,
                )
            }
            _ => Self {
                separation: height - radii,
                normal: facing.normal,
                feature: Feature::Edges { of_b, facing },
            },
        };
        Ok(if of_b { gap.reversed() } else { gap })
    }
}

#[inline(always)]
fn not_past(reach: Length, distance: Length) -> Result<(), Length> {
    (distance <= reach).ok_or(distance)
}

impl Placed<'_> {
    /// The greatest height of a point of its frame above any edge, with that edge, and the next
    /// greatest. The heights have 30 more fractional bits.
    #[inline(always)]
    fn highest_edges(&self, point: Long) -> ((i64, usize), i64) {
        let (mut first, mut second) = ((i64::MIN, 0), i64::MIN);
        for (index, edge) in self.corners.iter().enumerate() {
            let height = (point - edge.point.into()).fine_dot(edge.normal);
            second = second.max(height.min(first.0));
            first = select_unpredictable(height > first.0, (height, index), first);
        }
        (first, second)
    }
}

/// The edge of `owner` that `other` lies highest above, with that height. `turn` takes directions
/// from the frame of `owner` to that of `other`.
#[inline(always)]
fn best_edge(owner: &Placed, other: &Placed, turn: Rot) -> (Length, usize) {
    let centre = owner.local(other.centre);
    let lowest = |edge: &Corner| {
        let normal = edge.normal.turned(turn);
        let height = |corner: &Corner| Long::from(corner.point).fine_dot(normal);
        match other.half_of_parallelogram() {
            Some([first, second]) => -height(first).abs().max(height(second).abs()),
            None => other.corners.iter().map(height).fold(i64::MAX, i64::min),
        }
    };
    let mut best = (i64::MIN, 0);
    if let (Some(edges), Some(_)) = (owner.half_of_parallelogram(), other.half_of_parallelogram()) {
        // Of two opposite edges, only the one on the side of the other's centre can be the best.
        for (index, edge) in edges.iter().enumerate() {
            let toward = centre.fine_dot(edge.normal);
            let height = toward.abs() - Long::from(edge.point).fine_dot(edge.normal) + lowest(edge);
            best = select_unpredictable(
                height > best.0,
                (height, index + 2 * usize::from(toward < 0)),
                best,
            );
        }
    } else {
        // The edge that the other's centre is highest above is nearly always the best. Another can be
        // only if the largest circle about that centre is higher above it still.
        let (first, second) = owner.highest_edges(centre);
        best = (first.0 + lowest(&owner.corners[first.1]), first.1);
        let core = raw(other.corners[0].core_radius) << 30;
        if second - core > best.0 {
            for (index, edge) in owner.corners.iter().enumerate() {
                let height = (centre - edge.point.into()).fine_dot(edge.normal);
                if (height - core > best.0) & (index != first.1) {
                    best = best.max((height + lowest(edge), index));
                }
            }
        }
    }
    (round(best.0, 30), best.1)
}
