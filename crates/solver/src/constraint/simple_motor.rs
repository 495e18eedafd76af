//! The simple motor.

use super::{Axis, Ends, Goal, Law, Rows};
use fixmunk_math::{Fx, Wide};
use serde::{Deserialize, Serialize};

/// Turns one body against another at a steady rate. Limit its torque with `max_force`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SimpleMotor {
    /// The spin of `a` less that of `b`, as in Chipmunk.
    pub rate: Fx,
}

impl Law for SimpleMotor {
    /// ωB − ωA = −rate.
    fn rows(&self, _: &Ends, rows: &mut Rows) {
        rows.push(Axis::TURN, Goal::Speed(-Wide::from(self.rate)));
    }
}
