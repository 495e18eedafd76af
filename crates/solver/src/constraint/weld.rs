//! The weld joint.

use super::{Ends, Form, Law, Pivot};
use crate::Body;
use fixmunk_math::{Angle, Vec2};
use serde::{Deserialize, Serialize};

/// Holds two anchors together, and the two bodies at a fixed angle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Weld {
    /// The anchor on body `a`.
    pub anchor_a: Vec2,
    /// The anchor on body `b`.
    pub anchor_b: Vec2,
    /// The angle of `b` less that of `a`. By default, what it is when the joint is added.
    pub angle: Option<Angle>,
}

impl Weld {
    /// A weld at a point of the world, as the two bodies stand now.
    pub fn at(a: Body, b: Body, point: Vec2) -> Self {
        let Pivot { anchor_a, anchor_b } = Pivot::at(a, b, point);
        Self { anchor_a, anchor_b, angle: None }
    }
}

impl Law for Weld {
    fn anchors(&self) -> [Vec2; 2] {
        [self.anchor_a, self.anchor_b]
    }

    fn resolve(&mut self, ends: &Ends) {
        self.angle.get_or_insert(ends.angle());
    }

    fn form(&self) -> Form {
        Form::Point { lock: self.angle }
    }
}
