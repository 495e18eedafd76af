//! The gear joint.

use super::{Axis, Ends, Goal, Law, Rows};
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

    /// C = θB · ratio − θA − phase.
    fn rows(&self, ends: &Ends, rows: &mut Rows) {
        let error = ends.turn(self.ratio) - Wide::from(self.phase);
        rows.push(Axis::Turn { ratio: self.ratio }, Goal::Locked(error));
    }

    fn leverage(&self) -> Fx {
        self.ratio
    }
}
