//! The pivot joint: a hinge.

use super::{Form, Law};
use crate::Body;
use fixmunk_math::Vec2;
use serde::{Deserialize, Serialize};

/// Holds two anchors together and lets the bodies turn about them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pivot {
    /// The anchor on body `a`.
    pub anchor_a: Vec2,
    /// The anchor on body `b`.
    pub anchor_b: Vec2,
}

impl Pivot {
    /// A hinge at a point of the world, as the two bodies stand now.
    pub fn at(a: Body, b: Body, point: Vec2) -> Self {
        Self { anchor_a: a.world_to_local(point), anchor_b: b.world_to_local(point) }
    }
}

impl Law for Pivot {
    fn anchors(&self) -> [Vec2; 2] {
        [self.anchor_a, self.anchor_b]
    }

    fn form(&self) -> Form {
        Form::POINT
    }
}
