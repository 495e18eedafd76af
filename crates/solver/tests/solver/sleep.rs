//! Groups fall asleep together, wake together, and cost nothing in between.

use crate::common::*;
use fixmunk_math::{Fx, Vec2, fx, vec2, wide, wide_vec2};
use fixmunk_solver::{
    BodyDef, BodyId, BodyKind, Command, Filter, Handlers, JointDef, Pin, Settings, ShapeDef, Space,
};

fn asleep<const N: usize>(space: &Space, bodies: [BodyId; N]) -> [bool; N] {
    bodies.map(|body| space.body(body).unwrap().is_sleeping())
}

/// A floor of the given kind, a stack of two on it, and a box that stands apart. All are asleep.
fn bedroom(kind: BodyKind) -> (Space, BodyId, [BodyId; 3]) {
    let mut space = sleepy();
    let floor = add_floor(&mut space);
    set_kind(&mut space, floor, kind);
    let places = [at(0.0, 0.5), at(0.0, 1.5), at(5.0, 0.5)];
    let boxes = places.map(|body| add(&mut space, body, unit_box().friction(1)));
    run(&mut space, 90);
    assert_eq!(space.awake_count(), 0);
    (space, floor, boxes)
}

#[test]
fn a_body_sleeps_after_the_set_time_unless_it_may_not() {
    let mut space =
        Space::new(Settings { sleep_after: Some(Fx::HALF), ..Settings::default() }).unwrap();
    let wakeful = at(5.0, 0.0).with(|body| body.can_sleep = false);
    let bodies = [
        at(0.0, 0.0),
        wakeful,
        at(9.0, 0.0).spin(fx!(0.01)),
        at(13.0, 0.0).velocity(xy(0.01, 0.0)),
    ];
    let bodies = bodies.map(|body| add(&mut space, body, unit_box()));
    run(&mut space, 29);
    assert_eq!(asleep(&space, bodies), [false; 4]);
    space.step();
    assert_eq!(asleep(&space, bodies), [true, false, false, false]);
}

#[test]
fn sleepers_do_no_work_and_call_no_handlers() {
    let (mut space, ..) = bedroom(BodyKind::Static);
    let (mut empty, mut handlers, before) = (sleepy(), Handlers::new(), space.work());
    handlers.default_handler().pre_solve(|_, ()| panic!("a sleeping pair was handled"));
    run_with(&mut space, 10, &handlers, &mut ());
    run(&mut empty, 10);
    assert_eq!((space.work() - before, space.contact_count()), (empty.work(), 3));
}

#[test]
fn any_change_to_a_body_wakes_its_group_and_no_other() {
    for kind in [BodyKind::Static, BodyKind::Kinematic] {
        let (space, floor, boxes @ [_, top, _]) = bedroom(kind);
        let shape = shape_of(&space, top);
        let changes = [
            Command::Wake(top),
            Command::ApplyForce(top, wide_vec2(1, 0)),
            Command::ApplyAngularImpulse(top, wide!(0.01)),
            Command::SetVelocity(top, Vec2::X),
            Command::SetPosition(top, vec2(0, 9)),
            Command::AddShape(top, ShapeDef::circle(fx!(0.1))),
            Command::UpdateShape(shape, unit_box()),
            Command::RemoveShape(shape),
            Command::UpdateBody(top, BodyDef::dynamic().mass(2).properties),
            Command::AddJoint(JointDef::new(floor, top, Pin::default())),
        ];
        for change in changes {
            let mut space = space.clone();
            space.apply(change.clone()).unwrap();
            space.step();
            assert_eq!(asleep(&space, boxes), [false, false, true], "{change:?}");
        }
    }
}

#[test]
fn sleepers_fall_when_their_floor_gives_way() {
    for kind in [BodyKind::Static, BodyKind::Kinematic] {
        let (space, floor, boxes) = bedroom(kind);
        let (shape, slab) = (shape_of(&space, floor), ShapeDef::rectangle(400, 2));
        let changes = [
            Command::RemoveBody(floor),
            Command::RemoveShape(shape),
            Command::SetPosition(floor, vec2(0, -50)),
            Command::UpdateShape(shape, slab.clone().sensor()),
            Command::UpdateShape(shape, slab.clone().filter(Filter::NONE)),
            Command::UpdateShape(shape, slab.clone().one_way(-Vec2::Y)),
            Command::UpdateShape(shape, slab.offset(vec2(0, -50))),
            Command::UpdateBody(floor, BodyDef::dynamic().properties),
        ];
        for change in changes {
            let mut space = space.clone();
            space.apply(change.clone()).unwrap();
            run(&mut space, 30);
            boxes.iter().for_each(|&body| assert!(state(&space, body).vy < -4.9, "{change:?}"));
        }
    }
}

#[test]
fn a_shape_of_any_kind_that_is_put_into_a_sleeper_pushes_it_out() {
    for kind in [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic] {
        for start in [xy(4.2, 0.5), vec2(30, 9)] {
            let (mut space, _, [.., lone]) = bedroom(BodyKind::Static);
            let intruder =
                add(&mut space, BodyDef::new(kind).at(start).mass(10), unit_box().friction(1));
            space.body_mut(intruder).unwrap().set_position(xy(4.2, 0.5)).unwrap();
            run(&mut space, 60);
            assert!(state(&space, lone).x - state(&space, intruder).x > 0.99, "{kind:?}");
        }
    }
}

#[test]
fn a_kinematic_platform_wakes_and_carries_its_load_however_slowly_it_moves() {
    for velocity in [xy(0.0, 1.0), xy(0.0, -1.0), xy(0.004, 0.0)] {
        let (mut space, floor, boxes @ [.., lone]) = bedroom(BodyKind::Kinematic);
        space.body_mut(floor).unwrap().set_velocity(velocity).unwrap();
        run(&mut space, 300);
        assert_eq!(asleep(&space, boxes), [false; 3]);
        assert_near(state(&space, lone).x, 5.0 + 5.0 * velocity.x.to_f64(), 0.002);
        assert_near(state(&space, lone).y, 0.5 + 5.0 * velocity.y.to_f64(), 0.01);
        space.body_mut(floor).unwrap().set_velocity(Vec2::ZERO).unwrap();
        run(&mut space, 120);
        assert_eq!(space.awake_count(), 0);
    }
}

#[test]
fn a_moving_sensor_notices_sleepers_without_waking_them() {
    let (mut space, _, boxes) = bedroom(BodyKind::Static);
    let sweeping = BodyDef::kinematic().at(xy(-3.0, 1.0)).velocity(vec2(10, 0));
    add(&mut space, sweeping, unit_box().sensor());
    let events = (0..90).map(|_| {
        space.step();
        assert_eq!(asleep(&space, boxes), [true; 3]);
        space.events().len()
    });
    assert_eq!(events.sum::<usize>(), 6);
}

#[test]
fn a_struck_sleeper_answers_in_the_same_tick() {
    let mut space = weightless();
    let ball = || ShapeDef::circle(Fx::HALF).elasticity(1);
    let row = [0.0, 1.0].map(|x| add(&mut space, at(x, 0.0), ball()));
    space.step();
    space.body_mut(row[0]).unwrap().sleep();
    assert_eq!(asleep(&space, row), [true; 2]);
    let cue = add(&mut space, at(-1.05, 0.0).velocity(vec2(10, 0)), ball());
    space.step();
    assert_near(state(&space, cue).vx, 0.0, 0.01);
    assert_near(state(&space, row[1]).vx, 10.0, 0.01);
}

#[test]
fn joints_join_groups_but_a_static_anchor_does_not() {
    let mut space = sleepy();
    let ceiling = space.add_body(BodyDef::fixed()).unwrap();
    let bobs =
        [at(0.0, -2.0), at(0.0, -4.0), at(5.0, -2.0)].map(|body| add(&mut space, body, unit_box()));
    let pins =
        [(ceiling, bobs[0], 0), (bobs[0], bobs[1], 0), (ceiling, bobs[2], 5)].map(|(a, b, x)| {
            space
                .add_joint(JointDef::new(a, b, Pin { anchor_a: vec2(x, 0), ..Pin::default() }))
                .unwrap()
        });
    run(&mut space, 90);
    assert_eq!(asleep(&space, bobs), [true; 3]);
    assert_near(space.joint(pins[0]).unwrap().impulse().size().to_f64() * 60.0, 20.0, 0.1);
    space.body_mut(bobs[1]).unwrap().wake();
    assert_eq!(asleep(&space, bobs), [false, false, true]);
    space.remove_joint(pins[2]).unwrap();
    run(&mut space, 60);
    assert_eq!((asleep(&space, bobs), state(&space, bobs[2]).vy), ([true, true, false], -10.0));
}

#[test]
fn a_kinematic_anchor_that_starts_to_move_wakes_what_hangs_from_it() {
    let mut space = sleepy();
    let crane = space.add_body(BodyDef::kinematic()).unwrap();
    let load = add(&mut space, at(0.0, -2.0), unit_box());
    space.add_joint(JointDef::new(crane, load, Pin::default())).unwrap();
    run(&mut space, 90);
    assert_eq!(space.awake_count(), 0);
    space.body_mut(crane).unwrap().set_velocity(xy(0.0, 0.01)).unwrap();
    run(&mut space, 600);
    assert_near(state(&space, load).y, -1.9, 0.002);
}

#[test]
fn changing_the_kind_of_jointed_sleepers_moves_nothing() {
    for kind in [BodyKind::Static, BodyKind::Kinematic] {
        let (mut space, _, [bottom, top, lone]) = bedroom(BodyKind::Static);
        space.add_joint(JointDef::new(bottom, lone, Pin::default())).unwrap();
        run(&mut space, 60);
        let before = [bottom, top, lone].map(|body| (body, state(&space, body)));
        for kinds in [[kind, BodyKind::Dynamic], [kind; 2], [BodyKind::Dynamic; 2]] {
            set_kind(&mut space, bottom, kinds[0]);
            set_kind(&mut space, lone, kinds[1]);
            for _ in 0..60 {
                space.step();
                for (body, old) in before {
                    let new = state(&space, body);
                    assert!((new.x - old.x).hypot(new.y - old.y) < 0.002, "{kinds:?}");
                }
            }
            assert_eq!(space.awake_count(), 0);
        }
    }
}

#[test]
fn a_change_of_gravity_wakes_everything() {
    let (mut space, _, boxes) = bedroom(BodyKind::Static);
    space.set_gravity(vec2(0, -10)).unwrap();
    assert_eq!(space.awake_count(), 0);
    space.set_gravity(vec2(0, 10)).unwrap();
    run(&mut space, 60);
    boxes.iter().for_each(|&body| assert_near(state(&space, body).vy, 10.0, 0.1));
}

#[test]
fn a_body_that_starts_asleep_falls_when_its_support_goes() {
    for kind in [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic] {
        let mut space = sleepy();
        let support = add(&mut space, BodyDef::new(kind), unit_box());
        let load = add(&mut space, at(0.0, 1.0), unit_box());
        [support, load].iter().for_each(|&body| space.body_mut(body).unwrap().sleep());
        run(&mut space, 10);
        assert_eq!((space.awake_count(), space.contact_count()), (0, 0));
        for change in [Command::RemoveBody(support), Command::SetPosition(support, vec2(9, 0))] {
            let mut space = space.clone();
            space.apply(change).unwrap();
            run(&mut space, 60);
            assert_eq!(state(&space, load).vy, -10.0, "{kind:?}");
        }
    }
}
