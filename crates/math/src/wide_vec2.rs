//! `WideVec2`: forces and impulses.

use serde::{Deserialize, Serialize};

use crate::operators::{operator, vector};
use crate::{Fx, Vec2, Wide};

/// A vector of two [`Wide`], for quantities that scale with mass.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(C)]
pub struct WideVec2 {
    /// Rightwards.
    pub x: Wide,
    /// Upwards.
    pub y: Wide,
}

/// A [`WideVec2`] from whole numbers, [`Fx`] or [`Wide`], as in `wide_vec2(0, 50_000)`.
#[inline]
pub fn wide_vec2(x: impl Into<Wide>, y: impl Into<Wide>) -> WideVec2 {
    WideVec2::new(x.into(), y.into())
}

vector!(WideVec2, Wide);
operator!(a: WideVec2 * b: Fx => a * Wide::from(b));

impl WideVec2 {
    /// The nearest value to the length.
    #[inline]
    pub const fn length(self) -> Wide {
        self.x.hypot(self.y)
    }

    /// The nearest [`Vec2`], with each component clamped to its range.
    #[inline]
    pub const fn to_vec2(self) -> Vec2 {
        Vec2::new(self.x.to_fx(), self.y.to_fx())
    }
}

impl From<Vec2> for WideVec2 {
    #[inline]
    fn from(narrow: Vec2) -> Self {
        wide_vec2(narrow.x, narrow.y)
    }
}
