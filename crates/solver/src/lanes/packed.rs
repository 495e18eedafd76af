//! Four lanes of 32 bits in a 128-bit register, and their sums in two: for Arm and WebAssembly,
//! whose multiplies widen half a register.

use super::{Addresses, Lanes, Quad};
use crate::macros::both;
use fearless_simd::{i32x4, i64x2, prelude::*};

/// See the module's description.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packed<S>(pub S);

/// Turns four rows into four columns.
#[inline(always)]
fn transposed<S: Simd>([a, b, c, d]: [i32x4<S>; 4]) -> [i32x4<S>; 4] {
    let ((first_ac, second_ac), (first_bd, second_bd)) = (a.interleave(c), b.interleave(d));
    let ((x, y), (z, w)) = (first_ac.interleave(first_bd), second_ac.interleave(second_bd));
    [x, y, z, w]
}

impl<S: Simd> Lanes for Packed<S> {
    const WIDTH: usize = 4;
    type Raw = i32x4<S>;
    type Wide = [i64x2<S>; 2];
    type Widest = Self;

    #[inline(always)]
    fn simd(self) -> impl Simd {
        self.0
    }

    #[inline(always)]
    fn widest(self) -> Self {
        self
    }

    #[inline(always)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        self.0.vectorize(kernel)
    }

    #[inline(always)]
    fn splat(self, value: i32) -> Self::Raw {
        value.simd_into(self.0)
    }

    #[inline(always)]
    fn load(self, values: &[i32]) -> Self::Raw {
        i32x4::from_slice(self.0, values)
    }

    #[inline(always)]
    fn store(self, value: Self::Raw, values: &mut [i32]) {
        value.store_slice(values);
    }

    #[inline(always)]
    fn gather(self, quads: &[Quad], indices: &[i32]) -> [Self::Raw; 4] {
        let [[a, b], [c, d]] = both!(half => both!(lane => {
            quads[Addresses::row(indices[2 * half + lane])].simd_into(self.0)
        }));
        transposed([a, b, c, d])
    }

    #[inline(always)]
    fn scatter(self, [x, y, z]: [Self::Raw; 3], quads: &mut [Quad], indices: &[i32]) {
        for (quad, &index) in transposed([x, y, z, z]).into_iter().zip(indices) {
            quads[Addresses::row(index)] = quad.into();
        }
    }

    #[inline(always)]
    fn add(self, a: Self::Raw, b: Self::Raw) -> Self::Raw {
        a + b
    }

    #[inline(always)]
    fn sub(self, a: Self::Raw, b: Self::Raw) -> Self::Raw {
        a - b
    }

    #[inline(always)]
    fn mul(self, a: Self::Raw, b: Self::Raw) -> Self::Wide {
        self.0.widening_mul_i32x4(a, b).into()
    }

    #[inline(always)]
    fn min(self, a: Self::Raw, b: Self::Raw) -> Self::Raw {
        a.min(b)
    }

    #[inline(always)]
    fn max(self, a: Self::Raw, b: Self::Raw) -> Self::Raw {
        a.max(b)
    }

    #[inline(always)]
    fn if_negative(self, test: Self::Raw, value: Self::Raw) -> Self::Raw {
        (test >> 31) & value
    }

    #[inline(always)]
    fn negatives(self, test: Self::Raw) -> u32 {
        test.simd_lt(0).to_bitmask() as u32
    }

    #[inline(always)]
    fn splat_wide(self, value: i64) -> Self::Wide {
        [value.simd_into(self.0); 2]
    }

    #[inline(always)]
    fn add_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide {
        both!(half => a[half] + b[half])
    }

    #[inline(always)]
    fn sub_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide {
        both!(half => a[half] - b[half])
    }

    #[inline(always)]
    fn min_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide {
        both!(half => a[half].simd_lt(b[half]).select(a[half], b[half]))
    }

    #[inline(always)]
    fn max_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide {
        both!(half => a[half].simd_lt(b[half]).select(b[half], a[half]))
    }

    #[inline(always)]
    fn shift(self, value: Self::Wide, bits: u32) -> Self::Raw {
        let [low, high] = both!(half => (value[half].cast_unsigned() >> bits).cast_signed());
        low.narrow(high)
    }
}
