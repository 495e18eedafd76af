//! Sixteen contacts side by side: all that a tick reads of one that rests.

use super::rows::{Point, Row, Rows};
use crate::checksum::word;
use crate::lanes::{Addresses, BATCH, Column, Int, LaneSet, Lanes, Quad, Window, prefetch};
use crate::macros::both;
use fixmunk_math::Digest;

/// One contact as `Seated<i32>`, or a batch of them as `Seated<Column>`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Seated<T> {
    /// See [`Bearing`](super::Bearing).
    pub bearing: [T; 4],
    /// See [`Hull::swing`](crate::shape::Hull::swing).
    pub swing: [T; 2],
    /// The shift within which it needs no closer look. Negative if it needs one anyway.
    pub leeway: T,
    /// The [addresses](Addresses) of its bodies in the solver's arrays.
    pub bodies: [T; 2],
    pub rows: Rows<T>,
    pub elasticity: T,
    /// The two halves of a digest of what lasts for many ticks.
    pub digest: [T; 2],
    pub slot: T,
    pub movers: [T; 2],
}

/// Up to sixteen contacts. Unused lanes are zero, and so do nothing.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(crate) struct Batch {
    pub(super) lanes: Seated<Column>,
    pub len: usize,
    pub list: usize,
    /// The batch before it in its list, which is full.
    pub previous: u32,
    // For this tick: the number of its first lane in the order of solving, and what any lane has.
    pub first_turn: u32,
    pub two_points: bool,
    pub elastic: bool,
}

/// Columns, and the values that one of their lanes holds.
pub(super) trait Columns {
    type Lane;

    fn swap(&mut self, lane: usize, values: &mut Self::Lane);

    #[inline(always)]
    fn set(&mut self, lane: usize, mut values: Self::Lane) {
        self.swap(lane, &mut values);
    }
}

impl Columns for Column {
    type Lane = i32;

    #[inline(always)]
    fn swap(&mut self, lane: usize, value: &mut i32) {
        core::mem::swap(&mut self[lane % BATCH], value);
    }
}

impl<const N: usize> Columns for [Column; N] {
    type Lane = [i32; N];

    #[inline(always)]
    fn swap(&mut self, lane: usize, values: &mut [i32; N]) {
        self.iter_mut().zip(values).for_each(|(column, value)| Columns::swap(column, lane, value));
    }
}

macro_rules! columns {
    ($($name:ident { $($field:ident),* })*) => {$(
        impl Columns for $name<Column> {
            type Lane = $name<i32>;

            #[inline(always)]
            fn swap(&mut self, lane: usize, $name { $($field),* }: &mut $name<i32>) {
                $(Columns::swap(&mut self.$field, lane, $field);)*
            }
        }
    )*};
}

columns! {
    Row { arm, spin, mass, impulse }
    Point { row, gap, drag }
    Rows { normal, share, friction, surface, tangent, first, second, coupling, inverse, total }
    Seated { bearing, swing, leeway, bodies, rows, elasticity, digest, slot, movers }
}

impl Batch {
    /// The solver's row of one of a lane's bodies.
    #[inline(always)]
    pub fn row(&self, side: usize, lane: usize) -> usize {
        Addresses::row(self.lanes.bodies[side][lane])
    }

    #[inline(always)]
    pub fn has_two_points(&self, lane: usize) -> bool {
        self.two_points && self.lanes.rows.second.row.mass[lane] != 0
    }

    /// Starts to fetch what a pass will read of it.
    #[inline(always)]
    pub fn prefetch(&self, two_points: bool) {
        let Rows {
            total,
            normal,
            share,
            friction,
            surface,
            tangent,
            first,
            second,
            coupling,
            inverse,
        } = &self.lanes.rows;
        prefetch(&self.len);
        [&self.lanes.bodies, total, normal, share].into_iter().for_each(prefetch);
        [friction, surface].into_iter().for_each(prefetch);
        prefetch(tangent);
        prefetch(first);
        if two_points {
            prefetch(second);
            [coupling, inverse].into_iter().for_each(prefetch);
        }
    }

    /// The slots of its contacts.
    #[inline(always)]
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.lanes.slot.iter().take(self.len).map(|&slot| slot as u32)
    }

    /// The lanes that may have parted or shifted. `ahead` holds each body's predicted stance.
    ///
    /// The others are sure to pass [`Bearing::is_near`](super::Bearing::is_near).
    #[inline(always)]
    pub fn restless<L: Lanes>(&self, at: Window<L>, ahead: &[Quad], widest_gap: i32) -> LaneSet {
        let Seated { bearing, swing, leeway, bodies, rows, .. } = &self.lanes;
        let [a, b] = both!(side => at.gather(ahead, &bodies[side]));
        let [x, y] = both!(axis => size(at, b[axis] - a[axis] - at.get(&bearing[axis])));
        let [turn_a, turn_b] = both!(side => size(at, [a, b][side][2] - at.get(&bearing[2 + side])) * at.get(&swing[side]));
        let shift = x.max(y).min(at.constant(1 << 29)) + (turn_a + turn_b).round_below(16, 1 << 29);

        // Negative where a point touches. A lane of one point has no second mass.
        let widest = at.constant(widest_gap.min((1 << 30) - 2) + 1);
        let mut open = at.get(&rows.first.gap) - widest;
        if self.two_points {
            open = open.min(
                (at.get(&rows.second.gap) - widest).if_negative(-at.get(&rows.second.row.mass)),
            );
        }
        at.where_negative((at.get(leeway) - shift).min(at.constant(-1) - open)).below(self.len)
    }

    /// A lane's share of the checksum.
    #[inline(always)]
    pub fn digest(&self, lane: usize) -> u64 {
        let Seated { digest: [low, high], rows: Rows { tangent, first, second, .. }, .. } =
            &self.lanes;
        Digest::resume(word(low[lane], high[lane]))
            .stir(word(first.row.impulse[lane], first.gap[lane]))
            .stir(word(second.row.impulse[lane], second.gap[lane]))
            .stir(word(tangent.impulse[lane], 0))
            .finish()
    }

    /// The sum of its contacts' digests.
    #[inline(always)]
    pub fn sum_of_digests(&self) -> u64 {
        let mut sum = 0_u64;
        for lane in 0..BATCH {
            sum = sum.wrapping_add(self.digest(lane) & u64::from(lane < self.len).wrapping_neg());
        }
        sum
    }
}

/// The size of a difference that wraps.
#[inline(always)]
fn size<L: Lanes>(at: Window<L>, difference: Int<L>) -> Int<L> {
    let difference = difference.wrapped().max(at.constant(-i32::MAX));
    difference.max(-difference)
}
