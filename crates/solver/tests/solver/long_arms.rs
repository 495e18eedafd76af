//! Joints whose anchors lie many sizes from their bodies.

use crate::common::*;
use fixmunk_math::{Fx, Vec2, vec2};
use fixmunk_solver::{
    Body, BodyDef, Groove, JointDef, JointId, JointKind, Pivot, Prismatic, ShapeDef, Space, Weld,
};

fn gap(space: &Space, joint: JointId) -> f64 {
    let [a, b] = space.joint(joint).unwrap().world_anchors();
    a.distance(b).to_f64()
}

#[test]
fn a_slider_comes_to_rest_at_its_stop() {
    for reach in [0.5, 3.5, 20.0] {
        let mut space = earth();
        let ground = space.add_body(BodyDef::fixed()).unwrap();
        let bead = add(&mut space, at(-reach, 0.0), ShapeDef::circle(num(0.05)));
        let (anchor_a, axis, max) = (xy(reach, 0.0), vec2(0, 1), Some(Fx::ONE));
        let slider = Prismatic { anchor_a, axis, max, ..Prismatic::default() };
        space.add_joint(JointDef::new(bead, ground, slider)).unwrap();
        run(&mut space, 40);
        let end = state(&space, bead);
        assert_near(end.y, -1.0, 0.01);
        assert!(end.speed() < 0.01 && end.spin.abs() < 0.01, "{reach} m out: {end:?}");
    }
}

#[test]
fn a_glancing_blow_leaves_a_small_bob_on_its_pivot() {
    let mut space = weightless();
    let ground = space.add_body(BodyDef::fixed()).unwrap();
    let bob = add(&mut space, at(0.0, -4.0), ShapeDef::circle(num(0.1)).friction(1));
    let pivot = Pivot { anchor_a: Vec2::ZERO, anchor_b: vec2(0, 4) };
    let joint = space.add_joint(JointDef::new(ground, bob, pivot)).unwrap();
    add(&mut space, at(-1.0, -4.25).velocity(vec2(8, 0)), ShapeDef::circle(num(0.3)).friction(1));
    let gaps = (0..60).map(|_| (space.step(), gap(&space, joint)).1);
    let widest = gaps.fold(0.0, f64::max);
    assert!(widest < 0.05 && state(&space, bob).x > 1.0, "{widest}");
}

#[test]
fn a_light_body_that_is_whipped_round_adds_no_energy() {
    let mut space = weightless();
    let light = add(&mut space, at(0.0, 0.0), ShapeDef::circle(num(0.15)));
    let heavy = add(&mut space, at(2.3, 2.3).velocity(vec2(0, -6)), ShapeDef::circle(1));
    let groove = Groove { groove_a: xy(2.4, 1.7), groove_b: xy(2.2, 2.9), anchor_b: Vec2::ZERO };
    space.add_joint(JointDef::new(light, heavy, groove)).unwrap();
    let energy = |space: &Space| space.bodies().map(|body| body.kinetic_energy().to_f64()).sum();
    let start: f64 = energy(&space);
    for tick in 0..240 {
        space.step();
        assert!(energy(&space) <= start * 1.001, "{} of {start} at {tick}", energy(&space));
    }
}

/// A light body that a far anchor locks to the ground, with a heavy one swinging from it.
#[test]
fn a_far_lock_holds_a_swinging_load_and_adds_no_energy() {
    let (anchor_a, anchor_b) = (xy(-3.3, -7.3), Vec2::ZERO);
    let (axis, min, max) = (vec2(-1, 2), Some(num(-0.3)), Some(Fx::ONE));
    let weld = Weld { anchor_a, anchor_b, angle: None };
    let slider = Prismatic { anchor_a, anchor_b, axis, min, max, angle: None };
    for lock in [JointKind::from(weld), slider.into()] {
        let mut space = earth();
        let ground = space.add_body(BodyDef::fixed()).unwrap();
        let light = add(&mut space, at(3.3, 7.3), ShapeDef::circle(num(0.15)));
        let heavy = add(&mut space, at(1.1, 7.3), ShapeDef::circle(num(0.65)));
        space.add_joint(JointDef::new(light, ground, lock)).unwrap();
        let pivot = Pivot { anchor_a: xy(2.3, 0.1), anchor_b: xy(0.1, 0.1) };
        space.add_joint(JointDef::new(heavy, light, pivot)).unwrap();
        let energy = |space: &Space| -> f64 {
            let bodies = [light, heavy].map(|id| space.body(id).unwrap());
            let each = |it: Body| it.kinetic_energy() + it.mass() * it.position().y * 10;
            bodies.map(|body| each(body).to_f64()).iter().sum()
        };
        let start = energy(&space);
        for tick in 0..300 {
            space.step();
            assert!(energy(&space) <= start + 0.5, "{} of {start} at {tick}", energy(&space));
            assert!(state(&space, light).angle.abs() < 0.05, "{lock:?} at {tick}");
        }
    }
}

#[test]
fn a_far_weld_reports_the_torque_about_its_anchor() {
    for reach in [0.2, 5.0] {
        let mut space = earth();
        let wall = space.add_body(BodyDef::fixed().angle(num(0.7))).unwrap();
        let load =
            add(&mut space, at(reach, 0.0).angle(num(-2.0)).mass(2), ShapeDef::circle(num(0.1)));
        let weld = Weld::at(space.body(wall).unwrap(), space.body(load).unwrap(), Vec2::ZERO);
        let joint = space.add_joint(JointDef::new(wall, load, weld)).unwrap();
        run(&mut space, 60);
        let impulse = space.joint(joint).unwrap().impulse();
        assert_near(impulse.linear.y.to_f64() * 60.0, 20.0, 0.05);
        assert_near(impulse.angular.to_f64() * 60.0, 20.0 * reach, 0.05 * reach);
        assert!(gap(&space, joint) < 0.002, "{}", gap(&space, joint));
    }
}
