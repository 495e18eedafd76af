//! Solves the rows of any one joint together, in 64-bit arithmetic.
//!
//! ```text
//! J·v + bias = 0          J: a row's Jacobian over v = (vA, uA, vB, uB), in kernel units
//! K = J·M⁻¹·Jᵀ = L·D·Lᵀ   eliminated in order, so only the last row needs to be clamped
//! λ                       impulses in velocity units, as a contact's are: within ±4,096
//! ```
//!
//! A rotary row is scaled by the shorter lever of its two bodies, so that it is a speed too.

#![allow(clippy::needless_range_loop, reason = "each loop runs over the rows of several arrays")]

use super::row::{Row, Rows};
use super::tuning::{MAX_BIAS, Tuning, shifted, shortened};
use super::{End, Ends, JointKind, JointRecord, Strain};
use crate::Space;
use crate::body::Pose;
use crate::lanes::Quad;
use crate::long::{limit, round};
use crate::macros::both;
use crate::solve::Bodies;
use fixmunk_math::{Angle, Fx, Vec2, Wide};

/// The most that one joint may make of a velocity. It is clamped further before the body moves.
const MAX_VELOCITY: i32 = 2048 << 16;

/// A joint that is being solved.
pub(super) struct Block {
    /// The solver's rows of its two bodies.
    bodies: [usize; 2],
    len: usize,
    /// Aiming off by the last substep's drift keeps a swing's energy. But a body that is whipped
    /// round by a far anchor changes too quickly for that, and would gain energy.
    max_drift: i32,
    /// The velocities that its impulses have given so far in this substep. Only differences of these
    /// are applied, so rounding never builds up in the warm start.
    applied: [i64; 6],
    /// What rounding those has left over in this tick's earlier substeps, in Q32.32.
    rests: [i32; 6],
    pub strain: Strain,
    pub tuning: Tuning,
    /// How far its anchors are from its [grips](super::grip), in the levers of its rotary row.
    pub overhang: Wide,
    rows: [Row; 3],
    pub gauge: Gauge,
    pub movers: [u32; 2],
    pub state: u32,
}

/// What measures a joint.
pub(super) struct Gauge {
    /// The places of its two bodies among the plan's poses.
    pub poses: [usize; 2],
    offsets: [Vec2; 2],
    kind: JointKind,
}

impl Gauge {
    /// Fills in `rows`, and returns how many there are. A ratchet may move its `notch`.
    #[inline(always)]
    pub fn measure(&self, poses: &[Pose], notch: &mut Angle, mut rows: Rows) -> usize {
        let [a, b] = both!(side => End::new(poses[self.poses[side]], self.offsets[side]));
        let mut ends = Ends { a, b, notch: *notch };
        self.kind.law().measure(&mut ends, &mut rows);
        *notch = ends.notch;
        rows.finish()
    }
}

impl Block {
    pub fn new(space: &Space, joint: &JointRecord, poses: [usize; 2]) -> Self {
        let (movers, offsets) = (space.joint_states[joint.state].movers, space.grips(joint));
        let is_whipped = movers.iter().all(|&mover| space.movers[mover].is_dynamic())
            && !super::laned::arms_are_short(space, movers, offsets);
        let tuning = Tuning::new(
            &joint.properties,
            movers.map(|mover| &space.movers[mover].inertia),
            &space.units,
        );
        let overhang = offsets[0].distance(space.anchor_offsets(joint)[0]);
        Self {
            bodies: [0; 2],
            len: 0,
            max_drift: if is_whipped { 0 } else { MAX_BIAS },
            applied: [0; 6],
            rests: [0; 6],
            strain: Strain::default(),
            tuning,
            overhang: shifted(overhang.into(), -tuning.scales[1].power - space.units.shift),
            rows: Default::default(),
            gauge: Gauge { poses, offsets, kind: joint.properties.kind },
            movers,
            state: joint.state,
        }
    }

    /// Its rows, as last measured.
    pub fn rows(&self) -> &[Row] {
        &self.rows[..self.len]
    }

    /// Starts a tick.
    pub fn prepare(&mut self, space: &Space, poses: &[Pose]) {
        self.strain = Strain { total: Default::default(), ..space.joint_states[self.state].strain };
        self.bodies = both!(side => space.movers[self.movers[side]].row as usize);
        self.rests = [0; 6];
        self.measure(poses);
    }

    pub fn warm_start(&mut self, velocities: &mut [Quad]) {
        self.applied = [0; 6];
        self.apply::<3>(1, velocities);
    }

    /// The pass before the bodies move.
    pub fn push(&mut self, velocities: &mut [Quad]) {
        match self.len {
            1 => self.solve::<true, 1>(velocities),
            2 => self.solve::<true, 2>(velocities),
            _ => self.solve::<true, 3>(velocities),
        };
    }

    /// The pass after they have moved to `poses`.
    pub fn relax(&mut self, poses: &[Pose], bodies: &mut Bodies) {
        match self.len {
            1 => self.relax_rows::<1>(poses, bodies),
            2 => self.relax_rows::<2>(poses, bodies),
            _ => self.relax_rows::<3>(poses, bodies),
        }
    }

    #[inline(always)]
    fn relax_rows<const N: usize>(&mut self, poses: &[Pose], bodies: &mut Bodies) {
        let follows_first = !self.tuning.lags();
        if follows_first {
            self.follow::<N>(poses, bodies);
        }
        self.rests = self.solve::<false, N>(&mut bodies.velocity);
        for row in 0..N {
            self.rows[row].report(self.strain.impulses[row], &mut self.strain.total);
        }
        if !follows_first {
            self.follow::<N>(poses, bodies);
        }
    }

    /// Works out the rows for the present poses.
    #[inline(always)]
    fn measure(&mut self, poses: &[Pose]) {
        let rows = Rows::new(&mut self.rows, &self.tuning);
        self.len = self.gauge.measure(poses, &mut self.strain.notch, rows);
    }

    /// Follows the bodies after they have moved, and turns the coming warm start with them.
    #[inline(always)]
    fn follow<const N: usize>(&mut self, poses: &[Pose], bodies: &mut Bodies) {
        let old_speeds = self.speeds::<N>(&bodies.moved);
        self.measure(poses);
        self.apply::<N>(-1, &mut bodies.unconstrained);
        let speeds = self.speeds::<N>(&bodies.moved);
        for row in 0..N {
            let drift = (speeds[row].raw() - old_speeds[row].raw() + (1 << 16)) >> 17;
            self.strain.drift[row] = Fx::from_raw(limit(drift, self.max_drift));
        }
    }

    #[inline(always)]
    fn solve<const PUSH: bool, const N: usize>(&mut self, velocities: &mut [Quad]) -> [i32; 6] {
        let impulses =
            self.within_max_force::<N>(self.impulses::<PUSH, N>(self.speeds::<N>(velocities)));
        self.strain.impulses[..N].copy_from_slice(&impulses[..N]);
        self.apply::<N>(1, velocities)
    }

    /// The impulses that meet the targets, given the rows' present speeds.
    #[inline(always)]
    fn impulses<const PUSH: bool, const N: usize>(&self, mut errors: [Wide; 3]) -> [Wide; 3] {
        let (rows, old, last) = (&self.rows, &self.strain.impulses, N - 1);
        for index in 0..N {
            if (PUSH || !self.tuning.is_stiff) && !self.tuning.is_spring {
                errors[index] += Wide::from(self.strain.drift[index]);
            }
            if index < last {
                errors[index] += rows[index].sides[0].bias::<PUSH>();
            }
            errors[index] -= rows[index].through_earlier(&errors[..index]);
        }
        let mut new = [Wide::ZERO; 3];
        let (rigid, side) = rows[last].rigid::<PUSH>(old[last], errors[last]);
        new[last] = side.soften::<PUSH>(rigid) + rows[last].offset;
        for index in (0..last).rev() {
            // The part that cancels the later rows is as soft as they are. Were it softer, a stop
            // would spin its body.
            let cancelled = |impulses: &[Wide; 3]| Row::through_later(&rows[..N], index, impulses);
            let own = old[index] + cancelled(old) - rows[index].mass * errors[index];
            new[index] = rows[index].sides[0].soften::<PUSH>(own) - cancelled(&new);
        }
        new
    }

    /// Clamps the rotary impulse, and the linear ones, which come last, as a vector.
    #[inline(always)]
    fn within_max_force<const N: usize>(&self, mut impulses: [Wide; 3]) -> [Wide; 3] {
        if N > 1 && !self.tuning.is_stiff {
            [impulses[N - 2], impulses[N - 1]] =
                shortened([impulses[N - 2], impulses[N - 1]], self.tuning.scales[0].max_impulse);
        }
        for row in 0..N {
            impulses[row] =
                impulses[row].min(self.rows[row].max_impulse).max(-self.rows[row].max_impulse);
        }
        impulses
    }

    /// J·v for each row.
    #[inline(always)]
    fn speeds<const N: usize>(&self, velocities: &[Quad]) -> [Wide; 3] {
        let ([xa, ya, ua, _], [xb, yb, ub, _]) =
            (velocities[self.bodies[0]], velocities[self.bodies[1]]);
        let mut speeds = [Wide::ZERO; 3];
        for row in 0..N {
            speeds[row] = self.rows[row].speed([xa, ya, ua, xb, yb, ub]);
        }
        speeds
    }

    /// Adds the part of M⁻¹·Jᵀ·λ that has not been applied yet, times `sign`. Returns what rounding leaves.
    #[inline(always)]
    fn apply<const N: usize>(&mut self, sign: i64, velocities: &mut [Quad]) -> [i32; 6] {
        let (mut exact, mut whole, mut rests) = (self.rests.map(i64::from), [0; 6], [0; 6]);
        for row in 0..N {
            self.rows[row].add_response(self.strain.impulses[row], &mut exact);
        }
        for i in 0..6 {
            whole[i] = round(exact[i], 16);
            rests[i] = (exact[i] - (whole[i] << 16)) as i32;
        }
        for side in 0..2 {
            let velocity = &mut velocities[self.bodies[side]];
            for axis in 0..3 {
                let (i, old) = (3 * side + axis, i64::from(velocity[axis]));
                let new =
                    old + sign * (whole[i] - core::mem::replace(&mut self.applied[i], whole[i]));
                velocity[axis] = if new.unsigned_abs() <= MAX_VELOCITY as u64 {
                    new as i32
                } else {
                    too_fast(new)
                };
            }
        }
        rests
    }
}

#[cold]
fn too_fast(velocity: i64) -> i32 {
    limit(velocity, MAX_VELOCITY)
}
