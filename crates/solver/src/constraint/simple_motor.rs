//! The simple motor.

use super::{Form, Goal, Law};
use fixmunk_math::{Fx, Wide};
use serde::{Deserialize, Serialize};

/// Turns one body against another at a steady rate. Limit its torque with `max_force`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SimpleMotor {
    /// The spin of `a` less that of `b`, as in Chipmunk.
    pub rate: Fx,
}

impl Law for SimpleMotor {
    fn form(&self) -> Form {
        Form::TURN
    }

    /// ωB − ωA = −rate.
    fn goal(&self, _: Wide) -> Goal {
        Goal::Speed(-Wide::from(self.rate))
    }
}
