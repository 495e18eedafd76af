//! The acceleration that gravity and a force give a body.

use crate::lanes::{PLAIN, Simd, Sizes, halved, scaled, unsigned, with_sign_of};
use fearless_simd::{i32x8, i64x8, prelude::*};
use fixmunk_math::{Vec2, Wide, WideVec2};

/// One over a mass. The default is that of an infinite mass.
///
/// The high half is the place of the raw mass's leading bit, and the low half 2^(32 + place) / mass.
#[derive(Clone, Copy, Default)]
pub(crate) struct InverseMass(u64);

impl InverseMass {
    pub fn new(mass: Wide) -> Self {
        let place = mass.raw().ilog2();
        Self(u64::from(place) << 32 | (((1 << (32 + place)) - 1) / mass.raw() as u128) as u64)
    }

    #[inline(always)]
    pub fn is_zero(self) -> bool {
        self.0 == 0
    }

    /// The acceleration that gravity and a force give, in raw units.
    pub fn acceleration(self, gravity: Vec2, force: WideVec2) -> [i64; 2] {
        let mut loads = Loads::<4>::new();
        loads.set(0, gravity, force, self);
        let all = loads.accelerations(PLAIN, 0);
        [all[0], all[1]]
    }
}

/// What acts along x and y on some bodies, and their inverse masses.
pub(super) struct Loads<const N: usize> {
    force: [[i64; 2]; N],
    mass: [[u64; 2]; N],
    gravity: [[i32; 2]; N],
}

impl<const N: usize> Loads<N> {
    pub fn new() -> Self {
        Self { force: [[0; 2]; N], mass: [[0; 2]; N], gravity: [[0; 2]; N] }
    }

    #[inline(always)]
    pub fn set(&mut self, body: usize, gravity: Vec2, force: WideVec2, mass: InverseMass) {
        self.force[body] = [force.x.raw(), force.y.raw()];
        (self.mass[body], self.gravity[body]) = ([mass.0; 2], [gravity.x.raw(), gravity.y.raw()]);
    }

    /// Those of four bodies, in raw units. Each keeps 31 bits, and saturates far beyond what the
    /// speed limit lets through.
    #[inline(always)]
    pub fn accelerations<S: Simd>(&self, simd: S, first: usize) -> i64x8<S> {
        let force = i64x8::from_slice(simd, self.force[first..first + 4].as_flattened());
        let mass = Sizes::from_slice(simd, self.mass[first..first + 4].as_flattened());
        let (low, high) =
            i32x8::from_slice(simd, self.gravity[first..first + 4].as_flattened()).widen();
        // The product has `place − 16` fractional bits. The lightest bodies need `more` to round by.
        let (digits, place) = (mass & u64::from(u32::MAX), mass >> 32);
        let more = place.max(18) - place;
        let size = unsigned(force).min(Sizes::splat(simd, u64::MAX >> 1) >> more) << more;
        let doubled = scaled(size, digits) >> (place.max(18) - 17);
        low.combine(high) + with_sign_of(force, halved(doubled))
    }
}
