//! The line along which a rope lies.

use fixmunk_math::{Fx, Rot, Vec2, Wide};
use fixmunk_solver::Space;

use super::{Rope, length_of};

/// The straight pieces in a span that sags.
const PIECES: i32 = 16;

impl Rope {
    /// The points to draw it through, from its start to its end. A cut rope has none.
    ///
    /// A taut rope runs straight from knot to knot. Slack is shared among the spans by length,
    /// and hangs as parabolas, the way that gravity points or else downwards.
    pub fn points(&self, space: &Space) -> Vec<Vec2> {
        let Some(path) = self.joint(space).and_then(|_| self.path(space)) else {
            return Vec::new();
        };
        let settings = space.settings();
        let taut = length_of(&path);
        if self.length - taut <= settings.length_unit / 500 {
            return path;
        }
        let down = settings.gravity.direction().unwrap_or(-Rot::IDENTITY.perp());
        let mut points = vec![path[0]];
        for span in path.windows(2) {
            let chord = span[0].distance(span[1]);
            let length = match taut == Fx::ZERO {
                true => self.length / (path.len() as i32 - 1),
                false => chord.mul_div(self.length, taut),
            };
            let depth = depth_for(span[1] - span[0], down, length);
            points.extend(sag(span[1] - span[0], down, depth).map(|point| span[0] + point));
        }
        points
    }

    /// Whether it crosses the line from `start` to `end`, as it is drawn.
    pub fn crosses(&self, space: &Space, start: Vec2, end: Vec2) -> bool {
        let parts = |a: Vec2, b: Vec2, c: Vec2, d: Vec2| {
            let [first, second] = [c, d].map(|point| (b - a).cross(point - a));
            first.min(second) <= Wide::ZERO && first.max(second) >= Wide::ZERO && first != second
        };
        (self.points(space).windows(2))
            .any(|span| parts(start, end, span[0], span[1]) && parts(span[0], span[1], start, end))
    }
}

/// The points after the origin of a parabola that hangs `depth` below the middle of `chord`.
fn sag(chord: Vec2, down: Rot, depth: Fx) -> impl Iterator<Item = Vec2> {
    (1..=PIECES).map(move |piece| {
        let along = Fx::from_ratio(piece, PIECES);
        chord * along + down.scale(depth * (along * (Fx::ONE - along) * 4))
    })
}

/// The depth at which the parabola has this `length`, by bisection.
fn depth_for(chord: Vec2, down: Rot, length: Fx) -> Fx {
    let (mut shallow, mut deep) = (Fx::ZERO, length / 2);
    while deep - shallow > Fx::EPSILON {
        let depth = shallow.lerp(deep, Fx::HALF);
        let points: Vec<_> = [Vec2::ZERO].into_iter().chain(sag(chord, down, depth)).collect();
        if length_of(&points) < length { shallow = depth } else { deep = depth }
    }
    shallow
}
