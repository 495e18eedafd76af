//! Bad input gets a typed error that names its cause, and changes nothing.

use crate::common::*;
use fixmunk_math::{Fx, Rot, Vec2, Wide, fx, vec2, wide};
use fixmunk_solver::geometry::GeometryError;
use fixmunk_solver::*;

/// A static body and a dynamic one, with a joint.
fn scene() -> (Space, [BodyId; 2], JointId) {
    let mut space = earth();
    let bodies = [add_floor(&mut space), add(&mut space, at(0.0, 0.5), unit_box())];
    let joint = space.add_joint(JointDef::new(bodies[0], bodies[1], Pin::default())).unwrap();
    space.step();
    (space, bodies, joint)
}

#[track_caller]
fn refusal(space: &mut Space, command: Command) -> Error {
    let before = space.to_bytes();
    let error = space.apply(command).unwrap_err();
    assert!(space.to_bytes() == before, "\"{error}\" changed the space");
    error
}

#[track_caller]
fn assert_names(error: Error, cause: &str) {
    assert!(error.to_string().contains(cause), "\"{error}\" does not name {cause}");
}

#[test]
fn bad_settings_are_refused() {
    let good = Settings::default();
    let cases = [
        ("tick_rate is 0, but must be from 1 to 1000", Settings { tick_rate: 0, ..good }),
        ("substeps", Settings { substeps: 33, ..good }),
        ("damping", Settings { damping: fx!(1.1), ..good }),
        ("length_unit", Settings { length_unit: Fx::ZERO, ..good }),
        ("sleep_after", Settings { sleep_after: Some(-Fx::ONE), ..good }),
        ("idle_speed", Settings { idle_speed: Some(-Fx::ONE), ..good }),
        ("contact_hertz", Settings { contact_hertz: Some(Fx::ZERO), ..good }),
    ];
    for (cause, settings) in cases {
        assert_names(Space::new(settings).unwrap_err(), cause);
        assert_names(earth().set_settings(settings).unwrap_err(), cause);
    }
}

#[test]
fn bad_bodies_are_refused() {
    let ((mut space, [floor, body], _), good) = (scene(), BodyDef::dynamic());
    let cases = [
        ("mass", good.mass(0)),
        ("moment", good.moment(Moment::Given(Wide::ZERO))),
        ("centre of gravity", good.center_of_gravity(Vec2::splat(Fx::MIN))),
        ("damping", good.damping(2)),
        ("spin_damping", good.spin_damping(-1)),
        ("max_speed", good.with(|body| body.max_speed = Some(-Fx::ONE))),
    ];
    for (cause, def) in cases {
        assert_names(refusal(&mut space, Command::AddBody(def, vec![])), cause);
        assert_names(refusal(&mut space, Command::UpdateBody(body, def.properties)), cause);
    }
    let mut refuse = |command| refusal(&mut space, command);
    assert_names(refuse(Command::AddBody(at(16_385.0, 0.0), vec![])), "position x");
    assert_names(refuse(Command::SetPosition(body, vec2(0, Fx::MIN))), "position y");
    assert_eq!(refuse(Command::AddBody(BodyDef::fixed().spin(1), vec![])), Error::StaticMotion);
    assert_eq!(refuse(Command::SetVelocity(floor, Vec2::X)), Error::StaticMotion);
}

#[test]
fn bad_shapes_are_refused() {
    let (mut space, [_, body], _) = scene();
    let shape = shape_of(&space, body);
    let round = (0..300).map(|index| Rot::from_angle(Fx::TAU * index / 300).scale(fx!(100)));
    let cases = [
        ("radius", ShapeDef::circle(0)),
        ("radius", unit_box().radius(-1)),
        ("reach", unit_box().offset(vec2(5000, 0))),
        ("reach", ShapeDef::segment(Vec2::splat(Fx::MIN), Vec2::splat(Fx::MAX))),
        ("a segment's length", ShapeDef::segment(vec2(3, 0), vec2(3, 0))),
        ("three corners", ShapeDef::polygon([])),
        ("three corners", ShapeDef::rectangle(1, 0)),
        ("256 corners", ShapeDef::polygon(round.collect::<Vec<_>>())),
        ("density", unit_box().density(-1)),
        ("mass", unit_box().mass(-1)),
        ("friction", unit_box().friction(-1)),
        ("elasticity", unit_box().elasticity(5)),
        ("one_way", unit_box().one_way(Vec2::ZERO)),
    ];
    for (cause, def) in cases {
        assert_names(refusal(&mut space, Command::AddShape(body, def.clone())), cause);
        assert_names(refusal(&mut space, Command::UpdateShape(shape, def.clone())), cause);
        assert_names(
            refusal(&mut space, Command::AddBody(at(0.0, 0.0), vec![unit_box(), def])),
            cause,
        );
    }
}

#[test]
fn flat_polygons_are_refused_and_untidy_ones_are_tidied() {
    let (mut space, [floor, _], _) = scene();
    let mut add = |points: Vec<Vec2>| {
        let shape = space.add_shape(floor, ShapeDef::polygon(points))?;
        Ok(space.shape(shape)?.def().geometry.points().count())
    };
    let collinear = vec![vec2(0, 0), vec2(1, 1), vec2(2, 2)];
    assert_eq!(add(collinear), Err(Error::Geometry(GeometryError::TooFewCorners)));
    let sliver = vec![vec2(0, 0), vec2(2, 0), vec2(1, Fx::EPSILON)];
    assert_eq!(add(sliver), Err(Error::Geometry(GeometryError::TooThin)));
    let mut square = vec![vec2(0, 0), vec2(1, 0), vec2(2, 0), vec2(2, 2), vec2(2, 2), vec2(0, 2)];
    assert_eq!(add(square.clone()), Ok(4));
    square.reverse();
    assert_eq!(add(square), Ok(4));
}

#[test]
fn bad_joints_are_refused() {
    let (mut space, [a, b], joint) = scene();
    let (of, zero) = (|kind: JointKind| JointDef::new(a, b, kind), Vec2::ZERO);
    let pulley = Pulley {
        anchor_a: zero,
        anchor_b: zero,
        ground_a: zero,
        ground_b: zero,
        ratio: Fx::ONE,
        length: None,
    };
    let (pin, stops) = (
        of(Pin::default().into()),
        Prismatic { axis: Vec2::X, max: Some(Fx::ZERO), ..Prismatic::default() },
    );
    let cases = [
        ("max_force", pin.max_force(-1)),
        ("max_bias", pin.max_bias(-1)),
        ("error_bias", pin.error_bias(2)),
        ("break_force", pin.break_force(-1)),
        ("distance", of(Pin { distance: Some(-Fx::ONE), ..Pin::default() }.into())),
        ("anchor", of(Pivot { anchor_b: vec2(5000, 0), ..Pivot::default() }.into())),
        ("max", of(Slide { min: Fx::ONE, ..Slide::default() }.into())),
        ("groove", of(Groove::default().into())),
        ("stiffness", of(DampedSpring { stiffness: wide!(-1), ..DampedSpring::default() }.into())),
        ("damping", of(DampedRotarySpring { damping: wide!(-1), ..Default::default() }.into())),
        ("max", of(RotaryLimit { min: Fx::ONE, max: Fx::ZERO }.into())),
        ("ratchet", of(Ratchet::default().into())),
        ("ratio", of(Gear { phase: Fx::ZERO, ratio: Fx::ZERO }.into())),
        ("axis", of(Prismatic::default().into())),
        ("max", of(Prismatic { min: Some(Fx::ONE), ..stops }.into())),
        ("ratio", of(Pulley { ratio: -Fx::ONE, ..pulley }.into())),
        // The rope that these need is longer than any `Fx`.
        ("length", of(Pulley { ground_b: vec2(0, 100), ratio: fx!(1000), ..pulley }.into())),
    ];
    for (cause, def) in cases {
        assert_names(refusal(&mut space, Command::AddJoint(def)), cause);
        assert_names(refusal(&mut space, Command::UpdateJoint(joint, def.properties)), cause);
    }
    assert_eq!(
        refusal(&mut space, Command::AddJoint(JointDef { b: a, ..pin })),
        Error::JointToItself
    );
}

#[test]
fn a_key_cannot_be_used_twice_or_counted_past_the_last() {
    let (mut space, [a, b], _) = scene();
    let repeats = [
        Command::AddBody(BodyDef::dynamic().key(0), vec![]),
        Command::AddBody(BodyDef::dynamic(), vec![unit_box(), unit_box().key(0)]),
        Command::AddShape(b, unit_box().key(0)),
        Command::AddJoint(JointDef::new(a, b, Pin::default()).key(0)),
    ];
    repeats.into_iter().for_each(|it| assert_eq!(refusal(&mut space, it), Error::RepeatedKey(0)));
    space.add_body(BodyDef::dynamic().key(u64::MAX)).unwrap();
    assert_eq!(space.add_body(BodyDef::dynamic()), Err(Error::KeysExhausted));
}

#[test]
fn old_handles_are_refused_even_when_their_slots_are_in_use_again() {
    let (mut space, [floor, body], joint) = scene();
    let shape = shape_of(&space, body);
    space.remove_body(body).unwrap();
    let heir = add(&mut space, at(0.0, 0.5), unit_box());
    space.add_joint(JointDef::new(floor, heir, Pin::default())).unwrap();
    let mut refuse = |command| refusal(&mut space, command);
    assert_eq!(refuse(Command::RemoveBody(body)), Error::StaleBody(body));
    assert_eq!(refuse(Command::AddShape(body, unit_box())), Error::StaleBody(body));
    assert_eq!(
        refuse(Command::AddJoint(JointDef::new(floor, body, Pin::default()))),
        Error::StaleBody(body)
    );
    assert_eq!(refuse(Command::RemoveShape(shape)), Error::StaleShape(shape));
    assert_eq!(refuse(Command::RemoveJoint(joint)), Error::StaleJoint(joint));
}

#[test]
fn a_static_body_too_large_to_move_stays_static() {
    let mut space = earth();
    let long = add(&mut space, BodyDef::fixed(), ShapeDef::rectangle(20_000, 1));
    let map = space.add_body(BodyDef::fixed()).unwrap();
    (0..=limits::MAX_SHAPES_ON_MOVING_BODY)
        .for_each(|_| _ = space.add_shape(map, unit_box()).unwrap());
    for (body, cause) in [(long, "reach"), (map, "4096 shapes")] {
        assert_names(
            refusal(&mut space, Command::UpdateBody(body, BodyDef::dynamic().properties)),
            cause,
        );
    }
}
