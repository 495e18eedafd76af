//! The damped rotary spring.

use super::{Form, Goal, Law};
use crate::error::Error;
use fixmunk_math::{Fx, Wide};
use serde::{Deserialize, Serialize};

/// A spring and a damper on the angle between two bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DampedRotarySpring {
    /// The angle of `a` less that of `b` at which it applies no torque. The sign is Chipmunk's,
    /// and the opposite of the other joints'.
    pub rest_angle: Fx,
    /// Torque for each radian.
    pub stiffness: Wide,
    /// Torque for each radian a second.
    pub damping: Wide,
}

impl Law for DampedRotarySpring {
    fn validate(&self) -> Result<(), Error> {
        Goal::validate_spring(self.stiffness, self.damping)
    }

    fn spring(&self) -> Option<[Wide; 2]> {
        Some([self.stiffness, self.damping])
    }

    fn form(&self) -> Form {
        Form::TURN
    }

    /// Torque on b = −stiffness · (θB − θA + rest_angle) − damping · (ωB − ωA).
    fn goal(&self, angle: Wide) -> Goal {
        Goal::Spring(angle + Wide::from(self.rest_angle))
    }
}
