//! The gear joint.

use super::{Form, Goal, Law};
use crate::error::{Error, within};
use crate::limits;
use fixmunk_math::{Fx, Wide};
use serde::{Deserialize, Serialize};

/// Turns `a` by `ratio` times as much as `b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gear {
    /// The angle of `b` times `ratio`, less the angle of `a`.
    pub phase: Fx,
    /// Negative for meshed wheels, which turn opposite ways.
    pub ratio: Fx,
}

impl Law for Gear {
    fn validate(&self) -> Result<(), Error> {
        within("the size of ratio", self.ratio.abs(), limits::RATIO)
    }

    fn form(&self) -> Form {
        Form::Turn { ratio: self.ratio }
    }

    /// C = θB · ratio − θA − phase.
    fn goal(&self, angle: Wide) -> Goal {
        Goal::Locked(angle - Wide::from(self.phase))
    }
}
