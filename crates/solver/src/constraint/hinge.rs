//! The kernel for stiff pivots, written once for every lane width.
//!
//! ```text
//! C = d = 0       K = 1 + iA·rA⊥·rA⊥ᵀ + iB·rB⊥·rB⊥ᵀ
//!
//! K     Q12.20, at most 289; its determinant Q16.16       K⁻¹   Q2.30
//! ```
//!
//! [`Anchors`] has the rest of the legend. K⁻¹ is worked out again in every substep.

use super::anchors::{Anchors, MAX_IMPULSE, Pair, Tie, Vector, invert};
use super::tuning::MAX_BIAS;
use crate::Space;
use crate::lanes::{Column, Lanes, Quad, Window};
use crate::long::limit;
use crate::macros::both;
use crate::units::{Units, q30};
use fixmunk_math::Wide;

/// Up to sixteen hinges.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Hinges {
    /// xx, xy and yy of K⁻¹.
    mass: [Column; 3],
    inverse_determinant: Column,
    drift: [Column; 2],
    impulse: [Column; 2],
    pub anchors: Anchors,
}

impl Hinges {
    pub fn add(&mut self, space: &Space, tie: Tie) {
        self.anchors.add(space, tie);
    }

    /// Starts a tick. `index` is this batch's place among the others.
    pub fn prepare(&mut self, space: &Space, index: usize) {
        self.inverse_determinant = Column::default();
        self.anchors.prepare(space, index, |lane, strain| {
            for axis in 0..2 {
                self.impulse[axis][lane] = limit(strain.impulses[axis].raw() >> 16, MAX_IMPULSE);
                self.drift[axis][lane] = strain.drift[axis].raw();
            }
        });
    }

    pub fn store(&self, space: &mut Space) {
        self.anchors.store(space, &self.impulse, &self.drift);
    }

    #[inline(always)]
    pub fn warm_start<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.measure(at);
        self.anchors.warm_start(at, self.impulse(at), velocities);
    }

    /// Before the bodies move: pulls the anchors together like a stiff, damped spring.
    #[inline(always)]
    pub fn push<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad], units: &Units) {
        let (rate, most) = (at.constant(q30(units.joint.rate)), at.constant(MAX_BIAS));
        let bias = both!(axis => {
            (at.get(&self.anchors.offset[axis]) * rate).round(30).within(most) + at.get(&self.drift[axis])
        });
        let (pair, kept) =
            (self.anchors.read(at, velocities), at.constant(q30(Wide::ONE - units.joint.give)));
        let rigid = self.rigid(at, &pair, bias);
        self.settle(at, pair, both!(axis => (rigid[axis] * kept).round(30)), velocities);
    }

    /// Turns the arms, and the coming warm start with them, and updates the error.
    #[inline(always)]
    pub fn follow<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad], unconstrained: &mut [Quad]) {
        let drift = self.anchors.follow(at, moved);
        both!(axis => at.set(&mut self.drift[axis], drift[axis].within(at.constant(MAX_BIAS))));
        let pair = self.anchors.read(at, unconstrained);
        self.anchors.apply::<L, false>(at, pair, self.impulse(at), unconstrained);
        self.measure(at);
    }

    /// After the bodies have moved: takes back the speed that pushing gave.
    #[inline(always)]
    pub fn relax<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        let pair = self.anchors.read(at, velocities);
        let new = self.rigid(at, &pair, [at.constant(0); 2]);
        self.settle(at, pair, new, velocities);
        self.anchors.add_to_total(at, new);
    }

    #[inline(always)]
    fn impulse<L: Lanes>(&self, at: Window<L>) -> Vector<L> {
        both!(axis => at.get(&self.impulse[axis]))
    }

    /// Works out K⁻¹.
    #[inline(always)]
    fn measure<L: Lanes>(&mut self, at: Window<L>) {
        let (mut xx, mut xy, mut yy) = (at.constant(1 << 20), at.constant(0), at.constant(1 << 20));
        for (arm, inertia) in self.anchors.arms.iter().zip(&self.anchors.inertia) {
            let [x, y] = both!(axis => at.get(&arm[axis]));
            let [spin_x, spin_y] = both!(axis => ([x, y][axis] * at.get(inertia)).round(28));
            xx = xx + (y * spin_y).round(28);
            xy = xy - (x * spin_y).round(28);
            yy = yy + (x * spin_x).round(28);
        }
        let determinant = (xx * yy - xy * xy).round(24).max(at.constant(1 << 16));
        let inverse = invert(at, determinant, &mut self.inverse_determinant);
        at.set(&mut self.mass[0], (yy * inverse).round(20));
        at.set(&mut self.mass[1], -(xy * inverse).round(20));
        at.set(&mut self.mass[2], (xx * inverse).round(20));
    }

    /// The impulse that brings ḋ + `bias` to zero.
    #[inline(always)]
    fn rigid<L: Lanes>(&self, at: Window<L>, pair: &Pair<L>, bias: Vector<L>) -> Vector<L> {
        let (velocity, old) = (self.anchors.velocity(at, pair), self.impulse(at));
        let [x, y] = both!(axis => velocity[axis] + bias[axis]);
        both!(axis => {
            let excess = at.get(&self.mass[axis]) * x + at.get(&self.mass[axis + 1]) * y;
            (old[axis] - excess.round(30)).within(at.constant(MAX_IMPULSE))
        })
    }

    /// Makes `new` the impulse, and applies the change.
    #[inline(always)]
    fn settle<L: Lanes>(
        &mut self,
        at: Window<L>,
        pair: Pair<L>,
        new: Vector<L>,
        velocities: &mut [Quad],
    ) {
        both!(axis => at.set(&mut self.impulse[axis], new[axis]));
        self.anchors.apply::<L, true>(at, pair, new, velocities);
    }
}
