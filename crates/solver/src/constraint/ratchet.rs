//! The ratchet.

use super::{Axis, Ends, Goal, Law, Rows, radians};
use crate::error::Error;
use fixmunk_math::{Angle, Fx, Wide};
use serde::{Deserialize, Serialize};

/// Lets `b` turn one way against `a`, and back only as far as the last notch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ratchet {
    /// The angle of `b` less that of `a` at one of the notches.
    pub phase: Fx,
    /// The angle between notches. Its sign is the free direction.
    pub ratchet: Fx,
}

impl Law for Ratchet {
    fn validate(&self) -> Result<(), Error> {
        if self.ratchet == Fx::ZERO { Err(Error::Zero("ratchet")) } else { Ok(()) }
    }

    /// Unless the pawl is being pressed, it drops behind the last notch that has been passed.
    fn click(&self, angle: Angle, notch: &mut Angle) {
        let sign = i128::from(self.ratchet.raw().signum());
        let angle = i128::from(angle.raw());
        if (angle - i128::from(notch.raw())) * sign >= 0 {
            let past_phase = (angle - i128::from(self.phase.raw())) * sign;
            let past_notch = past_phase.rem_euclid(i128::from(self.ratchet.raw()).abs());
            let passed = (angle - past_notch * sign).clamp(i64::MIN.into(), i64::MAX.into());
            *notch = Angle::from_raw(passed as i64);
        }
    }

    /// (θB − θA − notch) · sign(ratchet) ≥ 0.
    fn rows(&self, ends: &Ends, rows: &mut Rows) {
        let past_notch = radians(ends.angle() - ends.notch);
        let stop = Some(Wide::ZERO);
        let (min, max) = if self.ratchet > Fx::ZERO { (stop, None) } else { (None, stop) };
        rows.push(Axis::TURN, Goal::between(past_notch, min, max));
    }
}
