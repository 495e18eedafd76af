//! The kernel for stiff welds: [`Hinges`] with [`Locks`].

use super::Kernel;
use super::anchors::Tie;
use super::axle::Axle;
use super::hinge::{Hinges, Softness};
use super::lock::Locks;
use crate::Space;
use crate::lanes::{Lanes, Quad, Window};
use crate::macros::both;
use crate::units::Units;

/// Up to sixteen welds.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Welds {
    hinges: Hinges,
    locks: Locks,
}

impl Welds {
    pub fn add(&mut self, space: &Space, tie: Tie, axle: Axle) {
        self.hinges.anchors.add(space, tie);
        self.locks.axles.add(axle);
    }

    #[inline(always)]
    fn measure<L: Lanes>(&mut self, at: Window<L>) {
        let stiffness = self.locks.measure(at, &self.hinges.anchors);
        self.hinges.invert(at, stiffness);
    }

    #[inline(always)]
    fn solve<L: Lanes>(
        &mut self,
        at: Window<L>,
        softness: Option<Softness<L>>,
        velocities: &mut [Quad],
    ) {
        let (pair, old) = (self.hinges.anchors.read(at, velocities), self.hinges.impulse(at));
        let (error, mut bias) = self.locks.error(at, softness, velocities);
        if let Some(softness) = softness {
            let own = self.hinges.bias(at, softness);
            bias = both!(axis => bias[axis] + own[axis]);
        }
        let rigid = self.hinges.rigid(at, &pair, bias);
        let new = both!(axis => Softness::kept(softness, rigid[axis]));
        self.hinges.settle(at, pair, new, velocities);
        self.locks.settle(at, (error, softness), [old, new], velocities);
    }
}

impl Kernel for Welds {
    fn len(&self) -> usize {
        self.hinges.len()
    }

    fn prepare(&mut self, space: &Space, index: usize) {
        self.hinges.load(space, index, 1);
        self.locks.prepare(space, index);
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.measure(at);
        self.hinges.anchors.warm_start(at, self.hinges.impulse(at), velocities);
        self.locks.warm_start(at, velocities);
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad], units: &Units) {
        self.solve(at, Some(Softness::new(at, units)), velocities);
    }

    #[inline(always)]
    fn follow<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad], unconstrained: &mut [Quad]) {
        self.hinges.turn(at, moved, unconstrained);
        self.locks.axles.follow(at, moved);
        self.measure(at);
    }

    #[inline(always)]
    fn relax<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.solve(at, None, velocities);
        self.hinges.anchors.add_to_total(at, self.hinges.impulse(at));
    }

    fn store(&self, space: &mut Space) {
        self.hinges.store(space);
        self.locks.store(space);
    }
}
