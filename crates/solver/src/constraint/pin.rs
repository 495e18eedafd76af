//! The pin joint: a rigid rod.

use super::{Ends, Form, Goal, Law};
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

    fn form(&self) -> Form {
        // A rod of no length has no direction, so it is a pivot.
        if self.distance.unwrap_or_default() == Fx::ZERO { Form::POINT } else { Form::Distance }
    }

    /// C = |pB − pA| − distance.
    fn goal(&self, length: Wide) -> Goal {
        Goal::Locked(length - Wide::from(self.distance.unwrap_or_default()))
    }
}
