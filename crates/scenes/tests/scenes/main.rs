//! The scenes are what their names say, and fixmunk runs them.

use fixmunk_math::{Vec2, fx};
use fixmunk_scenes::{EXTRA, Motion, STANDARD, arena, named, pyramid, sleepers};

#[test]
fn each_standard_scene_has_its_stated_bodies_and_joints() {
    let counts = STANDARD.map(|entry| {
        let scene = (entry.make)();
        let moving = scene.bodies.iter().filter(|body| body.motion == Motion::Dynamic);
        (moving.count(), scene.joints.len())
    });
    let bodies = [210, 5050, 5500, 2025, 1000, 10_000, 3540, 2000, 64, 10_010];
    assert_eq!(counts.map(|(bodies, _)| bodies), bodies);
    assert_eq!(counts.map(|(_, joints)| joints), [0, 0, 0, 0, 0, 0, 7021, 0, 8, 0]);
    assert_eq!(named("joint-grid").map(|entry| entry.name), Some("joint-grid"));
}

#[test]
fn every_scene_loads_and_steps() {
    for entry in STANDARD.iter().chain(&EXTRA) {
        let scene = (entry.make)();
        let mut stage = scene.stage().unwrap();
        stage.run(2).unwrap();
        assert_eq!(stage.space.bodies().count(), scene.bodies.len(), "{}", entry.name);
    }
}

#[test]
fn a_pyramid_stands() {
    let scene = pyramid(20);
    let (mut stage, top) = (scene.stage().unwrap(), scene.top.unwrap());
    stage.run(scene.steps).unwrap();
    let position = stage.space.body(stage.bodies[top]).unwrap().position();
    assert!(position.distance(scene.bodies[top].position) < fx!(0.033), "{position}");
}

#[test]
fn the_towers_are_asleep_before_timing_starts() {
    let scene = sleepers(2, 3);
    let mut stage = scene.stage().unwrap();
    stage.run(scene.settling_steps).unwrap();
    assert_eq!(stage.space.bodies().filter(|body| body.is_sleeping()).count(), 2 * 3 * 5);
}

#[test]
fn kicks_follow_the_tick_of_the_space() {
    let scene = arena(4, 2, 100);
    let mut stage = scene.stage().unwrap();
    stage.run(8).unwrap();
    stage.kick().unwrap();
    let velocity = stage.space.body(stage.bodies[2]).unwrap().velocity();
    assert_eq!(velocity, scene.kicks[2].velocity);
    assert_ne!(velocity, Vec2::ZERO);
}
