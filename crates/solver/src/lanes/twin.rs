//! Twice the lanes, in two registers: the even lanes in one and the odd lanes in the other.
//!
//! A column then loads with one instruction for each, since a lane's high half may hold rubbish.

use super::vector::{Native, Vector};
use super::{Lanes, Quad};
use crate::macros::both;
use fearless_simd::{Bytes, prelude::*};

/// See the module's description.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Twin<S>(pub Vector<S>);

/// Does each of these to both registers.
macro_rules! on_both {
    ($($name:ident($($raw:ident),*; $($plain:ident: $type:ty),*)),*) => {$(
        #[inline(always)]
        fn $name(self, $($raw: Self::Raw,)* $($plain: $type),*) -> Self::Raw {
            [self.0.$name($($raw[0],)* $($plain),*), self.0.$name($($raw[1],)* $($plain),*)]
        }
    )*};
}

impl<S: Native> Lanes for Twin<S> {
    const WIDTH: usize = S::i32s::LEN;
    type Raw = [S::i64s; 2];
    type Wide = [S::i64s; 2];
    type Widest = Self;

    on_both!(
        splat(; value: i32), add(a, b;), sub(a, b;), mul(a, b;), min(a, b;), max(a, b;),
        if_negative(test, value;), splat_wide(; value: i64), add_wide(a, b;), sub_wide(a, b;),
        min_wide(a, b;), max_wide(a, b;), shift(value; bits: u32)
    );

    #[inline(always)]
    fn simd(self) -> impl Simd {
        self.0.0
    }

    #[inline(always)]
    fn widest(self) -> Self {
        self
    }

    #[inline(always)]
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R {
        self.0.run(kernel)
    }

    #[inline(always)]
    fn load(self, values: &[i32]) -> Self::Raw {
        let pairs = S::i32s::from_slice(self.0.0, values).bitcast();
        [pairs, self.0.shift(pairs, 32)]
    }

    #[inline(always)]
    fn store(self, [even, odd]: Self::Raw, values: &mut [i32]) {
        self.0.zip(even, odd).bitcast::<S::i32s>().store_slice(values);
    }

    #[inline(always)]
    fn gather(self, quads: &[Quad], indices: &[i32]) -> [Self::Raw; 4] {
        let [even, odd] =
            both!(first => self.0.unzip(self.0.0.gather_halves::<2>(quads, indices, first)));
        [[even[0], odd[0]], [even[1], odd[1]], [even[2], odd[2]], [even[3], odd[3]]]
    }

    #[inline(always)]
    fn scatter(self, [x, y, z]: [Self::Raw; 3], quads: &mut [Quad], indices: &[i32]) {
        both!(first => self.0.0.scatter_halves::<2>([self.0.zip(x[first], y[first]), z[first]], quads, indices, first));
    }

    #[inline(always)]
    fn negatives(self, [even, odd]: Self::Raw) -> u32 {
        self.0.zip(even, odd).bitcast::<S::i32s>().simd_lt(0).to_bitmask() as u32
    }
}
