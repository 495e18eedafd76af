//! The rows that every joint is built from.

use super::tuning::{MAX_JOINT_IMPULSE, Scale, Tuning, reciprocal, shifted, shortened};
use super::{Axis, Ends, Goal, length};
use crate::long::{Long, limit, parts, raw, round, scale};
use crate::macros::both;
use fixmunk_math::{Fx, Rot, Wide, wide};

/// The fractional bits of a Jacobian. No coefficient passes 2,048, so an anchor that is further
/// than that many levers from the centre of gravity has no more leverage.
const BITS: u32 = 20;

/// The levers past which an arm is long. No part of a compact body is so far from its centre.
const LONG_ARM: i32 = 2;

/// What a row does when it pushes, or when it pulls.
#[derive(Clone, Copy, Default)]
pub(super) struct Side {
    /// Added to its speed, in the push pass and in the relax pass.
    bias: [Wide; 2],
    /// The share of its impulse that each pass gives up.
    give: [Wide; 2],
}

impl Side {
    #[inline(always)]
    fn exactly(bias: Wide) -> Self {
        Self { bias: [bias; 2], give: [Wide::ZERO; 2] }
    }

    #[inline(always)]
    pub fn bias<const PUSH: bool>(&self) -> Wide {
        self.bias[usize::from(!PUSH)]
    }

    #[inline(always)]
    pub fn soften<const PUSH: bool>(&self, impulse: Wide) -> Wide {
        Wide::from_raw(
            impulse.raw() - product(impulse.raw(), self.give[usize::from(!PUSH)].raw(), 32),
        )
    }
}

/// One row, measured for this substep. An unused one is all zero.
#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    /// Over (vA.x, vA.y, uA, vB.x, vB.y, uB).
    jacobian: [i32; 6],
    /// M⁻¹·Jᵀ, in Q16.48.
    response: [i64; 6],
    /// D, 1 / D, and this row of L.
    stiffness: Wide,
    pub mass: Wide,
    lower: [Wide; 2],
    /// When it pushes, and when it pulls. The second matters only if it is a range.
    pub sides: [Side; 2],
    /// A spring's impulse, less what its damping leaves of it.
    pub offset: Wide,
    pub max_impulse: Wide,
    /// How far it is from its goal. Zero for a range that is kept, a motor and a spring.
    pub error: Wide,
    pub is_range: bool,
    pub rotary: bool,
}

impl Row {
    /// J·v.
    #[inline(always)]
    pub fn speed(&self, velocity: [i32; 6]) -> Wide {
        let terms = self
            .jacobian
            .iter()
            .zip(velocity)
            .map(|(&coefficient, value)| i64::from(coefficient) * i64::from(value));
        Wide::from_raw(terms.sum::<i64>() >> (BITS - 16))
    }

    /// Adds the velocities that an impulse gives, in Q32.32.
    #[inline(always)]
    pub fn add_response(&self, impulse: Wide, change: &mut [i64; 6]) {
        for (change, &response) in change.iter_mut().zip(&self.response) {
            *change += ((i128::from(response) * i128::from(impulse.raw() << 16)) >> 64) as i64;
        }
    }

    /// The impulse that would meet its goal if it were rigid, and the side that is at work.
    #[inline(always)]
    pub fn rigid<const PUSH: bool>(&self, old: Wide, error: Wide) -> (Wide, &Side) {
        let impulse =
            |side: &Side| old - self.mass * Wide::from_raw(error.raw() + side.bias::<PUSH>().raw());
        let pushing = impulse(&self.sides[0]);
        if !self.is_range || pushing > Wide::ZERO {
            return (pushing, &self.sides[0]);
        }
        (impulse(&self.sides[1]).min(Wide::ZERO), &self.sides[1])
    }

    /// Adds what an impulse gives to body `b`: along x, along y, or about it.
    #[inline(always)]
    pub fn report(&self, impulse: Wide, total: &mut [Wide; 3]) {
        if self.rotary {
            total[2] += impulse;
        } else {
            for (axis, total) in total.iter_mut().enumerate().take(2) {
                *total +=
                    Wide::from_raw(product(impulse.raw(), self.jacobian[3 + axis].into(), BITS));
            }
        }
    }

    /// Its row of L, times the values of the earlier rows.
    #[inline(always)]
    pub fn through_earlier(&self, values: &[Wide]) -> Wide {
        self.lower.iter().zip(values).map(|(&lower, &value)| lower * value).sum()
    }

    /// Column `index` of L, times the values of the later rows.
    #[inline(always)]
    pub fn through_later(rows: &[Self], index: usize, values: &[Wide; 3]) -> Wide {
        (index + 1..rows.len()).map(|later| rows[later].lower[index] * values[later]).sum()
    }

    /// Whether it turns a body by an arm so long that a small turn is a large error.
    #[inline(always)]
    pub fn is_long_armed(&self) -> bool {
        [2, 5]
            .into_iter()
            .any(|spin| self.response[spin] != 0 && self.jacobian[spin].abs() > LONG_ARM << BITS)
    }

    /// The speed that a unit of impulse on `other` gives to it.
    #[inline(always)]
    fn coupling(&self, other: &Self) -> Wide {
        let terms = self
            .jacobian
            .iter()
            .zip(other.response)
            .map(|(&coefficient, response)| i128::from(coefficient) * i128::from(response));
        Wide::from_raw((terms.sum::<i128>() >> (BITS + 16)) as i64)
    }
}

/// Takes the one to three rows that a kind of joint asks for, and factors K as they come.
pub(crate) struct Rows<'a> {
    rows: &'a mut [Row; 3],
    tuning: &'a Tuning,
    len: usize,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub(super) fn new(rows: &'a mut [Row; 3], tuning: &'a Tuning) -> Self {
        Self { rows, tuning, len: 0 }
    }

    /// How many rows there are.
    #[inline(always)]
    pub(super) fn finish(self) -> usize {
        self.len
    }

    /// Two rows that hold the anchors together. `max_bias` limits the two as a vector.
    pub fn push_point(&mut self, ends: &Ends) {
        let (Long { x, y }, tuning) = (ends.offset(), self.tuning);
        let mut error = [length(x), length(y)];
        if !tuning.is_stiff {
            let Scale { max_bias, power, .. } = tuning.scales[0];
            error = shortened(error, shifted(max_bias, -power) / tuning.rate.max(Wide::EPSILON));
        }
        for (error, direction) in error.into_iter().zip([Rot::IDENTITY, Rot::IDENTITY.perp()]) {
            self.push(ends.line(direction), Goal::Locked(error));
        }
    }

    #[inline(always)]
    pub fn push(&mut self, axis: Axis, goal: Goal) {
        let (index, rotary) = (self.len, matches!(axis, Axis::Turn { .. }));
        let stiffness = self.factor(self.jacobian(axis));
        let (tuning, row) = (self.tuning, &mut self.rows[index]);
        let scale = &tuning.scales[usize::from(rotary)];
        row.max_impulse = if row.mass == Wide::ZERO { Wide::ZERO } else { scale.max_impulse };
        (row.rotary, row.is_range) = (rotary, matches!(goal, Goal::Range(_)));
        row.error = shifted(goal.error(), scale.power);
        match goal {
            Goal::Locked(error) => row.sides[0] = tuning.correct(error, scale),
            Goal::Speed(speed) => row.sides[0] = Side::exactly(scale.speed(-speed)),
            Goal::Range([low, high]) => {
                // A missing stop is one that is out of reach.
                let far = wide!(1000000);
                row.sides[0] =
                    low.map_or(Side::exactly(far), |low| tuning.stop(low, low > Wide::ZERO, scale));
                row.sides[1] = high.map_or(Side::exactly(-far), |high| {
                    tuning.stop(high, high < Wide::ZERO, scale)
                });
            }
            Goal::Spring(stretch) => {
                let (give, slope) = scale.spring.against(stiffness);
                row.sides[0] = Side { give: [give; 2], ..Side::default() };
                row.offset = -slope * shifted(stretch, scale.power);
            }
        }
    }

    #[inline(always)]
    fn jacobian(&self, axis: Axis) -> [i32; 6] {
        let levers = &self.tuning.levers;
        let [[xa, ya, ua], mut b] = both!(side => match axis {
            Axis::Turn { .. } => [0, 0, scale(1 << BITS, self.tuning.scales[1].power - levers[side][0])],
            Axis::Line { directions, arms, .. } => {
                let ((x, y), arm) = (parts(directions[side]), arms[side].fine_cross(directions[side]));
                [round(x, 30 - BITS), round(y, 30 - BITS), round(arm, (46 - BITS as i32 + levers[side][1]) as u32)]
            }
        });
        let (Axis::Turn { ratio } | Axis::Line { ratio, .. }) = axis;
        if ratio != Fx::ONE {
            b = b.map(|value| product(value, raw(ratio), 16));
        }
        [
            -xa as i32,
            -ya as i32,
            -limit(ua, i32::MAX),
            b[0] as i32,
            b[1] as i32,
            limit(b[2], i32::MAX),
        ]
    }

    /// Starts the next row, and returns its D.
    #[inline(always)]
    fn factor(&mut self, jacobian: [i32; 6]) -> Wide {
        let (earlier, [row, ..]) = self.rows.split_at_mut(self.len) else {
            unreachable!("no joint has four rows")
        };
        row.jacobian = jacobian;
        for (i, response) in row.response.iter_mut().enumerate() {
            *response =
                i64::from(jacobian[i]) * self.tuning.weights[i / 3][usize::from(i % 3 == 2)];
        }
        let mut stiffness = row.coupling(row);
        if !earlier.is_empty() {
            stiffness -= eliminate(row, earlier);
        }
        row.stiffness = stiffness;
        // A row that nothing can move has no mass, and so no impulse.
        row.mass = if stiffness.raw() < 1 << 8 { Wide::ZERO } else { reciprocal(stiffness) };
        self.len += 1;
        stiffness
    }
}

/// Fills in a row of L, and returns the part of its stiffness that the earlier rows account for.
#[inline(never)]
fn eliminate(row: &mut Row, earlier: &[Row]) -> Wide {
    let (mut explained, mut shared) = (Wide::ZERO, Wide::ZERO);
    for (index, other) in earlier.iter().enumerate() {
        // The first row has no L, and the second has one entry.
        shared = row.coupling(other) - shared * other.lower[0];
        // A long arm makes D large and 1 / D coarse, and what is left of this row is a small
        // difference. So the quotient is refined once.
        let rough = shared * other.mass;
        row.lower[index] = rough + (shared - rough * other.stiffness) * other.mass;
        explained += row.lower[index] * shared;
    }
    explained
}

impl Tuning {
    /// A stiff joint takes back the speed with which it corrects an error. Chipmunk's keeps it.
    #[inline(always)]
    fn correct(&self, error: Wide, scale: &Scale) -> Side {
        let bias =
            (shifted(error, scale.power) * self.rate).min(scale.max_bias).max(-scale.max_bias);
        Side {
            bias: [bias, if self.is_stiff { Wide::ZERO } else { bias }],
            give: [self.give, Wide::ZERO],
        }
    }

    /// A stop that is `free` lets the row close the rest of the way within the substep.
    #[inline(always)]
    fn stop(&self, error: Wide, free: bool, scale: &Scale) -> Side {
        if free {
            Side::exactly(scale.speed(error * self.substeps_per_second))
        } else {
            self.correct(error, scale)
        }
    }
}

impl Scale {
    #[inline(always)]
    fn speed(&self, speed: Wide) -> Wide {
        shifted(speed, self.power).min(MAX_JOINT_IMPULSE).max(-MAX_JOINT_IMPULSE)
    }
}

/// `a · b / 2^bits`, to nearest. It must fit.
#[inline(always)]
fn product(a: i64, b: i64, bits: u32) -> i64 {
    ((i128::from(a) * i128::from(b) + (1 << (bits - 1))) >> bits) as i64
}
