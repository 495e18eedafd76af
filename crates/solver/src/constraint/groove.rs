//! The groove joint: a peg in a slot.

use super::{Ends, Goal, Law, Rows};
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

    /// With d = pB − groove_a and t along the groove: d × t = 0, and 0 ≤ d · t ≤ length.
    fn rows(&self, ends: &Ends, rows: &mut Rows) {
        let groove = self.groove_b - self.groove_a;
        let along = groove.direction().unwrap_or_default();
        let (axis, aside) = ends.along_a(along.perp());
        rows.push(axis, Goal::Locked(aside));
        let (axis, travel) = ends.along_a(along);
        rows.push(axis, Goal::between(travel, Some(Wide::ZERO), Some(groove.length().into())));
    }
}
