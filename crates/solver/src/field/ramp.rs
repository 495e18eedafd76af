//! A force that fades evenly along an axis, worked out for eight bodies at once.

use crate::checksum::word;
use crate::lanes::{PLAIN, Simd, Sizes, scaled, unsigned, with_sign_of};
use crate::long::{Long, raw};
use crate::macros::both;
use fearless_simd::{i64x8, prelude::*};
use fixmunk_math::{Fx, Rot, Vec2, Wide, WideVec2, round};

/// A force that is whole at an origin, and fades evenly to nothing either way along an axis.
#[derive(Clone, Copy, Debug)]
pub struct Ramp {
    force: WideVec2,
    axis: Rot,
    /// How far along the axis the origin is, with 30 more fractional bits.
    start: i64,
    length: u64,
    /// 2⁶² over the length.
    inverse: u64,
}

/// A point with x in its low half and y in its high half.
#[derive(Clone, Copy, Default)]
pub(super) struct Packed(i64);

impl From<Vec2> for Packed {
    #[inline(always)]
    fn from(point: Vec2) -> Self {
        Self(word(point.x.raw(), point.y.raw()) as i64)
    }
}

impl From<Packed> for Vec2 {
    #[inline(always)]
    fn from(Packed(point): Packed) -> Self {
        Self::from_raw(point as i32, (point >> 32) as i32)
    }
}

impl Ramp {
    /// One that reaches nothing at `length`, which is clamped from [`Fx::EPSILON`] to 16,384.
    pub fn new(force: WideVec2, origin: Vec2, axis: Rot, length: Fx) -> Self {
        let (start, length) = (Long::from(origin).fine_dot(axis), raw(length).clamp(1, 1 << 30));
        let inverse = round::divide(1 << 62, length) as u64;
        Self { force, axis, start, length: length as u64, inverse }
    }

    /// The force at the origin.
    #[inline]
    pub fn force(&self) -> WideVec2 {
        self.force
    }

    /// How far a point is from the origin along the axis, without sign.
    #[inline]
    pub fn depth_of(&self, point: Vec2) -> Fx {
        Fx::saturating_from_raw(self.depths(PLAIN, &[point.into(); 8])[0] as i64)
    }

    /// The share of the force that reaches a point.
    #[inline]
    pub fn share_at(&self, point: Vec2) -> Wide {
        Wide::from_raw(self.shares(PLAIN, &[point.into(); 8])[0] as i64)
    }

    /// That share of the force, rounded towards zero.
    #[inline]
    pub fn force_at(&self, point: Vec2) -> WideVec2 {
        let [x, y] = self.forces(PLAIN, &[point.into(); 8]);
        WideVec2::new(Wide::from_raw(x[0]), Wide::from_raw(y[0]))
    }

    #[inline(always)]
    fn depths<S: Simd>(&self, simd: S, points: &[Packed]) -> Sizes<S> {
        let points = i64x8::from_fn(simd, |lane| points[lane].0);
        let (cos, sin) = (i64::from(self.axis.cos_raw()), i64::from(self.axis.sin_raw()));
        (unsigned((points << 32 >> 32) * cos + (points >> 32) * sin - self.start) + (1 << 29)) >> 30
    }

    #[inline(always)]
    fn shares<S: Simd>(&self, simd: S, points: &[Packed]) -> Sizes<S> {
        let rest = Sizes::splat(simd, self.length) - self.depths(simd, points).min(self.length);
        (rest * self.inverse + (1 << 29)) >> 30
    }

    /// The forces at eight points: along x, and along y.
    #[inline(always)]
    pub(super) fn forces<S: Simd>(&self, simd: S, points: &[Packed]) -> [[i64; 8]; 2] {
        let shares = self.shares(simd, points);
        both!(axis => {
            let whole = i64x8::splat(simd, [self.force.x, self.force.y][axis].raw());
            with_sign_of(whole, scaled(unsigned(whole), shares)).into()
        })
    }
}
