//! The rotary limit.

use super::{Axis, Ends, Goal, Law, Rows};
use crate::error::{Error, within};
use fixmunk_math::Fx;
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

    /// min ≤ θB − θA ≤ max.
    fn rows(&self, ends: &Ends, rows: &mut Rows) {
        let (min, max) = (Some(self.min.into()), Some(self.max.into()));
        rows.push(Axis::TURN, Goal::between(ends.turn(Fx::ONE), min, max));
    }
}
