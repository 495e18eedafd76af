//! The numbers that kernels are written in.

use super::{BATCH, Clamped, Column, Lane, Lanes, Quad};
use core::ops::{Add, Mul, Neg, Sub};

/// A 32-bit value in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Int<L: Lanes>(L, L::Raw);

/// A 64-bit sum of products in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Sum<L: Lanes>(L, L::Wide);

macro_rules! additive {
    ($($number:ident: $splat:ident $add:ident $sub:ident),*) => {$(
        impl<L: Lanes> Add for $number<L> {
            type Output = Self;

            #[cfg_attr(optimised, inline(always))]
            fn add(self, other: Self) -> Self {
                Self(self.0, self.0.$add(self.1, other.1))
            }
        }

        impl<L: Lanes> Sub for $number<L> {
            type Output = Self;

            #[cfg_attr(optimised, inline(always))]
            fn sub(self, other: Self) -> Self {
                Self(self.0, self.0.$sub(self.1, other.1))
            }
        }

        impl<L: Lanes> Neg for $number<L> {
            type Output = Self;

            #[cfg_attr(optimised, inline(always))]
            fn neg(self) -> Self {
                Self(self.0, self.0.$sub(self.0.$splat(0), self.1))
            }
        }
    )*};
}

additive!(Int: splat add sub, Sum: splat_wide add_wide sub_wide);

impl<L: Lanes> Mul for Int<L> {
    type Output = Sum<L>;

    #[cfg_attr(optimised, inline(always))]
    fn mul(self, other: Self) -> Sum<L> {
        Sum(self.0, self.0.mul(self.1, other.1))
    }
}

impl<L: Lanes> Int<L> {
    #[cfg_attr(optimised, inline(always))]
    pub fn min(self, other: Self) -> Self {
        Self(self.0, self.0.min(self.1, other.1))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn max(self, other: Self) -> Self {
        Self(self.0, self.0.max(self.1, other.1))
    }

    /// Its low 32 bits, for a difference that is meant to wrap.
    #[cfg_attr(optimised, inline(always))]
    pub fn wrapped(self) -> Self {
        Self(self.0, self.0.wrap(self.1))
    }

    /// Clamps it to ±`limit`.
    #[cfg_attr(optimised, inline(always))]
    pub fn within(self, limit: Self) -> Self {
        self.min(limit).max(-limit)
    }

    /// Itself where `test` is negative, and 0 elsewhere.
    #[cfg_attr(optimised, inline(always))]
    pub fn if_negative(self, test: Self) -> Self {
        Self(self.0, self.0.if_negative(test.1, self.1))
    }
}

impl Int<Clamped> {
    pub fn get(self) -> i32 {
        let mut value = [0];
        self.0.store(self.1, &mut value);
        value[0]
    }
}

impl<L: Lanes> Sum<L> {
    /// Drops `bits` fractional bits, rounding down. The result must fit 32 bits.
    #[cfg_attr(optimised, inline(always))]
    pub fn floor(self, bits: u32) -> Int<L> {
        Int(self.0, self.0.shift(self.1, bits))
    }

    /// Drops `bits` fractional bits, rounding to nearest. The result must fit 32 bits.
    #[cfg_attr(optimised, inline(always))]
    pub fn round(self, bits: u32) -> Int<L> {
        let Self(lanes, sum) = self;
        Self(lanes, lanes.add_wide(sum, lanes.splat_wide(1 << (bits - 1)))).floor(bits)
    }

    /// Drops `bits` fractional bits, and clamps the result to ±`limit`.
    #[cfg_attr(optimised, inline(always))]
    pub fn round_within(self, bits: u32, limit: i32) -> Int<L> {
        let least = self.0.splat_wide(-i64::from(limit) << bits);
        Self(self.0, self.0.max_wide(self.1, least)).round_below(bits, limit)
    }

    /// The same for a sum that cannot be far below zero.
    #[cfg_attr(optimised, inline(always))]
    pub fn round_below(self, bits: u32, limit: i32) -> Int<L> {
        Self(self.0, self.0.min_wide(self.1, self.0.splat_wide(i64::from(limit) << bits)))
            .round(bits)
    }
}

/// The lanes of a batch that a back end works on at once.
#[derive(Clone, Copy)]
pub(crate) struct Window<L> {
    lanes: L,
    first: usize,
}

impl Window<Clamped> {
    /// One lane alone.
    #[cfg_attr(optimised, inline(always))]
    pub fn lane(lane: usize) -> Self {
        Self { lanes: Lane, first: lane % BATCH }
    }
}

impl<L: Lanes> Window<L> {
    /// Whether one window of a back end that has a wider form covers `len` lanes.
    #[cfg_attr(optimised, inline(always))]
    pub fn is_enough(_: L, len: usize) -> bool {
        L::WIDTH < L::Widest::WIDTH && len <= L::WIDTH
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn first(lanes: L) -> Self {
        Self { lanes, first: 0 }
    }

    /// The windows that cover the first `len` lanes of a batch.
    #[cfg_attr(optimised, inline(always))]
    pub fn covering(lanes: L, len: usize) -> impl Iterator<Item = Self> {
        let count = if L::WIDTH == BATCH { 1 } else { len.div_ceil(L::WIDTH) };
        (0..count).map(move |window| Self { lanes, first: window * L::WIDTH % BATCH })
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn constant(self, value: i32) -> Int<L> {
        Int(self.lanes, self.lanes.splat(value))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn get<const N: usize>(self, column: &[i32; N]) -> Int<L> {
        Int(self.lanes, self.lanes.load(&column[self.first..][..L::WIDTH]))
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn set(self, column: &mut Column, value: Int<L>) {
        self.lanes.store(value.1, &mut column[self.first..][..L::WIDTH]);
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn gather(self, quads: &[Quad], indices: &Column) -> [Int<L>; 4] {
        let [x, y, z, w] = self.lanes.gather(quads, &indices[self.first..][..L::WIDTH]);
        [Int(self.lanes, x), Int(self.lanes, y), Int(self.lanes, z), Int(self.lanes, w)]
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn scatter(self, quads: &mut [Quad], indices: &Column, [x, y, z]: [Int<L>; 3]) {
        self.lanes.scatter([x.1, y.1, z.1], quads, &indices[self.first..][..L::WIDTH]);
    }

    /// The lanes in which `test` is negative. It is for what has no vector instruction.
    #[cfg_attr(optimised, inline(always))]
    pub fn where_negative(self, test: Int<L>) -> LaneSet {
        LaneSet(self.lanes.negatives(test.1) << self.first)
    }
}

/// Some lanes of a batch, in order.
#[derive(Clone, Copy)]
pub(crate) struct LaneSet(u32);

impl LaneSet {
    #[cfg_attr(optimised, inline(always))]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[cfg_attr(optimised, inline(always))]
    pub fn bits(self) -> u32 {
        self.0
    }

    /// Those among the first `len`.
    #[cfg_attr(optimised, inline(always))]
    pub fn below(self, len: usize) -> Self {
        Self(self.0 & ((1 << len) - 1))
    }
}

impl Iterator for LaneSet {
    type Item = usize;

    #[cfg_attr(optimised, inline(always))]
    fn next(&mut self) -> Option<usize> {
        let lane = self.0.lowest_one()? as usize % BATCH;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

/// Runs `$body` with `$at` as each window over the first `$len` lanes of a batch.
macro_rules! each_window {
    ($lanes:expr, $len:expr, $at:ident => $body:expr) => {
        if $crate::lanes::Window::is_enough($lanes, $len) {
            let $at = $crate::lanes::Window::first($lanes);
            $body;
        } else {
            for $at in $crate::lanes::Window::covering($crate::lanes::Lanes::widest($lanes), $len) {
                $body;
            }
        }
    };
}

pub(crate) use each_window;
