//! The kernel for stiff pivots, written once for every lane width.
//!
//! ```text
//! C = d = 0       K = 1 + iA·rA⊥·rA⊥ᵀ + iB·rB⊥·rB⊥ᵀ
//!
//! K     Q12.20, at most 289; its determinant Q16.16       K⁻¹   Q2.30
//! ```
//!
//! [`Anchors`] has the rest of the legend. K⁻¹ is worked out again in every substep.

use super::anchors::{Anchors, Pair, Vector, invert};
use super::{Kernel, MAX_IMPULSE, loaded};
use crate::Space;
use crate::constraint::tuning::MAX_BIAS;
use crate::lanes::{Column, Int, Lanes, Quad, Window};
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
    pub drift: [Column; 2],
    impulse: [Column; 2],
    pub anchors: Anchors,
}

/// The [spring](crate::units::Softness) of a stiff joint.
#[derive(Clone, Copy)]
pub(super) struct Softness<L: Lanes> {
    rate: Int<L>,
    kept: Int<L>,
}

impl<L: Lanes> Softness<L> {
    #[inline(always)]
    pub fn new(at: Window<L>, Units { joint, .. }: &Units) -> Self {
        Self { rate: at.constant(q30(joint.rate)), kept: at.constant(q30(Wide::ONE - joint.give)) }
    }

    #[inline(always)]
    pub fn bias(self, at: Window<L>, error: Int<L>) -> Int<L> {
        (error * self.rate).round(30).within(at.constant(MAX_BIAS))
    }

    /// What is kept of a rigid impulse.
    #[inline(always)]
    pub fn soften(self, rigid: Int<L>) -> Int<L> {
        (rigid * self.kept).round(30)
    }

    /// The same for a pass that may not be soft, which keeps all of it.
    #[inline(always)]
    pub fn kept(softness: Option<Self>, rigid: Int<L>) -> Int<L> {
        match softness {
            Some(softness) => softness.soften(rigid),
            None => rigid,
        }
    }
}

impl Kernel for Hinges {
    fn len(&self) -> usize {
        self.anchors.len
    }

    fn prepare(&mut self, space: &Space, index: usize) {
        self.load(space, index, 0);
    }

    #[inline(always)]
    fn warm_start<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        self.invert(at, self.anchors.stiffness(at));
        self.anchors.warm_start(at, self.impulse(at), velocities);
    }

    #[inline(always)]
    fn push<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad], units: &Units) {
        let (pair, softness) = (self.anchors.read(at, velocities), Softness::new(at, units));
        let rigid = self.rigid(at, &pair, self.bias(at, softness));
        self.settle(at, pair, both!(axis => softness.soften(rigid[axis])), velocities);
    }

    #[inline(always)]
    fn follow<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad], unconstrained: &mut [Quad]) {
        self.turn(at, moved, unconstrained);
        self.invert(at, self.anchors.stiffness(at));
    }

    #[inline(always)]
    fn relax<L: Lanes>(&mut self, at: Window<L>, velocities: &mut [Quad]) {
        let pair = self.anchors.read(at, velocities);
        let new = self.rigid(at, &pair, [at.constant(0); 2]);
        self.settle(at, pair, new, velocities);
        self.anchors.add_to_total(at, new);
    }

    fn store(&self, space: &mut Space) {
        self.anchors.store(space, &self.impulse, &self.drift);
    }
}

impl Hinges {
    /// Starts a tick, for joints in which x is the row `first`.
    #[inline(always)]
    pub fn load(&mut self, space: &Space, index: usize, first: usize) {
        self.inverse_determinant = Column::default();
        self.anchors.prepare(space, index, |lane, strain| {
            for axis in 0..2 {
                self.impulse[axis][lane] = loaded(strain.impulses[first + axis]);
                self.drift[axis][lane] = strain.drift[first + axis].raw();
            }
        });
    }

    #[inline(always)]
    pub fn impulse<L: Lanes>(&self, at: Window<L>) -> Vector<L> {
        both!(axis => at.get(&self.impulse[axis]))
    }

    #[inline(always)]
    pub fn bias<L: Lanes>(&self, at: Window<L>, softness: Softness<L>) -> Vector<L> {
        both!(axis => softness.bias(at, at.get(&self.anchors.offset[axis])) + at.get(&self.drift[axis]))
    }

    /// Turns the arms, and the coming warm start with them, and updates the error.
    #[inline(always)]
    pub fn turn<L: Lanes>(&mut self, at: Window<L>, moved: &[Quad], unconstrained: &mut [Quad]) {
        let (drift, _) = self.anchors.follow(at, moved);
        both!(axis => at.set(&mut self.drift[axis], drift[axis].within(at.constant(MAX_BIAS))));
        let pair = self.anchors.read(at, unconstrained);
        self.anchors.apply::<L, false>(at, pair, self.impulse(at), unconstrained);
    }

    /// Works out the inverse of a K.
    #[inline(always)]
    pub fn invert<L: Lanes>(&mut self, at: Window<L>, [xx, xy, yy]: [Int<L>; 3]) {
        let determinant = (xx * yy - xy * xy).round(24).max(at.constant(1 << 16));
        let inverse = invert(at, determinant, &mut self.inverse_determinant);
        at.set(&mut self.mass[0], (yy * inverse).round(20));
        at.set(&mut self.mass[1], -(xy * inverse).round(20));
        at.set(&mut self.mass[2], (xx * inverse).round(20));
    }

    /// The impulse that brings ḋ + `bias` to zero.
    #[inline(always)]
    pub fn rigid<L: Lanes>(&self, at: Window<L>, pair: &Pair<L>, bias: Vector<L>) -> Vector<L> {
        let (velocity, old) = (self.anchors.velocity(at, pair), self.impulse(at));
        let [x, y] = both!(axis => velocity[axis] + bias[axis]);
        both!(axis => {
            let excess = at.get(&self.mass[axis]) * x + at.get(&self.mass[axis + 1]) * y;
            (old[axis] - excess.round(30)).within(at.constant(MAX_IMPULSE))
        })
    }

    /// Makes `new` the impulse, and applies the change.
    #[inline(always)]
    pub fn settle<L: Lanes>(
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
