//! Four lines around a region, which settle most shapes without the narrow phase.
//!
//! With `h` a centre's height above a line, and opposite lines paired:
//!
//! ```text
//! a = max(h₀, h₂, 0)    b = max(h₁, h₃, 0)
//! ```
//!
//! The centre is `√(a² + b²)` from a rectangle, and at least `max(a, b)` from any other region. A
//! shape misses if that is more than its outer radius, and overlaps if the true distance is less than
//! its inner one. What is left is judged by its corners. Lengths are quartered, so that every height fits 32 bits.

use crate::broad_phase::Proxy;
use crate::lanes::{FAN, Four, Lanes, Quad, Sides, Simd, Window};
use crate::long::{Long, Turn, alignment};
use crate::macros::both;
use crate::shape::{Corner, Placed};
use fixmunk_math::{Aabb, Rot};

/// More than rounding can move a point of a shape, in quartered raw units. The lines lie this far
/// inside the region, so that no shape is wrongly said to overlap it.
const DOUBT: i32 = 8;
/// Outer radii are this much too large, so that none is wrongly said to miss.
const PADDING: i32 = 3 * DOUBT;

/// See the module's description.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fence {
    /// Each line's outward normal, and its distance along that from the world's origin.
    cos: Quad,
    sin: Quad,
    distance: Quad,
    fit: Fit,
}

/// How the lines lie to the region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Fit {
    /// They are its edges, and meet at right angles.
    Rectangle,
    /// They are its edges. A triangle repeats one.
    Edges,
    /// They are its bounding box.
    Loose,
}

/// The shapes of one leaf of the broad phase, as a fence sees them.
#[derive(Clone, Copy, Default)]
pub(super) struct Discs {
    x: Sides,
    y: Sides,
    inner: Sides,
    outer: Sides,
}

/// Sets of the shapes of [`Discs`], one bit each.
#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub may_overlap: u32,
    pub overlaps: u32,
}

impl Discs {
    /// Stands for a free place, which nothing overlaps.
    pub const NOTHING: Quad = [0, 0, 0, -4 * PADDING];

    #[inline(always)]
    pub fn of(proxy: &Proxy) -> Quad {
        [proxy.centre.x.raw(), proxy.centre.y.raw(), proxy.core.raw(), proxy.outer.raw()]
    }

    #[inline(always)]
    pub fn new(lanes: impl Lanes, shapes: &[Quad; FAN]) -> Self {
        let [x, y, core, outer] = lanes.transpose(shapes);
        let quartered = |values: Sides, more| core::array::from_fn(|i| (values[i] >> 2) + more);
        Self {
            x: quartered(x, 0),
            y: quartered(y, 0),
            inner: quartered(core, 1),
            outer: quartered(outer, PADDING),
        }
    }
}

impl Fence {
    pub fn new(region: &Placed, Aabb { min, max }: Aabb) -> Self {
        let corners = region.corners;
        if region.radius > 0 || !(3..=4).contains(&corners.len()) {
            let (right, up) = (Rot::IDENTITY, Rot::IDENTITY.perp());
            let sides = [(max, right), (max, up), (min, -right), (min, -up)];
            return Self::of(sides.map(|(point, normal)| (point.into(), normal)), Fit::Loose);
        }
        let edge = |index: usize| corners[index % corners.len()];
        let lines = core::array::from_fn(|index| {
            (region.world(edge(index).point.into()), edge(index).normal.turned(region.rot))
        });
        let is_square = |index| alignment(edge(index).normal, edge(index + 1).normal) == 0;
        Self::of(lines, if (0..4).all(is_square) { Fit::Rectangle } else { Fit::Edges })
    }

    /// From a point and the normal of each line.
    fn of(lines: [(Long, Rot); 4], fit: Fit) -> Self {
        Self {
            cos: lines.map(|(_, normal)| normal.cos_raw()),
            sin: lines.map(|(_, normal)| normal.sin_raw()),
            distance: lines.map(|(point, normal)| (point.dot(normal) >> 2) as i32 - DOUBT),
            fit,
        }
    }

    #[inline(always)]
    pub fn judge<L: Lanes>(&self, lanes: L, discs: &Discs) -> Verdict {
        let mut verdict = Verdict { may_overlap: 0, overlaps: 0 };
        for at in Window::covering(lanes, FAN) {
            let (x, y) = (at.get(&discs.x), at.get(&discs.y));
            let (inner, outer) = (at.get(&discs.inner), at.get(&discs.outer));
            let [a, b] = both!(pair => {
                let [near, far] = both!(side => {
                    let line = pair + 2 * side;
                    let (cos, sin) = (at.constant(self.cos[line]), at.constant(self.sin[line]));
                    (x * cos + y * sin).floor(30) - at.constant(self.distance[line])
                });
                near.max(far).max(at.constant(0))
            });
            let [past_outer, past_inner] = if self.fit == Fit::Rectangle {
                both!(side => {
                    let radius = [outer, inner][side];
                    (a * a + b * b - radius * radius).floor(32)
                })
            } else {
                both!(side => a.max(b) - [outer, at.constant((self.fit == Fit::Edges).into())][side])
            };
            verdict.may_overlap |= at.where_negative(past_outer).bits();
            verdict.overlaps |= at.where_negative(past_inner).bits();
        }
        verdict
    }

    /// Whether a shape overlaps the region, if one of its corners is inside it or all are past one line.
    #[inline(always)]
    pub fn judge_corners(&self, simd: impl Simd, shape: &Placed) -> Option<bool> {
        shape.corners.first()?;
        let (across, up) = (Four::new(simd, self.cos), Four::new(simd, self.sin));
        let [x, y] = both!(axis => up.all(([shape.centre.x, shape.centre.y][axis] >> 2) as i32));
        let centre = (x.times(across) + y.times(up)).round(30) - up.with(self.distance);
        // The normals in the shape's frame.
        let (cos, sin) = (up.all(shape.rot.cos_raw()), up.all(shape.rot.sin_raw()));
        let (across, up) = (
            (across.times(cos) + up.times(sin)).round(30),
            (up.times(cos) + across.times(-sin)).round(30),
        );
        let (mut lowest, mut is_inside) = (up.all(i32::MAX), false);
        for Corner { point, .. } in shape.corners {
            let (x, y) = (up.all(point.x.raw()), up.all(point.y.raw()));
            let heights = centre + (x.times(across) + y.times(up)).round(32);
            (lowest, is_inside) = (lowest.min(heights), is_inside | heights.at_most(up.all(0)));
        }
        let is_inside = is_inside & (self.fit != Fit::Loose);
        let is_outside = !lowest.at_most(up.all((shape.radius >> 2) as i32 + PADDING));
        (is_inside | is_outside).then_some(is_inside)
    }
}
