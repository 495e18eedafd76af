//! Joints whose anchors lie many sizes from their bodies.

use crate::common::*;
use fixmunk_math::{Fx, Vec2, vec2};
use fixmunk_solver::{BodyDef, Groove, JointDef, JointId, Pivot, Prismatic, ShapeDef, Space};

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
