//! The multiply, and the moves between memory and lanes, on x86-64.
//!
//! This is the crate's only `unsafe`. Each block calls intrinsics of the instruction set whose token
//! `self` is, and a token exists only on a machine that has the set. [`Places`] makes the accesses to
//! memory sound. `fearless_simd::kernel!` would be safe, but the compiler does not inline a gather
//! through it, and a bounds check for each lane costs a third of the solve.

#![allow(unsafe_code, reason = "see the module's description")]

use super::Quad;
use super::vector::Native;
use crate::macros::both;
use core::arch::x86_64::*;
use fearless_simd::{Avx2, Avx512, i32x4, i32x8, i32x16, i64x4, i64x8, prelude::*};

#[inline(always)]
pub(super) fn prefetch<T>(value: &T) {
    for line in (0..size_of::<T>()).step_by(64) {
        // SAFETY: every x86-64 has the instruction, and it reads nothing.
        unsafe { _mm_prefetch::<_MM_HINT_T0>((&raw const *value).cast::<i8>().wrapping_add(line)) };
    }
}

/// Every `STRIDE`-th of some [addresses](super::Addresses), at each of which a whole quad is known to lie.
struct Places<'a, const STRIDE: usize> {
    quads: *mut Quad,
    indices: &'a [i32],
    first: usize,
}

impl<'a, const STRIDE: usize> Places<'a, STRIDE> {
    /// `V` is a vector of as many values as there are indices.
    #[inline(always)]
    fn new<S: Simd, V: SimdInt<S, Element = i32>>(
        simd: S,
        quads: *const [Quad],
        indices: &'a [i32],
        first: usize,
    ) -> Self {
        let (all, len) = (
            V::from_slice(simd, indices).bitcast::<V::Unsigned>(),
            V::splat(simd, (2 * quads.len().min(1 << 29)).saturating_sub(1) as i32),
        );
        assert!(
            all.simd_lt(len.bitcast::<V::Unsigned>()).all_true(),
            "a body's row is out of range"
        );
        Self { quads: quads.cast_mut().cast(), indices, first }
    }

    /// The quad of a lane. It may be written only if `quads` came from a `&mut`.
    #[inline(always)]
    fn of(&self, lane: usize) -> *mut __m128i {
        let index = &raw const self.indices[self.first + lane * STRIDE];
        // SAFETY: the index is read through a reference, and `new` has checked it. The read is
        // volatile so that a scatter loads it again, and does not keep the gather's on the stack.
        unsafe { self.quads.cast::<[i32; 2]>().add(index.read_volatile() as u32 as usize).cast() }
    }
}

/// The checked places for a gather or a scatter. It has one index for each lane, or two.
macro_rules! places {
    ($simd:ident, $single:ident, $double:ident, $($argument:expr),*) => {
        if STRIDE == 1 { Places::<STRIDE>::new::<_, $single<Self>>($simd, $($argument),*) } else { Places::new::<_, $double<Self>>($simd, $($argument),*) }
    };
}

impl Native for Avx2 {
    #[inline(always)]
    fn multiply(self, a: i64x4<Self>, b: i64x4<Self>) -> i64x4<Self> {
        unsafe { _mm256_mul_epi32(a.into(), b.into()) }.simd_into(self)
    }

    #[inline(always)]
    fn widen(self, values: &[i32]) -> i64x4<Self> {
        unsafe { _mm256_cvtepu32_epi64(i32x4::from_slice(self, values).into()) }.simd_into(self)
    }

    #[inline(always)]
    fn narrow(self, value: i64x4<Self>, values: &mut [i32]) {
        let lows = unsafe {
            let order = _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0);
            _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(value.into(), order))
        };
        i32x4::simd_from(self, lows).store_slice(values);
    }

    #[inline(always)]
    fn gather_halves<const STRIDE: usize>(
        self,
        quads: &[Quad],
        indices: &[i32],
        first: usize,
    ) -> [i64x4<Self>; 2] {
        let at = places!(self, i32x4, i32x8, quads, indices, first);
        unsafe {
            let (even, odd) =
                (_mm256_loadu2_m128i(at.of(2), at.of(0)), _mm256_loadu2_m128i(at.of(3), at.of(1)));
            [
                _mm256_unpacklo_epi64(even, odd).simd_into(self),
                _mm256_unpackhi_epi64(even, odd).simd_into(self),
            ]
        }
    }

    #[inline(always)]
    fn scatter_halves<const STRIDE: usize>(
        self,
        [xy, zw]: [i64x4<Self>; 2],
        quads: &mut [Quad],
        indices: &[i32],
        first: usize,
    ) {
        let at = places!(self, i32x4, i32x8, &raw mut *quads, indices, first);
        unsafe {
            _mm256_storeu2_m128i(at.of(2), at.of(0), _mm256_unpacklo_epi64(xy.into(), zw.into()));
            _mm256_storeu2_m128i(at.of(3), at.of(1), _mm256_unpackhi_epi64(xy.into(), zw.into()));
        }
    }
}

impl Native for Avx512 {
    #[inline(always)]
    fn multiply(self, a: i64x8<Self>, b: i64x8<Self>) -> i64x8<Self> {
        unsafe { _mm512_mul_epi32(a.into(), b.into()) }.simd_into(self)
    }

    #[inline(always)]
    fn widen(self, values: &[i32]) -> i64x8<Self> {
        unsafe { _mm512_cvtepu32_epi64(i32x8::from_slice(self, values).into()) }.simd_into(self)
    }

    #[inline(always)]
    fn narrow(self, value: i64x8<Self>, values: &mut [i32]) {
        i32x8::simd_from(self, unsafe { _mm512_cvtepi64_epi32(value.into()) }).store_slice(values);
    }

    #[inline(always)]
    fn gather_halves<const STRIDE: usize>(
        self,
        quads: &[Quad],
        indices: &[i32],
        first: usize,
    ) -> [i64x8<Self>; 2] {
        let at = places!(self, i32x8, i32x16, quads, indices, first);
        unsafe {
            let [even, odd] = both!(lane => {
                let low = _mm512_castsi256_si512(_mm256_loadu2_m128i(at.of(lane + 2), at.of(lane)));
                _mm512_inserti64x4::<1>(low, _mm256_loadu2_m128i(at.of(lane + 6), at.of(lane + 4)))
            });
            [
                _mm512_unpacklo_epi64(even, odd).simd_into(self),
                _mm512_unpackhi_epi64(even, odd).simd_into(self),
            ]
        }
    }

    #[inline(always)]
    fn scatter_halves<const STRIDE: usize>(
        self,
        [xy, zw]: [i64x8<Self>; 2],
        quads: &mut [Quad],
        indices: &[i32],
        first: usize,
    ) {
        let at = places!(self, i32x8, i32x16, &raw mut *quads, indices, first);
        unsafe {
            let (even, odd) = (
                _mm512_unpacklo_epi64(xy.into(), zw.into()),
                _mm512_unpackhi_epi64(xy.into(), zw.into()),
            );
            for (lane, quads) in [(0, even), (1, odd)] {
                _mm256_storeu2_m128i(at.of(lane + 2), at.of(lane), _mm512_castsi512_si256(quads));
                _mm256_storeu2_m128i(
                    at.of(lane + 6),
                    at.of(lane + 4),
                    _mm512_extracti64x4_epi64::<1>(quads),
                );
            }
        }
    }
}
