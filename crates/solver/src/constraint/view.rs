//! Reads one joint.

use super::tuning::rotary_power;
use super::{JointProperties, JointRecord};
use crate::body::Inertia;
use crate::{Body, JointId, Space};
use core::fmt;
use fixmunk_math::{Vec2, Wide, WideVec2};

/// What a joint gave to its body `b` over a whole tick. Times the tick rate, it is the mean force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JointImpulse {
    /// The impulse at the anchor.
    pub linear: WideVec2,
    /// The angular impulse of a rotary joint, a weld or a prismatic joint.
    pub angular: Wide,
    /// Whether the joint acts on angles alone.
    rotary: bool,
}

impl JointImpulse {
    /// The size of a rotary joint's angular impulse, or of any other joint's linear one. It is what
    /// Chipmunk reports, and what `break_force` is measured against.
    pub fn size(self) -> Wide {
        if self.rotary { self.angular.abs() } else { self.linear.length() }
    }
}

/// A view of a joint.
#[derive(Clone, Copy)]
pub struct Joint<'a> {
    space: &'a Space,
    slot: u32,
    record: &'a JointRecord,
}

impl<'a> Joint<'a> {
    pub(crate) fn new(space: &'a Space, slot: u32) -> Self {
        Self { space, slot, record: &space.joints[slot] }
    }

    /// Its handle.
    pub fn id(self) -> JointId {
        JointId(self.space.joints.handle(self.slot))
    }

    /// Its key.
    pub fn key(self) -> u64 {
        self.record.key
    }

    /// Its first body.
    pub fn a(self) -> Body<'a> {
        Body::new(self.space, self.record.bodies[0])
    }

    /// Its second body.
    pub fn b(self) -> Body<'a> {
        Body::new(self.space, self.record.bodies[1])
    }

    /// Its kind and parameters, with every default filled in.
    pub fn properties(self) -> &'a JointProperties {
        &self.record.properties
    }

    /// Its anchors, in the world. A groove's first is `groove_a`, and a rotary joint's are the origins.
    pub fn world_anchors(self) -> [Vec2; 2] {
        let ends = self.space.ends(self.record);
        [ends.a, ends.b].map(|end| end.point().to_vec2())
    }

    /// What it gave to body `b` in the last tick for which it was awake.
    pub fn impulse(self) -> JointImpulse {
        let (state, shift) = (&self.space.joint_states[self.record.state], self.space.units.shift);
        let [a, b] = state.movers.map(|mover| &self.space.movers[mover].inertia);
        let mass = i128::from(Inertia::reduced_mass(a, b).raw());
        let real = |total: Wide, power: i32| {
            Wide::saturating_from_raw((i128::from(total.raw()) * mass) >> (32 - power).max(0))
        };
        let [x, y, angular] = state.strain.total;
        let linear = WideVec2::new(real(x, shift), real(y, shift));
        let leverage = self.properties().kind.law().leverage();
        let about_grip = real(angular * leverage, rotary_power(a, b) + 2 * shift);
        let to_grip = self.space.grips(self.record)[1] - self.space.anchor_offsets(self.record)[1];
        let to_grip = self.b().rotation().rotate(to_grip);
        JointImpulse {
            linear,
            angular: about_grip + to_grip.cross_wide(linear),
            rotary: self.properties().kind.is_rotary(),
        }
    }
}

impl fmt::Debug for Joint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Joint").field(&self.id()).field(self.properties()).finish()
    }
}
