//! The kernel for gears, rotary limits, rotary springs and motors: an [`Aim`] for an [`Axle`].

use super::aim::{Aim, Aims};
use super::axle::{Axle, Axles, BITS};
use super::{Kernel, loaded, stored};
use crate::Space;
use crate::constraint::Strain;
use crate::lanes::{Int, Lanes, Quad, Window};
use crate::units::Units;
use fixmunk_math::Wide;

/// Up to sixteen such joints.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Turns {
    axles: Axles,
    aims: Aims,
}

impl Turns {
    pub fn add(&mut self, axle: Axle, aim: &Aim) {
        self.aims.set(self.axles.len, aim);
        self.axles.add(axle);
    }

    #[inline(always)]
    fn solve<L: Lanes, const PUSH: bool>(
        &mut self,
        at: Window<L>,
        velocities: &mut [Quad],
    ) -> Int<L> {
        let row = [at.get(&self.axles.turned), self.axles.speed(at, velocities)];
        let impulse = self.aims.solve::<L, PUSH>(at, row, (at.get(&self.axles.mass), BITS));
        self.axles.apply(at, impulse, velocities);
        impulse
    }
}

impl Kernel for Turns {
    fn len(&self) -> usize {
        self.axles.len
    }

    fn lags(&self) -> bool {
        self.aims.lags
    }

    fn prepare(&mut self, space: &Space, index: usize) {
        self.axles.prepare(space, index, |lane, stops, strain| {
            [self.aims.stops[0][lane], self.aims.stops[1][lane]] = stops;
            self.aims.impulse[lane] = loaded(strain.impulses[0]);
        });
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.axles.warm_start(at, at.get(&self.aims.impulse), velocities);
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad], _: &Units) {
        self.solve::<L, true>(at, velocities);
    }

    #[inline(always)]
    fn follow<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad], _: &mut [Quad]) {
        self.axles.follow(at, moved);
    }

    #[inline(always)]
    fn relax<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        let impulse = self.solve::<L, false>(at, velocities);
        self.axles.add_to_total(at, impulse);
    }

    fn store(&self, space: &mut Space) {
        for (lane, axle) in self.axles.axles.iter().enumerate().take(self.axles.len) {
            let strain = &mut space.joint_states[axle.state].strain;
            *strain = Strain {
                impulses: [stored(self.aims.impulse[lane]), Wide::ZERO, Wide::ZERO],
                total: [Wide::ZERO, Wide::ZERO, stored(self.axles.total[lane])],
                ..Strain::default()
            };
        }
    }
}
