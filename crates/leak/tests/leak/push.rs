//! The force on a body: the plain formula, falloffs and cones.

use fixmunk_leak::{Falloff, LeakDef};
use fixmunk_math::{Fx, Vec2, fx, vec2};
use fixmunk_solver::{BodyDef, Filter, Settings, ShapeDef};
use proptest::prelude::*;

use crate::rig::{Rig, assert_near, pipe, point, seeded};

fn load_on_crate(leak: LeakDef, x: f64, y: f64) -> [f64; 3] {
    let mut rig = Rig::with(leak);
    let cargo = rig.add_crate(x, y);
    rig.load_on(cargo)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_cone_blows_along_the_line_through_the_centre_or_along_the_nearer_edge(
        (length, width, end_width) in (1..400, 0..50, 1..50_i32),
        (along, lane) in (0.1..0.9, -1.5..1.5_f64),
    ) {
        let cone = LeakDef::new(Vec2::ZERO, Fx::ZERO, length, width, 1);
        let falloff = Falloff::Constant;
        let mut rig = Rig::with(LeakDef { end_width: Some(end_width.into()), falloff, ..cone });
        let (length, flare) = (f64::from(length), f64::from(end_width - width) / 2.0);
        let half_width = f64::from(width) / 2.0 + along * flare;
        let ball = rig.add_at(along * length, lane * half_width, ShapeDef::circle(15));
        let (sin, cos) = f64::atan2(lane.clamp(-1.0, 1.0) * flare, length).sin_cos();
        assert_near(rig.load_on(ball), [cos, sin, 0.0], 1e-4);
    }

    #[test]
    fn a_plain_leak_follows_its_formula_anywhere_and_at_any_angle(
        (x, y) in (-15e3..15e3, -15e3..15e3),
        angle in -7.0..7.0,
        (length, width, force) in (1..400, 1..50, -1000..1000),
        (along, across) in (0.0..1.0, -0.5..0.5),
    ) {
        let (origin, angle) = (point(x, y), Fx::from_f64(angle));
        let (sin, cos) = angle.to_f64().sin_cos();
        let (d, side) = (along * f64::from(length), across * f64::from(width));
        let leak = LeakDef::new(origin, angle, length, width, force);
        let load = load_on_crate(leak, x + d * cos - side * sin, y + d * sin + side * cos);
        let size = f64::from(force) * (1.0 - along);
        assert_near(load, [size * cos, size * sin, 0.0], 4e-5 * f64::from(force).abs());
    }
}

#[test]
fn the_distance_is_taken_without_sign() {
    assert_eq!(load_on_crate(pipe(), -0.25, 0.0), load_on_crate(pipe(), 0.25, 0.0));
    assert_near(load_on_crate(pipe(), -0.25, 0.0), [19.5, 0.0, 0.0], 1e-6);
}

#[test]
fn the_force_does_not_rise_again_past_the_end() {
    assert_eq!(load_on_crate(pipe(), 10.4, 0.0), [0.0; 3]);
}

#[test]
fn a_corner_inside_is_enough_and_a_near_miss_is_not() {
    assert_eq!(load_on_crate(pipe(), 5.0, 2.49), [10.0, 0.0, 0.0]);
    assert_eq!(load_on_crate(pipe(), 5.0, 2.51), [0.0; 3]);
}

#[test]
fn a_body_of_several_shapes_is_pushed_once_at_its_centre_of_mass() {
    let mut rig = Rig::with(pipe());
    let pieces = [2, 3, 4].map(|x| ShapeDef::rectangle(1, 1).offset(vec2(x, 1)));
    let sled = rig.add(BodyDef::dynamic().at(vec2(2, 0)), pieces);
    assert_eq!(rig.load_on(sled), [10.0, 0.0, 0.0]);
}

#[test]
fn overlapping_leaks_add_up() {
    let mut rig = Rig::with(pipe());
    rig.leaks.add(1, LeakDef::new(vec2(5, -2), Fx::FRAC_PI_2, 8, 1, 4)).unwrap();
    let cargo = rig.add_crate(5.0, 0.0);
    assert_near(rig.load_on(cargo), [10.0, 3.0, 0.0], 1e-4);
}

#[test]
fn a_crate_leaves_with_the_work_that_the_leak_did() {
    let mut rig = Rig::new(Settings { tick_rate: 600, ..Settings::default() });
    rig.leaks.add(0, pipe()).unwrap();
    let cargo = rig.add_crate(0.0, 0.0);
    rig.run(1200);
    let work = 20.0 * 10.0 / 2.0;
    assert_near([rig.body(cargo).velocity().x.to_f64().powi(2) / 2.0], [work], 0.5);
}

#[test]
fn sensors_and_filtered_shapes_are_not_blown() {
    let mut rig = Rig::with(LeakDef { filter: Filter { group: 3, ..Filter::ALL }, ..pipe() });
    let aura = rig.add_at(2.0, 0.0, ShapeDef::circle(1).sensor());
    let friend = rig.add_at(5.0, 0.0, ShapeDef::circle(1).group(3));
    assert_eq!([rig.load_on(aura), rig.load_on(friend)], [[0.0; 3]; 2]);
}

#[test]
fn a_leak_wakes_what_it_pushes_and_a_closed_one_lets_it_sleep() {
    let mut rig = Rig::new(Settings { sleep_after: Some(fx!(0.1)), ..Settings::default() });
    rig.leaks.add(0, LeakDef { on: false, ..pipe() }).unwrap();
    let cargo = rig.add_crate(5.0, 0.0);
    rig.run(30);
    assert!(rig.body(cargo).is_sleeping());
    rig.leaks.switch(0, true).unwrap();
    rig.step();
    assert_near([rig.body(cargo).velocity().x.to_f64()], [10.0 / 60.0], 1e-4);
}

#[test]
fn each_falloff_follows_its_formula_and_ends_at_the_length() {
    type Formula = fn(f64) -> f64;
    let formulas: [(Falloff, Formula); 6] = [
        (Falloff::Linear, |t| 1.0 - t),
        (Falloff::Constant, |_| 1.0),
        (Falloff::Quadratic, |t| (1.0 - t).powi(2)),
        (Falloff::Smooth, |t| 1.0 - 3.0 * t.powi(2) + 2.0 * t.powi(3)),
        (Falloff::InverseSquare(fx!(2)), |t| (1.0 + t * 10.0 / 2.0).powi(-2)),
        (Falloff::Curve(vec![fx!(0), fx!(1), fx!(0.5)]), |t| (2.0 * t).min(1.5 - t)),
    ];
    for (falloff, formula) in formulas {
        let leak = LeakDef { falloff, ..pipe() };
        for d in [0.0, 0.5, 2.0, 5.0, 7.25, 10.0] {
            let expected = [20.0 * formula(d / 10.0), 0.0, 0.0];
            assert_near(load_on_crate(leak.clone(), d, 0.0), expected, 1e-6);
        }
        assert_eq!(load_on_crate(leak, 10.25, 0.0), [0.0; 3]);
    }
}

#[test]
fn a_cone_blows_away_from_its_apex() {
    let cone = LeakDef { width: fx!(2), end_width: Some(fx!(12)), ..pipe() };
    let (dx, dy) = (5.0 + 2.0, 3.0);
    let scale = 10.0 / f64::hypot(dx, dy);
    assert_near(load_on_crate(cone.clone(), 5.0, dy), [dx * scale, dy * scale, 0.0], 1e-4);
    assert_eq!(load_on_crate(cone, 1.0, 3.0), [0.0; 3]);
}

#[test]
fn a_cone_may_start_at_a_point() {
    let cone = LeakDef { width: Fx::ZERO, end_width: Some(fx!(4)), ..pipe() };
    assert_eq!(load_on_crate(cone, 0.0, 0.0), [20.0, 0.0, 0.0]);
}

#[test]
fn a_carried_leak_turns_with_its_body_and_pushes_it_back_at_the_mouth() {
    let mut rig = Rig::with(LeakDef { body: Some(9), origin: vec2(0, 1), ..pipe() });
    let upright = BodyDef::dynamic().key(9).at(vec2(100, 0)).angle(Fx::FRAC_PI_2);
    let tank = rig.add(upright, [ShapeDef::rectangle(1, 2)]);
    let cargo = rig.add_crate(99.0, 5.0);
    assert_near(rig.load_on(tank), [0.0, -20.0, 20.0], 1e-3);
    assert_near(rig.load_on(cargo), [0.0, 10.0, 0.0], 1e-3);
}

#[test]
fn recoil_scales_the_push_back() {
    let mut rig = Rig::with(LeakDef { body: Some(9), recoil: fx!(0.25), ..pipe() });
    let tank = rig.add(BodyDef::dynamic().key(9).at(Vec2::ZERO), [ShapeDef::circle(1)]);
    assert_eq!(rig.load_on(tank), [-5.0, 0.0, 0.0]);
}
