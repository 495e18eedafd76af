//! Box2D 3.2, with AVX2 and its recommended four substeps.
//!
//! Every `unsafe` block calls Box2D with ids of the one live world that `Box2d` owns.

use std::hint::black_box;
use std::ptr::null_mut;

use boxdd_sys::ffi::*;
use fixmunk_math::Vec2;
use fixmunk_scenes::{Body, Joint, JointKind, Kick, Motion, Scene, Shape};
use glam::{Affine2, DAffine2};

use super::{Engine, Rollback, STEP_SECONDS};

const SUBSTEPS: i32 = 4;

pub struct Box2d {
    world: b2WorldId,
    bodies: Vec<b2BodyId>,
    saved: Vec<u8>,
}

fn vector(from: Vec2) -> b2Vec2 {
    b2Vec2 { x: from.x.to_f32(), y: from.y.to_f32() }
}

impl Box2d {
    pub fn new(scene: &Scene) -> Self {
        let world = unsafe {
            let gravity = vector(scene.gravity);
            b2CreateWorld(&b2WorldDef { gravity, enableSleep: scene.sleeps, ..b2DefaultWorldDef() })
        };
        let bodies = scene.bodies.iter().map(|body| add_body(world, scene, body)).collect();
        let engine = Self { world, bodies, saved: Vec::new() };
        scene.joints.iter().for_each(|joint| engine.add_joint(joint));
        engine
    }

    fn add_joint(&self, joint: &Joint) {
        let attach = |base: &mut b2JointDef| {
            [base.bodyIdA, base.bodyIdB] = joint.bodies.map(|body| self.bodies[body]);
            [base.localFrameA.p, base.localFrameB.p] = joint.anchors.map(vector);
            base.collideConnected = false;
        };
        match joint.kind {
            JointKind::Pivot => unsafe {
                let mut def = b2DefaultRevoluteJointDef();
                attach(&mut def.base);
                b2CreateRevoluteJoint(self.world, &def);
            },
            JointKind::Pin(length) => unsafe {
                let mut def =
                    b2DistanceJointDef { length: length.to_f32(), ..b2DefaultDistanceJointDef() };
                attach(&mut def.base);
                b2CreateDistanceJoint(self.world, &def);
            },
        }
    }
}

fn add_body(world: b2WorldId, scene: &Scene, body: &Body) -> b2BodyId {
    let def = b2BodyDef {
        type_: match body.motion {
            Motion::Dynamic => b2BodyType_b2_dynamicBody,
            Motion::Kinematic => b2BodyType_b2_kinematicBody,
            Motion::Static => b2BodyType_b2_staticBody,
        },
        position: vector(body.position),
        linearVelocity: vector(body.velocity),
        angularVelocity: body.spin.to_f32(),
        ..unsafe { b2DefaultBodyDef() }
    };
    let id = unsafe { b2CreateBody(world, &def) };

    // A pair takes the geometric mean of its frictions and the greater of its restitutions.
    let mut def = b2ShapeDef { density: 1.0, ..unsafe { b2DefaultShapeDef() } };
    def.material.friction = scene.friction.to_f32();
    def.material.restitution = scene.elasticity.to_f32();
    if !scene.collides {
        def.filter.maskBits = 0;
    }
    for shape in &body.shapes {
        match shape {
            Shape::Circle(radius) => unsafe {
                let circle = b2Circle { center: vector(Vec2::ZERO), radius: radius.to_f32() };
                b2CreateCircleShape(id, &def, &circle);
            },
            Shape::Polygon(corners) => unsafe {
                let corners: Vec<_> = corners.iter().copied().map(vector).collect();
                let hull = b2ComputeHull(corners.as_ptr(), corners.len() as i32);
                assert_eq!(hull.count as usize, corners.len(), "Box2D keeps every corner");
                b2CreatePolygonShape(id, &def, &b2MakePolygon(&hull, 0.0));
            },
        }
    }
    id
}

impl Engine for Box2d {
    fn kick(&mut self, kick: &Kick) {
        unsafe { b2Body_SetLinearVelocity(self.bodies[kick.body], vector(kick.velocity)) }
    }

    fn step(&mut self) {
        unsafe { b2World_Step(self.world, STEP_SECONDS as f32, SUBSTEPS) }
    }

    fn poses(&self) -> Vec<DAffine2> {
        let pose = |&body| {
            let b2Transform { p, q } = unsafe { b2Body_GetTransform(body) };
            Affine2::from_cols_array(&[q.c, q.s, -q.s, q.c, p.x, p.y]).as_daffine2()
        };
        self.bodies.iter().map(pose).collect()
    }

    fn cast_ray(&self, from: Vec2, to: Vec2) -> bool {
        let (origin, reach) = (vector(from), vector(to - from));
        black_box(unsafe {
            b2World_CastRayClosest(self.world, origin, reach, b2DefaultQueryFilter())
        })
        .hit
    }

    fn rollback(&mut self) -> Option<&mut dyn Rollback> {
        Some(self)
    }
}

impl Rollback for Box2d {
    fn save(&mut self) {
        let room = self.saved.len();
        let image = if room == 0 { null_mut() } else { self.saved.as_mut_ptr() };
        let needed = unsafe { b2World_Snapshot(self.world, image, room as i32) } as usize;
        self.saved.resize(needed, 0);
        if needed > room {
            self.save();
        }
    }

    fn restore(&mut self) {
        let restored =
            unsafe { b2World_Restore(self.world, self.saved.as_ptr(), self.saved.len() as i32) };
        assert!(restored, "Box2D accepts its own snapshot");
    }

    fn saved_bytes(&self) -> Option<usize> {
        Some(self.saved.len())
    }
}

impl Drop for Box2d {
    fn drop(&mut self) {
        unsafe { b2DestroyWorld(self.world) }
    }
}
