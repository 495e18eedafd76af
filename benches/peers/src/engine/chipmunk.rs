//! The system's Chipmunk 7, with its default ten iterations and a slop of 5 mm.
//!
//! Every `unsafe` block calls Chipmunk with pointers that `Chipmunk` owns and frees on drop.

use std::ffi::c_void;

use fixmunk_math::Vec2;
use fixmunk_scenes::{Body, Joint, JointKind, Kick, Motion, Scene, Shape};
use glam::{DAffine2, DVec2};

use super::{Engine, Rollback, STEP_SECONDS};
use crate::accuracy::float;

type Object = *mut c_void;

#[derive(Clone, Copy)]
#[repr(C)]
struct Filter {
    group: usize,
    categories: u32,
    mask: u32,
}

const EVERYTHING: Filter = Filter { group: 0, categories: u32::MAX, mask: u32::MAX };

// `DVec2` is two doubles in C's layout, as `cpVect` is.
#[link(name = "chipmunk")]
unsafe extern "C" {
    fn cpSpaceNew() -> Object;
    fn cpSpaceFree(space: Object);
    fn cpSpaceSetGravity(space: Object, gravity: DVec2);
    fn cpSpaceSetCollisionSlop(space: Object, slop: f64);
    fn cpSpaceSetSleepTimeThreshold(space: Object, seconds: f64);
    fn cpSpaceAddBody(space: Object, body: Object) -> Object;
    fn cpSpaceAddShape(space: Object, shape: Object) -> Object;
    fn cpSpaceAddConstraint(space: Object, joint: Object) -> Object;
    fn cpSpaceStep(space: Object, seconds: f64);
    fn cpSpaceSegmentQueryFirst(
        space: Object,
        from: DVec2,
        to: DVec2,
        radius: f64,
        filter: Filter,
        hit: Object,
    ) -> Object;
    fn cpBodyNew(mass: f64, moment: f64) -> Object;
    fn cpBodyNewKinematic() -> Object;
    fn cpBodyNewStatic() -> Object;
    fn cpBodyFree(body: Object);
    fn cpBodySetPosition(body: Object, position: DVec2);
    fn cpBodySetVelocity(body: Object, velocity: DVec2);
    fn cpBodySetAngularVelocity(body: Object, spin: f64);
    fn cpBodyGetPosition(body: Object) -> DVec2;
    fn cpBodyGetAngle(body: Object) -> f64;
    fn cpCircleShapeNew(body: Object, radius: f64, offset: DVec2) -> Object;
    fn cpPolyShapeNewRaw(body: Object, count: i32, corners: *const DVec2, radius: f64) -> Object;
    fn cpShapeFree(shape: Object);
    fn cpShapeSetDensity(shape: Object, density: f64);
    fn cpShapeSetFriction(shape: Object, friction: f64);
    fn cpShapeSetElasticity(shape: Object, elasticity: f64);
    fn cpShapeSetFilter(shape: Object, filter: Filter);
    fn cpPivotJointNew2(a: Object, b: Object, anchor_a: DVec2, anchor_b: DVec2) -> Object;
    fn cpPinJointNew(a: Object, b: Object, anchor_a: DVec2, anchor_b: DVec2) -> Object;
    fn cpConstraintFree(joint: Object);
    fn cpConstraintSetCollideBodies(joint: Object, collide: bool);
}

pub struct Chipmunk {
    space: Object,
    bodies: Vec<Object>,
    shapes: Vec<Object>,
    joints: Vec<Object>,
}

impl Chipmunk {
    pub fn new(scene: &Scene) -> Self {
        let space = unsafe { cpSpaceNew() };
        unsafe {
            cpSpaceSetGravity(space, float(scene.gravity));
            cpSpaceSetCollisionSlop(space, 0.005);
            cpSpaceSetSleepTimeThreshold(space, if scene.sleeps { 0.5 } else { f64::INFINITY });
        }
        let mut engine = Self { space, bodies: Vec::new(), shapes: Vec::new(), joints: Vec::new() };
        scene.bodies.iter().for_each(|body| engine.add_body(scene, body));
        scene.joints.iter().for_each(|joint| engine.add_joint(joint));
        engine
    }

    fn add_body(&mut self, scene: &Scene, body: &Body) {
        unsafe {
            let object = match body.motion {
                Motion::Dynamic => cpBodyNew(0.0, 0.0),
                Motion::Kinematic => cpBodyNewKinematic(),
                Motion::Static => cpBodyNewStatic(),
            };
            cpBodySetPosition(object, float(body.position));
            cpBodySetVelocity(object, float(body.velocity));
            cpBodySetAngularVelocity(object, body.spin.to_f64());
            self.bodies.push(cpSpaceAddBody(self.space, object));
            body.shapes.iter().for_each(|shape| self.add_shape(scene, object, shape));
        }
    }

    fn add_shape(&mut self, scene: &Scene, body: Object, shape: &Shape) {
        unsafe {
            let object = match shape {
                Shape::Circle(radius) => cpCircleShapeNew(body, radius.to_f64(), DVec2::ZERO),
                Shape::Polygon(corners) => {
                    let corners: Vec<_> = corners.iter().copied().map(float).collect();
                    cpPolyShapeNewRaw(body, corners.len() as i32, corners.as_ptr(), 0.0)
                }
            };
            // A pair takes the product of each coefficient.
            cpShapeSetFriction(object, scene.friction.to_f64().sqrt());
            cpShapeSetElasticity(object, scene.elasticity.to_f64().sqrt());
            if !scene.collides {
                cpShapeSetFilter(object, Filter { mask: 0, ..EVERYTHING });
            }
            self.shapes.push(cpSpaceAddShape(self.space, object));
            cpShapeSetDensity(object, 1.0);
        }
    }

    fn add_joint(&mut self, joint: &Joint) {
        let [a, b] = joint.bodies.map(|body| self.bodies[body]);
        let [anchor_a, anchor_b] = joint.anchors.map(float);
        unsafe {
            let object = match joint.kind {
                JointKind::Pivot => cpPivotJointNew2(a, b, anchor_a, anchor_b),
                JointKind::Pin(_) => cpPinJointNew(a, b, anchor_a, anchor_b),
            };
            cpConstraintSetCollideBodies(object, false);
            self.joints.push(cpSpaceAddConstraint(self.space, object));
        }
    }
}

impl Engine for Chipmunk {
    fn kick(&mut self, kick: &Kick) {
        unsafe { cpBodySetVelocity(self.bodies[kick.body], float(kick.velocity)) }
    }

    fn step(&mut self) {
        unsafe { cpSpaceStep(self.space, STEP_SECONDS) }
    }

    fn poses(&self) -> Vec<DAffine2> {
        let pose = |&body| unsafe {
            DAffine2::from_angle_translation(cpBodyGetAngle(body), cpBodyGetPosition(body))
        };
        self.bodies.iter().map(pose).collect()
    }

    fn cast_ray(&self, from: Vec2, to: Vec2) -> bool {
        let (from, to, unused) = (float(from), float(to), std::ptr::null_mut());
        !unsafe { cpSpaceSegmentQueryFirst(self.space, from, to, 0.0, EVERYTHING, unused) }
            .is_null()
    }

    fn rollback(&mut self) -> Option<&mut dyn Rollback> {
        None
    }
}

impl Drop for Chipmunk {
    fn drop(&mut self) {
        unsafe {
            cpSpaceFree(self.space);
            self.joints.iter().for_each(|&joint| cpConstraintFree(joint));
            self.shapes.iter().for_each(|&shape| cpShapeFree(shape));
            self.bodies.iter().for_each(|&body| cpBodyFree(body));
        }
    }
}
