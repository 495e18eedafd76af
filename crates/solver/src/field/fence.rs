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
//! its inner one. What is left is judged by its corners.
//!
//! Lengths are quartered, so that every height fits 32 bits.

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
    /// Stands for a free place. Both its radii become 0, so nothing overlaps it.
    pub const NOTHING: Quad = [0, 0, -4, -4 * PADDING];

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

    /// Judges eight shapes by their centres and radii.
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
                // Near other corners, only a centre that is itself inside is sure.
                let inside = inner.min(at.constant(i32::from(self.fit == Fit::Edges)));
                [a.max(b) - outer, a.max(b) - inside]
            };
            verdict.may_overlap |= at.where_negative(past_outer).bits();
            verdict.overlaps |= at.where_negative(past_inner).bits();
        }
        verdict
    }

    /// The boxes of a node of the broad phase that are not wholly past a line, one bit each.
    #[inline(always)]
    pub fn judge_boxes<L: Lanes>(&self, lanes: L, sides: &[Sides; 4]) -> u32 {
        let mut near = 0;
        for at in Window::covering(lanes, FAN) {
            let mut highest = at.constant(i32::MIN);
            for line in 0..4 {
                // A node holds its maxima complemented, so each product is for the lowest corner.
                let [x, y] = both!(axis => {
                    let part = [self.cos, self.sin][axis][line];
                    at.get(&sides[axis + 2 * usize::from(part < 0)]) * at.constant(part.abs())
                });
                highest = highest.max((x + y).floor(32) - at.constant(self.distance[line]));
            }
            near |= at.where_negative(highest - at.constant(PADDING)).bits();
        }
        near
    }

    /// Whether a shape overlaps the region, if one of its corners is inside it or all are past one line.
    #[inline(always)]
    pub fn judge_corners(&self, simd: impl Simd, shape: &Placed) -> Option<bool> {
        shape.corners.first()?;
        let (cos, sin) = (Four::new(simd, self.cos), Four::new(simd, self.sin));
        let all = |value: i32| Four::new(simd, [value; 4]);
        let (x, y) = (all((shape.centre.x >> 2) as i32), all((shape.centre.y >> 2) as i32));
        let centre = (x.times(cos) + y.times(sin)).round(30) - Four::new(simd, self.distance);
        let turn = [all(shape.rot.cos_raw()), all(shape.rot.sin_raw())];
        let local_cos = (cos.times(turn[0]) + sin.times(turn[1])).round(30);
        let local_sin = (sin.times(turn[0]) + cos.times(-turn[1])).round(30);
        let (mut lowest, mut is_inside) = (all(i32::MAX), false);
        for Corner { point, .. } in shape.corners {
            let rise = all(point.x.raw()).times(local_cos) + all(point.y.raw()).times(local_sin);
            let heights = centre + rise.round(32);
            (lowest, is_inside) = (lowest.min(heights), is_inside | heights.at_most(all(0)));
        }
        let is_inside = is_inside & (self.fit != Fit::Loose);
        let is_outside = !lowest.at_most(all((shape.radius >> 2) as i32 + PADDING));
        (is_inside | is_outside).then_some(is_inside)
    }
}
