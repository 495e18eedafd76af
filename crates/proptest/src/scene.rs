//! The contents of a space, as plain data.

use fixmunk_math::{Rng, Vec2};
use fixmunk_solver::{
    BodyDef, BodyId, Error, JointDef, JointKind, JointProperties, Settings, ShapeDef, Space,
};
use serde::{Deserialize, Serialize};

use crate::SandboxError;

/// All that a [`Space`] is built from, by key. It is the level of a [`Sandbox`](crate::Sandbox).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scene {
    /// Its settings.
    pub settings: Settings,
    /// Its bodies.
    pub bodies: Vec<SceneBody>,
    /// Its joints.
    pub joints: Vec<SceneJoint>,
}

/// A body with its shapes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SceneBody {
    /// The body.
    pub def: BodyDef,
    /// Its shapes.
    pub shapes: Vec<ShapeDef>,
}

/// A joint between two keyed bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SceneJoint {
    /// Its key.
    pub key: u64,
    /// The keys of its bodies.
    pub bodies: [u64; 2],
    /// What it does.
    pub properties: JointProperties,
}

/// One call that builds a scene.
enum Call<'a> {
    Body(usize),
    Shape(usize, &'a ShapeDef),
    Joint(&'a SceneJoint),
}

impl Scene {
    /// What `space` holds now, without its contacts and other hidden state.
    pub fn of(space: &Space) -> Self {
        let bodies = space.bodies().map(|body| SceneBody {
            def: body.def(),
            shapes: body.shapes().map(|shape| shape.def().clone()).collect(),
        });
        let joints = space.joints().map(|joint| SceneJoint {
            key: joint.key(),
            bodies: [joint.a().key(), joint.b().key()],
            properties: *joint.properties(),
        });
        Self { settings: *space.settings(), bodies: bodies.collect(), joints: joints.collect() }
    }

    /// A new space that holds it.
    pub fn build(&self) -> Result<Space, SandboxError> {
        let mut space = Space::new(self.settings)?;
        self.add_to(&mut space)?;
        Ok(space)
    }

    /// Adds its bodies, shapes and joints to `space`, in the order of its lists.
    pub fn add_to(&self, space: &mut Space) -> Result<(), SandboxError> {
        self.make(&self.calls(), space)
    }

    /// The same, with all the calls shuffled together. A body is added just before it is needed.
    pub fn add_shuffled_to(&self, space: &mut Space, rng: &mut Rng) -> Result<(), SandboxError> {
        let mut calls = self.calls();
        rng.shuffle(&mut calls);
        self.make(&calls, space)
    }

    /// The same scene somewhere else.
    #[must_use]
    pub fn shifted(mut self, offset: Vec2) -> Self {
        self.bodies.iter_mut().for_each(|body| body.def.position += offset);
        self.joints.iter_mut().for_each(|joint| shift_joint(&mut joint.properties, offset));
        self
    }

    /// The same scene with other keys for its bodies and joints.
    #[must_use]
    pub fn rekeyed(mut self, rekey: impl Fn(u64) -> u64) -> Self {
        self.bodies.iter_mut().for_each(|body| body.def.key = body.def.key.map(&rekey));
        for joint in &mut self.joints {
            (joint.key, joint.bodies) = (rekey(joint.key), joint.bodies.map(&rekey));
        }
        self
    }

    fn calls(&self) -> Vec<Call<'_>> {
        let bodies = self.bodies.iter().enumerate().flat_map(|(index, body)| {
            let shapes = body.shapes.iter().map(move |shape| Call::Shape(index, shape));
            std::iter::once(Call::Body(index)).chain(shapes)
        });
        bodies.chain(self.joints.iter().map(Call::Joint)).collect()
    }

    fn make(&self, calls: &[Call], space: &mut Space) -> Result<(), SandboxError> {
        let mut added = vec![None; self.bodies.len()];
        let mut body = |index: usize, space: &mut Space| -> Result<BodyId, Error> {
            let id = added[index].map_or_else(|| space.add_body(self.bodies[index].def), Ok)?;
            Ok(*added[index].insert(id))
        };
        for call in calls {
            match *call {
                Call::Body(index) => _ = body(index, space)?,
                Call::Shape(index, shape) => {
                    let id = body(index, space)?;
                    space.add_shape(id, shape.clone())?;
                }
                Call::Joint(joint) => {
                    let index = |key| self.bodies.iter().position(|body| body.def.key == Some(key));
                    for index in joint.bodies.into_iter().filter_map(index) {
                        body(index, space)?;
                    }
                    joint.add_to(space)?;
                }
            }
        }
        Ok(())
    }
}

impl SceneJoint {
    pub(crate) fn add_to(&self, space: &mut Space) -> Result<(), SandboxError> {
        let id =
            |key| space.body_with_key(key).map(|body| body.id()).ok_or(SandboxError::NoBody(key));
        let (a, b) = (id(self.bodies[0])?, id(self.bodies[1])?);
        space.add_joint(JointDef { key: Some(self.key), a, b, properties: self.properties })?;
        Ok(())
    }
}

/// Only a pulley names points of the world.
pub(crate) fn shift_joint(joint: &mut JointProperties, offset: Vec2) {
    if let JointKind::Pulley(pulley) = &mut joint.kind {
        pulley.ground_a += offset;
        pulley.ground_b += offset;
    }
}
