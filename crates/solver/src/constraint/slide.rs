//! The slide joint: a rope, or a rod with play.

use super::{Form, Goal, Law};
use crate::error::{Error, within};
use fixmunk_math::{Fx, Vec2, Wide};
use serde::{Deserialize, Serialize};

/// Keeps the distance between two anchors in a range. With `min` 0 it is a rope.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slide {
    /// The anchor on body `a`.
    pub anchor_a: Vec2,
    /// The anchor on body `b`.
    pub anchor_b: Vec2,
    /// The least distance.
    pub min: Fx,
    /// The greatest distance.
    pub max: Fx,
}

impl Law for Slide {
    fn anchors(&self) -> [Vec2; 2] {
        [self.anchor_a, self.anchor_b]
    }

    fn validate(&self) -> Result<(), Error> {
        within("min", self.min, Fx::ZERO..=Fx::MAX)?;
        within("max", self.max, self.min..=Fx::MAX)
    }

    fn form(&self) -> Form {
        if self.max == Fx::ZERO { Form::POINT } else { Form::Distance }
    }

    /// min ≤ |pB − pA| ≤ max. A `min` of 0 is no stop: the anchors may pass through each other.
    fn goal(&self, length: Wide) -> Goal {
        let min = (self.min > Fx::ZERO).then(|| self.min.into());
        Goal::between(length, min, Some(self.max.into()))
    }
}
