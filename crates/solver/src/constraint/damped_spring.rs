//! The damped spring.

use super::{Form, Goal, Law};
use crate::error::{Error, within};
use fixmunk_math::{Fx, Vec2, Wide};
use serde::{Deserialize, Serialize};

/// A spring and a damper between two anchors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DampedSpring {
    /// The anchor on body `a`.
    pub anchor_a: Vec2,
    /// The anchor on body `b`.
    pub anchor_b: Vec2,
    /// The length at which it applies no force.
    pub rest_length: Fx,
    /// Force for each unit of stretch.
    pub stiffness: Wide,
    /// Force for each unit of speed.
    pub damping: Wide,
}

impl Law for DampedSpring {
    fn anchors(&self) -> [Vec2; 2] {
        [self.anchor_a, self.anchor_b]
    }

    fn validate(&self) -> Result<(), Error> {
        within("rest_length", self.rest_length, Fx::ZERO..=Fx::MAX)?;
        Goal::validate_spring(self.stiffness, self.damping)
    }

    fn spring(&self) -> Option<[Wide; 2]> {
        Some([self.stiffness, self.damping])
    }

    fn form(&self) -> Form {
        Form::Distance
    }

    /// F = −stiffness · (|pB − pA| − rest_length) − damping · speed.
    fn goal(&self, length: Wide) -> Goal {
        Goal::Spring(length - Wide::from(self.rest_length))
    }
}
