//! What happens at the limits, and past them.

use std::assert_matches;

use crate::common::*;
use fixmunk_math::{Fx, Vec2, Wide, fx, vec2, wide_vec2};
use fixmunk_solver::limits::{self, CROWD, WORLD_EDGE};
use fixmunk_solver::{
    BodyDef, Command, Error, Event, JointDef, Pin, Settings, ShapeDef, SimdLevel, Space,
};

/// Only the scalar lanes check for overflow.
fn checked(mut space: Space) -> Space {
    space.set_simd(SimdLevel::Scalar);
    space
}

#[test]
fn a_body_that_falls_for_ever_is_held_at_the_edge_with_one_event() {
    let mut space = checked(earth());
    let body = add(&mut space, at(3.0, 0.0).spin(2), unit_box());
    let (mut events, mut fastest) = (Vec::new(), 0.0_f64);
    for _ in 0..6000 {
        space.step();
        events.extend_from_slice(space.events());
        fastest = fastest.max(state(&space, body).speed());
    }
    assert_eq!(events, [Event::ReachedEdge { body, key: 0 }]);
    assert_eq!(space.body(body).unwrap().position(), vec2(3, -WORLD_EDGE));
    assert_eq!(fastest, f64::from(limits::MAX_SPEED));
}

#[test]
fn stale_handles_are_refused_though_their_slots_are_reused() {
    let mut space = earth();
    let floor = add_floor(&mut space);
    let build = |space: &mut Space| {
        let body = space.add_body(at(0.0, 1.0)).unwrap();
        let shape = space.add_shape(body, unit_box()).unwrap();
        (body, shape, space.add_joint(JointDef::new(floor, body, Pin::default())).unwrap())
    };
    let (body, shape, joint) = build(&mut space);
    space.remove_body(body).unwrap();
    assert_eq!(build(&mut space).0.index(), body.index());
    let before = space.to_bytes();
    for (command, error) in [
        (Command::RemoveBody(body), Error::StaleBody(body)),
        (Command::AddShape(body, unit_box()), Error::StaleBody(body)),
        (Command::ApplyImpulse(body, wide_vec2(1, 0)), Error::StaleBody(body)),
        (Command::AddJoint(JointDef::new(floor, body, Pin::default())), Error::StaleBody(body)),
        (Command::RemoveShape(shape), Error::StaleShape(shape)),
        (Command::UpdateShape(shape, unit_box()), Error::StaleShape(shape)),
        (Command::RemoveJoint(joint), Error::StaleJoint(joint)),
    ] {
        assert_eq!(space.apply(command), Err(error));
    }
    assert_eq!(space.to_bytes(), before);
    assert_eq!(earth().body(body).err(), Some(Error::StaleBody(body)));
}

#[test]
fn a_value_past_its_limit_is_refused_by_name_and_changes_nothing() {
    let mut space = earth();
    let body = add(&mut space, at(0.0, 0.0), unit_box());
    let (before, usual, past) =
        (space.to_bytes(), earth_settings(), |limit: Fx| limit + Fx::EPSILON);
    let refusals = [
        (space.set_settings(Settings { tick_rate: 0, ..usual }), "tick_rate"),
        (space.set_settings(Settings { substeps: 33, ..usual }), "substeps"),
        (
            space.set_settings(Settings { length_unit: past(*limits::LENGTH_UNIT.end()), ..usual }),
            "length_unit",
        ),
        (space.add_body(BodyDef::dynamic().at(vec2(past(WORLD_EDGE), 0))).map(drop), "position x"),
        (space.add_body(BodyDef::dynamic().mass(Wide::ZERO)).map(drop), "mass"),
        (space.add_shape(body, ShapeDef::circle(past(limits::MOVING_REACH))).map(drop), "radius"),
        (
            space.add_shape(body, ShapeDef::circle(limits::MIN_RADIUS - Fx::EPSILON)).map(drop),
            "radius",
        ),
        (space.add_shape(body, unit_box().offset(Vec2::splat(Fx::MAX))).map(drop), "reach"),
        (space.add_shape(body, unit_box().friction(-1)).map(drop), "friction"),
        (space.body_mut(body).unwrap().set_position(Vec2::splat(Fx::MIN)), "position x"),
    ];
    for (refusal, name) in refusals {
        assert_matches!(
            refusal,
            Err(Error::OutOfRange { field, .. }) if field.contains(name),
            "{name}"
        );
    }
    assert_eq!(space.to_bytes(), before);
}

#[test]
fn a_pile_that_a_press_crushes_flat_keeps_to_the_speed_limit() {
    let mut space = checked(earth());
    add_floor(&mut space);
    for x in [-3.5, 3.5] {
        add(&mut space, BodyDef::fixed().at(xy(x, 10.0)), ShapeDef::rectangle(2, 20).friction(1));
    }
    let place = |index: i32| at(f64::from(index % 5 - 2), f64::from(index / 5) + 0.5);
    let pile: Vec<_> =
        (0..40).map(|index| add(&mut space, place(index), unit_box().friction(1))).collect();
    add(
        &mut space,
        BodyDef::kinematic().at(vec2(0, 19)).velocity(vec2(0, -5)),
        ShapeDef::rectangle(5, 20),
    );
    for _ in 0..180 {
        space.step();
        for state in pile.iter().map(|&body| state(&space, body)) {
            assert!(state.vx.abs().max(state.vy.abs()) <= f64::from(limits::MAX_SPEED));
        }
    }
    assert_eq!(Space::from_bytes(&space.to_bytes()).unwrap().checksum(), space.checksum());
}

#[test]
fn thousands_of_bodies_at_one_point_take_work_and_memory_in_proportion() {
    const TICKS: usize = 5;
    const SUBSTEPS: usize = 4;
    for shape in [ShapeDef::circle(fx!(0.5)), unit_box()] {
        let [few, many] = [1500, 3000].map(|bodies| {
            let mut space = checked(weightless());
            (0..bodies).for_each(|_| _ = add(&mut space, at(0.0, 0.0), shape.clone()));
            let memory = allocation_counter::measure(|| run(&mut space, TICKS as _));
            // All pairs of 3,000 would be 4.5 million contacts, of over 200 bytes each.
            let contacts = space.contact_count();
            assert!((1..=bodies * CROWD / 8).contains(&contacts), "{contacts}");
            assert!(memory.bytes_max < 64 << 20, "{}", memory.bytes_max);
            // A crowded shape counts as `CROWD` pairs.
            let most = TICKS * SUBSTEPS * bodies * (1 + CROWD);
            assert!(space.work() <= most as u64, "{}", space.work());
            space.work()
        });
        // All pairs would take four times the work.
        assert!(many < few * 9 / 4, "{few}, then {many}");
    }
}
