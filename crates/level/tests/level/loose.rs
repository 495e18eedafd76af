//! Bodies and joints that code adds to a running world.

use fixmunk_level::World;
use fixmunk_math::fx;
use fixmunk_parts::text::{BodyText, JointText, Source};
use fixmunk_parts::{BodySpec, Catalogue, Placement};
use fixmunk_replay::Simulation;

use crate::{assert_near, motion, run, world};

fn body(text: &str) -> BodySpec {
    let text: BodyText = Source::new(text).parse().unwrap();
    text.resolve(Catalogue::built_in_tables(), 0).unwrap()
}

const BALL: &str = r#"{"position": [0, -2], "shapes": [{"circle": 0.5}]}"#;

#[test]
fn they_go_by_names_that_the_level_has_not_taken_and_that_a_snapshot_keeps() {
    let mut world = world(r##""gravity": [0, -10], "bodies": {"#1": {"kind": "static"}}"##);
    let ball = world.add_body(&body(BALL)).unwrap();
    let rod = format!(r##"{{"kind": "pin", "a": "#1", "b": "{ball}"}}"##);
    let rod: JointText = Source::new(rod).parse().unwrap();
    let rod = world.add_joint(&rod.resolve().unwrap()).unwrap();

    let mut world = World::from_bytes(&world.to_bytes()).unwrap();
    run(&mut world, 60);
    assert_near(motion(&world, &ball).position.y, -2.0, 0.01);
    world.remove_joint(&rod).unwrap();
    run(&mut world, 60);
    assert_near(motion(&world, &ball).velocity.y, -10.0, 0.01);
    world.remove_body(&ball).unwrap();
    assert!(world.body(&ball).is_err() && world.body("#0").is_err());
}

#[test]
fn a_refused_body_leaves_nothing() {
    let mut world = world(r#""damping": 1"#);
    let refused = world.add_body(&body(r#"{"shapes": [{"circle": 1}, {"circle": 5000}]}"#));
    assert!(refused.unwrap_err().to_string().starts_with("shapes[1]"));
    assert_eq!(world.body_count(), 0);
}

#[test]
fn a_copy_is_placed_round_the_key_that_a_refused_copy_left_to_a_body() {
    let mut world = world(r#""damping": 1"#);
    let cooler = Catalogue::new().part("aidans-cooler").unwrap();
    let mut broken = (*cooler).clone();
    let mut bodies: Vec<_> =
        broken.bodies.iter().map(|(_, id, body)| (id.to_owned(), body.clone())).collect();
    bodies[1].1.shapes[0].def.friction = fx!(-1);
    broken.bodies = bodies.into_iter().collect();
    world.place_part("a", &broken.into(), &Placement::of("broken")).unwrap_err();

    let ball = world.add_body(&body(BALL)).unwrap();
    world.place_part("a", &cooler, &Placement::of("aidans-cooler")).unwrap();
    assert_eq!((world.body_count(), motion(&world, &ball).position.y), (4, fx!(-2)));
}
