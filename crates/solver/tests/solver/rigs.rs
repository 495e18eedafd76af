//! The joints that Chipmunk lacks: weld, prismatic and pulley, and joints that break.

use crate::common::*;
use fixmunk_math::{Fx, Vec2, fx, vec2, wide, wide_vec2};
use fixmunk_solver::{
    BodyDef, BodyId, Event, JointDef, JointId, JointKind, Pin, Pivot, Prismatic, Pulley,
    RotaryLimit, Space, Weld,
};

/// A box on earth, joined to a static body at the origin.
fn hung(body: BodyDef, kind: impl Into<JointKind>) -> (Space, BodyId, JointId) {
    let mut space = earth();
    let (ground, body) =
        (space.add_body(BodyDef::fixed()).unwrap(), add(&mut space, body, unit_box()));
    let joint = space.add_joint(JointDef::new(ground, body, kind)).unwrap();
    (space, body, joint)
}

fn cantilever() -> Weld {
    Weld { anchor_b: vec2(-3, 0), ..Weld::default() }
}

#[test]
fn a_weld_bears_the_weight_and_the_torque_of_a_cantilever() {
    let (mut space, body, joint) = hung(at(3.0, 0.0).mass(5), cantilever());
    run(&mut space, 120);
    assert_near(state(&space, body).y, 0.0, 0.005);
    let impulse = space.joint(joint).unwrap().impulse();
    assert_near(impulse.linear.y.to_f64() * 60.0, 50.0, 0.1);
    assert_near(impulse.angular.to_f64() * 60.0, 150.0, 0.3);
}

#[test]
fn welded_bodies_fly_as_one() {
    let mut space = weightless();
    let [a, b] =
        [at(-1.0, 0.0), at(1.0, 0.0).angle(Fx::ONE)].map(|body| add(&mut space, body, unit_box()));
    let weld = Weld::at(space.body(a).unwrap(), space.body(b).unwrap(), xy(0.3, 0.4));
    space.add_joint(JointDef::new(a, b, weld)).unwrap();
    space.body_mut(b).unwrap().apply_impulse(wide_vec2(0, 2));
    run(&mut space, 120);
    let [a, b] = [a, b].map(|body| state(&space, body));
    assert_near(b.angle - a.angle, 1.0, 1e-3);
    assert_near((b.x - a.x).hypot(b.y - a.y), 2.0, 1e-3);
    assert_near(a.vy + b.vy, 2.0, 1e-3);
    assert_near(a.spin, 2.0 / (2.0 + 2.0 / 6.0), 0.005);
}

#[test]
fn a_pivot_at_a_world_point_starts_without_strain() {
    let mut space = weightless();
    let [a, b] =
        [at(-1.0, 2.0), at(1.0, 0.0)].map(|body| add(&mut space, body.angle(Fx::ONE), unit_box()));
    let pivot = Pivot::at(space.body(a).unwrap(), space.body(b).unwrap(), vec2(5, 5));
    let joint = space.add_joint(JointDef::new(a, b, pivot)).unwrap();
    let anchors = space.joint(joint).unwrap().world_anchors();
    assert!(anchors.iter().all(|anchor| anchor.distance(vec2(5, 5)).raw() <= 2));
}

#[test]
fn a_slider_runs_down_its_axis_to_its_stop() {
    for sign in [1, -1] {
        let (min, max) = (Some(fx!(-4)), Some(fx!(4)));
        let slider = Prismatic { axis: vec2(4, -3) * sign, min, max, ..Prismatic::default() };
        let (mut space, body, _) = hung(at(0.0, 0.0).center_of_gravity(xy(0.3, 0.2)), slider);
        run(&mut space, 60);
        let sliding = state(&space, body);
        assert_near(sliding.vx, 6.0 * 0.8, 0.01);
        assert_near(sliding.vy, -6.0 * 0.6, 0.01);
        run(&mut space, 60);
        let stopped = state(&space, body);
        assert_near(stopped.x, 3.2, 0.005);
        assert_near(stopped.y, -2.4, 0.005);
        assert_near(stopped.angle, 0.0, 0.002);
    }
}

#[test]
fn a_bead_on_a_turning_slider_is_flung_outward() {
    let mut space = weightless();
    let rod = space.add_body(BodyDef::kinematic().spin(1)).unwrap();
    let bead = add(&mut space, at(1.0, 0.0).velocity(Vec2::Y).spin(1), unit_box());
    space
        .add_joint(JointDef::new(rod, bead, Prismatic { axis: Vec2::X, ..Prismatic::default() }))
        .unwrap();
    run(&mut space, 120);
    let end = state(&space, bead);
    assert_near(end.x.hypot(end.y) / 2_f64.cosh(), 1.0, 0.01);
    assert_near(end.y.atan2(end.x), 2.0, 0.002);
}

/// Two weights that hang 20 m below a pulley.
fn atwood(masses: [i32; 2], ratio: i32) -> (Space, [BodyId; 2], JointId) {
    let mut space = earth();
    let bodies = [0, 1]
        .map(|side| add(&mut space, at(4.0 * side as f64, 0.0).mass(masses[side]), unit_box()));
    let (anchor_a, anchor_b, ground_a, ground_b) =
        (Vec2::ZERO, Vec2::ZERO, vec2(0, 20), vec2(4, 20));
    let pulley =
        Pulley { anchor_a, anchor_b, ground_a, ground_b, ratio: ratio.into(), length: None };
    let joint = space.add_joint(JointDef::new(bodies[0], bodies[1], pulley)).unwrap();
    (space, bodies, joint)
}

#[test]
fn a_pulley_is_an_atwood_machine_until_it_is_cut() {
    let (mut space, [heavy, light], rope) = atwood([3, 1], 1);
    run(&mut space, 60);
    assert_near(state(&space, heavy).vy, -5.0, 0.01);
    assert_near(state(&space, light).vy, 5.0, 0.01);
    assert_near(space.joint(rope).unwrap().impulse().size().to_f64() * 60.0, 15.0, 0.05);
    space.remove_joint(rope).unwrap();
    run(&mut space, 60);
    assert_near(state(&space, light).vy, -5.0, 0.01);
}

#[test]
fn a_tackle_holds_its_ratio_times_the_weight_and_never_pushes() {
    let (mut space, [hand, load], rope) = atwood([1, 3], 3);
    run(&mut space, 120);
    assert_near(state(&space, load).y, 0.0, 0.005);
    assert_near(space.joint(rope).unwrap().impulse().size().to_f64() * 60.0, 30.0, 0.1);
    [hand, load]
        .iter()
        .for_each(|&body| space.body_mut(body).unwrap().set_velocity(vec2(0, 5)).unwrap());
    run(&mut space, 30);
    assert_near(state(&space, hand).vy, 0.0, 0.01);
}

#[test]
fn a_joint_breaks_once_its_load_passes_the_limit() {
    let cases: [(BodyDef, JointKind); 4] = [
        (at(0.0, -2.0), Pin::default().into()),
        (at(0.0, 0.0), Pivot::default().into()),
        (at(3.0, 0.0), cantilever().into()),
        (at(0.0, 0.0), Prismatic { axis: Vec2::X, ..Prismatic::default() }.into()),
    ];
    for (body, kind) in cases {
        let (mut space, body, joint) = hung(body.mass(5), kind);
        space.update_joint(joint, |joint| joint.break_force = Some(wide!(55))).unwrap();
        run(&mut space, 60);
        assert!(space.joint(joint).is_ok(), "{kind:?}");
        space.body_mut(body).unwrap().apply_force(wide_vec2(0, -10));
        space.step();
        assert_eq!(space.events(), [Event::JointBroke { joint, key: 0 }], "{kind:?}");
        run(&mut space, 60);
        assert_near(state(&space, body).vy, -10.0, 0.02);
    }
}

#[test]
fn a_rotary_joint_breaks_at_a_torque() {
    for (torque, left) in [(9, 1), (-11, 0)] {
        let (mut space, body, joint) = hung(at(0.0, 0.0), RotaryLimit::default());
        space.update_joint(joint, |joint| joint.break_force = Some(wide!(10))).unwrap();
        for _ in 0..10 {
            space.body_mut(body).unwrap().apply_torque(torque);
            space.step();
        }
        assert_eq!(space.joint_count(), left);
    }
}

#[test]
fn a_rotary_limit_without_bias_stops_motion_and_does_not_push_back() {
    let limit = RotaryLimit { min: -Fx::ONE, max: Fx::ONE };
    for (start, end) in [(0, 1.0), (2, 2.0)] {
        let (mut space, body, joint) = hung(at(0.0, 0.0).angle(Fx::from(start)).spin(2), limit);
        space.update_joint(joint, |joint| joint.max_bias = Some(Fx::ZERO)).unwrap();
        run(&mut space, 120);
        assert_near(state(&space, body).angle, end, 0.01);
    }
}

#[test]
fn a_ratchet_that_starts_between_notches_turns_back_to_the_last() {
    let ratchet = fixmunk_solver::Ratchet { phase: Fx::ZERO, ratchet: Fx::ONE };
    let (mut space, body, _) = hung(at(0.0, 0.0).angle(fx!(2.5)).spin(-2), ratchet);
    run(&mut space, 60);
    assert_near(state(&space, body).angle, 2.0, 0.01);
}
