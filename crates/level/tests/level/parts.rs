//! Parts in motion: placing, flipping, floating and being heard.

use fixmunk_level::{Event, Report, World};
use fixmunk_math::{Aabb, Fx, fx, vec2};
use fixmunk_parts::{Catalogue, Impact, Placement};
use fixmunk_replay::Simulation;

use crate::{assert_near, fixture, motion, on_earth, run, world};

fn sounds(events: Vec<Event>) -> Vec<Impact> {
    let sound = |event| if let Event::Sound(impact) = event { Some(impact) } else { None };
    events.into_iter().filter_map(sound).collect()
}

#[test]
fn a_ball_lies_inside_the_cooler() {
    let mut world = on_earth(
        "",
        r#""parts": {"cooler": {"part": "aidans-cooler", "position": [0, 0.5]},
        "ball": {"part": "bowling-ball", "position": [0.1, 1.2]}}"#,
    );
    run(&mut world, 240);
    let ball =
        world.body("cooler/tub").unwrap().world_to_local(motion(&world, "ball/ball").position);
    assert_near(ball.y, 0.02, 0.01);
    assert_near(ball.x, 0.0, 0.2);
}

#[test]
fn only_the_tub_can_be_touched_from_inside_the_cooler() {
    let world = world(r#""parts": {"cooler": {"part": "aidans-cooler"}}"#);
    let hollow = Aabb::new(vec2(fx!(-0.36), fx!(-0.175)), vec2(fx!(0.36), fx!(0.3)));
    for id in ["cooler/wheel", "cooler/handle"] {
        assert!(
            world.body(id).unwrap().shapes().all(|shape| !shape.bounds().overlaps(hollow)),
            "{id}"
        );
    }
}

#[test]
fn a_parts_shapes_pass_through_each_other_and_two_copies_collide() {
    let mut world = world(r#""parts": {"a": {"part": "aidans-cooler"}}"#);
    assert_eq!(run(&mut world, 10), []);
    let cooler = Catalogue::new().part("aidans-cooler").unwrap();
    world.place_part("b", &cooler, &Placement::of("aidans-cooler").at(vec2(0, fx!(0.5)))).unwrap();
    assert!(run(&mut world, 1).iter().any(|event| matches!(event, Event::Begin { .. })));
}

#[test]
fn buoyancy_is_gravity_times_one_less_the_ratio_of_densities() {
    let mut world = world(
        r#""gravity": [0, -10], "air_density": 2, "bodies": {
        "light": {"mass": 3, "buoyant_density": 1}, "heavy": {"mass": 3, "buoyant_density": 4},
        "level": {"mass": 3, "buoyant_density": 2}, "plain": {"mass": 3}, "table": {"mass": 3, "no_gravity": true}}"#,
    );
    run(&mut world, 60);
    for (name, speed) in
        [("light", 5.0), ("heavy", -5.0), ("level", 0.0), ("plain", -10.0), ("table", 0.0)]
    {
        assert_near(motion(&world, name).velocity.y, speed, 0.001);
    }
}

#[test]
fn a_ball_that_bounces_and_then_rolls_is_heard_once_a_bounce() {
    // It lands at 3, 1.2 and 0.48 m/s. The next landing is too soft for either material.
    let ball = r#", "ball": {"position": [0, 0.95], "velocity": [2, 0],
        "shapes": [{"circle": 0.5, "friction": 1, "elasticity": 0.8, "sound": "wood"}]}"#;
    let mut world = on_earth(ball, r#""damping": 1"#);
    let heard = sounds(run(&mut world, 600));
    assert_eq!(heard.len(), 3, "{heard:?}");
    for (impact, speed) in heard.iter().zip([3.0, 1.2, 0.48]) {
        assert_near(impact.strength, speed, 0.2);
        assert_eq!(impact.materials, [Some("wood".into()), Some("stone".into())]);
    }
    assert!(motion(&world, "ball").velocity.x > Fx::ONE);
}

#[test]
fn a_body_that_lands_on_two_shapes_at_once_is_heard_once() {
    let stool = r#", "stool": {"position": [0, 1], "shapes": [
        {"circle": 0.2, "offset": [-1, 0]}, {"circle": 0.2, "offset": [1, 0]}]}"#;
    let heard = sounds(run(&mut on_earth(stool, r#""damping": 1"#), 120));
    assert_eq!(heard.len(), 1, "{heard:?}");
    assert_eq!(heard[0].materials, [None, Some("stone".into())]);
}

#[test]
fn a_crate_that_lands_across_two_tiles_is_heard_once() {
    let tile = |x| {
        format!(r#"{{"kind": "static", "position": [{x}, -1], "shapes": [{{"box": [2, 2]}}]}}"#)
    };
    let mut world = world(&format!(
        r#""gravity": [0, -10], "bodies": {{"a": {}, "b": {}}}, "parts": {{"c": {{"part": "crate", "position": [0, 1]}}}}"#,
        tile(-1),
        tile(1)
    ));
    assert_eq!(sounds(run(&mut world, 120)).len(), 1);
}

/// A lopsided part with every kind of joint that has a side.
const MOBILE: &str = r#""definitions": {"mobile": {"format": 1,
    "bodies": {
        "post": {"kind": "static"},
        "driven": {"position": [1, 0], "shapes": [{"circle": 0.3, "offset": [0.1, 0]}]},
        "geared": {"position": [2, 0], "shapes": [{"circle": 0.3}]},
        "limited": {"position": [1, 2], "angle": 0.1, "center_of_gravity": [0.4, 0], "shapes": [{"box": [1, 0.2]}]},
        "clicking": {"position": [1, 4], "spin": 3, "shapes": [{"box": [1, 0.2], "offset": [0.5, 0]}]},
        "sprung": {"position": [1, 6], "shapes": [{"box": [1, 0.2]}]},
        "slider": {"position": [1, 8], "velocity": [1, 0], "shapes": [{"circle": 0.2}]},
        "welded": {"position": [3, 8], "angle": 0.4, "shapes": [{"circle": 0.2}]},
        "left": {"position": [4, 0], "mass": 1}, "right": {"position": [6, 0], "mass": 1.1}},
    "joints": {
        "a": {"kind": "pivot", "a": "post", "b": "driven", "anchor_a": [1, 0]},
        "b": {"kind": "simple_motor", "a": "post", "b": "driven", "rate": 2, "max_force": 50},
        "c": {"kind": "pivot", "a": "post", "b": "geared", "anchor_a": [2, 0]},
        "d": {"kind": "gear", "a": "driven", "b": "geared", "ratio": -2, "phase": 0.05},
        "e": {"kind": "pivot", "a": "post", "b": "limited", "anchor_a": [1, 2]},
        "f": {"kind": "rotary_limit", "a": "post", "b": "limited", "min": -0.3, "max": 1},
        "g": {"kind": "pivot", "a": "post", "b": "clicking", "anchor_a": [1, 4]},
        "h": {"kind": "ratchet", "a": "post", "b": "clicking", "ratchet": 0.1, "phase": 0.03},
        "i": {"kind": "pivot", "a": "post", "b": "sprung", "anchor_a": [1, 6]},
        "j": {"kind": "damped_rotary_spring", "a": "post", "b": "sprung", "rest_angle": 0.5, "stiffness": 1, "damping": 0.1},
        "k": {"kind": "prismatic", "a": "post", "b": "slider", "anchor_a": [1, 8], "axis": [2, -1], "max": 1},
        "l": {"kind": "weld", "a": "post", "b": "welded", "anchor_a": [3, 8], "angle": 0.4},
        "m": {"kind": "pulley", "a": "left", "b": "right", "ground_a": [4, 3], "ground_b": [6, 3]}}}}"#;

/// Asserts that the mobile, placed so, moves as the plain one does once `undo` has mapped its
/// positions and angles back.
fn assert_moves_alike(settings: &str, placement: &str, undo: impl Fn([f64; 3]) -> [f64; 3]) {
    let start = |settings, placement| {
        world(&format!(
            r#"{settings}, {MOBILE}, "parts": {{"m": {{"part": "mobile"{placement}}}}}"#
        ))
    };
    let (mut plain, mut placed) = (start(r#""gravity": [0, -10]"#, ""), start(settings, placement));
    for _ in 0..6 {
        run(&mut plain, 10);
        run(&mut placed, 10);
        for (name, body) in plain.bodies() {
            let other = motion(&placed, &name.to_string());
            let found =
                undo([other.position.x, other.position.y, other.angle.to_fx()].map(Fx::to_f64));
            let expected =
                [body.position().x, body.position().y, body.angle().to_fx()].map(Fx::to_f64);
            let is_near = found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.01);
            assert!(is_near, "{name}: {found:?}, not {expected:?}");
        }
    }
}

#[test]
fn a_flipped_part_moves_as_the_mirror_image() {
    assert_moves_alike(r#""gravity": [0, -10]"#, r#", "flip": true"#, |[x, y, angle]| {
        [-x, y, -angle]
    });
}

#[test]
fn a_turned_part_moves_alike_under_turned_gravity() {
    let quarter = std::f64::consts::FRAC_PI_2;
    assert_moves_alike(r#""gravity": [10, 0]"#, r#", "angle": 1.5707963"#, |[x, y, angle]| {
        [y, -x, angle - quarter]
    });
}

#[test]
fn a_part_is_scaled_to_a_level_in_pixels() {
    assert_moves_alike(r#""gravity": [0, -1000], "length_unit": 100"#, "", |[x, y, angle]| {
        [x / 100.0, y / 100.0, angle]
    });
}

#[test]
fn flipping_a_conveyor_in_a_running_world_reverses_it() {
    let mut world = world(
        r#""gravity": [0, -10],
        "parts": {"belt": {"part": "conveyor"}, "load": {"part": "crate", "position": [0, 0.65]}}"#,
    );
    run(&mut world, 20);
    assert_near(motion(&world, "load/box").velocity.x, 1.5, 0.05);
    world.rearrange_part("belt", Placement::flipped).unwrap();
    run(&mut world, 40);
    assert_near(motion(&world, "load/box").velocity.x, -1.5, 0.05);
}

#[test]
fn a_rearranged_part_keeps_its_ropes_and_joints_and_a_refusal_changes_nothing() {
    let mut world = world(
        r#""bodies": {"post": {"kind": "static"}},
        "parts": {"c": {"part": "crate", "position": [3, 0]}},
        "joints": {"rod": {"kind": "pin", "a": "post", "b": "c/box"}},
        "ropes": {"line": {"from": "post", "to": "c/left"}}"#,
    );
    world.rearrange_part("c", |placement| placement.at(vec2(5, 0)).flipped()).unwrap();
    assert_eq!(world.ropes().get("line").unwrap().length(), fx!(5.5));
    assert_eq!(world.joint("rod").unwrap().world_anchors()[1], vec2(5, 0));
    let before = world.to_bytes();
    assert!(world.rearrange_part("c", |placement| placement.at(vec2(20_000, 0))).is_err());
    assert_eq!(world.to_bytes(), before);
}

#[test]
fn a_removed_part_is_still_named_in_its_last_events() {
    let mut world = on_earth("", r#""parts": {"c": {"part": "crate", "position": [0, 0.5]}}"#);
    run(&mut world, 5);
    world.remove_part("c").unwrap();
    world.step();
    let (mut report, mut line) = (Report::new(true), Vec::new());
    report.note(&world).unwrap();
    report.write_line(&world, &mut line).unwrap();
    let events =
        r#""events":[{"tick":6,"kind":"separate","a":"c/box","b":"floor","removed":true}]}"#;
    assert!(String::from_utf8(line).unwrap().trim_end().ends_with(events));
    assert_eq!((world.body_count(), world.parts().iter().count()), (1, 0));
}

#[test]
fn the_trampoline_throws_back_a_ball_that_barely_bounces() {
    let mut world = on_earth(
        "",
        r#""parts": {"t": {"part": "trampoline"}, "b": {"part": "bowling-ball", "position": [0, 2.7]}}"#,
    );
    run(&mut world, 50);
    let heights = (0..60).map(|_| {
        world.step();
        motion(&world, "b/ball").position.y
    });
    let apex = heights.max().unwrap();
    assert!(fx!(1.9) < apex && apex < fx!(2.7), "{apex}");
}

#[test]
fn the_contraption_tows_the_cooler_with_its_ball_inside() {
    let mut world = World::new(fixture("contraption"), 0).unwrap();
    let inside = |world: &World, holder, ball| {
        let ball = world.body(holder).unwrap().world_to_local(motion(world, ball).position);
        ball.x.abs() < fx!(0.3) && ball.y.abs() < fx!(0.2)
    };
    run(&mut world, 100);
    assert_near(motion(&world, "cooler/tub").position.x, -5.0, 0.05);
    run(&mut world, 500);
    assert!(
        inside(&world, "bucket/pail", "weight/ball") && inside(&world, "cooler/tub", "cargo/ball")
    );
    assert!(motion(&world, "cooler/tub").position.x > fx!(-2));
}
