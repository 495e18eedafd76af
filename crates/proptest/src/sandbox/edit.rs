//! Changes to a space between ticks, as plain data.

use fixmunk_math::{Angle, Fx, Vec2, Wide, WideVec2};
use fixmunk_solver::{BodyProperties, Command, JointProperties, Settings, ShapeDef, Space};
use serde::{Deserialize, Serialize};

use super::SandboxError;
use crate::scene::shift_joint;
use crate::{SceneBody, SceneJoint};

/// The input of a [`Sandbox`](super::Sandbox). It is made once, and is not held.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    /// The key of the body to change.
    pub body: u64,
    /// What to do to it.
    pub change: Change,
}

/// What an [`Edit`] does. Points are measured from the body's origin, so that an edit suits a scene
/// wherever that stands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    /// Nothing.
    #[default]
    None,
    /// Applies an impulse and an angular impulse.
    Impulse(WideVec2, Wide),
    /// Applies a force and a torque.
    Force(WideVec2, Wide),
    /// Sets its velocity and spin.
    Velocity(Vec2, Fx),
    /// Moves it by this much.
    Move(Vec2),
    /// Sets its angle.
    Angle(Angle),
    /// Wakes it.
    Wake,
    /// Puts it to sleep.
    Sleep,
    /// Replaces its properties, its kind included.
    Properties(BodyProperties),
    /// Removes it.
    Remove,
    /// Adds another body beside it.
    Spawn(SceneBody),
    /// Adds a shape to it.
    AddShape(ShapeDef),
    /// Replaces its last shape.
    ReplaceShape(ShapeDef),
    /// Removes its last shape.
    RemoveShape,
    /// Joins it to another body.
    Join {
        /// The joint's key.
        key: u64,
        /// The other body's key.
        to: u64,
        /// What the joint does.
        joint: JointProperties,
    },
    /// Replaces the properties of the joint with this key.
    ReplaceJoint(u64, JointProperties),
    /// Removes the joint with this key.
    RemoveJoint(u64),
    /// Replaces the settings of the whole space.
    Settings(Settings),
}

impl Edit {
    /// Makes the change. One that names a shape or joint which is not there does nothing.
    pub fn apply(&self, space: &mut Space) -> Result<(), SandboxError> {
        let body = space.body_with_key(self.body).ok_or(SandboxError::NoBody(self.body))?;
        let (id, origin) = (body.id(), body.position());
        let shape = body.shapes().last().map(|shape| shape.id());
        let joint_id = |key| space.joint_with_key(key).map(|joint| joint.id());
        let placed = |mut joint: JointProperties| {
            shift_joint(&mut joint, origin);
            joint
        };
        let commands = match self.change.clone() {
            Change::None => vec![],
            Change::Impulse(linear, angular) => {
                vec![Command::ApplyImpulse(id, linear), Command::ApplyAngularImpulse(id, angular)]
            }
            Change::Force(force, torque) => {
                vec![Command::ApplyForce(id, force), Command::ApplyTorque(id, torque)]
            }
            Change::Velocity(velocity, spin) => {
                vec![Command::SetVelocity(id, velocity), Command::SetSpin(id, spin)]
            }
            Change::Move(by) => vec![Command::SetPosition(id, origin + by)],
            Change::Angle(angle) => vec![Command::SetAngle(id, angle)],
            Change::Wake => vec![Command::Wake(id)],
            Change::Sleep => vec![Command::Sleep(id)],
            Change::Properties(properties) => vec![Command::UpdateBody(id, properties)],
            Change::Remove => vec![Command::RemoveBody(id)],
            Change::Spawn(SceneBody { def, shapes }) => {
                vec![Command::AddBody(def.at(origin + def.position), shapes)]
            }
            Change::AddShape(def) => vec![Command::AddShape(id, def)],
            Change::ReplaceShape(def) => {
                Vec::from_iter(shape.map(|id| Command::UpdateShape(id, def)))
            }
            Change::RemoveShape => Vec::from_iter(shape.map(Command::RemoveShape)),
            Change::Join { key, to, joint } => {
                return SceneJoint { key, bodies: [self.body, to], properties: placed(joint) }
                    .add_to(space);
            }
            Change::ReplaceJoint(key, joint) => {
                Vec::from_iter(joint_id(key).map(|id| Command::UpdateJoint(id, placed(joint))))
            }
            Change::RemoveJoint(key) => Vec::from_iter(joint_id(key).map(Command::RemoveJoint)),
            Change::Settings(settings) => return Ok(space.set_settings(settings)?),
        };
        Ok(commands.into_iter().try_for_each(|command| space.apply(command))?)
    }
}
