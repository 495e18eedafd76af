//! The pulley joint: a rope over two fixed wheels.

use super::{Axis, End, Ends, Goal, Law, Rows};
use crate::error::{Error, within, within_if_given};
use crate::limits;
use crate::long::Long;
use fixmunk_math::{Fx, Rot, Vec2, Wide};
use serde::{Deserialize, Serialize};

/// A rope from an anchor of `a`, over two fixed points, to an anchor of `b`. It pulls when taut
/// and never pushes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pulley {
    /// The anchor on body `a`.
    pub anchor_a: Vec2,
    /// The anchor on body `b`.
    pub anchor_b: Vec2,
    /// The point of the world from which `a` hangs.
    pub ground_a: Vec2,
    /// The point of the world from which `b` hangs.
    pub ground_b: Vec2,
    /// How many times the length on `b`'s side counts, as in a block and tackle.
    pub ratio: Fx,
    /// The most that the length on `a`'s side and `ratio` times that on `b`'s may add up to. By
    /// default, what they are when the joint is added.
    pub length: Option<Fx>,
}

impl Pulley {
    /// The directions from each ground point to its anchor, and the rope in use.
    fn measure(&self, ends: &Ends) -> ([Rot; 2], Wide) {
        let side = |end: &End, ground| (end.point() - Long::from(ground)).polar();
        let ((to_a, length_a), (to_b, length_b)) =
            (side(&ends.a, self.ground_a), side(&ends.b, self.ground_b));
        ([to_a, to_b], super::length(length_a) + super::length(length_b) * self.ratio)
    }
}

impl Law for Pulley {
    fn anchors(&self) -> [Vec2; 2] {
        [self.anchor_a, self.anchor_b]
    }

    fn validate(&self) -> Result<(), Error> {
        within("ratio", self.ratio, limits::RATIO)?;
        within_if_given("length", self.length, Fx::ZERO..=Fx::MAX.floor())
    }

    fn resolve(&mut self, ends: &Ends) {
        let (_, length) = self.measure(ends);
        self.length.get_or_insert(length.to_fx());
    }

    /// |pA − ground_a| + ratio · |pB − ground_b| ≤ length.
    fn rows(&self, ends: &Ends, rows: &mut Rows) {
        let ([to_a, to_b], length) = self.measure(ends);
        let arms = [ends.a.arm, ends.b.arm];
        let axis = Axis::Line { directions: [-to_a, to_b], arms, ratio: self.ratio };
        rows.push(axis, Goal::between(length, None, self.length.map(Wide::from)));
    }
}
