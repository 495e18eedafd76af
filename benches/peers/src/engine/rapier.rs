//! Rapier, with `enhanced-determinism`.
//!
//! It has no rigid rod, so a pin is a rope, which does not resist being shortened.

use std::hint::black_box;

use fixmunk_math::Vec2;
use fixmunk_scenes::{Body, Joint, JointKind, Kick, Motion, Scene, Shape};
use glam::{DAffine2, dvec2};
use rapier2d::prelude::{
    ColliderBuilder, GenericJoint, InteractionGroups, PhysicsWorld, QueryFilter, Ray,
    RevoluteJoint, RigidBodyBuilder, RigidBodyHandle, RopeJoint, Vector,
};

use super::{Engine, Rollback, STEP_SECONDS};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    saved: PhysicsWorld,
}

fn vector(from: Vec2) -> Vector {
    Vector::new(from.x.to_f32(), from.y.to_f32())
}

impl Rapier {
    pub fn new(scene: &Scene) -> Self {
        let mut world = PhysicsWorld { gravity: vector(scene.gravity), ..PhysicsWorld::new() };
        world.integration_parameters.dt = STEP_SECONDS as f32;
        let bodies: Vec<_> =
            scene.bodies.iter().map(|body| add_body(&mut world, scene, body)).collect();
        for joint in &scene.joints {
            let [a, b] = joint.bodies.map(|body| bodies[body]);
            world.insert_impulse_joint(a, b, joint_data(joint));
        }
        Self { world, bodies, saved: PhysicsWorld::new() }
    }
}

fn add_body(world: &mut PhysicsWorld, scene: &Scene, body: &Body) -> RigidBodyHandle {
    let builder = match body.motion {
        Motion::Dynamic => RigidBodyBuilder::dynamic(),
        Motion::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
        Motion::Static => RigidBodyBuilder::fixed(),
    };
    let moving = builder.linvel(vector(body.velocity)).angvel(body.spin.to_f32());
    let handle =
        world.insert_body(moving.translation(vector(body.position)).can_sleep(scene.sleeps));
    let groups = if scene.collides { InteractionGroups::all() } else { InteractionGroups::none() };
    for shape in &body.shapes {
        // A pair takes the mean of each coefficient.
        let rough = collider(shape).friction(scene.friction.to_f32());
        let built =
            rough.restitution(scene.elasticity.to_f32()).density(1.0).collision_groups(groups);
        world.insert_collider(built, Some(handle));
    }
    handle
}

/// A box becomes a cuboid, which Rapier collides faster than a polygon.
fn collider(shape: &Shape) -> ColliderBuilder {
    match shape {
        Shape::Circle(radius) => ColliderBuilder::ball(radius.to_f32()),
        Shape::Polygon(corners) => match corners[..] {
            [low, right, high, left]
                if [right.x, right.y, left.x, left.y] == [high.x, low.y, low.x, high.y] =>
            {
                let half = vector(high - low) / 2.0;
                ColliderBuilder::cuboid(half.x, half.y).translation(vector(low) + half)
            }
            _ => ColliderBuilder::convex_polyline(corners.iter().copied().map(vector).collect())
                .expect("a polygon of the library is convex"),
        },
    }
}

fn joint_data(joint: &Joint) -> GenericJoint {
    let mut data: GenericJoint = match joint.kind {
        JointKind::Pivot => RevoluteJoint::new().into(),
        JointKind::Pin(length) => RopeJoint::new(length.to_f32()).into(),
    };
    let [first, second] = joint.anchors.map(vector);
    *data.set_local_anchor1(first).set_local_anchor2(second).set_contacts_enabled(false)
}

impl Engine for Rapier {
    fn kick(&mut self, kick: &Kick) {
        self.world.bodies[self.bodies[kick.body]].set_linvel(vector(kick.velocity), true);
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn poses(&self) -> Vec<DAffine2> {
        let pose = |&handle: &RigidBodyHandle| {
            let body = &self.world.bodies[handle];
            let position = dvec2(body.translation().x.into(), body.translation().y.into());
            DAffine2::from_angle_translation(body.rotation().angle().into(), position)
        };
        self.bodies.iter().map(pose).collect()
    }

    fn cast_ray(&self, from: Vec2, to: Vec2) -> bool {
        let ray = Ray::new(vector(from), vector(to - from));
        black_box(self.world.cast_ray_and_get_normal(&ray, 1.0, true, QueryFilter::default()))
            .is_some()
    }

    fn rollback(&mut self) -> Option<&mut dyn Rollback> {
        Some(self)
    }
}

/// Copies the sets that a step changes. The pipelines hold only scratch memory.
fn copy_state(to: &mut PhysicsWorld, from: &PhysicsWorld) {
    to.islands.clone_from(&from.islands);
    to.broad_phase.clone_from(&from.broad_phase);
    to.narrow_phase.clone_from(&from.narrow_phase);
    to.bodies.clone_from(&from.bodies);
    to.colliders.clone_from(&from.colliders);
    to.impulse_joints.clone_from(&from.impulse_joints);
}

impl Rollback for Rapier {
    fn save(&mut self) {
        copy_state(&mut self.saved, &self.world);
    }

    fn restore(&mut self) {
        copy_state(&mut self.world, &self.saved);
    }

    fn saved_bytes(&self) -> Option<usize> {
        None
    }
}
