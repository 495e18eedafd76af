//! Saving a running world as a level.

use fixmunk_level::{Level, World};
use fixmunk_math::{Fx, Wide, fx, vec2};
use fixmunk_parts::{Catalogue, Motion, Placement, RopeSpec};
use fixmunk_solver::{JointKind, SimpleMotor};

use crate::{fixture, motion, run, world};

/// The world that starts from the text of the saved level.
fn reloaded(world: &World) -> World {
    World::new(Level::from_json(&world.to_level().unwrap().to_json()).unwrap(), 0).unwrap()
}

/// A part in which every element has been changed, and all or none are marked saved.
fn changed(saved: bool) -> World {
    let part = r#"{"format": 1,
        "bodies": {"post": {"kind": "static"}, "ball": {"position": [0, 6], "velocity": [0, -6], "saved": SAVED,
            "shapes": [{"id": "button", "circle": 0.5, "saved": SAVED}]}},
        "joints": {"motor": {"kind": "simple_motor", "a": "post", "b": "ball", "rate": 1, "saved": SAVED},
                   "thread": {"kind": "pin", "a": "post", "b": "ball", "break_force": 0, "max_force": 0.01, "saved": SAVED}},
        "attachments": {"eye": {"body": "ball", "saved": SAVED}},
        "leaks": {"jet": {"origin": [50, 0], "length": 1, "width": 1, "force": 1, "saved": SAVED}},
        "sprites": {"lamp": {"image": "i", "size": [1, 1], "opacity": 0, "saved": SAVED}},
        "hook": {"name": "switch", "variables": {"on": 0}, "saved": SAVED}}"#;
    let mut world = world(&format!(
        r#""definitions": {{"thing": {}}}, "parts": {{"t": {{"part": "thing", "position": [3, 0], "flip": true}}}},
        "bodies": {{"wall": {{"kind": "static", "shapes": [{{"box": [20, 8]}}]}}}},
        "ropes": {{"old": {{"from": "wall", "to": "t/eye"}}}}"#,
        part.replace("SAVED", &saved.to_string())
    ));
    run(&mut world, 30);
    world.cut_rope("old").unwrap();
    world.tie_rope("new", &RopeSpec::between("t/post", "t/eye")).unwrap();
    let (motor, jet) = (world.joint("t/motor").unwrap().id(), world.leak_key("t/jet").unwrap());
    let shape = world.body("t/ball").unwrap().shapes().next().unwrap().id();
    world
        .space_mut()
        .update_joint(motor, |joint| joint.kind = SimpleMotor { rate: fx!(7) }.into())
        .unwrap();
    world.space_mut().update_shape(shape, |shape| shape.friction = fx!(3)).unwrap();
    world.leaks_mut().switch(jet, false).unwrap();
    world
}

#[derive(Debug, PartialEq)]
struct Seen {
    ball: Motion,
    friction: Fx,
    motor: JointKind,
    has_thread: bool,
    ropes: Vec<String>,
    is_blowing: bool,
    lamp: u8,
    on: Option<Wide>,
}

fn seen(world: &World) -> Seen {
    let whole = world.ropes().iter().filter(|rope| rope.joint(world.space()).is_some());
    Seen {
        ball: motion(world, "t/ball"),
        friction: world.body("t/ball").unwrap().shapes().next().unwrap().def().friction,
        motor: world.joint("t/motor").unwrap().properties().kind,
        has_thread: world.joint("t/thread").is_ok(),
        ropes: whole.map(|rope| rope.name().into()).collect(),
        is_blowing: world.leaks().get(world.leak_key("t/jet").unwrap()).unwrap().is_on(),
        lamp: world.sprites()[0].opacity,
        on: world.parts().get("t").unwrap().variable("on"),
    }
}

#[test]
fn saved_elements_keep_their_state() {
    let world = changed(true);
    let now = seen(&world);
    assert_eq!((now.has_thread, now.lamp, now.on), (false, 255, Some(Wide::ONE)));
    assert_eq!(seen(&reloaded(&world)), now);
}

#[test]
fn the_rest_return_to_their_definitions() {
    let world = changed(false);
    assert_eq!(seen(&reloaded(&world)), seen(&World::new(world.level().clone(), 0).unwrap()));
}

#[test]
fn every_saved_body_starts_as_it_was() {
    for name in ["contraption", "joints", "major-tom", "pixels"] {
        let mut world = World::new(fixture(name), 0).unwrap();
        run(&mut world, 250);
        let saved = reloaded(&world);
        assert_eq!(saved.space().joint_count(), world.space().joint_count(), "{name}");
        for (body, now) in world.bodies().map(|(body, now)| (body.to_string(), now)) {
            if body != "trampoline/mat" {
                assert_eq!(motion(&saved, &body), Motion::of(now), "{name}: {body}");
            }
        }
    }
}

#[test]
fn parts_that_were_placed_or_removed_stay_so() {
    let mut world = World::new(fixture("contraption"), 0).unwrap();
    for name in ["switch", "pulley"] {
        world.remove_part(name).unwrap();
    }
    let astronaut = Catalogue::new().part("astronaut").unwrap();
    world.place_part("visitor", &astronaut, &Placement::of("dummy").at(vec2(0, 9))).unwrap();
    let saved = reloaded(&world);
    assert_eq!(motion(&saved, "visitor/suit").position, vec2(0, 9));
    assert!(saved.parts().get("pulley").is_err() && saved.ropes().get("tow").is_err());
}
