//! A contact in the form that the kernel solves: two normal rows and one friction row.
//!
//! Impulses are in *velocity units*: a real impulse times the sum of the two inverse masses. Arms
//! are in levers (see [`Inertia`]), so every coefficient here is a pure number near 1.

use super::{Contact, Material};
use crate::body::Inertia;
use crate::lanes::{Column, FIELDS};
use crate::long::{Long, limit, parts, round};
use crate::macros::both;
use crate::units::Units;
use fixmunk_math::Rot;
use serde::{Deserialize, Serialize};

/// The fractional bits of every coefficient but `share` and `friction`.
pub(crate) const BITS: u32 = 22;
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
    pub tangent: Row<T>,
    pub first: Point<T>,
    /// All zero for a contact of one point, as are the two that follow.
    pub second: Point<T>,
    /// The change in each point's impulse, negated, that a unit change in the other's calls for.
    pub coupling: [T; 2],
    /// The second row of the inverse of the two points' 2×2 matrix.
    pub inverse: [T; 2],
    /// Q16.16: the normal and friction impulses, summed over the tick.
    pub total: [T; 2],
}

/// The rows of a lane that holds no contact. They do nothing.
pub(super) static UNUSED: Rows<i32> = {
    let row = Row { arm: [0; 2], spin: [0; 2], mass: 0, impulse: 0 };
    let point = Point { row, gap: 0, drag: 0 };
    let none = [0; 2];
    Rows {
        normal: none,
        share: none,
        friction: 0,
        surface: 0,
        tangent: row,
        first: point,
        second: point,
        coupling: none,
        inverse: none,
        total: none,
    }
};

/// How many of the [fields](Rows::fields) a contact of one point needs.
pub(super) const FIELDS_OF_ONE_POINT: usize = 20;

/// Lists what the kernel reads of `$rows`, in the order of memory. It works by value or by reference.
macro_rules! fields {
    ($rows:expr) => {{
        let Rows {
            normal: [x, y],
            share: [sa, sb],
            friction,
            surface,
            tangent,
            first,
            second,
            coupling: [c0, c1],
            inverse: [i0, i1],
            ..
        } = $rows;
        let Row { arm: [t0, t1], spin: [t2, t3], mass: t4, impulse: t5 } = tangent;
        let Point {
            row: Row { arm: [p0, p1], spin: [p2, p3], mass: p4, impulse: p5 },
            gap: p6,
            drag: p7,
        } = first;
        let Point {
            row: Row { arm: [q0, q1], spin: [q2, q3], mass: q4, impulse: q5 },
            gap: q6,
            drag: q7,
        } = second;
        [
            x, y, sa, sb, friction, surface, t0, t1, t2, t3, t4, t5, p0, p1, p2, p3, p4, p5, p6,
            p7, q0, q1, q2, q3, q4, q5, q6, q7, c0, c1, i0, i1,
        ]
    }};
}

impl Rows<i32> {
    #[inline(always)]
    pub fn fields(&self) -> [i32; FIELDS] {
        fields!(*self)
    }

    /// Takes all that the kernel writes from a lane of a batch.
    #[inline(always)]
    pub fn take_results(&mut self, batch: &Rows<Column>, lane: usize, two_points: bool) {
        (self.total, self.tangent.impulse) =
            (both!(row => batch.total[row][lane]), batch.tangent.impulse[lane]);
        (self.first.row.impulse, self.first.gap) =
            (batch.first.row.impulse[lane], batch.first.gap[lane]);
        if two_points {
            (self.second.row.impulse, self.second.gap) =
                (batch.second.row.impulse[lane], batch.second.gap[lane]);
        }
    }
}

impl Rows<Column> {
    #[inline(always)]
    pub fn columns(&mut self) -> [&mut Column; FIELDS] {
        fields!(self)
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

    /// Builds the rows, once the bearing is set. `gains` are the two bodies' [`Inertia::gain`]s.
    #[inline(always)]
    pub fn set_grip(&mut self, grip: &Grip, gains: [i32; 2], units: &Units) {
        (self.normal, self.two_points) = (grip.normal, grip.two_points);
        self.digest_manifold(grip);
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
        limit(
            round(fine_distance, (46 - BITS as i32 + units.shift + self.lever) as u32),
            self.max_arm,
        )
    }
}
