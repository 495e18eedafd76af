//! Ropes.

use fixmunk_level::{Event, Level, World};
use fixmunk_math::{Fx, fx, vec2};
use fixmunk_parts::RopeSpec;

use crate::{assert_near, motion, run, world};

fn weights(over: &str, right: f64) -> World {
    world(&format!(
        r#""gravity": [0, -10],
        "bodies": {{"heavy": {{"mass": 3, "position": [-0.25, 0]}}, "light": {{"mass": 1, "position": [{right}, 0]}}}},
        "parts": {{"p": {{"part": "pulley", "position": [0, 10]}}, "q": {{"part": "pulley", "position": [4, 12]}}}},
        "ropes": {{"line": {{"from": "heavy", "over": {over}, "to": "light"}}}}"#
    ))
}

/// A bob 2 m to the right of a hook, with more fields for the bob and for the rope.
fn pendulum(bob: &str, rope: &str) -> World {
    world(&format!(
        r#""gravity": [0, -10], "bodies": {{"hook": {{"kind": "static"}}, "bob": {{"mass": 1, "position": [2, 0]{bob}}}}},
        "ropes": {{"line": {{"from": "hook", "to": "bob"{rope}}}}}"#
    ))
}

#[test]
fn weights_over_pulleys_accelerate_together_until_the_rope_is_cut() {
    let two_pulleys = r#"["p/left", "p/top", "q/top", "q/right"]"#;
    for mut world in [weights(r#"["p/left", "p/right"]"#, 0.25), weights(two_pulleys, 4.25)] {
        let speeds = |world: &World| ["heavy", "light"].map(|name| motion(world, name).velocity.y);
        run(&mut world, 60);
        let taut = speeds(&world);
        assert_near(taut[0], -5.0, 0.05);
        assert_near(taut[1], 5.0, 0.05);
        assert_near(world.ropes().get("line").unwrap().tension(world.space()).to_fx(), 15.0, 0.15);
        assert_eq!([world.cut_rope("line"), world.cut_rope("line")], [Ok(true), Ok(false)]);
        run(&mut world, 30);
        for (now, before) in speeds(&world).into_iter().zip(taut) {
            assert_near(now - before, -5.0, 0.001);
        }
    }
}

#[test]
fn a_weight_that_is_hauled_up_to_its_pulley_stops_the_other() {
    let mut world = weights(r#"["p/left", "p/right"]"#, 0.25);
    for _ in 0..900 {
        world.step();
        assert!(motion(&world, "heavy").position.y > fx!(-10.2));
    }
    assert_near(motion(&world, "heavy").position.y, -10.0, 0.1);
    assert_near(motion(&world, "light").position.y, 10.0, 0.1);
}

#[test]
fn a_slack_rope_lets_go_until_it_is_taut() {
    let mut world = pendulum("", r#", "slack": 3"#);
    run(&mut world, 30);
    assert_near(motion(&world, "bob").velocity.y, -5.0, 0.001);
    for _ in 0..200 {
        world.step();
        assert!(motion(&world, "bob").position.length() < fx!(5.02));
    }
}

#[test]
fn only_a_body_that_damps_ropes_stops_swinging() {
    let top_speed = |bob| {
        let mut world = pendulum(bob, "");
        run(&mut world, 480);
        let speeds = (0..120).map(|_| {
            world.step();
            motion(&world, "bob").velocity.length()
        });
        speeds.max().unwrap()
    };
    assert!(top_speed("") > fx!(5.5));
    assert!(top_speed(r#", "damps_rope": true"#) < fx!(0.1));
}

#[test]
fn a_bucket_on_a_rope_falls_asleep_and_wakes_when_the_rope_is_cut() {
    let mut world = world(
        r#""gravity": [0, -10], "sleep_after": 0.5, "bodies": {"hook": {"kind": "static"}},
        "parts": {"b": {"part": "bucket", "position": [1, -2]}}, "ropes": {"line": {"from": "hook", "to": "b/handle"}}"#,
    );
    run(&mut world, 1200);
    assert!(world.body("b/pail").unwrap().is_sleeping());
    world.cut_rope("line").unwrap();
    run(&mut world, 30);
    assert_near(motion(&world, "b/pail").velocity.y, -5.0, 0.001);
}

#[test]
fn damping_leaves_motion_along_the_rope_alone() {
    let mut world = world(
        r#""gravity": [0, -10],
        "parts": {"p": {"part": "pulley", "position": [0, 10]}, "c": {"part": "crate", "position": [-0.25, 0]}},
        "bodies": {"weight": {"mass": 30, "position": [0.25, -3], "damps_rope": true}},
        "ropes": {"line": {"from": "c/top", "over": ["p/left", "p/right"], "to": "weight"}}"#,
    );
    run(&mut world, 60);
    assert_near(motion(&world, "c/box").velocity.y, 5.0, 0.05);
}

#[test]
fn a_rope_is_drawn_straight_when_taut_and_with_its_whole_length_when_slack() {
    let points = |world: &World| world.ropes().get("line").unwrap().points(world.space());
    assert_eq!(points(&pendulum("", "")), [vec2(0, 0), vec2(2, 0)]);
    let slack = points(&pendulum("", r#", "length": 3"#));
    assert_eq!((slack[0], slack[slack.len() - 1]), (vec2(0, 0), vec2(2, 0)));
    assert!(slack[1..slack.len() - 1].iter().all(|point| point.y < Fx::ZERO));
    assert_near(slack.windows(2).map(|span| span[0].distance(span[1])).sum(), 3.0, 0.001);
    assert_eq!(points(&weights(r#"["p/top"]"#, 1.0))[1], vec2(0, fx!(10.25)));
}

#[test]
fn a_rope_parts_at_its_tick_or_its_tension_with_an_event() {
    for (rope, earliest) in [(r#", "cut_at": 20"#, 20), (r#", "break_force": 25"#, 30)] {
        let mut world = pendulum("", rope);
        assert_eq!(run(&mut world, earliest), []);
        let [Event::RopeCut(key)] = run(&mut world, 60)[..] else { panic!("{rope}") };
        assert_eq!(world.joint_name(key).to_string(), "line");
        assert_eq!(world.ropes().get("line").unwrap().points(world.space()), []);
    }
}

#[test]
fn a_blade_cuts_only_what_it_crosses_and_the_name_can_be_tied_again() {
    let mut world = pendulum("", "");
    assert!(world.tie_rope("line", &RopeSpec::between("hook", "bob")).is_err());
    assert_eq!(world.cut_ropes_across(vec2(3, -1), vec2(3, 1)).len(), 0);
    assert_eq!(world.cut_ropes_across(vec2(1, -1), vec2(1, 1)).len(), 1);
    assert_eq!(world.space().joint_count(), 0);
    world.tie_rope("line", &RopeSpec::between("hook", "bob")).unwrap();
    assert_eq!(world.space().joint_count(), 1);
}

#[test]
fn removing_a_pulley_frees_its_rope() {
    let mut world = weights(r#"["p/left", "p/right"]"#, 0.25);
    world.remove_part("p").unwrap();
    run(&mut world, 30);
    assert_near(motion(&world, "light").velocity.y, -5.0, 0.001);
}

#[test]
fn a_rope_that_cannot_be_tied_says_why() {
    let refusal = |rope: &str| {
        let parts = r#""a": {"part": "crate"}, "b": {"part": "crate"}, "p": {"part": "pulley"}"#;
        let text = format!(
            r#"{{"format": 1, "parts": {{{parts}}}, "ropes": {{"r": {{"from": "a/top", {rope}}}}}}}"#
        );
        Level::from_json(&text).unwrap_err().fault.to_string()
    };
    assert!(
        refusal(r#""to": "b/lid""#)
            .starts_with(r#"ropes.r.to: there is no attachment or body named "lid""#)
    );
    assert_eq!(
        refusal(r#""to": "p/top", "over": ["b/top"]"#),
        "ropes.r.over[0]: a rope can run only over a static body"
    );
    assert!(
        refusal(r#""to": "b/top", "over": ["p/left", "p/right"], "length": 0.4"#)
            .starts_with("ropes.r.length: it must be from 0.5")
    );
}
