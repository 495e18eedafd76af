//! What the joints that run in lanes share: two anchors, which turn with their bodies in every substep.
//!
//! ```text
//! d = pB − pA     ḋ = vB + uB·rB⊥ − vA − uA·rA⊥
//!
//! r   an arm, in levers: Q8.24, at most 6 long        i   share × gain: Q4.28, at most 4
//! d   as a speed, as a contact's gap is               λ   in velocity units: Q16.16, within ±1,024
//! ```

use super::MAX_VELOCITY;
use crate::Space;
use crate::body::{GROUND, Inertia};
use crate::constraint::tuning::{Tuning, shifted};
use crate::constraint::{End, JointRecord, Strain};
use crate::lanes::{Addresses, BATCH, Column, Int, Lanes, Quad, Window};
use crate::long::{Long, limit, raw, scale};
use crate::macros::both;
use crate::solve::resting_row;
use crate::units::{MAX_GAP, Units};
use core::ops::RangeInclusive;
use fixmunk_math::{Fx, Vec2, Wide};

pub(super) const ARM_BITS: u32 = 24;
/// The longest arm, in levers.
const MAX_ARM: i64 = 6;
/// The widest offset along an axis that leaves room to grow. One that is clamped points the wrong way.
pub(super) const MAX_SPAN: i32 = MAX_GAP / 4 * 3;
/// The values of [`turn_per_speed`] that fit a lane and keep twelve bits.
const TURN_PER_SPEED: RangeInclusive<i64> = 1 << 12..=i32::MAX as i64;

/// An x and a y in each lane.
pub(super) type Vector<L> = [Int<L>; 2];

/// The two ends of one joint.
#[derive(Clone, Copy, Default)]
pub(in crate::constraint) struct Tie {
    pub state: u32,
    pub movers: [u32; 2],
    /// From each centre of gravity to the anchor, in the body's frame. For a static end, the
    /// anchor in the world.
    pub offsets: [Vec2; 2],
}

impl Tie {
    /// The ends of a joint, if they fit the lanes.
    pub fn new(space: &Space, joint: &JointRecord) -> Option<Self> {
        let (movers, mut offsets) =
            (space.joint_states[joint.state].movers, space.anchor_offsets(joint));
        let turns_fit = movers.iter().filter(|&&mover| mover != GROUND).all(|&mover| {
            TURN_PER_SPEED.contains(&turn_per_speed(&space.movers[mover].inertia, &space.units))
        });
        if !(turns_fit && arms_are_short(space, movers, offsets)) {
            return None;
        }
        for side in (0..2).filter(|&side| movers[side] == GROUND) {
            offsets[side] =
                End::new(space.pose(joint.bodies[side]), offsets[side]).point().to_vec2();
        }
        Some(Self { state: joint.state, movers, offsets })
    }

    /// The most that K can be, for a row in any direction.
    pub(super) fn greatest_stiffness(&self, tuning: &Tuning) -> Wide {
        let turning = (0..2).map(|side| {
            let arm = shifted(self.offsets[side].length().into(), -tuning.levers[side][1]);
            arm * Wide::from_raw(tuning.weights[side][1] << 4) * arm
        });
        Wide::ONE + turning.sum::<Wide>()
    }

    /// From anchor `a` to anchor `b`.
    #[inline(always)]
    pub fn offset(&self, space: &Space) -> Long {
        let [a, b] = both!(side => End::new(space.movers[self.movers[side]].pose(), self.offsets[side]).point());
        b - a
    }

    /// That offset along the axis where it is wider, as a speed.
    pub fn span(&self, space: &Space) -> i32 {
        space.units.gap(self.offset(space).span())
    }

    pub fn has_short_arms(&self, space: &Space) -> bool {
        arms_are_short(space, self.movers, self.offsets)
    }
}

/// Whether each anchor of a moving body is within [`MAX_ARM`] of its centre of gravity.
pub(in crate::constraint) fn arms_are_short(
    space: &Space,
    movers: [u32; 2],
    offsets: [Vec2; 2],
) -> bool {
    movers.into_iter().zip(offsets).all(|(mover, offset)| {
        let longest = scale(MAX_ARM << 16, space.movers[mover].inertia.lever + space.units.shift);
        mover == GROUND || raw(offset.length()) <= longest
    })
}

/// The angle by which a unit of rim speed turns a body in a substep, with 30 fractional bits.
fn turn_per_speed(inertia: &Inertia, units: &Units) -> i64 {
    scale(units.substep.raw(), -2 - inertia.lever)
}

/// The anchors of up to sixteen joints that share no dynamic body. Unused lanes are all zero.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Anchors {
    bodies: [Column; 2],
    share: [Column; 2],
    pub inertia: [Column; 2],
    turn_per_speed: [Column; 2],
    /// For each body, x and y.
    pub arms: [[Column; 2]; 2],
    pub offset: [Column; 2],
    /// The velocity that the impulse has given to each body in this substep, negated for `a`. Only
    /// differences of these are applied, so rounding never builds up in the warm start.
    applied: [[Column; 3]; 2],
    /// The impulse on `b`, summed over the tick.
    total: [Column; 2],
    pub ties: [Tie; BATCH],
    pub len: usize,
}

/// The velocities of the two bodies of each lane.
pub(super) struct Pair<L: Lanes>([[Int<L>; 3]; 2]);

impl Anchors {
    pub fn add(&mut self, space: &Space, tie: Tie) {
        let (lane, inertias) = (self.len, tie.movers.map(|mover| &space.movers[mover].inertia));
        for (side, share) in Inertia::shares(inertias[0], inertias[1]).into_iter().enumerate() {
            self.share[side][lane] = share;
            self.inertia[side][lane] =
                scale(i64::from(share) * i64::from(inertias[side].gain), -30) as i32;
            self.turn_per_speed[side][lane] = turn_per_speed(inertias[side], &space.units) as i32;
        }
        (self.ties[lane], self.len) = (tie, lane + 1);
    }

    /// Starts a tick, and hands each lane's strain to `load`. `index` is this batch's place.
    #[inline(always)]
    pub fn prepare(&mut self, space: &Space, index: usize, mut load: impl FnMut(usize, &Strain)) {
        let units = &space.units;
        self.total = Default::default();
        for (lane, tie) in self.ties.iter().enumerate().take(self.len) {
            let points = both!(side => {
                let mover = &space.movers[tie.movers[side]];
                self.bodies[side][lane] = Addresses::of(mover.row.max(resting_row(index)));
                // The ground's mover is at the origin, unturned, and its arms stay zero.
                let end = End::new(mover.pose(), tie.offsets[side]);
                let bits = 48 - ARM_BITS as i32 + units.shift + mover.inertia.lever;
                let arm = if tie.movers[side] == GROUND { Long::default() } else { end.arm };
                self.arms[side][0][lane] = ((arm.x << 32) >> bits) as i32;
                self.arms[side][1][lane] = ((arm.y << 32) >> bits) as i32;
                end.point()
            });
            let Long { x, y } = points[1] - points[0];
            for (offset, length) in self.offset.iter_mut().zip([x, y]) {
                offset[lane] = limit(units.in_kernel(length * units.rate.value), MAX_GAP);
            }
            load(lane, &space.joint_states[tie.state].strain);
        }
    }

    /// The widest [`Tie::span`] of any lane, but for rounding.
    pub fn span(&self) -> i32 {
        self.offset.as_flattened().iter().fold(0, |widest, offset| widest.max(offset.abs()))
    }

    /// Ends the tick, with each row's impulse and drift.
    #[inline(always)]
    pub fn store(&self, space: &mut Space, impulses: &[Column], drift: &[Column]) {
        for (lane, tie) in self.ties.iter().enumerate().take(self.len) {
            let values = |rows: &[Column]| {
                let value = |row: usize| Fx::from_raw(rows.get(row).map_or(0, |row| row[lane]));
                [value(0), value(1), Fx::ZERO]
            };
            space.joint_states[tie.state].strain = Strain {
                impulses: values(impulses).map(Wide::from),
                drift: values(drift),
                total: values(&self.total).map(Wide::from),
                ..Strain::default()
            };
        }
    }

    /// ḋ.
    #[inline(always)]
    pub fn velocity<L: Lanes>(&self, at: Window<L>, Pair([a, b]): &Pair<L>) -> Vector<L> {
        let [arm_a, arm_b] = &self.arms;
        let x = at.get(&arm_a[1]) * a[2] - at.get(&arm_b[1]) * b[2];
        let y = at.get(&arm_b[0]) * b[2] - at.get(&arm_a[0]) * a[2];
        [
            b[0] - a[0] + x.round_within(ARM_BITS, MAX_GAP / 2),
            b[1] - a[1] + y.round_within(ARM_BITS, MAX_GAP / 2),
        ]
    }

    /// Starts the warm start afresh, with this impulse on `b`.
    #[inline(always)]
    pub fn warm_start<L: Lanes>(
        &mut self,
        at: Window<L>,
        impulse: Vector<L>,
        velocities: &mut [Quad],
    ) {
        for applied in self.applied.as_flattened_mut() {
            at.set(applied, at.constant(0));
        }
        self.apply::<L, true>(at, self.read(at, velocities), impulse, velocities);
    }

    /// Makes this the impulse on `b`, and its opposite that on `a`. What that changes is added to
    /// the `Pair`, or else taken from it, and written to `quads`.
    #[inline(always)]
    pub fn apply<L: Lanes, const ADD: bool>(
        &mut self,
        at: Window<L>,
        Pair(pair): Pair<L>,
        [x, y]: Vector<L>,
        quads: &mut [Quad],
    ) {
        both!(side => {
            let (mut body, share) = (pair[side], at.get(&self.share[side]));
            let torque = at.get(&self.arms[side][0]) * y - at.get(&self.arms[side][1]) * x;
            let spin = torque.round(ARM_BITS) * at.get(&self.inertia[side]);
            let given = [(share * x).round(30), (share * y).round(30), spin.round_within(28, MAX_GAP / 8)];
            for ((value, applied), given) in body.iter_mut().zip(&mut self.applied[side]).zip(given) {
                let change = given - at.get(applied);
                let new = if ADD == (side == 1) { *value + change } else { *value - change };
                *value = new.within(at.constant(MAX_VELOCITY));
                at.set(applied, given);
            }
            at.scatter(quads, &self.bodies[side], body);
        });
    }

    #[inline(always)]
    pub fn add_to_total<L: Lanes>(&mut self, at: Window<L>, impulse: Vector<L>) {
        for (total, impulse) in self.total.iter_mut().zip(impulse) {
            at.set(total, (at.get(total) + impulse).within(at.constant(MAX_GAP)));
        }
    }

    /// Follows the bodies as they have `moved`. Returns how far the offset has strayed from a
    /// straight line, and the angle by which body `a` has turned.
    #[inline(always)]
    pub fn follow<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad]) -> (Vector<L>, Int<L>) {
        let Pair(moved) = self.read(at, moved);
        let mut travel = both!(axis => moved[1][axis] - moved[0][axis]);
        let [mut drift, mut angles] = [[at.constant(0); 2]; 2];
        for (side, [_, _, rim]) in moved.into_iter().enumerate() {
            let [x, y] = both!(axis => at.get(&self.arms[side][axis]));
            let angle = (rim * at.get(&self.turn_per_speed[side])).round_within(16, 1 << 30);
            let chord = chord(at, [x, y], angle);
            angles[side] = angle;
            let shift = both!(axis => (chord[axis] * angle).round(30));
            let (signed_rim, curve) =
                (if side == 0 { -rim } else { rim }, [chord[0] + y, chord[1] - x]);
            for axis in 0..2 {
                travel[axis] = travel[axis] + (chord[axis] * signed_rim).round(ARM_BITS);
                drift[axis] = drift[axis] + (curve[axis] * signed_rim).round(ARM_BITS);
                at.set(&mut self.arms[side][axis], [x, y][axis] + shift[axis]);
            }
        }
        for (offset, travel) in self.offset.iter_mut().zip(travel) {
            at.set(offset, (at.get(offset) + travel).within(at.constant(MAX_GAP)));
        }
        (drift, angles[0])
    }

    /// Moves anchor `a` over its body, by a way that is given as a speed.
    #[inline(always)]
    pub fn slide_a<L: Lanes>(&mut self, at: Window<L>, way: Vector<L>) {
        let longest = (MAX_ARM << ARM_BITS) as i32;
        both!(axis => {
            let shift = (way[axis] * at.get(&self.turn_per_speed[0])).round_within(46 - ARM_BITS, longest);
            let (arm, offset) = (at.get(&self.arms[0][axis]) + shift, at.get(&self.offset[axis]) - way[axis]);
            at.set(&mut self.arms[0][axis], arm.within(at.constant(longest)));
            at.set(&mut self.offset[axis], offset.within(at.constant(MAX_GAP)));
        });
    }

    /// xx, xy and yy of K = 1 + iA·rA⊥·rA⊥ᵀ + iB·rB⊥·rB⊥ᵀ, in Q12.20.
    #[inline(always)]
    pub fn stiffness<L: Lanes>(&self, at: Window<L>) -> [Int<L>; 3] {
        let (mut xx, mut xy, mut yy) = (at.constant(1 << 20), at.constant(0), at.constant(1 << 20));
        for (arm, inertia) in self.arms.iter().zip(&self.inertia) {
            let [x, y] = both!(axis => at.get(&arm[axis]));
            let [spin_x, spin_y] = both!(axis => ([x, y][axis] * at.get(inertia)).round(28));
            xx = xx + (y * spin_y).round(28);
            xy = xy - (x * spin_y).round(28);
            yy = yy + (x * spin_x).round(28);
        }
        [xx, xy, yy]
    }

    #[inline(always)]
    pub fn read<L: Lanes>(&self, at: Window<L>, quads: &[Quad]) -> Pair<L> {
        Pair(both!(side => {
            let [x, y, rim, _] = at.gather(quads, &self.bodies[side]);
            [x, y, rim]
        }))
    }
}

/// How far a vector's tip moves in turning by a Q2.30 `angle`, divided by that angle.
#[inline(always)]
pub(super) fn chord<L: Lanes>(at: Window<L>, [x, y]: Vector<L>, angle: Int<L>) -> Vector<L> {
    // r⊥ · sin(angle) / angle − r · (1 − cos(angle)) / angle.
    let square = (angle * angle).round(30);
    let sine = at.constant(1 << 30) - (square * at.constant((1 << 30) / 6)).round(30);
    let half = at.constant(1 << 29) - (square * at.constant((1 << 30) / 24)).round(30);
    let versine = (angle * half).round(30);
    [(-(y * sine) - x * versine).round(30), (x * sine - y * versine).round(30)]
}

/// Replaces `inverse` with 1 / `value` in Q2.30, for a Q16.16 `value` of at least 1. It takes two of
/// Newton's steps where the old one is within a sixteenth, as the last substep's nearly always is.
#[inline(always)]
pub(super) fn invert<L: Lanes>(at: Window<L>, value: Int<L>, inverse: &mut Column) -> Int<L> {
    let guess = at.get(inverse);
    let error = at.constant(1 << 30) - (value * guess).round_below(16, i32::MAX);
    let far = at.where_negative(at.constant(1 << 26) - error.max(-error));
    let error = error.within(at.constant(1 << 26));
    let better = guess + (guess * error).round(30);
    let near = better + (better * (error * error).round(30)).round(30);
    at.set(inverse, near);
    if far.is_empty() {
        return near;
    }
    let mut values = Column::default();
    at.set(&mut values, value);
    far.for_each(|lane| inverse[lane] = ((1 << 46) / u64::from(values[lane] as u32)) as i32);
    at.get(inverse)
}
