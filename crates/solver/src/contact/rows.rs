//! A contact in the form that the kernel solves: two normal rows and one friction row.
//!
//! Impulses are in *velocity units*: a real impulse times the sum of the two inverse masses. Arms
//! are in levers (see [`Inertia`]), so every coefficient here is a pure number near 1.

use super::batch::Columns;
use super::{Bearing, Material};
use crate::Space;
use crate::body::Inertia;
use crate::checksum::word;
use crate::lanes::Column;
use crate::long::{Long, limit, parts, round};
use crate::macros::both;
use crate::units::Units;
use fixmunk_math::{Digest, Rot};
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
    /// Q16.16: the normal and friction impulses, summed over the tick.
    pub total: [T; 2],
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

impl Space {
    /// How a contact's bodies stood when its manifold was built.
    #[inline(always)]
    pub(crate) fn bearing(&self, slot: u32) -> Bearing {
        let (batch, lane) = self.batches.at(self.contacts[slot].seat);
        Bearing(batch.lanes.bearing.each_ref().map(|column| column[lane]))
    }

    #[inline(always)]
    pub(crate) fn grip(&self, slot: u32) -> Grip {
        let contact = &self.contacts[slot];
        let (batch, lane) = self.batches.at(contact.seat);
        let Rows { first, second, tangent, .. } = &batch.lanes.rows;
        let arms = |row: &Row<Column>| both!(side => row.arm[side][lane]);
        Grip {
            normal: contact.normal,
            two_points: contact.two_points,
            arms: [arms(&first.row), arms(&second.row), arms(tangent)],
            gaps: [first.gap[lane], second.gap[lane]],
            impulses: [first.row.impulse[lane], second.row.impulse[lane], tangent.impulse[lane]],
        }
    }

    /// A contact's normal and friction impulses, summed over the last tick that solved it.
    pub(crate) fn totals(&self, slot: u32) -> [i32; 2] {
        let (batch, lane) = self.batches.at(self.contacts[slot].seat);
        both!(row => batch.lanes.rows.total[row][lane])
    }

    pub(crate) fn set_totals(&mut self, slot: u32, totals: [i32; 2]) {
        let (batch, lane) = self.batches.at_mut(self.contacts[slot].seat);
        batch.lanes.rows.total.set(lane, totals);
    }

    /// Builds a contact's rows from what is saved of them.
    pub(crate) fn set_grip(&mut self, slot: u32, Bearing(bearing): Bearing, grip: &Grip) {
        let contact = &mut self.contacts[slot];
        (contact.normal, contact.two_points) = (grip.normal, grip.two_points);
        let ([x, y, angle_a, angle_b], arms) = (bearing, grip.arms.map(|[a, b]| word(a, b)));
        contact.manifold_digest = Digest::new(grip.two_points.into())
            .pair(contact.name, word(grip.normal.cos_raw(), grip.normal.sin_raw()))
            .pair(word(x, y), word(angle_a, angle_b))
            .pair(arms[0], arms[1])
            .word(arms[2])
            .finish();

        let (batch, lane) = self.batches.at_mut(contact.seat);
        let rows = &mut batch.lanes.rows;
        let [share, total] = [&rows.share, &rows.total].map(|pair| both!(i => pair[i][lane]));
        let gains = both!(side => self.movers[contact.movers[side]].inertia.gain);
        rows.set(lane, Rows { total, ..Rows::new(grip, share, gains) });
        batch.lanes.bearing.set(lane, bearing);
        let material = contact.material;
        self.set_material(slot, material);
    }

    #[inline(always)]
    pub(crate) fn set_material(&mut self, slot: u32, material: Material) {
        let (contact, units) = (&mut self.contacts[slot], &self.units);
        let (batch, lane) = self.batches.at_mut(contact.seat);
        let slip =
            limit(Long::from(material.surface_velocity).beside(contact.normal), units.max_speed);
        contact.material = material;
        batch.lanes.elasticity[lane] = material.elasticity.raw();
        batch.lanes.rows.friction[lane] = material.friction.raw();
        batch.lanes.rows.surface[lane] = units.in_kernel(slip.into()) as i32;
    }
}

impl Rows<i32> {
    /// The rows of a smooth contact. `gains` are the two bodies' [`Inertia::gain`]s.
    #[inline(always)]
    fn new(grip: &Grip, share: [i32; 2], gains: [i32; 2]) -> Self {
        let (cos, sin) = parts(grip.normal);
        let normal = [round(cos, 30 - BITS) as i32, round(sin, 30 - BITS) as i32];
        let gains = both!(side => round(i64::from(share[side]) * i64::from(gains[side]), 30));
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
        let mut rows = Self { normal, share, tangent, first: point(0), ..Self::default() };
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
        rows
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
