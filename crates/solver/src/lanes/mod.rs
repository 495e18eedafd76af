//! Integer arithmetic on several constraints at once, with the same bits at every width.
//!
//! An [`Int`] has 32 bits in each lane, and a [`Sum`] of products 64. Kernels are written once, over
//! [`Lanes`], and must be `#[inline(always)]` all the way down so that they are compiled for the
//! instruction set that [`with_lanes`] picks.

mod four;
mod level;
mod number;
#[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
mod packed;
mod scalar;
mod sizes;
#[cfg(target_arch = "x86_64")]
mod twin;
#[cfg(target_arch = "x86_64")]
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(crate) use fearless_simd::Simd;
pub(crate) use four::{Four, PLAIN};
pub(crate) use level::{Backend, with_lanes};
pub use level::{SimdLevel, UnknownSimdLevel};
pub(crate) use number::{Int, LaneSet, Sum, Window, each_window};
pub(crate) use scalar::{Clamped, Lane, Scalar};
pub(crate) use sizes::{Sizes, halved, scaled, unsigned, with_sign_of};

use fearless_simd::{i32x8, i32x16, prelude::*};

/// The constraints in a batch. A narrower back end takes several [`Window`]s to cover one.
pub(crate) const BATCH: usize = 16;

/// One value for each constraint of a batch.
pub(crate) type Column = [i32; BATCH];

/// The boxes that the broad phase tests at once, and one side of each.
pub(crate) const FAN: usize = 8;
pub(crate) type Sides = [i32; FAN];

/// Four values of one body, which a kernel reads with one load.
pub(crate) type Quad = [i32; 4];

/// Where a lane finds its body's quad: in halves of a quad, which an x86 address can scale by itself.
pub(crate) struct Addresses;

impl Addresses {
    #[inline(always)]
    pub fn of(row: u32) -> i32 {
        2 * row as i32
    }

    #[inline(always)]
    pub fn row(address: i32) -> usize {
        address as u32 as usize / 2
    }
}

/// Starts to fetch a value into the cache, where a program can ask for that.
#[inline(always)]
pub(crate) fn prefetch<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    x86::prefetch(_value);
}

/// The operations that a back end supplies.
pub(crate) trait Lanes: Copy {
    /// How many lanes it has.
    const WIDTH: usize;
    /// 32 bits in each lane, and 64.
    type Raw: Copy;
    type Wide: Copy;
    /// The back end for full batches. It may work on two registers at once, since a kernel is one
    /// long chain of dependent instructions that leaves most of a core idle.
    type Widest: Lanes;

    /// Its instruction set, for a [`Four`].
    fn simd(self) -> impl Simd;

    fn widest(self) -> Self::Widest;

    /// Runs `kernel` with this back end's instructions enabled.
    fn run<R>(self, kernel: impl FnOnce() -> R) -> R;

    fn splat(self, value: i32) -> Self::Raw;
    fn load(self, values: &[i32]) -> Self::Raw;
    fn store(self, value: Self::Raw, values: &mut [i32]);
    fn gather(self, quads: &[Quad], indices: &[i32]) -> [Self::Raw; 4];
    /// Writes the first three values of each quad. The fourth becomes rubbish.
    fn scatter(self, values: [Self::Raw; 3], quads: &mut [Quad], indices: &[i32]);

    fn add(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn sub(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;

    /// Forgets that a value has outgrown 32 bits.
    #[inline(always)]
    fn wrap(self, value: Self::Raw) -> Self::Raw {
        value
    }

    /// The full product.
    fn mul(self, a: Self::Raw, b: Self::Raw) -> Self::Wide;
    fn min(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    fn max(self, a: Self::Raw, b: Self::Raw) -> Self::Raw;
    /// `value` where `test` is negative, and 0 elsewhere.
    fn if_negative(self, test: Self::Raw, value: Self::Raw) -> Self::Raw;

    /// One bit for each lane that is negative.
    fn negatives(self, test: Self::Raw) -> u32;

    fn splat_wide(self, value: i64) -> Self::Wide;
    fn add_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    fn sub_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    fn min_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    fn max_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    /// Shifts right by at most 32 bits, and keeps the low 32.
    fn shift(self, value: Self::Wide, bits: u32) -> Self::Raw;

    /// One bit for each of the eight places at which all four columns are at most their `limits`.
    #[inline(always)]
    fn at_most(self, columns: &[Sides; 4], limits: Quad) -> u32 {
        let simd = self.simd();
        let above = i32x8::simd_from(simd, columns[0]).simd_gt(limits[0])
            | i32x8::simd_from(simd, columns[1]).simd_gt(limits[1])
            | i32x8::simd_from(simd, columns[2]).simd_gt(limits[2])
            | i32x8::simd_from(simd, columns[3]).simd_gt(limits[3]);
        above.to_bitmask() as u32 ^ 0xff
    }

    /// Each value of eight quads, as a column.
    #[inline(always)]
    fn transpose(self, quads: &[Quad; FAN]) -> [Sides; 4] {
        let (simd, (low, high)) = (self.simd(), quads.as_flattened().split_at(2 * FAN));
        let (even, odd) =
            i32x16::from_slice(simd, low).deinterleave(i32x16::from_slice(simd, high));
        let (first, last) = even.deinterleave(odd);
        let ((x, y), (z, w)) = (first.split(), last.split());
        [x.into(), y.into(), z.into(), w.into()]
    }

    /// Moves the values whose bits are in `set` to the front. The rest is rubbish.
    #[inline(always)]
    fn keep(self, values: [u32; FAN], set: u32) -> [u32; FAN] {
        let (mut kept, mut count) = ([0; FAN], 0);
        for (place, value) in values.into_iter().enumerate() {
            kept[count % FAN] = value;
            count += (set >> place & 1) as usize;
        }
        kept
    }
}
