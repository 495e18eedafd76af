//! The multiply on WebAssembly.

use super::vector::Native;
use core::arch::wasm32::{i32x4_shuffle, i64x2_extmul_low_i32x4};
use fearless_simd::{WasmSimd128, i64x2, prelude::*};

impl Native for WasmSimd128 {
    #[inline(always)]
    fn multiply(self, a: i64x2<Self>, b: i64x2<Self>) -> i64x2<Self> {
        let lows = |value| i32x4_shuffle::<0, 2, 0, 2>(value, value);
        i64x2_extmul_low_i32x4(lows(a.into()), lows(b.into())).simd_into(self)
    }
}
