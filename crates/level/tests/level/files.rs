//! Reading and writing level files.

use std::assert_matches;

use fixmunk_level::{Level, World};
use fixmunk_math::{Fx, Wide, fx, vec2, wide};
use fixmunk_solver::JointKind;

use crate::{assert_near, fixture, level, motion, run, world};

const SAMPLE: &str = r#"{
  "format": 1,
  "tick_rate": 60, "gravity": [0, -10], "damping": 1, "length_unit": 1, "sleep_after": 0.5,
  "bodies": {
    "floor": {"kind": "static", "position": [0, -1], "shapes": [{"box": [200, 2], "friction": 1}]},
    "ball": {"position": [0, 5], "angle": 0, "velocity": [0, 0], "spin": 0,
             "shapes": [{"circle": 0.5, "offset": [0, 0], "density": 1, "elasticity": 0.3}]},
    "ramp": {"position": [4, 1], "mass": 2, "moment": "infinite",
             "shapes": [{"polygon": [[0, 0], [2, 0], [2, 1]]}, {"segment": [[0, 0], [0, 2]], "radius": 0.1}]}
  },
  "joints": {"rope": {"kind": "slide", "a": "floor", "b": "ball", "anchor_a": [0, 9], "min": 0, "max": 4}},
  "parts": {"cooler": {"part": "aidans-cooler", "position": [-4, 1], "angle": 0, "flip": false}},
  "leaks": {"pipe": {"origin": [-8, 1], "angle": 0, "length": 10, "width": 2, "force": 20}},
  "players": {"tom": {"part": "astronaut", "position": [2, 3]}}
}"#;

#[track_caller]
fn assert_refused(good: &str, bad: &str, start: &str) {
    assert!(SAMPLE.contains(good));
    let message = Level::from_json(&SAMPLE.replacen(good, bad, 1)).unwrap_err().to_string();
    assert!(message.starts_with(start), "{message}");
}

#[test]
fn the_sample_has_every_body_by_name_and_its_rope_holds() {
    let mut world = World::new(Level::from_json(SAMPLE).unwrap(), 0).unwrap();
    let names: Vec<_> = world.bodies().map(|(name, _)| name.to_string()).collect();
    assert_eq!(
        names,
        ["ball", "floor", "ramp", "cooler/handle", "cooler/tub", "cooler/wheel", "tom/suit"]
    );
    let ramp = world.body("ramp").unwrap();
    assert_eq!((ramp.mass(), ramp.moment()), (wide!(2), None));
    run(&mut world, 120);
    assert_near(motion(&world, "ball").position.y, 4.0, 0.02);
}

#[test]
fn only_the_format_is_required() {
    assert_eq!(Level::from_json(r#"{"format": 1}"#).unwrap().bodies.len(), 0);
    assert_eq!(Level::from_json("{}").unwrap_err().to_string(), "line 1: missing field `format`");
    assert_eq!(
        Level::from_json("[1]").unwrap_err().to_string(),
        "line 1: expected a JSON object, and found [1]"
    );
    assert_refused(r#""format": 1"#, r#""format": 2"#, "line 2: format: the file has format 2");
}

#[test]
fn decimals_are_rounded_once() {
    // Just above half of a raw unit. As a double it is exactly half, which would round to 0.
    let level = level(r#""gravity": [0.00000762939453125000000001, -98.1e-1], "tick_rate": 120.0"#);
    assert_eq!(level.settings.gravity, vec2(Fx::EPSILON, fx!(-9.81)));
    assert_eq!(level.settings.tick_rate, 120);
}

#[test]
fn faults_of_form_give_the_line_and_the_element() {
    assert_refused(r#""spin""#, r#""spinn""#, "line 6: bodies.ball.spinn: unknown field `spinn`");
    assert_refused(r#""ramp""#, r#""ball""#, r#"line 8: bodies.ball: the name "ball" is repeated"#);
    assert_refused(
        r#""mass": 2"#,
        r#""mass": 2, "mass": 3"#,
        "line 8: bodies.ramp: duplicate field `mass`",
    );
    assert_refused(
        "0.3}",
        "\"0.3\"\n\n}",
        r#"line 7: bodies.ball.shapes[0].elasticity: found "0.3""#,
    );
    assert_refused("[0, 5]", "[0, 5, 0]", "line 6: bodies.ball.position: too many values");
    assert_refused(
        "[0, 5]",
        "[0, 1e9]",
        "line 6: bodies.ball.position[1]: found 1e9: the number is out of range",
    );
    assert_refused(r#""slide""#, r#""rope""#, "line 11: joints.rope.kind: unknown variant `rope`");
    assert_refused("[2, 3]}}", "[2, 3]}},", "line 15: not valid JSON at column 1: trailing comma");
}

#[test]
fn faults_of_meaning_give_the_line_and_the_element() {
    assert_refused(
        r#""b": "ball""#,
        r#""b": "bal""#,
        r#"line 11: joints.rope.b: there is no body named "bal""#,
    );
    assert_refused(
        r#""min": 0"#,
        r#""rate": 0"#,
        "line 11: joints.rope.rate: this kind of joint has no such field",
    );
    assert_refused(r#", "max": 4"#, "", "line 11: joints.rope: missing field `max`");
    assert_refused(
        r#""friction": 1"#,
        r#""friction": -1"#,
        "line 5: bodies.floor.shapes[0]: friction is -1",
    );
    assert_refused(r#""tick_rate": 60"#, r#""tick_rate": 0"#, "line 3: tick_rate is 0");
    assert_refused(
        r#""density": 1"#,
        r#""density": 0"#,
        "line 6: bodies.ball: a dynamic body needs a `mass`",
    );
    assert_refused(
        r#""circle": 0.5"#,
        r#""circle": 1, "box": [1, 1]"#,
        "line 7: bodies.ball.shapes[0]: a shape needs exactly one",
    );
    assert_refused(
        "aidans-cooler",
        "cooler",
        r#"line 12: parts.cooler.part: there is no part named "cooler""#,
    );
    assert_refused(
        "astronaut",
        "crate",
        "line 14: players.tom.part: a player's part needs a `thruster`",
    );
    assert_refused(r#""width": 2"#, r#""width": 0"#, "line 13: leaks.pipe: width is 0");
}

#[test]
fn a_name_may_not_clash_with_one_in_a_part() {
    assert_refused(
        r#""ramp""#,
        r#""cooler/tub""#,
        r#"line 12: parts.cooler: the name "cooler/tub" is repeated"#,
    );
    assert_refused(
        r#""tom""#,
        r#""cooler""#,
        r#"line 14: players.cooler: the name "cooler" is repeated"#,
    );
}

#[test]
fn text_from_memory_reads_no_files() {
    let cooler = concat!(env!("CARGO_MANIFEST_DIR"), "/../parts/catalogue/crate.json");
    assert_refused(
        r#""aidans-cooler""#,
        &format!("{cooler:?}"),
        "line 12: parts.cooler.part: there is no part named",
    );
}

#[test]
fn a_concave_outline_is_split_and_keeps_its_mass() {
    let corner = r#""polygon": [[0, 0], [3, 0], [3, 1], [1, 1], [1, 2], [0, 2]]"#;
    let world = world(&format!(
        r#""bodies": {{"dense": {{"shapes": [{{{corner}}}]}}, "given": {{"shapes": [{{{corner}, "mass": 8}}]}}}}"#
    ));
    for (name, mass) in [("dense", 4.0), ("given", 8.0)] {
        let body = world.body(name).unwrap();
        assert_eq!(body.shapes().count(), 2);
        assert_near(body.mass().to_fx(), mass, 1e-4);
        assert_eq!(body.center_of_gravity(), vec2(fx!(1.25), fx!(0.75)));
    }
}

#[test]
fn each_field_reaches_the_solver() {
    let world = world(
        r#""substeps": 8, "idle_speed": 0.25, "contact_hertz": 20,
        "bodies": {"a": {"kind": "static"}, "b": {
            "center_of_gravity": [1, 2], "gravity_scale": 3, "damping": 0.5, "spin_damping": 0.25,
            "max_speed": 7, "can_sleep": false, "moment": 9, "user_data": 11,
            "shapes": [{"hull": [[0, 0], [1, 1], [1, 0], [0, 1]], "one_way": [0, 1], "group": 4, "sensor": true,
                        "categories": 6, "mask": ["back"], "collision_type": 5, "surface_velocity": [8, 0]}]}},
        "joints": {"j": {"kind": "prismatic", "a": "a", "b": "b", "axis": [1, 0], "max": 2, "max_force": 1,
            "max_bias": 2, "error_bias": 0.5, "break_force": 4, "collide_bodies": false}}"#,
    );
    let settings = world.space().settings();
    assert_eq!(
        (settings.substeps, settings.idle_speed, settings.contact_hertz),
        (8, Some(fx!(0.25)), Some(fx!(20)))
    );
    let body = world.body("b").unwrap();
    let (own, shape) = (body.properties(), body.shapes().next().unwrap().def());
    assert_eq!((body.center_of_gravity(), body.moment()), (vec2(1, 2), Some(wide!(9))));
    assert_eq!([own.gravity_scale, own.damping, own.spin_damping], [fx!(3), fx!(0.5), fx!(0.25)]);
    assert_eq!((own.max_speed, own.can_sleep, own.user_data), (Some(fx!(7)), false, 11));
    assert_eq!((shape.filter.group, shape.filter.categories, shape.filter.mask), (4, 6, 2));
    assert_eq!((shape.one_way, shape.surface_velocity), (Some(vec2(0, 1)), vec2(8, 0)));
    assert_eq!((shape.sensor, shape.collision_type), (true, 5));
    let joint = *world.joint("j").unwrap().properties();
    assert_eq!(
        [joint.max_force, joint.error_bias, joint.break_force],
        [wide!(1), Wide::HALF, wide!(4)].map(Some)
    );
    assert_eq!((joint.max_bias, joint.collide_bodies), (Some(fx!(2)), false));
    assert_matches!(
        joint.kind,
        JointKind::Prismatic(slider) if (slider.min, slider.max) == (None, Some(fx!(2)))
    );
    assert_eq!(Level::from_json(&world.level().to_json()).unwrap(), **world.level());
}

#[test]
fn a_level_reads_back_from_its_own_text() {
    let fixtures =
        ["bullets", "contraption", "joints", "leaks", "major-tom", "pixels", "shapes"].map(fixture);
    let custom = level(
        r#""tables": {"materials": {"wood": {"friction": 3}}},
        "definitions": {"peg": {"format": 1, "bodies": {"p": {"shapes": [{"circle": 1, "group": "x"}]}}}},
        "parts": {"\"odd\"\n": {"part": "peg"}, "sticky": {"part": "crate"}}"#,
    );
    for level in fixtures.into_iter().chain([custom, Level::from_json(SAMPLE).unwrap()]) {
        assert_eq!(Level::from_json(&level.to_json()).unwrap(), level);
    }
}

#[test]
fn copies_that_would_pass_the_limits_are_refused_before_any_is_built() {
    let shapes = vec![r#"{"circle": 1}"#; 4000].join(",");
    let copies: Vec<_> = (0..250).map(|n| format!(r#""{n}": {{"part": "big"}}"#)).collect();
    let text = format!(
        r#"{{"format": 1, "parts": {{{}}}, "definitions": {{"big": {{"format": 1, "bodies": {{"b": {{"kind": "static", "shapes": [{shapes}]}}}}}}}}}}"#,
        copies.join(",")
    );
    assert!(Level::from_json(&text).unwrap_err().to_string().contains("at most 1000000 elements"));
}
