//! Moves and pushes one body.

use super::{Body, GROUND, Mover, Velocity};
use crate::{Error, Space};
use fixmunk_math::{Angle, Fx, Vec2, Wide, WideVec2};

/// Moves and pushes a body between steps. Every change wakes it.
///
/// Forces last for one tick. Forces and impulses do nothing to a body that is not dynamic.
pub struct BodyMut<'a> {
    pub(super) space: &'a mut Space,
    pub(super) slot: u32,
}

impl BodyMut<'_> {
    /// A view of the body.
    pub fn get(&self) -> Body<'_> {
        Body::new(self.space, self.slot)
    }

    /// Puts its origin at `position`, without passing through the space between.
    pub fn set_position(&mut self, position: Vec2) -> Result<(), Error> {
        self.space.teleport(self.slot, position, self.get().angle())
    }

    /// Turns it about its origin.
    pub fn set_angle(&mut self, angle: impl Into<Angle>) -> Result<(), Error> {
        self.space.teleport(self.slot, self.get().position(), angle.into())
    }

    /// Sets the velocity of its centre of gravity.
    pub fn set_velocity(&mut self, velocity: Vec2) -> Result<(), Error> {
        self.set_motion(Velocity { linear: velocity, spin: self.get().spin() })
    }

    /// Sets its angular velocity.
    #[doc(alias("set_angular_velocity"))]
    pub fn set_spin(&mut self, spin: impl Into<Fx>) -> Result<(), Error> {
        self.set_motion(Velocity { linear: self.get().velocity(), spin: spin.into() })
    }

    /// Applies a force at its centre of gravity.
    pub fn apply_force(&mut self, force: impl Into<WideVec2>) {
        self.push(|mover| mover.motion.force += force.into());
    }

    /// Applies a force at a point of the world.
    #[doc(alias("apply_force_at_world_point"))]
    pub fn apply_force_at(&mut self, force: impl Into<WideVec2>, point: Vec2) {
        let force = force.into();
        self.apply_force(force);
        self.apply_torque((point - self.get().world_center()).cross_wide(force));
    }

    /// Applies a force at a point, both given in the body's frame.
    pub fn apply_force_at_local_point(&mut self, force: impl Into<WideVec2>, point: Vec2) {
        self.apply_force_at(self.turned(force.into()), self.get().local_to_world(point));
    }

    /// Replaces the force that has been applied for the next tick.
    pub fn set_force(&mut self, force: impl Into<WideVec2>) {
        self.push(|mover| mover.motion.force = force.into());
    }

    /// Replaces the torque that has been applied for the next tick.
    pub fn set_torque(&mut self, torque: impl Into<Wide>) {
        self.push(|mover| mover.motion.torque = torque.into());
    }

    /// Applies a torque, anticlockwise.
    pub fn apply_torque(&mut self, torque: impl Into<Wide>) {
        self.push(|mover| mover.motion.torque += torque.into());
    }

    /// Applies an impulse at its centre of gravity.
    pub fn apply_impulse(&mut self, impulse: impl Into<WideVec2>) {
        self.push(|mover| mover.motion.velocity += (impulse.into() / mover.inertia.mass).to_vec2());
    }

    /// Applies an impulse at a point of the world.
    #[doc(alias("apply_impulse_at_world_point"))]
    pub fn apply_impulse_at(&mut self, impulse: impl Into<WideVec2>, point: Vec2) {
        let impulse = impulse.into();
        self.apply_impulse(impulse);
        self.apply_angular_impulse((point - self.get().world_center()).cross_wide(impulse));
    }

    /// Applies an impulse at a point, both given in the body's frame.
    pub fn apply_impulse_at_local_point(&mut self, impulse: impl Into<WideVec2>, point: Vec2) {
        self.apply_impulse_at(self.turned(impulse.into()), self.get().local_to_world(point));
    }

    /// Applies an angular impulse, anticlockwise.
    pub fn apply_angular_impulse(&mut self, impulse: impl Into<Wide>) {
        self.push(|mover| mover.motion.spin += mover.inertia.spin_from(impulse.into()).to_fx());
    }

    /// Wakes it and its group. A static or kinematic body wakes what touches it or is joined to it.
    #[doc(alias("activate"))]
    pub fn wake(&mut self) {
        self.space.disturb(self.slot);
    }

    /// Stops it and its group and puts them to sleep at once, even in mid-air.
    pub fn sleep(&mut self) {
        self.space.sleep_group(self.space.bodies[self.slot].mover);
    }

    /// A vector of its frame, in the world's.
    fn turned(&self, local: WideVec2) -> WideVec2 {
        self.get().rotation().rotate_wide(local)
    }

    fn set_motion(&mut self, velocity: Velocity) -> Result<(), Error> {
        match self.space.bodies[self.slot].mover {
            GROUND if velocity == Velocity::default() => {}
            GROUND => return Err(Error::StaticMotion),
            index => {
                self.space.wake(index);
                let motion = &mut self.space.movers[index].motion;
                (motion.velocity, motion.spin) = (velocity.linear, velocity.spin);
            }
        }
        Ok(())
    }

    fn push(&mut self, change: impl FnOnce(&mut Mover)) {
        self.space.push(self.space.bodies[self.slot].mover, change);
    }
}

impl Space {
    /// Wakes and changes a body, if it is dynamic.
    #[inline]
    pub(crate) fn push(&mut self, mover: u32, change: impl FnOnce(&mut Mover)) {
        if self.movers[mover].is_dynamic() {
            self.wake(mover);
            change(&mut self.movers[mover]);
        }
    }
}
