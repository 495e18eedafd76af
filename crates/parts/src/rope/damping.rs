//! Stills the bodies that damp ropes.

use fixmunk_math::{Fx, Vec2, WideVec2};
use fixmunk_solver::{BodyId, BodyKind, Space};

use super::{Knot, Rope};

/// A body, with its velocity and spin once they are damped.
type Braked = (BodyId, Vec2, Fx);

impl Rope {
    /// While it is taut, slows each damping end's swing across it and rocking on it. Motion along
    /// it is left alone.
    pub(super) fn damp(&self, space: &mut Space) {
        if self.joint(space).is_none_or(|joint| joint.impulse().linear == WideVec2::ZERO) {
            return;
        }
        let [from, to] = &self.ends;
        let pivots = [self.pulleys.first().unwrap_or(to), self.pulleys.last().unwrap_or(from)];
        let braked = [0, 1].map(|end| self.brake(space, &self.ends[end], pivots[end]));
        for (body, velocity, spin) in braked.into_iter().flatten() {
            if let Ok(mut body) = space.body_mut(body) {
                // Only a static body refuses these.
                _ = (body.set_velocity(velocity), body.set_spin(spin));
            }
        }
    }

    /// The body at `end`, which swings about `pivot`, unless it needs no change and may sleep.
    fn brake(&self, space: &Space, end: &Knot, pivot: &Knot) -> Option<Braked> {
        let ((body, point), (other, centre)) = (end.find(space)?, pivot.find(space)?);
        if !end.damps || body.kind() != BodyKind::Dynamic || body.is_sleeping() {
            return None;
        }
        let across = (point - centre).direction()?.perp();
        let swing = across.dot(body.velocity() - other.velocity_at(centre));
        let [slower, stiller] =
            [swing, body.spin()].map(|rate| rate.mul_toward_zero(self.swing_loss));
        ([slower, stiller] != [Fx::ZERO; 2])
            .then(|| (body.id(), body.velocity() - across.scale(slower), body.spin() - stiller))
    }
}
