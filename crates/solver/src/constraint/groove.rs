//! The groove joint: a peg in a slot.

use super::{Form, Goal, Law};
use crate::error::{Error, within};
use crate::limits;
use fixmunk_math::{Fx, Vec2, Wide};
use serde::{Deserialize, Serialize};

/// Keeps an anchor of body `b` on a line segment of body `a`. Both bodies may turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Groove {
    /// One end of the groove, on body `a`.
    pub groove_a: Vec2,
    /// The other end, also on body `a`.
    pub groove_b: Vec2,
    /// The anchor on body `b`.
    pub anchor_b: Vec2,
}

impl Law for Groove {
    fn anchors(&self) -> [Vec2; 2] {
        [self.groove_a, self.anchor_b]
    }

    fn validate(&self) -> Result<(), Error> {
        within("the groove's reach", self.groove_b.length(), Fx::ZERO..=limits::STATIC_REACH)?;
        if self.groove_a == self.groove_b {
            Err(Error::Zero("the groove's length"))
        } else {
            Ok(())
        }
    }

    fn form(&self) -> Form {
        Form::Track {
            along: (self.groove_b - self.groove_a).direction().unwrap_or_default(),
            lock: None,
        }
    }

    /// 0 ≤ travel ≤ the groove's length.
    fn goal(&self, travel: Wide) -> Goal {
        Goal::between(travel, Some(Wide::ZERO), Some(self.groove_a.distance(self.groove_b).into()))
    }
}
