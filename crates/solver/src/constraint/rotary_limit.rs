//! The rotary limit.

use super::{Form, Goal, Law};
use crate::error::{Error, within};
use fixmunk_math::{Fx, Wide};
use serde::{Deserialize, Serialize};

/// Keeps the angle of `b` less that of `a` in a range, which may span many turns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RotaryLimit {
    /// The least angle.
    pub min: Fx,
    /// The greatest angle.
    pub max: Fx,
}

impl Law for RotaryLimit {
    fn validate(&self) -> Result<(), Error> {
        within("max", self.max, self.min..=Fx::MAX)
    }

    fn form(&self) -> Form {
        Form::TURN
    }

    /// min ≤ θB − θA ≤ max.
    fn goal(&self, angle: Wide) -> Goal {
        Goal::between(angle, Some(self.min.into()), Some(self.max.into()))
    }
}
