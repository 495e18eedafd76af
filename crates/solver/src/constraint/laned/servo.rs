//! The kernel for pivots that work as Chipmunk's do: [`Hinges`] whose force and speed are limited.

use super::Kernel;
use super::aim::Aim;
use super::anchors::{Tie, Vector};
use super::hinge::Hinges;
use crate::Space;
use crate::lanes::{Column, Lanes, Quad, Window};
use crate::long::Long;
use crate::macros::both;
use crate::units::Units;

/// Up to sixteen such pivots.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Servos {
    hinges: Hinges,
    /// As [`Aim`] has them.
    rate: Column,
    max_bias: Column,
    max_impulse: Column,
    /// That of this substep.
    bias: [Column; 2],
}

impl Servos {
    pub fn add(&mut self, space: &Space, tie: Tie, aim: &Aim) {
        let lane = self.len();
        (self.rate[lane], self.max_bias[lane]) = (aim.rate, aim.max_bias);
        self.max_impulse[lane] = aim.max_impulse;
        self.hinges.anchors.add(space, tie);
    }

    #[inline(always)]
    fn solve<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        let pair = self.hinges.anchors.read(at, velocities);
        let rigid = self.hinges.rigid(at, &pair, both!(axis => at.get(&self.bias[axis])));
        self.hinges.settle(at, pair, shortened(at, rigid, &self.max_impulse), velocities);
    }
}

/// A vector, cut down to a length of `most`. Only a lane that may be too long needs a root.
#[inline(always)]
fn shortened<L: Lanes>(at: Window<L>, vector: Vector<L>, most: &Column) -> Vector<L> {
    let [x, y] = both!(axis => vector[axis].if_negative(-at.get(most)));
    let (width, height) = (x.max(-x), y.max(-y));
    let long = at.where_negative(at.get(most) - width - height.min(at.get(most) + at.constant(1)));
    if long.is_empty() {
        return [x, y];
    }
    let mut columns = [Column::default(); 2];
    both!(axis => at.set(&mut columns[axis], [x, y][axis]));
    for lane in long {
        let (direction, length) =
            Long { x: columns[0][lane].into(), y: columns[1][lane].into() }.polar();
        if length > i64::from(most[lane]) {
            let Long { x, y } = Long::along(direction, most[lane].into());
            (columns[0][lane], columns[1][lane]) = (x as i32, y as i32);
        }
    }
    both!(axis => at.get(&columns[axis]))
}

impl Kernel for Servos {
    fn len(&self) -> usize {
        self.hinges.len()
    }

    fn lags(&self) -> bool {
        true
    }

    fn prepare(&mut self, space: &Space, index: usize) {
        self.hinges.prepare(space, index);
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.hinges.warm_start(at, velocities);
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad], _: &Units) {
        let offset = &self.hinges.anchors.offset;
        let bias = both!(axis => (at.get(&offset[axis]) * at.get(&self.rate)).round(30));
        let bias = shortened(at, bias, &self.max_bias);
        both!(axis => at.set(&mut self.bias[axis], bias[axis] + at.get(&self.hinges.drift[axis])));
        self.solve(at, velocities);
    }

    #[inline(always)]
    fn follow<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad], unconstrained: &mut [Quad]) {
        self.hinges.follow(at, moved, unconstrained);
    }

    #[inline(always)]
    fn relax<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.solve(at, velocities);
        self.hinges.anchors.add_to_total(at, self.hinges.impulse(at));
    }

    fn store(&self, space: &mut Space) {
        self.hinges.store(space);
    }
}
