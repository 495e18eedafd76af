//! Four lines around a region, which settle most shapes by their centres and radii alone.
//!
//! With `h` a centre's height above a line, and opposite lines paired:
//!
//! ```text
//! a = max(h₀, h₂, 0)    b = max(h₁, h₃, 0)
//! ```
//!
//! The centre is `√(a² + b²)` from a rectangle, and at least `max(a, b)` from any other region. A
//! shape misses if that is more than its outer radius, and overlaps if the true distance is less than
//! its inner one. Lengths are quartered, so that every height fits 32 bits.

use crate::broad_phase::Proxy;
use crate::lanes::{FAN, Lanes, Quad, Sides, Window};
use crate::long::{Long, Turn, alignment};
use crate::macros::both;
use crate::shape::Placed;
use fixmunk_math::{Aabb, Rot};

/// More than rounding can move a point of a shape, in quartered raw units. The lines lie this far
/// inside the region, so that no shape is wrongly said to overlap it.
const DOUBT: i32 = 8;
/// Outer radii are this much too large, so that none is wrongly said to miss.
const PADDING: i32 = 3 * DOUBT;

/// See the module's description.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fence {
    lines: [Line; 4],
    fit: Fit,
}

#[derive(Clone, Copy, Debug)]
struct Line {
    normal: Rot,
    /// From the world's origin, along the normal.
    distance: i32,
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

impl Line {
    fn through(point: Long, normal: Rot) -> Self {
        Self { normal, distance: (point.dot(normal) >> 2) as i32 - DOUBT }
    }
}

impl Fence {
    pub fn new(region: &Placed, bounds: Aabb) -> Self {
        let corners = region.corners;
        if region.radius > 0 || !(3..=4).contains(&corners.len()) {
            let (right, up) = (Rot::IDENTITY, Rot::IDENTITY.perp());
            let sides =
                [(bounds.max, right), (bounds.max, up), (bounds.min, -right), (bounds.min, -up)];
            let lines = sides.map(|(point, normal)| Line::through(point.into(), normal));
            return Self { lines, fit: Fit::Loose };
        }
        let edge = |index: usize| &corners[index % corners.len()];
        let lines = core::array::from_fn(|index| {
            let start = region.world(edge(index).point.into());
            Line::through(start, edge(index).normal.turned(region.rot))
        });
        let is_square = |index| alignment(edge(index).normal, edge(index + 1).normal) == 0;
        Self { lines, fit: if (0..4).all(is_square) { Fit::Rectangle } else { Fit::Edges } }
    }

    #[inline(always)]
    pub fn judge<L: Lanes>(&self, lanes: L, discs: &Discs) -> Verdict {
        let mut verdict = Verdict { may_overlap: 0, overlaps: 0 };
        for at in Window::covering(lanes, FAN) {
            let (x, y) = (at.get(&discs.x), at.get(&discs.y));
            let (inner, outer) = (at.get(&discs.inner), at.get(&discs.outer));
            let [a, b] = both!(pair => {
                let [near, far] = both!(side => {
                    let Line { normal, distance } = self.lines[pair + 2 * side];
                    let (cos, sin) = (at.constant(normal.cos_raw()), at.constant(normal.sin_raw()));
                    (x * cos + y * sin).floor(30) - at.constant(distance)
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
}
