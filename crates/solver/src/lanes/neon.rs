//! The multiply on Arm.

use super::vector::Native;
use core::arch::aarch64::{vmovn_s64, vmull_s32};
use fearless_simd::{Neon, i64x2, prelude::*};

fearless_simd::kernel!(
    #[inline(always)]
    fn multiply(simd: Neon, a: i64x2<Neon>, b: i64x2<Neon>) -> i64x2<Neon> {
        vmull_s32(vmovn_s64(a.into()), vmovn_s64(b.into())).simd_into(simd)
    }
);

impl Native for Neon {
    #[inline(always)]
    fn multiply(self, a: i64x2<Self>, b: i64x2<Self>) -> i64x2<Self> {
        multiply(self, a, b)
    }
}
