//! Which lanes of a jet a shape covers.

use fixmunk_math::{Fx, Rot, Vec2, Wide, vec2};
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

    pub fn union(self, other: Self) -> Self {
        Self { right: self.right.min(other.right), left: self.left.max(other.left) }
    }

    fn include(&mut self, lane: Wide) {
        *self = self.union(Self { right: lane, left: lane });
    }
}

/// The part of a shape that lies between a jet's mouth and its far end, as the gas sees it.
pub(crate) struct Silhouette {
    /// The lanes that it covers.
    pub span: Span,
    /// The lanes that start inside it.
    pub at_mouth: Span,
}

impl Silhouette {
    pub fn of(shape: Shape<'_>, jet: &Jet<'_>) -> Self {
        let mut silhouette = Self { span: Span::EMPTY, at_mouth: Span::EMPTY };
        let geometry = shape.world_geometry();
        let radius = shape.def().radius;
        let corners = || geometry.points().map(|corner| jet.to_local(corner));
        for (from, to) in corners().zip(corners().skip(1).chain(corners().take(1))) {
            if radius == Fx::ZERO {
                silhouette.include_edge(from, to, jet);
                continue;
            }
            silhouette.include_circle(from, radius, jet);
            if let Some(along) = (to - from).direction() {
                let outwards = along.perp().scale(-radius);
                silhouette.include_edge(from + outwards, to + outwards, jet);
            }
        }
        silhouette
    }

    /// Includes a circle as a polygon with corners on both axes, so parallel lanes see its width.
    fn include_circle(&mut self, centre: Vec2, radius: Fx, jet: &Jet<'_>) {
        let is_whole = centre.x > radius && centre.x + radius <= jet.def.length;
        if is_whole && jet.def.end_width.is_none() {
            for side in [-radius, radius] {
                self.span.include(jet.lane_through(centre + vec2(0, side)));
            }
            return;
        }
        let mut from = vec2(radius, 0);
        for direction in QUADRANT {
            let to = direction.scale(radius);
            let (mut a, mut b) = (from, to);
            for _quarter in 0..4 {
                self.include_edge(centre + a, centre + b, jet);
                (a, b) = (a.perp(), b.perp());
            }
            from = to;
        }
    }

    /// Includes what lies of a local edge between the mouth and the far end.
    fn include_edge(&mut self, a: Vec2, b: Vec2, jet: &Jet<'_>) {
        let (near, far) = if a.x <= b.x { (a, b) } else { (b, a) };
        let length = jet.def.length;
        if far.x < Fx::ZERO || near.x > length {
            return;
        }
        let at = |x: Fx| vec2(x, near.y + (far.y - near.y).mul_div(x - near.x, far.x - near.x));
        let first = jet.lane_through(if near.x < Fx::ZERO { at(Fx::ZERO) } else { near });
        self.span.include(first);
        self.span.include(jet.lane_through(if far.x > length { at(length) } else { far }));
        if near.x <= Fx::ZERO {
            self.at_mouth.include(first);
        }
    }
}

/// Eight even steps through a quarter turn: the polygon lies at most 0.5% inside its circle.
const QUADRANT: [Rot; 8] = [
    Rot::from_raw(1_053_110_176, 209_476_638),
    Rot::from_raw(992_008_094, 410_903_207),
    Rot::from_raw(892_783_698, 596_538_995),
    Rot::from_raw(759_250_125, 759_250_125),
    Rot::from_raw(596_538_995, 892_783_698),
    Rot::from_raw(410_903_207, 992_008_094),
    Rot::from_raw(209_476_638, 1_053_110_176),
    Rot::from_raw(0, 1_073_741_824),
];
