//! Changes that a handler asks for.

use crate::{
    BodyDef, BodyId, BodyProperties, Error, JointDef, JointId, JointProperties, ShapeDef, ShapeId,
    Space,
};
use alloc::vec::Vec;
use fixmunk_math::{Angle, Fx, Vec2, Wide, WideVec2};

/// A change to a space, as plain data. Each is the [`Space`] or [`BodyMut`](crate::BodyMut) method
/// of the same name.
///
/// Handlers [defer](crate::Collision::defer) them to the end of the tick, where they are made in
/// the order given. One that names something already removed is skipped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "each variant is the method of the same name")]
pub enum Command {
    /// A body with its shapes: [`Space::add_body_with`].
    AddBody(BodyDef, Vec<ShapeDef>),
    AddShape(BodyId, ShapeDef),
    AddJoint(JointDef),
    RemoveBody(BodyId),
    RemoveShape(ShapeId),
    RemoveJoint(JointId),
    UpdateBody(BodyId, BodyProperties),
    UpdateShape(ShapeId, ShapeDef),
    UpdateJoint(JointId, JointProperties),
    SetPosition(BodyId, Vec2),
    SetAngle(BodyId, Angle),
    SetVelocity(BodyId, Vec2),
    SetSpin(BodyId, Fx),
    ApplyForce(BodyId, WideVec2),
    ApplyTorque(BodyId, Wide),
    ApplyImpulse(BodyId, WideVec2),
    ApplyImpulseAt(BodyId, WideVec2, Vec2),
    ApplyAngularImpulse(BodyId, Wide),
    Wake(BodyId),
    Sleep(BodyId),
}

impl Space {
    /// Makes a change now.
    pub fn apply(&mut self, command: Command) -> Result<(), Error> {
        match command {
            Command::AddBody(def, shapes) => _ = self.add_body_with(def, shapes)?,
            Command::AddShape(body, def) => _ = self.add_shape(body, def)?,
            Command::AddJoint(def) => _ = self.add_joint(def)?,
            Command::RemoveBody(body) => self.remove_body(body)?,
            Command::RemoveShape(shape) => self.remove_shape(shape)?,
            Command::RemoveJoint(joint) => self.remove_joint(joint)?,
            Command::UpdateBody(body, new) => self.update_body(body, |old| *old = new)?,
            Command::UpdateShape(shape, new) => self.update_shape(shape, |old| *old = new)?,
            Command::UpdateJoint(joint, new) => self.update_joint(joint, |old| *old = new)?,
            Command::SetPosition(body, position) => self.body_mut(body)?.set_position(position)?,
            Command::SetAngle(body, angle) => self.body_mut(body)?.set_angle(angle)?,
            Command::SetVelocity(body, velocity) => self.body_mut(body)?.set_velocity(velocity)?,
            Command::SetSpin(body, spin) => self.body_mut(body)?.set_spin(spin)?,
            Command::ApplyForce(body, force) => self.body_mut(body)?.apply_force(force),
            Command::ApplyTorque(body, torque) => self.body_mut(body)?.apply_torque(torque),
            Command::ApplyImpulse(body, impulse) => self.body_mut(body)?.apply_impulse(impulse),
            Command::ApplyImpulseAt(body, impulse, point) => {
                self.body_mut(body)?.apply_impulse_at(impulse, point)
            }
            Command::ApplyAngularImpulse(body, impulse) => {
                self.body_mut(body)?.apply_angular_impulse(impulse)
            }
            Command::Wake(body) => self.body_mut(body)?.wake(),
            Command::Sleep(body) => self.body_mut(body)?.sleep(),
        }
        Ok(())
    }
}
