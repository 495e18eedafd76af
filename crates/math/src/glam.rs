//! Conversions to and from `glam`, for renderers.

use crate::{Fx, Rot, Vec2};

impl From<Vec2> for glam::Vec2 {
    #[inline]
    fn from(vector: Vec2) -> Self {
        Self::new(vector.x.to_f32(), vector.y.to_f32())
    }
}

impl From<Vec2> for glam::DVec2 {
    #[inline]
    fn from(vector: Vec2) -> Self {
        Self::new(vector.x.to_f64(), vector.y.to_f64())
    }
}

/// Rounds as [`Fx::from_f64`] does.
impl From<glam::DVec2> for Vec2 {
    #[inline]
    fn from(vector: glam::DVec2) -> Self {
        Self::new(Fx::from_f64(vector.x), Fx::from_f64(vector.y))
    }
}

/// Rounds as [`Fx::from_f64`] does.
impl From<glam::Vec2> for Vec2 {
    #[inline]
    fn from(vector: glam::Vec2) -> Self {
        vector.as_dvec2().into()
    }
}

impl From<Rot> for glam::Vec2 {
    #[inline]
    fn from(direction: Rot) -> Self {
        Self::new(direction.cos_raw() as f32, direction.sin_raw() as f32) / Rot::ONE as f32
    }
}

impl From<Rot> for glam::Mat2 {
    #[inline]
    fn from(rotation: Rot) -> Self {
        Self::from_cols(rotation.into(), rotation.perp().into())
    }
}
