//! The pin joint: a rigid rod.

use super::{Ends, Goal, Law, Rows};
use crate::error::{Error, within_if_given};
use fixmunk_math::{Fx, Vec2, Wide};
use serde::{Deserialize, Serialize};

/// Keeps two anchors at a fixed distance, like a rod with a hinge at each end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin {
    /// The anchor on body `a`.
    pub anchor_a: Vec2,
    /// The anchor on body `b`.
    pub anchor_b: Vec2,
    /// The rod's length. By default, the distance between the anchors when the joint is added.
    pub distance: Option<Fx>,
}

impl Law for Pin {
    fn anchors(&self) -> [Vec2; 2] {
        [self.anchor_a, self.anchor_b]
    }

    fn validate(&self) -> Result<(), Error> {
        within_if_given("distance", self.distance, Fx::ZERO..=Fx::MAX.floor())
    }

    fn resolve(&mut self, ends: &Ends) {
        self.distance.get_or_insert(ends.distance().1.to_fx());
    }

    fn span(&self) -> Option<[Fx; 2]> {
        Some([self.distance.unwrap_or_default(); 2])
    }

    /// C = |pB − pA| − distance. A rod of no length has no direction, so it is a pivot.
    fn rows(&self, ends: &Ends, rows: &mut Rows) {
        let distance = self.distance.unwrap_or_default();
        if distance == Fx::ZERO {
            return rows.push_point(ends);
        }
        let (axis, length) = ends.distance();
        rows.push(axis, Goal::Locked(length - Wide::from(distance)));
    }
}
