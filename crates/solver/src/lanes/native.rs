//! The few instructions that are named for each instruction set.

/// Defines a method of [`Native`](super::vector::Native) whose body may call intrinsics.
#[allow(unused_macros, reason = "some targets have no vector back end")]
macro_rules! native {
    ($level:ident: $(fn $name:ident($simd:ident $(, $arg:ident: $type:ty)*) $(-> $result:ty)? {$($body:tt)*})*) => {
        impl super::super::vector::Native for $level {$(
            #[inline(always)]
            fn $name(self $(, $arg: $type)*) $(-> $result)? {
                fearless_simd::kernel!(
                    #[inline(always)]
                    fn kernel($simd: $level $(, $arg: $type)*) $(-> $result)? { $($body)* }
                );
                kernel(self $(, $arg)*)
            }
        )*}
    };
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use super::super::Quad;
    use core::arch::x86_64::*;
    use fearless_simd::{Avx2, Avx512, i32x4, i32x8, i64x4, i64x8, prelude::*};

    #[inline(always)]
    fn read<S: Simd>(simd: S, quads: &[Quad], index: i32) -> __m128i {
        i32x4::simd_from(simd, quads[index as u32 as usize]).into()
    }

    #[inline(always)]
    fn write<S: Simd>(simd: S, quads: &mut [Quad], index: i32, value: __m128i) {
        quads[index as u32 as usize] = *i32x4::simd_from(simd, value);
    }

    native! { Avx2:
        fn multiply(simd, a: i64x4<Avx2>, b: i64x4<Avx2>) -> i64x4<Avx2> {
            _mm256_mul_epi32(a.into(), b.into()).simd_into(simd)
        }

        fn widen(simd, values: &[i32]) -> i64x4<Avx2> {
            _mm256_cvtepu32_epi64(i32x4::from_slice(simd, values).into()).simd_into(simd)
        }

        fn narrow(simd, value: i64x4<Avx2>, values: &mut [i32]) {
            let lows = _mm256_permutevar8x32_epi32(value.into(), _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0));
            i32x4::simd_from(simd, _mm256_castsi256_si128(lows)).store_slice(values);
        }

        fn gather_halves(simd, quads: &[Quad], at: &[i32]) -> [i64x4<Avx2>; 2] {
            let even = _mm256_setr_m128i(read(simd, quads, at[0]), read(simd, quads, at[2]));
            let odd = _mm256_setr_m128i(read(simd, quads, at[1]), read(simd, quads, at[3]));
            [_mm256_unpacklo_epi64(even, odd).simd_into(simd), _mm256_unpackhi_epi64(even, odd).simd_into(simd)]
        }

        fn scatter_halves(simd, halves: [i64x4<Avx2>; 2], quads: &mut [Quad], at: &[i32]) {
            let even = _mm256_unpacklo_epi64(halves[0].into(), halves[1].into());
            let odd = _mm256_unpackhi_epi64(halves[0].into(), halves[1].into());
            write(simd, quads, at[0], _mm256_castsi256_si128(even));
            write(simd, quads, at[1], _mm256_castsi256_si128(odd));
            write(simd, quads, at[2], _mm256_extracti128_si256::<1>(even));
            write(simd, quads, at[3], _mm256_extracti128_si256::<1>(odd));
        }
    }

    /// Reads the quads at every other index, from `$first` on.
    macro_rules! read_four {
        ($simd:ident, $quads:ident, $at:ident, $first:literal) => {{
            let four = _mm512_castsi128_si512(read($simd, $quads, $at[$first]));
            let four = _mm512_inserti32x4::<1>(four, read($simd, $quads, $at[$first + 2]));
            let four = _mm512_inserti32x4::<2>(four, read($simd, $quads, $at[$first + 4]));
            _mm512_inserti32x4::<3>(four, read($simd, $quads, $at[$first + 6]))
        }};
    }

    /// Writes the quads of two neighbouring lanes, for each `$block` of 128 bits.
    macro_rules! write_pairs {
        ($simd:ident, $quads:ident, $at:ident, $even:ident, $odd:ident, $($block:literal),*) => {$(
            write($simd, $quads, $at[2 * $block], _mm512_extracti32x4_epi32::<$block>($even));
            write($simd, $quads, $at[2 * $block + 1], _mm512_extracti32x4_epi32::<$block>($odd));
        )*};
    }

    native! { Avx512:
        fn multiply(simd, a: i64x8<Avx512>, b: i64x8<Avx512>) -> i64x8<Avx512> {
            _mm512_mul_epi32(a.into(), b.into()).simd_into(simd)
        }

        fn widen(simd, values: &[i32]) -> i64x8<Avx512> {
            _mm512_cvtepu32_epi64(i32x8::from_slice(simd, values).into()).simd_into(simd)
        }

        fn narrow(simd, value: i64x8<Avx512>, values: &mut [i32]) {
            i32x8::simd_from(simd, _mm512_cvtepi64_epi32(value.into())).store_slice(values);
        }

        fn gather_halves(simd, quads: &[Quad], at: &[i32]) -> [i64x8<Avx512>; 2] {
            let (even, odd) = (read_four!(simd, quads, at, 0), read_four!(simd, quads, at, 1));
            [_mm512_unpacklo_epi64(even, odd).simd_into(simd), _mm512_unpackhi_epi64(even, odd).simd_into(simd)]
        }

        fn scatter_halves(simd, halves: [i64x8<Avx512>; 2], quads: &mut [Quad], at: &[i32]) {
            let even = _mm512_unpacklo_epi64(halves[0].into(), halves[1].into());
            let odd = _mm512_unpackhi_epi64(halves[0].into(), halves[1].into());
            write_pairs!(simd, quads, at, even, odd, 0, 1, 2, 3);
        }
    }
}

#[cfg(target_arch = "aarch64")]
mod arm {
    use core::arch::aarch64::{vmovn_s64, vmull_s32};
    use fearless_simd::{Neon, i64x2, prelude::*};

    native! { Neon:
        fn multiply(simd, a: i64x2<Neon>, b: i64x2<Neon>) -> i64x2<Neon> {
            vmull_s32(vmovn_s64(a.into()), vmovn_s64(b.into())).simd_into(simd)
        }
    }
}

#[cfg(target_feature = "simd128")]
mod wasm {
    use core::arch::wasm32::{i32x4_shuffle, i64x2_extmul_low_i32x4};
    use fearless_simd::{WasmSimd128, i64x2, prelude::*};

    native! { WasmSimd128:
        fn multiply(simd, a: i64x2<WasmSimd128>, b: i64x2<WasmSimd128>) -> i64x2<WasmSimd128> {
            let lows = |value| i32x4_shuffle::<0, 2, 0, 2>(value, value);
            i64x2_extmul_low_i32x4(lows(a.into()), lows(b.into())).simd_into(simd)
        }
    }
}
