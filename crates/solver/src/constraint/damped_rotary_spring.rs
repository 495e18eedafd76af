//! The damped rotary spring.

use super::{Axis, Ends, Goal, Law, Rows};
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

    /// Torque on b = −stiffness · (θB − θA + rest_angle) − damping · (ωB − ωA).
    fn rows(&self, ends: &Ends, rows: &mut Rows) {
        rows.push(Axis::TURN, Goal::Spring(ends.turn(Fx::ONE) + Wide::from(self.rest_angle)));
    }
}
