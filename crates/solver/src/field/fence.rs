//! Four lines around a region, which settle most shapes without the narrow phase.
//!
//! A shape misses if its centre is further from the region than its outer radius, and overlaps if
//! it is nearer than its inner one. What is left is judged by its corners. With `h` a centre's
//! height above a line, and opposite lines paired, it is `√(a² + b²)` from a rectangle:
//!
//! ```text
//! a = max(h₀, h₂, 0)    b = max(h₁, h₃, 0)
//! ```
//!
//! From any other region it is at least `max(a, b)`. It is exactly that far where it could move by
//! as much without crossing a second line.
//!
//! Lengths are quartered, so that every height fits 32 bits.

use crate::broad_phase::Proxy;
use crate::lanes::{FAN, Four, Int, Lanes, Quad, Sides, Simd, Window};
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
    /// Minus the last two distances.
    opposite: [i32; 2],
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
    pub may_overlap: u8,
    pub overlaps: u8,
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
            let points = [max, max, min, min].map(Long::from);
            return Self::of(points, quarter_turns(Rot::IDENTITY), Fit::Loose);
        }
        let edges: [Corner; 4] = core::array::from_fn(|index| corners[index % corners.len()]);
        let points = edges.map(|edge| region.world(edge.point.into()));
        let normal = |edge: Corner| edge.normal.turned(region.rot);
        if (0..4).all(|line| alignment(edges[line].normal, edges[(line + 1) % 4].normal) == 0) {
            Self::of(points, quarter_turns(normal(edges[0])), Fit::Rectangle)
        } else {
            Self::of(points, edges.map(normal), Fit::Edges)
        }
    }

    /// From a point and the normal of each line.
    fn of(points: [Long; 4], normals: [Rot; 4], fit: Fit) -> Self {
        let distance: Quad =
            core::array::from_fn(|line| (points[line].dot(normals[line]) >> 2) as i32 - DOUBT);
        let (cos, sin) = (normals.map(Rot::cos_raw), normals.map(Rot::sin_raw));
        Self { cos, sin, distance, opposite: [-distance[2], -distance[3]], fit }
    }

    /// The normal of a line, and a quartered distance along it that nothing in the region is at.
    pub fn bound(&self, line: usize) -> ([i32; 2], i32) {
        ([self.cos[line], self.sin[line]], self.distance[line] + PADDING)
    }

    /// Judges eight shapes by their centres and radii.
    #[inline(always)]
    pub fn judge<L: Lanes>(&self, lanes: L, discs: &Discs) -> Verdict {
        let mut verdict = Verdict { may_overlap: 0, overlaps: 0 };
        for at in Window::covering(lanes, FAN) {
            let [past_outer, past_inner] = match self.fit {
                Fit::Rectangle => self.past_rectangle(at, discs),
                Fit::Edges | Fit::Loose => self.past_lines(at, discs),
            };
            verdict.may_overlap |= at.where_negative(past_outer).bits() as u8;
            verdict.overlaps |= at.where_negative(past_inner).bits() as u8;
        }
        verdict
    }

    /// For each radius, a number that is negative if it reaches from the centre to the rectangle.
    #[inline(always)]
    fn past_rectangle<L: Lanes>(&self, at: Window<L>, discs: &Discs) -> [Int<L>; 2] {
        let (x, y) = (at.get(&discs.x), at.get(&discs.y));
        let (cos, sin) = (at.constant(self.cos[0]), at.constant(self.sin[0]));
        let rises = [(x * cos + y * sin).floor(30), (y * cos - x * sin).floor(30)];
        let [a, b] = both!(line => {
            let above = rises[line] - at.constant(self.distance[line]);
            above.max(at.constant(self.opposite[line]) - rises[line]).max(at.constant(0))
        });
        let radii = [at.get(&discs.outer), at.get(&discs.inner)];
        both!(side => (a * a + b * b - radii[side] * radii[side]).floor(32))
    }

    /// The same for any region, where the outer radius may reach it and where the inner one must.
    #[inline(always)]
    fn past_lines<L: Lanes>(&self, at: Window<L>, discs: &Discs) -> [Int<L>; 2] {
        let (x, y) = (at.get(&discs.x), at.get(&discs.y));
        let [[h0, h2], [h1, h3]] = both!(pair => both!(side => {
            let line = pair + 2 * side;
            let (cos, sin) = (at.constant(self.cos[line]), at.constant(self.sin[line]));
            (x * cos + y * sin).floor(30) - at.constant(self.distance[line])
        }));
        let (a, b) = (h0.max(h2), h1.max(h3));
        let (highest, second) =
            (a.max(b).max(at.constant(0)), a.min(b).max(h0.min(h2)).max(h1.min(h3)));
        let inner = if self.fit == Fit::Loose { at.constant(0) } else { at.get(&discs.inner) };
        [highest - at.get(&discs.outer), (highest - inner).max(second + highest.min(inner))]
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
        let mut lowest = all(i32::MAX);
        for Corner { point, .. } in shape.corners {
            let rise = all(point.x.raw()).times(local_cos) + all(point.y.raw()).times(local_sin);
            let heights = centre + rise.round(32);
            if heights.at_most(all(0)) {
                return (self.fit != Fit::Loose).then_some(true);
            }
            lowest = lowest.min(heights);
        }
        let is_outside = !lowest.at_most(all((shape.radius >> 2) as i32 + PADDING));
        is_outside.then_some(false)
    }
}

fn quarter_turns(first: Rot) -> [Rot; 4] {
    [first, first.perp(), -first, -first.perp()]
}
