//! Reads one body.

use super::{BodyDef, BodyKind, BodyProperties, BodyRecord, GROUND, Motion, Mover};
use crate::{Arbiter, BodyId, Joint, Shape, Space};
use alloc::vec::Vec;
use core::fmt;
use fixmunk_math::{Angle, Fx, Rot, Vec2, Wide, WideVec2};

/// A view of a body.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    space: &'a Space,
    slot: u32,
    record: &'a BodyRecord,
    mover: &'a Mover,
}

impl<'a> Body<'a> {
    #[inline]
    pub(crate) fn new(space: &'a Space, slot: u32) -> Self {
        let record = &space.bodies[slot];
        Self { space, slot, record, mover: &space.movers[record.mover] }
    }

    /// Its handle.
    pub fn id(self) -> BodyId {
        BodyId(self.space.bodies.handle(self.slot))
    }

    /// Its key.
    pub fn key(self) -> u64 {
        self.record.key
    }

    /// How it moves.
    #[doc(alias("body_type"))]
    pub fn kind(self) -> BodyKind {
        self.record.properties.kind
    }

    /// Its properties, as they were given.
    pub fn properties(self) -> &'a BodyProperties {
        &self.record.properties
    }

    /// A definition that would make it again, as it is now.
    pub fn def(self) -> BodyDef {
        let (position, angle, velocity, spin) =
            (self.position(), self.angle(), self.velocity(), self.spin());
        BodyDef {
            key: Some(self.key()),
            position,
            angle,
            velocity,
            spin,
            properties: self.record.properties,
        }
    }

    /// Where its origin is.
    pub fn position(self) -> Vec2 {
        if self.is_static() { self.record.position } else { self.mover.origin() }
    }

    /// Its angle, with all the whole turns that it has made.
    pub fn angle(self) -> Angle {
        if self.is_static() { self.record.angle } else { self.mover.motion.angle }
    }

    /// Its angle as a rotation.
    #[doc(alias("rotation_vector"))]
    pub fn rotation(self) -> Rot {
        if self.is_static() { Rot::from_angle(self.record.angle) } else { self.mover.rot }
    }

    /// The velocity of its centre of gravity.
    pub fn velocity(self) -> Vec2 {
        self.mover.motion.velocity
    }

    /// Its angular velocity.
    #[doc(alias("angular_velocity"))]
    pub fn spin(self) -> Fx {
        self.mover.motion.spin
    }

    /// The velocity of the part of it that is at a point of the world.
    #[doc(alias("velocity_at_world_point"))]
    pub fn velocity_at(self, point: Vec2) -> Vec2 {
        self.mover.velocity_at(point)
    }

    /// The velocity, in the world, of a point of its frame.
    pub fn velocity_at_local_point(self, point: Vec2) -> Vec2 {
        self.velocity_at(self.local_to_world(point))
    }

    /// Its mass, or [`Wide::MAX`] if it is not dynamic.
    pub fn mass(self) -> Wide {
        if self.mover.is_dynamic() { self.mover.inertia.mass } else { Wide::MAX }
    }

    /// Its moment of inertia about its centre of gravity, unless nothing can turn it.
    pub fn moment(self) -> Option<Wide> {
        self.mover.inertia.moment()
    }

    /// Its centre of gravity, in its own frame.
    pub fn center_of_gravity(self) -> Vec2 {
        self.mover.inertia.centre
    }

    /// Its centre of gravity, in the world.
    pub fn world_center(self) -> Vec2 {
        if self.is_static() { self.record.position } else { self.mover.motion.position }
    }

    /// The force that has been applied for the next tick.
    pub fn force(self) -> WideVec2 {
        self.mover.motion.force
    }

    /// The torque that has been applied for the next tick.
    pub fn torque(self) -> Wide {
        self.mover.motion.torque
    }

    /// ½·m·v² + ½·I·ω², or zero if it is not dynamic.
    pub fn kinetic_energy(self) -> Wide {
        let (inertia, spin) = (&self.mover.inertia, self.spin());
        let turning = if inertia.gain == 0 {
            Wide::ZERO
        } else {
            inertia.gyration_squared * Wide::product(spin, spin)
        };
        (self.velocity().length_squared() + turning) / 2 * inertia.mass
    }

    /// Whether it is asleep. A static body never is.
    pub fn is_sleeping(self) -> bool {
        self.mover.motion.idle_ticks == Motion::ASLEEP
    }

    /// A point of its frame, in the world.
    pub fn local_to_world(self, point: Vec2) -> Vec2 {
        self.position() + self.rotation().rotate(point)
    }

    /// A point of the world, in its frame.
    pub fn world_to_local(self, point: Vec2) -> Vec2 {
        self.rotation().unrotate(point - self.position())
    }

    /// Its shapes, in key order.
    pub fn shapes(self) -> impl ExactSizeIterator<Item = Shape<'a>> + Clone {
        self.record.shapes.iter().map(move |&slot| Shape::new(self.space, slot))
    }

    /// Its joints, which Chipmunk calls constraints, in key order.
    #[doc(alias("constraints", "each_constraint"))]
    pub fn joints(self) -> impl ExactSizeIterator<Item = Joint<'a>> {
        let mut joints: Vec<_> =
            self.record.joints.iter().map(|&slot| Joint::new(self.space, slot)).collect();
        joints.sort_unstable_by_key(|joint| joint.key());
        joints.into_iter()
    }

    /// Its contacts, in key order, each with this body's shape first.
    #[doc(alias("each_arbiter"))]
    pub fn arbiters(self) -> impl ExactSizeIterator<Item = Arbiter<'a>> {
        let contacts = self.space.contacts_of_shapes(&self.record.shapes).into_iter();
        contacts.map(move |slot| {
            let arbiter = Arbiter::new(self.space, slot);
            if arbiter.parties()[0].body_key == self.key() { arbiter } else { arbiter.swapped() }
        })
    }

    fn is_static(self) -> bool {
        self.record.mover == GROUND
    }
}

impl fmt::Debug for Body<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Body").field(&self.id()).field(&self.def()).finish()
    }
}
