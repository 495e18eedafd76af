//! The prismatic joint: a slider.

use super::{Ends, Form, Goal, Law};
use crate::error::{Error, within_if_given};
use fixmunk_math::{Angle, Fx, Vec2, Wide};
use serde::{Deserialize, Serialize};

/// Lets `b` slide along an axis of `a`, without turning against it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Prismatic {
    /// The point of body `a` from which travel is measured.
    pub anchor_a: Vec2,
    /// The anchor on body `b`, which stays on the axis.
    pub anchor_b: Vec2,
    /// The direction of travel, in the frame of body `a`.
    pub axis: Vec2,
    /// The least travel.
    pub min: Option<Fx>,
    /// The greatest travel.
    pub max: Option<Fx>,
    /// The angle of `b` less that of `a`. By default, what it is when the joint is added.
    pub angle: Option<Angle>,
}

impl Law for Prismatic {
    fn anchors(&self) -> [Vec2; 2] {
        [self.anchor_a, self.anchor_b]
    }

    fn validate(&self) -> Result<(), Error> {
        within_if_given("max", self.max, self.min.unwrap_or(Fx::MIN)..=Fx::MAX)?;
        if self.axis == Vec2::ZERO { Err(Error::Zero("axis")) } else { Ok(()) }
    }

    fn resolve(&mut self, ends: &Ends) {
        self.angle.get_or_insert(ends.angle());
    }

    fn form(&self) -> Form {
        Form::Track { along: self.axis.direction().unwrap_or_default(), lock: self.angle }
    }

    /// min ≤ travel ≤ max.
    fn goal(&self, travel: Wide) -> Goal {
        Goal::between(travel, self.min.map(Wide::from), self.max.map(Wide::from))
    }
}
