//! Where the solver holds a joint's two bodies.
//!
//! That is at the anchors, unless the joint is stiff and locks the angle. Then any two points that
//! lie as the anchors do make the same joint. A long arm turns a small wobble into a wide gap, so
//! the solver moves both to where their arms, weighted by how easily each body turns, are shortest.

use super::JointRecord;
use super::laned::arms_are_short;
use crate::Space;
use fixmunk_math::{Rot, Vec2, Wide};

impl Space {
    /// From each body's centre of gravity to its anchor, in its own frame.
    pub(super) fn anchor_offsets(&self, joint: &JointRecord) -> [Vec2; 2] {
        let anchors = joint.properties.kind.law().anchors();
        [0, 1].map(|side| {
            anchors[side] - self.movers[self.bodies[joint.bodies[side]].mover].inertia.centre
        })
    }

    /// The same for the points at which it is held.
    pub(super) fn grips(&self, joint: &JointRecord) -> [Vec2; 2] {
        let (movers, [a, b]) = (self.joint_states[joint.state].movers, self.anchor_offsets(joint));
        let Some(lock) = joint.properties.kind.law().form().lock() else { return [a, b] };
        if !joint.properties.is_stiff() || arms_are_short(self, movers, [a, b]) {
            return [a, b];
        }
        let share_of_b = match movers.map(|mover| self.movers[mover].inertia.moment()) {
            [Some(a), Some(b)] => (a / 2 + Wide::EPSILON) / (a / 2 + b / 2 + Wide::EPSILON * 2),
            [None, Some(_)] => Wide::ONE,
            [Some(_), None] => Wide::ZERO,
            [None, None] => return [a, b],
        };
        let b_in_a = Rot::from_angle(lock);
        let shift = a.lerp(b_in_a.rotate(b), share_of_b.to_fx());
        [a - shift, b - b_in_a.unrotate(shift)]
    }
}
