//! The kernel for stiff pivots whose anchors are near their bodies, written once for every lane width.
//!
//! ```text
//! C = pB − pA = 0       J·v = vB + uB·rB⊥ − vA − uA·rA⊥
//! K = 1 + iA·rA⊥·rA⊥ᵀ + iB·rB⊥·rB⊥ᵀ
//!
//! r     an arm, in levers: Q8.24, at most 6 long      i   share × gain: Q4.28, at most 4
//! K     Q12.20, at most 289; its determinant Q16.16   K⁻¹ Q2.30
//! λ     an impulse in velocity units: Q16.16, within ±1,024
//! ```
//!
//! The arms turn with their bodies in every substep, and K⁻¹ is worked out again each time.

use super::tuning::MAX_BIAS;
use super::{End, JointRecord, Strain};
use crate::Space;
use crate::body::{GROUND, Inertia};
use crate::lanes::{Addresses, BATCH, Column, Int, Lanes, Quad, Window};
use crate::long::{Long, limit, raw, scale};
use crate::macros::both;
use crate::solve::resting_row;
use crate::units::{MAX_GAP, Units, q30};
use fixmunk_math::{Fx, Vec2, Wide};

const ARM_BITS: u32 = 24;
/// The longest arm, in levers.
const MAX_ARM: i64 = 6;
const MAX_IMPULSE: i32 = 1024 << 16;

/// A pivot that runs in lanes.
#[derive(Clone, Copy, Default)]
pub(super) struct Hinge {
    pub state: u32,
    pub movers: [u32; 2],
    /// From each centre of gravity to the anchor, in the body's frame. For a static end, the
    /// anchor in the world.
    offsets: [Vec2; 2],
}

impl Hinge {
    /// The hinge for a joint, if it can be one.
    pub fn new(space: &Space, joint: &JointRecord) -> Option<Self> {
        if !matches!(joint.properties.kind, super::JointKind::Pivot(_))
            || !joint.properties.is_stiff()
        {
            return None;
        }
        let (movers, mut offsets) =
            (space.joint_states[joint.state].movers, space.anchor_offsets(joint));
        if !arms_are_short(space, movers, offsets) {
            return None;
        }
        for side in (0..2).filter(|&side| movers[side] == GROUND) {
            offsets[side] =
                End::new(space.pose(joint.bodies[side]), offsets[side]).point().to_vec2();
        }
        Some(Self { state: joint.state, movers, offsets })
    }
}

/// Whether each anchor of a moving body is within [`MAX_ARM`] of its centre of gravity.
pub(super) fn arms_are_short(space: &Space, movers: [u32; 2], offsets: [Vec2; 2]) -> bool {
    movers.into_iter().zip(offsets).all(|(mover, offset)| {
        let longest = scale(MAX_ARM << 16, space.movers[mover].inertia.lever + space.units.shift);
        mover == GROUND || raw(offset.length()) <= longest
    })
}

/// Up to sixteen hinges that share no dynamic body. Unused lanes are all zero, and so do nothing.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Hinges {
    bodies: [Addresses; 2],
    share: [Column; 2],
    inertia: [Column; 2],
    /// For each body, x and y.
    arms: [[Column; 2]; 2],
    /// xx, xy and yy of K⁻¹.
    mass: [Column; 3],
    inverse_determinant: Column,
    /// C as a speed, as a contact's gap is.
    error: [Column; 2],
    drift: [Column; 2],
    impulse: [Column; 2],
    total: [Column; 2],
    hinges: [Hinge; BATCH],
    pub len: usize,
}

/// The velocities of the two bodies of each lane.
struct Pair<L: Lanes>([[Int<L>; 4]; 2]);

impl Hinges {
    pub fn new(space: &Space, hinges: impl Iterator<Item = Hinge>) -> Self {
        let mut batch = Self::default();
        for (lane, hinge) in hinges.enumerate() {
            let inertias = hinge.movers.map(|mover| &space.movers[mover].inertia);
            for (side, share) in Inertia::shares(inertias[0], inertias[1]).into_iter().enumerate() {
                batch.share[side][lane] = share;
                batch.inertia[side][lane] =
                    scale(i64::from(share) * i64::from(inertias[side].gain), -30) as i32;
            }
            (batch.hinges[lane], batch.len) = (hinge, lane + 1);
        }
        batch
    }

    /// Starts a tick. `index` is this batch's place among the others.
    pub fn prepare(&mut self, space: &Space, index: usize) {
        let units = &space.units;
        (self.total, self.inverse_determinant) = Default::default();
        for (lane, hinge) in self.hinges.iter().enumerate().take(self.len) {
            let points = both!(side => {
                            let mover = &space.movers[hinge.movers[side]];
                            self.bodies[side].set(lane, mover.row.max(resting_row(index)));
                            // The ground's mover is at the origin, unturned, and its arms stay zero.
            let end = End::new(mover.pose(), hinge.offsets[side]);
                            let bits = 48 - ARM_BITS as i32 + units.shift + mover.inertia.lever;
                            let arm = if hinge.movers[side] == GROUND { Long::default() } else { end.arm };
                            self.arms[side][0][lane] = ((arm.x << 32) >> bits) as i32;
                            self.arms[side][1][lane] = ((arm.y << 32) >> bits) as i32;
                            end.point()
                        });
            let (error, strain) = (points[1] - points[0], &space.joint_states[hinge.state].strain);
            for (axis, error) in [error.x, error.y].into_iter().enumerate() {
                self.error[axis][lane] = limit(units.in_kernel(error * units.rate.value), MAX_GAP);
                self.impulse[axis][lane] = limit(strain.impulses[axis].raw() >> 16, MAX_IMPULSE);
                self.drift[axis][lane] = strain.drift[axis].raw();
            }
        }
    }

    /// Each hinge's state slot and its strain, at the end of the tick.
    pub fn results(&self) -> impl Iterator<Item = (u32, Strain)> {
        self.hinges.iter().enumerate().take(self.len).map(|(lane, hinge)| {
            let values = |[x, y]: &[Column; 2]| [x[lane], y[lane], 0].map(Fx::from_raw);
            let (impulses, total) =
                (values(&self.impulse).map(Wide::from), values(&self.total).map(Wide::from));
            (
                hinge.state,
                Strain { impulses, total, drift: values(&self.drift), ..Strain::default() },
            )
        })
    }

    #[inline(always)]
    pub fn warm_start<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.invert(at);
        let pair = self.read(at, velocities);
        self.apply(at, pair, [at.get(&self.impulse[0]), at.get(&self.impulse[1])], velocities);
    }

    /// Before the bodies move: pulls the anchors together like a stiff, damped spring.
    #[inline(always)]
    pub fn push<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad], units: &Units) {
        let (rate, most) = (at.constant(q30(units.joint.rate)), at.constant(MAX_BIAS));
        let x = (at.get(&self.error[0]) * rate).round(30).within(most) + at.get(&self.drift[0]);
        let y = (at.get(&self.error[1]) * rate).round(30).within(most) + at.get(&self.drift[1]);
        let (pair, kept) =
            (self.read(at, velocities), at.constant(q30(Wide::ONE - units.joint.give)));
        let [x, y] = self.rigid(at, &pair, [x, y]);
        self.settle(at, pair, [(x * kept).round(30), (y * kept).round(30)], velocities);
    }

    /// After the bodies have moved: takes back the speed that pushing gave.
    #[inline(always)]
    pub fn relax<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        let pair = self.read(at, velocities);
        let new = self.rigid(at, &pair, [at.constant(0); 2]);
        self.settle(at, pair, new, velocities);
        for (total, new) in self.total.iter_mut().zip(new) {
            at.set(total, (at.get(total) + new).within(at.constant(MAX_GAP)));
        }
    }

    /// Turns the arms, and the coming warm start with them, and updates the error. The fourth value
    /// of each `moved` quad is the angle that the body turned: Q2.30, within ±1.
    #[inline(always)]
    pub fn follow<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad], unconstrained: &mut [Quad]) {
        let (Pair(moved), Pair(mut start)) = (self.read(at, moved), self.read(at, unconstrained));
        let (impulse_x, impulse_y) = (at.get(&self.impulse[0]), at.get(&self.impulse[1]));
        let (mut travel, mut drift) =
            ([moved[1][0] - moved[0][0], moved[1][1] - moved[0][1]], [at.constant(0); 2]);
        for side in 0..2 {
            let ([_, _, rim, angle], x, y) =
                (moved[side], at.get(&self.arms[side][0]), at.get(&self.arms[side][1]));
            // The anchor moves by angle · (r⊥ · sin(angle) / angle − r · (1 − cos(angle)) / angle).
            let square = (angle * angle).round(30);
            let sine = at.constant(1 << 30) - (square * at.constant((1 << 30) / 6)).round(30);
            let versine = (angle
                * (at.constant(1 << 29) - (square * at.constant((1 << 30) / 24)).round(30)))
            .round(30);
            let chord = [(-(y * sine) - x * versine).round(30), (x * sine - y * versine).round(30)];
            let shift = [(chord[0] * angle).round(30), (chord[1] * angle).round(30)];
            let signed_rim = if side == 0 { -rim } else { rim };
            for axis in 0..2 {
                travel[axis] = travel[axis] + (chord[axis] * signed_rim).round(ARM_BITS);
                let curve = if axis == 0 { chord[0] + y } else { chord[1] - x };
                drift[axis] = drift[axis] + (curve * signed_rim).round(ARM_BITS);
            }
            at.set(&mut self.arms[side][0], x + shift[0]);
            at.set(&mut self.arms[side][1], y + shift[1]);
            let torque = (shift[0] * impulse_y - shift[1] * impulse_x).round(ARM_BITS);
            let spin = (torque * at.get(&self.inertia[side])).round_within(28, MAX_GAP / 4);
            start[side][2] = if side == 0 { start[side][2] + spin } else { start[side][2] - spin };
        }
        for axis in 0..2 {
            let error = (at.get(&self.error[axis]) + travel[axis]).within(at.constant(MAX_GAP));
            at.set(&mut self.error[axis], error);
            at.set(&mut self.drift[axis], drift[axis].within(at.constant(MAX_BIAS)));
        }
        self.write(at, Pair(start), unconstrained);
        self.invert(at);
    }

    #[inline(always)]
    fn invert<L: Lanes>(&mut self, at: Window<L>) {
        let (mut xx, mut xy, mut yy) = (at.constant(1 << 20), at.constant(0), at.constant(1 << 20));
        for side in 0..2 {
            let (x, y, inertia) = (
                at.get(&self.arms[side][0]),
                at.get(&self.arms[side][1]),
                at.get(&self.inertia[side]),
            );
            let (spin_x, spin_y) = ((x * inertia).round(28), (y * inertia).round(28));
            (xx, xy, yy) = (
                xx + (y * spin_y).round(28),
                xy - (x * spin_y).round(28),
                yy + (x * spin_x).round(28),
            );
        }
        let determinant = (xx * yy - xy * xy).round(24);
        let inverse = Self::reciprocal(
            at,
            determinant.max(at.constant(1 << 16)),
            at.get(&self.inverse_determinant),
        );
        at.set(&mut self.inverse_determinant, inverse);
        at.set(&mut self.mass[0], (yy * inverse).round(20));
        at.set(&mut self.mass[1], -(xy * inverse).round(20));
        at.set(&mut self.mass[2], (xx * inverse).round(20));
    }

    /// 1 / `value` in Q2.30: by two of Newton's steps from `guess` where that is within a sixteenth,
    /// as the last substep's nearly always is, and otherwise by division.
    #[inline(always)]
    fn reciprocal<L: Lanes>(at: Window<L>, value: Int<L>, guess: Int<L>) -> Int<L> {
        let error = at.constant(1 << 30) - (value * guess).round_below(16, i32::MAX);
        let is_far = at.constant(1 << 26) - error.max(-error);
        let error = error.within(at.constant(1 << 26));
        let better = guess + (guess * error).round(30);
        let near = better + (better * (error * error).round(30)).round(30);
        at.replace_where(is_far, near, value, |value| ((1 << 46) / u64::from(value as u32)) as i32)
    }

    /// The impulse that brings J·v + `bias` to zero.
    #[inline(always)]
    fn rigid<L: Lanes>(
        &self,
        at: Window<L>,
        Pair([a, b]): &Pair<L>,
        bias: [Int<L>; 2],
    ) -> [Int<L>; 2] {
        let [arm_a, arm_b] = &self.arms;
        let x = b[0] - a[0]
            + bias[0]
            + (at.get(&arm_a[1]) * a[2] - at.get(&arm_b[1]) * b[2])
                .round_within(ARM_BITS, MAX_GAP / 2);
        let y = b[1] - a[1]
            + bias[1]
            + (at.get(&arm_b[0]) * b[2] - at.get(&arm_a[0]) * a[2])
                .round_within(ARM_BITS, MAX_GAP / 2);
        let (xy, most) = (at.get(&self.mass[1]), at.constant(MAX_IMPULSE));
        [
            (at.get(&self.impulse[0]) - (at.get(&self.mass[0]) * x + xy * y).round(30))
                .within(most),
            (at.get(&self.impulse[1]) - (xy * x + at.get(&self.mass[2]) * y).round(30))
                .within(most),
        ]
    }

    /// Makes `new` the impulse, and applies the change.
    #[inline(always)]
    fn settle<L: Lanes>(
        &mut self,
        at: Window<L>,
        pair: Pair<L>,
        new: [Int<L>; 2],
        velocities: &mut [Quad],
    ) {
        let change = [new[0] - at.get(&self.impulse[0]), new[1] - at.get(&self.impulse[1])];
        at.set(&mut self.impulse[0], new[0]);
        at.set(&mut self.impulse[1], new[1]);
        self.apply(at, pair, change, velocities);
    }

    /// v += M⁻¹·Jᵀ·λ.
    #[inline(always)]
    fn apply<L: Lanes>(
        &self,
        at: Window<L>,
        Pair(mut pair): Pair<L>,
        [x, y]: [Int<L>; 2],
        velocities: &mut [Quad],
    ) {
        for (side, body) in pair.iter_mut().enumerate() {
            let torque =
                (at.get(&self.arms[side][0]) * y - at.get(&self.arms[side][1]) * x).round(ARM_BITS);
            let share = at.get(&self.share[side]);
            let spin = (torque * at.get(&self.inertia[side])).round_within(28, MAX_GAP / 4);
            let change = [(share * x).round(30), (share * y).round(30), spin];
            for i in 0..3 {
                body[i] = if side == 0 { body[i] - change[i] } else { body[i] + change[i] };
            }
        }
        self.write(at, Pair(pair), velocities);
    }

    #[inline(always)]
    fn read<L: Lanes>(&self, at: Window<L>, quads: &[Quad]) -> Pair<L> {
        Pair([at.gather(quads, &self.bodies[0]), at.gather(quads, &self.bodies[1])])
    }

    #[inline(always)]
    fn write<L: Lanes>(&self, at: Window<L>, Pair([a, b]): Pair<L>, quads: &mut [Quad]) {
        at.scatter(quads, &self.bodies[0], [a[0], a[1], a[2]]);
        at.scatter(quads, &self.bodies[1], [b[0], b[1], b[2]]);
    }
}
