//! A rotary row that holds two bodies at an angle, solved together with the rows of their anchors.
//!
//! ```text
//! c = (iA·jA·rA⊥ + iB·jB·rB⊥) / Kt      how much of the rotary row each of the anchors' contains
//! K' = K − c·Kt·cᵀ                      what is left of the anchors' K, once the rotary row holds
//!
//! c    Q8.24, at most 68
//! ```
//!
//! [`Anchors`] and [`Axles`] have the rest of the legend.

use super::anchors::{ARM_BITS, Anchors, Vector};
use super::axle::{Axles, BITS};
use super::hinge::Softness;
use super::{MAX_IMPULSE, loaded, stored};
use crate::Space;
use crate::lanes::{Column, Int, Lanes, Quad, Window};
use crate::macros::both;
use crate::units::MAX_GAP;

/// Up to sixteen such rows.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Locks {
    pub axles: Axles,
    coupling: [Column; 2],
    stop: Column,
    impulse: Column,
}

impl Locks {
    pub fn prepare(&mut self, space: &Space, index: usize) {
        self.axles.prepare(space, index, |lane, [stop, _], strain| {
            (self.stop[lane], self.impulse[lane]) = (stop, loaded(strain.impulses[0]));
        });
    }

    /// Puts the rotary row before those that have been stored.
    pub fn store(&self, space: &mut Space) {
        for (lane, axle) in self.axles.axles.iter().enumerate().take(self.axles.len) {
            let strain = &mut space.joint_states[axle.state].strain;
            strain.impulses.rotate_right(1);
            strain.drift.rotate_right(1);
            strain.impulses[0] = stored(self.impulse[lane]);
            strain.total[2] = stored(self.axles.total[lane]);
        }
    }

    /// Works out c, and returns xx, xy and yy of K'.
    #[inline(always)]
    pub fn measure<L: Lanes>(&mut self, at: Window<L>, anchors: &Anchors) -> [Int<L>; 3] {
        // Kt·c, in Q12.20.
        let [along, across] = both!(axis => {
            let [a, b] = both!(side => at.get(&anchors.arms[side][axis]) * at.get(&self.axles.response[side]));
            (a + b).round(ARM_BITS + BITS - 20)
        });
        let shared = [-across, along];
        let coupling = both!(axis => (shared[axis] * at.get(&self.axles.mass)).round(20));
        both!(axis => at.set(&mut self.coupling[axis], coupling[axis]));
        let [xx, xy, yy] = anchors.stiffness(at);
        [
            xx - (coupling[0] * shared[0]).round(BITS),
            xy - (coupling[0] * shared[1]).round(BITS),
            yy - (coupling[1] * shared[1]).round(BITS),
        ]
    }

    #[inline(always)]
    pub fn warm_start<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.axles.warm_start(at, at.get(&self.impulse), velocities);
    }

    /// The row's error, and what removing that adds to the anchors' velocity.
    #[inline(always)]
    pub fn error<L: Lanes>(
        &self,
        at: Window<L>,
        softness: Option<Softness<L>>,
        velocities: &[Quad],
    ) -> (Int<L>, Vector<L>) {
        let mut error = self.axles.speed(at, velocities);
        if let Some(softness) = softness {
            error = error + softness.bias(at, at.get(&self.axles.turned) - at.get(&self.stop));
        }
        (
            error,
            both!(axis => -(at.get(&self.coupling[axis]) * error).round_within(BITS, MAX_GAP / 4)),
        )
    }

    /// Removes that error, now that the anchors' impulse has gone from `old` to `new`.
    #[inline(always)]
    pub fn settle<L: Lanes>(
        &mut self,
        at: Window<L>,
        (error, softness): (Int<L>, Option<Softness<L>>),
        [old, new]: [Vector<L>; 2],
        velocities: &mut [Quad],
    ) {
        let [x, y] = both!(axis => at.get(&self.coupling[axis]));
        let change = x * old[0] + y * old[1] - at.get(&self.axles.mass) * error;
        let own = Softness::kept(
            softness,
            at.get(&self.impulse) + change.round_within(BITS, MAX_GAP / 2),
        );
        let impulse = own - (x * new[0] + y * new[1]).round_within(BITS, MAX_GAP / 2);
        let impulse = impulse.within(at.constant(MAX_IMPULSE));
        at.set(&mut self.impulse, impulse);
        self.axles.apply(at, impulse, velocities);
        if softness.is_none() {
            self.axles.add_to_total(at, impulse);
        }
    }
}
