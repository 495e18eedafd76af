//! A contact in the form that the kernel solves: two normal rows and one friction row.
//!
//! Impulses are in *velocity units*: a real impulse times the sum of the two inverse masses. Arms
//! are in levers (see [`Inertia`]), so every coefficient here is a pure number near 1.

use super::{Contact, Material};
use crate::body::Inertia;
use crate::long::{Long, limit, parts, round, scale};
use crate::macros::both;
use crate::units::Units;
use fixmunk_math::Rot;
use serde::{Deserialize, Serialize};

/// The fractional bits of every coefficient but `share` and `friction`.
pub(super) const BITS: u32 = 22;
const ONE: i64 = 1 << BITS;
/// The longest arm: a little over [the limit](crate::limits::MAX_EXTENT_OVER_GYRATION).
pub(crate) const MAX_ARM: i32 = 127 << BITS;
/// The largest impulse of one row in one substep.
pub(crate) const MAX_IMPULSE: i32 = 2048 << 16;
/// The most by which the 2×2 solve may multiply a step, when its two rows are nearly the same.
const MAX_BLOCK_GAIN: i64 = 16;

/// One direction of a contact. Its speed is `d·(vB − vA) + arm[1]·uB − arm[0]·uA`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Row<T> {
    /// `r × d` for each body, in levers. At most 127.
    pub arm: [T; 2],
    /// The rim speed that each body gains from a unit of impulse. At most 508.
    pub spin: [T; 2],
    /// The effective mass, in (0, 1].
    pub mass: T,
    /// Q16.16, for one substep.
    pub impulse: T,
}

/// A point of the manifold.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Point<T> {
    pub row: Row<T>,
    /// Q16.16: the speed that would close it in one substep.
    pub gap: T,
    /// The friction impulse that cancels the slip from a unit of this row's impulse, negated.
    pub drag: T,
}

/// All that the kernel needs: for one contact as `Rows<i32>`, or for a batch as `Rows<Column>`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Rows<T> {
    pub normal: [T; 2],
    /// Each body's share of an impulse, in Q2.30.
    pub share: [T; 2],
    /// Q16.16, as is `surface`: the slip that a conveyor adds.
    pub friction: T,
    pub surface: T,
    /// Q16.16: the normal and friction impulses, summed over the tick.
    pub total: [T; 2],
    pub tangent: Row<T>,
    pub first: Point<T>,
    /// All zero for a contact of one point, as are the two that follow.
    pub second: Point<T>,
    /// The change in each point's impulse, negated, that a unit change in the other's calls for.
    pub coupling: [T; 2],
    /// The second row of the inverse of the two points' 2×2 matrix.
    pub inverse: [T; 2],
}

/// Pairs up the named fields of two structs.
macro_rules! zip {
    ($visit:ident, $to:expr, $from:expr; $($($field:ident).+ $([$index:literal])?),*) => {
        $($visit(&mut $to.$($field).+ $([$index])?, &$from.$($field).+ $([$index])?);)*
    };
}

impl<T> Row<T> {
    #[inline(always)]
    fn zip<U>(&mut self, from: &Row<U>, visit: &impl Fn(&mut T, &U)) {
        zip!(visit, self, from; arm[0], arm[1], spin[0], spin[1], mass, impulse);
    }
}

impl<T> Rows<T> {
    /// Visits all that the kernel reads, but for the second point.
    #[inline(always)]
    pub fn zip_first<U>(&mut self, from: &Rows<U>, visit: impl Fn(&mut T, &U)) {
        zip!(visit, self, from; normal[0], normal[1], share[0], share[1], friction, surface);
        zip!(visit, self, from; first.gap, first.drag);
        self.tangent.zip(&from.tangent, &visit);
        self.first.row.zip(&from.first.row, &visit);
    }

    /// Visits all that the kernel reads for the second point.
    #[inline(always)]
    pub fn zip_second<U>(&mut self, from: &Rows<U>, visit: impl Fn(&mut T, &U)) {
        zip!(visit, self, from; second.gap, second.drag, coupling[0], coupling[1], inverse[0], inverse[1]);
        self.second.row.zip(&from.second.row, &visit);
    }

    /// Visits all that the kernel writes.
    #[inline(always)]
    pub fn zip_results<U>(&mut self, from: &Rows<U>, two_points: bool, visit: impl Fn(&mut T, &U)) {
        zip!(visit, self, from; total[0], total[1], tangent.impulse, first.row.impulse, first.gap);
        if two_points {
            zip!(visit, self, from; second.row.impulse, second.gap);
        }
    }
}

/// The part of a contact's rows that is saved. The rest follows from it and from the two bodies.
/// Each array runs: first point, second point, friction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Grip {
    pub normal: Rot,
    pub two_points: bool,
    pub arms: [[i32; 2]; 3],
    pub gaps: [i32; 2],
    pub impulses: [i32; 3],
}

impl Contact {
    #[inline(always)]
    pub fn grip(&self) -> Grip {
        let Rows { first, second, tangent, .. } = &self.rows;
        Grip {
            normal: self.normal,
            two_points: self.two_points,
            arms: [first.row.arm, second.row.arm, tangent.arm],
            gaps: [first.gap, second.gap],
            impulses: [first.row.impulse, second.row.impulse, tangent.impulse],
        }
    }

    /// Builds the rows. `gains` are the two bodies' [`Inertia::gain`]s.
    #[inline(always)]
    pub fn set_grip(&mut self, grip: &Grip, gains: [i32; 2], units: &Units) {
        (self.normal, self.two_points) = (grip.normal, grip.two_points);
        let rows = &mut self.rows;
        let (cos, sin) = parts(grip.normal);
        rows.normal = [round(cos, 30 - BITS) as i32, round(sin, 30 - BITS) as i32];
        let gains = both!(side => round(i64::from(rows.share[side]) * i64::from(gains[side]), 30));
        let row = |index: usize| {
            let arm = grip.arms[index];
            let spin = both!(side => round(gains[side] * i64::from(arm[side]), 28) as i32);
            let row = Row { arm, spin, mass: 0, impulse: grip.impulses[index] };
            Row { mass: ((ONE * ONE) as u64 / (ONE + turning(&row, &row)) as u64) as i32, ..row }
        };
        let tangent = row(2);
        let point = |index: usize| {
            let row = row(index);
            Point { row, gap: grip.gaps[index], drag: times(turning(&tangent, &row), tangent.mass) }
        };
        (rows.tangent, rows.first) = (tangent, point(0));
        (rows.second, rows.coupling, rows.inverse) = Default::default();
        if grip.two_points {
            rows.second = point(1);
            let (first, second) = (&rows.first.row, &rows.second.row);
            let shared = ONE + turning(first, second);
            rows.coupling = [times(shared, first.mass), times(shared, second.mass)];
            let determinant = ONE - i64::from(times(rows.coupling[0].into(), rows.coupling[1]));
            let gain = ONE * ONE / determinant.max(ONE / MAX_BLOCK_GAIN);
            let across = times(rows.coupling[1].into(), first.mass);
            rows.inverse = [-times(gain, across), times(gain, second.mass)];
        }
        self.set_material(self.material, units);
    }

    #[inline(always)]
    pub fn set_material(&mut self, material: Material, units: &Units) {
        self.material = material;
        self.rows.friction = material.friction.raw();
        let slip = Long::from(material.surface_velocity).beside(self.normal);
        self.rows.surface = units.in_kernel(limit(slip, units.max_speed).into()) as i32;
    }
}

/// The speed that a unit impulse along `b` gives to `a`, by turning the bodies.
#[inline(always)]
fn turning(a: &Row<i32>, b: &Row<i32>) -> i64 {
    round(
        i64::from(a.arm[0]) * i64::from(b.spin[0]) + i64::from(a.arm[1]) * i64::from(b.spin[1]),
        BITS,
    )
}

#[inline(always)]
fn times(a: i64, b: i32) -> i32 {
    round(a * i64::from(b), BITS) as i32
}

impl Inertia {
    /// A distance with 30 extra fractional bits, as an arm.
    #[inline(always)]
    pub(super) fn arm(&self, fine_distance: i64, units: &Units) -> i32 {
        limit(round(fine_distance, (46 - BITS as i32 + units.shift + self.lever) as u32), MAX_ARM)
    }

    /// The distance that an arm stands for.
    pub(super) fn distance(&self, arm: i32, units: &Units) -> i64 {
        scale(arm.into(), 16 - BITS as i32 + units.shift + self.lever)
    }
}
