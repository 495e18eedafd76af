//! The kernel for stiff grooves and, with [`Locks`], prismatic joints.
//!
//! ```text
//! n·d = 0       min ≤ travel ≤ max       t along the track, and n = t⊥: Q2.30
//!
//! lower = Knt / Knn: Q8.24, at most 21    1 / Knn and 1 / (Ktt − lower · Knt): Q2.30
//! ```
//!
//! Anchor `a` slides along the track with anchor `b`, so that the two are a hinge that may slip.
//! [`Anchors`] has the rest of the legend.

use super::aim::{Aim, Aims, FAR, apart, speed};
use super::anchors::{Anchors, Tie, Vector, chord, invert};
use super::axle::Axle;
use super::hinge::Softness;
use super::lock::Locks;
use super::{Kernel, MAX_IMPULSE, loaded};
use crate::Space;
use crate::body::GROUND;
use crate::constraint::tuning::{MAX_BIAS, shifted};
use crate::constraint::{Goal, length};
use crate::lanes::{BATCH, Column, Int, Lanes, Quad, Window};
use crate::long::Long;
use crate::macros::both;
use crate::units::{MAX_GAP, Units};
use fixmunk_math::{Rot, Wide};

/// The most travel that one tick counts, and a stop that it therefore never comes near.
const MAX_TRAVEL: i32 = MAX_GAP / 2;
const OUT_OF_REACH: i32 = MAX_TRAVEL + FAR;

/// One joint.
#[derive(Clone, Copy, Default)]
pub(in crate::constraint) struct Track {
    /// With anchor `a` where the travel is zero.
    pub tie: Tie,
    /// In the frame of body `a`, or in the world's if that is static.
    along: Rot,
    /// By how much a travel of zero passes each stop.
    excess: [Option<Wide>; 2],
}

impl Track {
    pub(super) fn new(tie: Tie, along: Rot, goal: Goal) -> Option<Self> {
        Some(Self { tie, along, excess: goal.excesses()? })
    }

    /// Its ends with anchor `a` beside anchor `b`, its direction in the world, and its travel.
    #[inline(always)]
    fn now(&self, space: &Space) -> (Tie, Rot, i64) {
        let (mut tie, direction) = (self.tie, space.movers[self.tie.movers[0]].rot * self.along);
        let travel = tie.offset(space).dot(direction);
        tie.offsets[0] = (Long::from(tie.offsets[0]) + Long::along(self.along, travel)).to_vec2();
        (tie, direction, travel)
    }

    /// Whether the arm of body `a` is still short.
    pub fn is_within_reach(&self, space: &Space) -> Option<bool> {
        (self.tie.movers[0] != GROUND).then(|| self.now(space).0.has_short_arms(space))
    }
}

/// Up to sixteen joints, all with a lock or all without.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Sliders {
    direction: [Column; 2],
    /// Since the start of the tick, as a speed.
    travel: Column,
    lower: Column,
    /// Each across the track, and then along it.
    mass: [Column; 2],
    drift: [Column; 2],
    impulse_across: Column,
    anchors: Anchors,
    aims: Aims,
    locks: Locks,
    tracks: [Track; BATCH],
}

impl Sliders {
    pub fn add(&mut self, space: &Space, track: Track, aim: &Aim, lock: Option<Axle>) {
        self.tracks[self.anchors.len] = track;
        self.aims.set(self.anchors.len, aim);
        self.anchors.add(space, track.tie);
        if let Some(axle) = lock {
            self.locks.axles.add(axle);
        }
    }

    #[inline(always)]
    fn is_locked(&self) -> bool {
        self.locks.axles.len > 0
    }

    /// A vector's components across the track and along it.
    #[inline(always)]
    fn in_frame<L: Lanes>(&self, at: Window<L>, [x, y]: Vector<L>) -> Vector<L> {
        let [cos, sin] = both!(axis => at.get(&self.direction[axis]));
        [(cos * y - sin * x).round(30), (cos * x + sin * y).round(30)]
    }

    /// The impulse on `b`, in the world.
    #[inline(always)]
    fn impulse<L: Lanes>(&self, at: Window<L>) -> Vector<L> {
        // The frame is a reflection, and so its own inverse.
        self.in_frame(at, [at.get(&self.impulse_across), at.get(&self.aims.impulse)])
    }

    /// Factors K in the track's frame.
    #[inline(always)]
    fn measure<L: Lanes>(&mut self, at: Window<L>) {
        let [xx, xy, yy] = if self.is_locked() {
            self.locks.measure(at, &self.anchors)
        } else {
            self.anchors.stiffness(at)
        };
        let [cos, sin] = both!(axis => at.get(&self.direction[axis]));
        let [shared, along] =
            self.in_frame(at, [(xx * cos + xy * sin).round(30), (xy * cos + yy * sin).round(30)]);
        let in_q16 = at.constant(1 << 26);
        let across = ((xx + yy - along) * in_q16).round(30).max(at.constant(1 << 16));
        let lower = (shared * invert(at, across, &mut self.mass[0])).round(26);
        at.set(&mut self.lower, lower);
        let left = (along - (lower * shared).round(24)) * in_q16;
        invert(at, left.round(30).max(at.constant(1 << 16)), &mut self.mass[1]);
    }

    #[inline(always)]
    fn solve<L: Lanes, const PUSH: bool>(
        &mut self,
        at: Window<L>,
        softness: Option<Softness<L>>,
        velocities: &mut [Quad],
    ) {
        let (pair, old) = (self.anchors.read(at, velocities), self.impulse(at));
        let (mut velocity, mut turn) = (self.anchors.velocity(at, &pair), at.constant(0));
        if self.is_locked() {
            let (error, bias) = self.locks.error(at, softness, velocities);
            (velocity, turn) = (both!(axis => velocity[axis] + bias[axis]), error);
        }
        let [mut across, mut along] =
            self.in_frame(at, both!(axis => velocity[axis].within(at.constant(MAX_GAP / 2))));
        if let Some(softness) = softness {
            let [aside, _] = self.in_frame(at, both!(axis => at.get(&self.anchors.offset[axis])));
            across = across + softness.bias(at, aside) + at.get(&self.drift[0]);
            along = along + at.get(&self.drift[1]);
        }
        let lower = at.get(&self.lower);
        let own = at.get(&self.impulse_across) - (at.get(&self.mass[0]) * across).round(30)
            + cancelled(lower, at.get(&self.aims.impulse));
        let row = [at.get(&self.travel), along - cancelled(lower, across)];
        let along = self.aims.solve::<L, PUSH>(at, row, (at.get(&self.mass[1]), 30));
        let across = Softness::kept(softness, own) - cancelled(lower, along);
        at.set(&mut self.impulse_across, across.within(at.constant(MAX_IMPULSE)));

        let new = self.impulse(at);
        self.anchors.apply::<L, true>(at, pair, new, velocities);
        if self.is_locked() {
            self.locks.settle(at, (turn, softness), [old, new], velocities);
        }
    }
}

/// What one row takes from the other.
#[inline(always)]
fn cancelled<L: Lanes>(lower: Int<L>, value: Int<L>) -> Int<L> {
    (lower * value).round_within(24, FAR)
}

impl Kernel for Sliders {
    fn len(&self) -> usize {
        self.anchors.len
    }

    fn prepare(&mut self, space: &Space, index: usize) {
        (self.travel, self.mass) = (Column::default(), [[1 << 30; _]; 2]);
        for (lane, track) in self.tracks.iter().enumerate().take(self.anchors.len) {
            let ((tie, direction, travel), units) = (track.now(space), &space.units);
            self.anchors.ties[lane] = tie;
            (self.direction[0][lane], self.direction[1][lane]) =
                (direction.cos_raw(), direction.sin_raw());
            let stop = |excess: Wide| {
                -speed(
                    shifted(length(travel) + excess, -units.shift) * units.rate.value as i32,
                    OUT_OF_REACH,
                )
            };
            let stops =
                both!(side => track.excess[side].map_or([-OUT_OF_REACH, OUT_OF_REACH][side], stop));
            let is_range = track.excess[0].is_none() || track.excess[0] != track.excess[1];
            [self.aims.stops[0][lane], self.aims.stops[1][lane]] =
                apart(stops, is_range, OUT_OF_REACH);
        }
        let first = usize::from(self.is_locked());
        self.anchors.prepare(space, index, |lane, strain| {
            self.impulse_across[lane] = loaded(strain.impulses[first]);
            self.aims.impulse[lane] = loaded(strain.impulses[first + 1]);
            both!(row => self.drift[row][lane] = strain.drift[first + row].raw());
        });
        self.locks.prepare(space, index);
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.measure(at);
        self.anchors.warm_start(at, self.impulse(at), velocities);
        if self.is_locked() {
            self.locks.warm_start(at, velocities);
        }
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad], units: &Units) {
        self.solve::<L, true>(at, Some(Softness::new(at, units)), velocities);
    }

    #[inline(always)]
    fn follow<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad], unconstrained: &mut [Quad]) {
        let (curve, angle) = self.anchors.follow(at, moved);
        let offset = both!(axis => at.get(&self.anchors.offset[axis]));
        let straight = self.in_frame(at, both!(axis => offset[axis] - curve[axis]));
        let old = both!(axis => at.get(&self.direction[axis]));
        let turn = chord(at, old, angle);
        let direction = both!(axis => old[axis] + (turn[axis] * angle).round(30));
        both!(axis => at.set(&mut self.direction[axis], direction[axis]));
        let curved = self.in_frame(at, offset);
        both!(row => at.set(&mut self.drift[row], (curved[row] - straight[row]).within(at.constant(MAX_BIAS))));

        let slip = curved[1].within(at.constant(FAR));
        let travel = (at.get(&self.travel) + slip).within(at.constant(MAX_TRAVEL));
        at.set(&mut self.travel, travel);
        self.anchors.slide_a(at, both!(axis => (direction[axis] * slip).round(30)));
        let pair = self.anchors.read(at, unconstrained);
        self.anchors.apply::<L, false>(at, pair, self.impulse(at), unconstrained);
        if self.is_locked() {
            self.locks.axles.follow(at, moved);
        }
        self.measure(at);
    }

    #[inline(always)]
    fn relax<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.solve::<L, false>(at, None, velocities);
        self.anchors.add_to_total(at, self.impulse(at));
    }

    fn store(&self, space: &mut Space) {
        self.anchors.store(space, &[self.impulse_across, self.aims.impulse], &self.drift);
        self.locks.store(space);
    }
}
