//! Which lanes of a jet a shape covers, and at what depths the gas strikes it.

use fixmunk_math::{Fx, Vec2, Wide, WideVec2, wide, wide_vec2};
use fixmunk_solver::Shape;

use crate::Jet;

/// The lanes from `right` to `left`. It is empty when they are the other way round.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub right: Wide,
    pub left: Wide,
}

impl Span {
    pub const EMPTY: Self = Self { right: Wide::MAX, left: Wide::MIN };
    /// All the lanes of a jet.
    pub const JET: Self = Self { right: wide!(-1), left: Wide::ONE };

    pub fn is_empty(self) -> bool {
        self.right >= self.left
    }

    pub fn union(self, other: Self) -> Self {
        Self { right: self.right.min(other.right), left: self.left.max(other.left) }
    }

    pub fn intersection(self, other: Self) -> Self {
        Self { right: self.right.max(other.right), left: self.left.min(other.left) }
    }
}

/// The part of a shape that lies between a jet's mouth and some depth, as the gas sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Silhouette {
    /// The lanes that it covers.
    pub span: Span,
    /// No lane strikes it before this depth.
    pub near: Fx,
    /// The depths of its points on the right-hand and left-hand lanes.
    sides: [Fx; 2],
    /// The depth at which it is cut off.
    limit: Fx,
}

impl Silhouette {
    pub fn of(shape: Shape<'_>, jet: &Jet<'_>, limit: Fx) -> Self {
        let mut this = Self { span: Span::EMPTY, near: Fx::MAX, sides: [Fx::ZERO; 2], limit };
        let (body, def) = (shape.body(), shape.def());
        let (position, rotation) = (body.position(), body.rotation());
        // The ends of a long wall may be further from the mouth than an `Fx` can say.
        let mut corners = def.geometry.points().map(|point| {
            let from_mouth =
                WideVec2::from(position + rotation.rotate(point)) - WideVec2::from(jet.origin);
            jet.axis.inverse().rotate_wide(from_mouth)
        });
        let Some(first) = corners.next() else { return this };
        let mut from = first;
        for to in corners.chain([first]) {
            if def.radius == Fx::ZERO {
                this.include(to, jet);
                this.include_cuts(from, to, jet);
            } else {
                this.include_circle(to.to_vec2(), def.radius, jet);
                if let Some(along) = (to - from).to_vec2().direction() {
                    let outwards = WideVec2::from(along.perp().scale(-def.radius));
                    this.include_cuts(from + outwards, to + outwards, jet);
                }
            }
            from = to;
        }
        this
    }

    /// Each lane of its span has struck it by this depth, since it is convex.
    pub fn far(&self) -> Fx {
        self.sides[0].max(self.sides[1])
    }

    fn include(&mut self, point: WideVec2, jet: &Jet<'_>) {
        let depth = point.x.to_fx();
        if !(Fx::ZERO..=self.limit).contains(&depth) {
            return;
        }
        let lane = jet.lane_through(point);
        self.near = self.near.min(depth);
        if lane < self.span.right {
            (self.span.right, self.sides[0]) = (lane, depth);
        }
        if lane > self.span.left {
            (self.span.left, self.sides[1]) = (lane, depth);
        }
    }

    /// Includes the points where an edge crosses the mouth and the limit. They do not depend on
    /// which way the edge runs, so no gas gets between two shapes that share it.
    fn include_cuts(&mut self, a: WideVec2, b: WideVec2, jet: &Jet<'_>) {
        let (near, far) = if a.x <= b.x { (a, b) } else { (b, a) };
        for x in [Wide::ZERO, self.limit.into()] {
            if near.x < x && x < far.x {
                let y = near.y + (far.y - near.y).mul_div(x - near.x, far.x - near.x);
                self.include(wide_vec2(x, y), jet);
            }
        }
    }

    fn include_circle(&mut self, centre: Vec2, radius: Fx, jet: &Jet<'_>) {
        for x in [Fx::ZERO, self.limit] {
            let gap = (centre.x - x).abs();
            if gap <= radius {
                let half = Wide::product(radius + gap, radius - gap).sqrt();
                self.include(wide_vec2(x, Wide::from(centre.y) - half), jet);
                self.include(wide_vec2(x, Wide::from(centre.y) + half), jet);
            }
        }
        if let Some(tangents) = jet.tangents(centre.into(), radius) {
            for tangent in tangents {
                self.include(tangent, jet);
            }
        }
        if centre.x + radius >= Fx::ZERO {
            self.near = self.near.min(centre.x - radius);
        }
    }
}
