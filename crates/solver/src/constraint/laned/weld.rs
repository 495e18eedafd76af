//! The kernel for stiff welds: a hinge and a rotary row, solved together.
//!
//! ```text
//! c = (iA·jA·rA⊥ + iB·jB·rB⊥) / Kt      how much of the rotary row each of the hinge's contains
//! K' = K − c·Kt·cᵀ                      what is left of the hinge's K, once the rotary row holds
//!
//! c    Q8.24, at most 68
//! ```
//!
//! [`Hinges`] and [`Axles`] have the rest of the legend.

use super::anchors::{ARM_BITS, Tie};
use super::axle::{Axle, Axles, BITS};
use super::hinge::{Hinges, Softness};
use super::{Kernel, MAX_IMPULSE, loaded, stored};
use crate::Space;
use crate::lanes::{Column, Int, Lanes, Quad, Window};
use crate::macros::both;
use crate::units::{MAX_GAP, Units};

/// Up to sixteen welds.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Welds {
    hinges: Hinges,
    axles: Axles,
    coupling: [Column; 2],
    /// The rotary row's stop, and its impulse.
    stop: Column,
    impulse: Column,
}

impl Welds {
    pub fn add(&mut self, space: &Space, tie: Tie, axle: Axle) {
        self.hinges.anchors.add(space, tie);
        self.axles.add(axle);
    }

    /// Works out c and the inverse of K'.
    #[inline(always)]
    fn measure<L: Lanes>(&mut self, at: Window<L>) {
        let (arms, response) = (&self.hinges.anchors.arms, &self.axles.response);
        // Kt·c, in Q12.20.
        let [along, across] = both!(axis => {
            let [a, b] = both!(side => at.get(&arms[side][axis]) * at.get(&response[side]));
            (a + b).round(ARM_BITS + BITS - 20)
        });
        let shared = [-across, along];
        let coupling = both!(axis => (shared[axis] * at.get(&self.axles.mass)).round(20));
        both!(axis => at.set(&mut self.coupling[axis], coupling[axis]));
        let [xx, xy, yy] = self.hinges.stiffness(at);
        let left = [
            xx - (coupling[0] * shared[0]).round(BITS),
            xy - (coupling[0] * shared[1]).round(BITS),
            yy - (coupling[1] * shared[1]).round(BITS),
        ];
        self.hinges.invert(at, left);
    }

    /// Solves the three rows, and returns the rotary impulse.
    #[inline(always)]
    fn solve<L: Lanes>(
        &mut self,
        at: Window<L>,
        softness: Option<Softness<L>>,
        velocities: &mut [Quad],
    ) -> Int<L> {
        let (pair, coupling) =
            (self.hinges.anchors.read(at, velocities), both!(axis => at.get(&self.coupling[axis])));
        let (mut error, mut bias) = (self.axles.speed(at, velocities), [at.constant(0); 2]);
        if let Some(softness) = softness {
            error = error + softness.bias(at, at.get(&self.axles.turned) - at.get(&self.stop));
            bias = self.hinges.bias(at, softness);
        }
        let bias =
            both!(axis => bias[axis] - (coupling[axis] * error).round_within(BITS, MAX_GAP / 4));
        let (old, mut linear) = (self.hinges.impulse(at), self.hinges.rigid(at, &pair, bias));
        let excess = at.get(&self.axles.mass) * error
            + coupling[0] * (linear[0] - old[0])
            + coupling[1] * (linear[1] - old[1]);
        let mut rotary = (at.get(&self.impulse) - excess.round_within(BITS, MAX_GAP))
            .within(at.constant(MAX_IMPULSE));
        if let Some(softness) = softness {
            (linear, rotary) = (both!(axis => softness.kept(linear[axis])), softness.kept(rotary));
        }
        self.hinges.settle(at, pair, linear, velocities);
        at.set(&mut self.impulse, rotary);
        self.axles.apply(at, rotary, velocities);
        rotary
    }
}

impl Kernel for Welds {
    fn len(&self) -> usize {
        self.axles.len
    }

    fn prepare(&mut self, space: &Space, index: usize) {
        self.hinges.load(space, index, 1);
        self.axles.prepare(space, index, |lane, [stop, _], strain| {
            (self.stop[lane], self.impulse[lane]) = (stop, loaded(strain.impulses[0]));
        });
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.measure(at);
        self.hinges.anchors.warm_start(at, self.hinges.impulse(at), velocities);
        self.axles.warm_start(at, at.get(&self.impulse), velocities);
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad], units: &Units) {
        self.solve(at, Some(Softness::new(at, units)), velocities);
    }

    #[inline(always)]
    fn follow<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad], unconstrained: &mut [Quad]) {
        self.hinges.turn(at, moved, unconstrained);
        self.axles.follow(at, moved);
        self.measure(at);
    }

    #[inline(always)]
    fn relax<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        let rotary = self.solve(at, None, velocities);
        self.hinges.anchors.add_to_total(at, self.hinges.impulse(at));
        self.axles.add_to_total(at, rotary);
    }

    fn store(&self, space: &mut Space) {
        self.hinges.store(space);
        for (lane, axle) in self.axles.axles.iter().enumerate().take(self.axles.len) {
            // The rotary row comes first.
            let strain = &mut space.joint_states[axle.state].strain;
            let ([x, y, _], [drift_x, drift_y, none]) = (strain.impulses, strain.drift);
            strain.impulses = [stored(self.impulse[lane]), x, y];
            (strain.drift, strain.total[2]) =
                ([none, drift_x, drift_y], stored(self.axles.total[lane]));
        }
    }
}
