//! A scene loaded into a `Space`.

use fixmunk_math::Fx;
use fixmunk_solver::{
    BodyDef, BodyId, BodyKind, Error, Filter, JointDef, Pin, Pivot, Settings, ShapeDef, Space,
};

use crate::{Body, Joint, JointKind, Motion, Scene, Shape};

/// A scene that is running in fixmunk.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The space. Rolling it back rolls the kicks back too.
    pub space: Space,
    /// The handle of each of [`Scene::bodies`].
    pub bodies: Vec<BodyId>,
    /// The scene, without its bodies and joints.
    script: Scene,
}

impl Scene {
    /// The default settings, with the scene's gravity and sleep.
    pub fn settings(&self) -> Settings {
        Settings {
            tick_rate: Self::TICK_RATE,
            gravity: self.gravity,
            sleep_after: self.sleeps.then_some(Fx::HALF),
            ..Settings::default()
        }
    }

    /// Loads the scene into a new space.
    pub fn stage(&self) -> Result<Stage, Error> {
        self.stage_in(Space::new(self.settings())?)
    }

    /// Adds the scene to a space of your own.
    pub fn stage_in(&self, mut space: Space) -> Result<Stage, Error> {
        let add = |body| self.add_body_to(&mut space, body);
        let bodies = self.bodies.iter().map(add).collect::<Result<Vec<_>, _>>()?;
        for joint in &self.joints {
            space.add_joint(joint_def(joint, &bodies))?;
        }
        Ok(Stage { space, bodies, script: Self { kicks: self.kicks.clone(), ..Self::default() } })
    }

    fn add_body_to(&self, space: &mut Space, body: &Body) -> Result<BodyId, Error> {
        let kind = match body.motion {
            Motion::Dynamic => BodyKind::Dynamic,
            Motion::Kinematic => BodyKind::Kinematic,
            Motion::Static => BodyKind::Static,
        };
        let def = BodyDef::new(kind).at(body.position).velocity(body.velocity).spin(body.spin);
        let id = space.add_body(def)?;
        for shape in &body.shapes {
            let form = match shape {
                Shape::Circle(radius) => ShapeDef::circle(*radius),
                Shape::Polygon(corners) => ShapeDef::polygon(corners.clone()),
            };
            // A pair's coefficients are the products of its shapes'.
            let def = form.friction(self.friction.sqrt()).elasticity(self.elasticity.sqrt());
            space.add_shape(
                id,
                def.filter(if self.collides { Filter::ALL } else { Filter::NONE }),
            )?;
        }
        Ok(id)
    }
}

fn joint_def(joint: &Joint, bodies: &[BodyId]) -> JointDef {
    let ([a, b], [anchor_a, anchor_b]) = (joint.bodies.map(|body| bodies[body]), joint.anchors);
    let def = match joint.kind {
        JointKind::Pivot => JointDef::new(a, b, Pivot { anchor_a, anchor_b }),
        JointKind::Pin(length) => {
            JointDef::new(a, b, Pin { anchor_a, anchor_b, distance: Some(length) })
        }
    };
    def.collide_bodies(false)
}

impl Stage {
    /// Gives the kicks that are due, for callers that step the space themselves.
    pub fn kick(&mut self) -> Result<(), Error> {
        for kick in self.script.kicks_at(self.space.tick()) {
            self.space.body_mut(self.bodies[kick.body])?.set_velocity(kick.velocity)?;
        }
        Ok(())
    }

    /// Gives the kicks that are due, and advances one tick.
    pub fn step(&mut self) -> Result<(), Error> {
        self.kick()?;
        self.space.step();
        Ok(())
    }

    /// Repeats [`Self::step`].
    pub fn run(&mut self, steps: u64) -> Result<(), Error> {
        (0..steps).try_for_each(|_| self.step())
    }
}
