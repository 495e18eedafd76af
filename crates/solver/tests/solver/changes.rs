//! Filters, surfaces, and changing anything between steps.

use crate::common::*;
use fixmunk_math::{Fx, Vec2, fx, vec2};
use fixmunk_solver::{
    BodyDef, BodyId, BodyKind, Filter, JointDef, JointKind, Pin, Pivot, Settings, ShapeDef,
    SimpleMotor, Slide, Space, Weld,
};

/// A box that has settled on the floor.
fn settled() -> (Space, BodyId, BodyId) {
    let mut space = earth();
    let (floor, body) =
        (add_floor(&mut space), add(&mut space, at(0.0, 0.5), unit_box().friction(1)));
    run(&mut space, 30);
    (space, floor, body)
}

#[test]
fn shapes_collide_only_if_each_filter_accepts_the_other() {
    let filter = |group, categories, mask| Filter { group, categories, mask };
    let cases = [
        (filter(0, 1, 2), filter(0, 2, 1), true),
        (filter(3, 1, 1), filter(4, 1, 1), true),
        (filter(3, 1, 1), filter(3, 1, 1), false),
        (filter(0, 1, 2), filter(0, 2, 2), false),
        (filter(0, 1, 1), filter(0, 2, 1), false),
    ];
    for (a, b, collide) in cases {
        let mut space = weightless();
        add(&mut space, at(-2.0, 0.0).velocity(vec2(4, 0)), unit_box().filter(a));
        let struck = add(&mut space, at(0.0, 0.0), unit_box().filter(b));
        run(&mut space, 60);
        assert_near(state(&space, struck).vx, if collide { 2.0 } else { 0.0 }, 0.01);
    }
}

#[test]
fn a_joint_switches_collision_off_and_on_between_its_bodies() {
    let (mut space, floor, body) = settled();
    let rope = JointDef::new(floor, body, Slide { max: fx!(99), ..Slide::default() });
    let joint = space.add_joint(rope.collide_bodies(false)).unwrap();
    run(&mut space, 12);
    assert_near(state(&space, body).vy, -2.0, 0.01);
    let mut unjoined = space.clone();
    unjoined.remove_joint(joint).unwrap();
    space.update_joint(joint, |joint| joint.collide_bodies = true).unwrap();
    for mut space in [space, unjoined] {
        run(&mut space, 60);
        assert_near(state(&space, body).y, 0.5, 0.01);
    }
}

#[test]
fn a_conveyor_carries_a_box_and_a_driven_box_walks_the_other_way() {
    for (walks, expected) in [(false, 2.0), (true, -2.0)] {
        let (mut space, floor, body) = settled();
        let shape = shape_of(&space, if walks { body } else { floor });
        let change = |shape: &mut ShapeDef| {
            (shape.surface_velocity, shape.friction) = (vec2(2, 5), Fx::HALF)
        };
        space.update_shape(shape, change).unwrap();
        run(&mut space, 60);
        assert_near(state(&space, body).vx, expected, 0.01);
        assert_near(state(&space, body).y, 0.5, 0.01);
    }
}

#[test]
fn changes_that_leave_shapes_touching_raise_no_event_and_move_nothing() {
    let (mut space, floor, body) = settled();
    let (shape, before) = (shape_of(&space, body), state(&space, body));
    for tick in 0..120 {
        match tick % 6 {
            0 => space.update_shape(shape, |shape| shape.user_data += 1).unwrap(),
            1 => space.update_body(body, |body| body.mass = Some((1 + tick * 9).into())).unwrap(),
            2 => set_kind(&mut space, floor, BodyKind::Kinematic),
            3 => set_kind(&mut space, floor, BodyKind::Static),
            4 => space.body_mut(floor).unwrap().set_position(vec2(tick, -1)).unwrap(),
            _ => space.update_shape(shape, |shape| shape.friction = Fx::HALF).unwrap(),
        }
        space.step();
        let now = state(&space, body);
        assert_eq!(space.events(), []);
        assert!(now.speed() < 0.02 && (now.y - before.y).abs() < 0.001, "{tick}: {now:?}");
    }
}

#[test]
fn a_stack_stays_still_while_the_settings_change() {
    let (mut space, ..) = settled();
    let top = add(&mut space, at(0.0, 1.5), unit_box());
    run(&mut space, 60);
    for (tick_rate, substeps, unit) in [(240, 8, 1), (30, 4, 1), (60, 4, 4), (60, 4, 1)] {
        let settings =
            Settings { tick_rate, substeps, length_unit: unit.into(), ..earth_settings() };
        space.set_settings(settings).unwrap();
        for _ in 0..tick_rate {
            space.step();
            assert_near(state(&space, top).y, 1.5, 0.01);
        }
    }
}

#[test]
fn a_shape_that_grows_lifts_its_body_and_its_mass() {
    let (mut space, _, body) = settled();
    space.update_shape(shape_of(&space, body), |shape| *shape = ShapeDef::rectangle(2, 2)).unwrap();
    run(&mut space, 60);
    assert_near(state(&space, body).y, 1.0, 0.01);
    assert_eq!(space.body(body).unwrap().mass().to_f64(), 4.0);
}

#[test]
fn adding_and_removing_a_shape_leaves_the_origin_where_it_is() {
    let mut space = weightless();
    let body = add(&mut space, at(3.0, 4.0).angle(Fx::ONE), unit_box());
    let extra = space.add_shape(body, unit_box().offset(vec2(2, 0))).unwrap();
    let place = |space: &Space| space.body(body).map(|it| (it.position(), it.center_of_gravity()));
    assert_eq!(place(&space), Ok((vec2(3, 4), Vec2::X)));
    space.remove_shape(extra).unwrap();
    assert_eq!(place(&space), Ok((vec2(3, 4), Vec2::ZERO)));
}

#[test]
fn a_body_stops_when_it_ceases_to_be_dynamic_and_flies_on_when_it_becomes_so() {
    for kind in [BodyKind::Static, BodyKind::Kinematic] {
        let mut space = earth();
        let body =
            add(&mut space, at(1.0, 2.0).velocity(Vec2::X).spin(1), unit_box().offset(Vec2::Y));
        set_kind(&mut space, body, kind);
        run(&mut space, 60);
        assert_eq!(space.body(body).unwrap().position(), vec2(1, 2));
        set_kind(&mut space, body, BodyKind::Kinematic);
        space.body_mut(body).unwrap().set_velocity(vec2(3, 0)).unwrap();
        set_kind(&mut space, body, BodyKind::Dynamic);
        run(&mut space, 60);
        assert_eq!(space.body(body).unwrap().velocity(), vec2(3, -10));
    }
}

#[test]
fn a_jointed_body_follows_an_anchor_that_is_put_somewhere_else() {
    let joints: [JointKind; 2] = [Pivot::default().into(), Weld::default().into()];
    for kind in [BodyKind::Static, BodyKind::Kinematic] {
        for joint in joints {
            let mut space = earth();
            let anchor = space.add_body(BodyDef::new(kind)).unwrap();
            let body = add(&mut space, at(0.0, 0.0), unit_box());
            space.add_joint(JointDef::new(anchor, body, joint)).unwrap();
            run(&mut space, 5);
            space.body_mut(anchor).unwrap().set_position(vec2(1, 1)).unwrap();
            run(&mut space, 60);
            assert!(
                space.body(body).unwrap().position().distance(vec2(1, 1)) < fx!(0.01),
                "{kind:?}"
            );
        }
    }
}

#[test]
fn a_joint_takes_new_parameters_and_a_new_kind() {
    let mut space = weightless();
    let (anchor, body) =
        (space.add_body(BodyDef::fixed()).unwrap(), add(&mut space, at(2.0, 0.0), unit_box()));
    let joint = space.add_joint(JointDef::new(anchor, body, SimpleMotor { rate: fx!(2) })).unwrap();
    let mut change_to = |kind: JointKind| {
        space.update_joint(joint, |joint| joint.kind = kind).unwrap();
        run(&mut space, 60);
        state(&space, body)
    };
    assert_near(change_to(SimpleMotor { rate: fx!(-3) }.into()).spin, 3.0, 1e-3);
    assert_near(change_to(Pin::default().into()).x, 2.0, 1e-3);
    assert_near(change_to(Pin { distance: Some(fx!(3)), ..Pin::default() }.into()).x, 3.0, 1e-3);
}

#[test]
fn removing_a_body_takes_its_shapes_and_joints_with_it() {
    let (mut space, floor, body) = settled();
    let other = add(&mut space, at(4.0, 0.5), unit_box());
    for (key, a, b) in [(7, body, other), (3, floor, body), (5, floor, other)] {
        space.add_joint(JointDef::new(a, b, Pin::default()).key(key)).unwrap();
    }
    let keys = |space: &Space, body| -> Vec<u64> {
        space.body(body).unwrap().joints().map(|it| it.key()).collect()
    };
    assert_eq!(keys(&space, body), [3, 7]);
    space.remove_body(body).unwrap();
    space.step();
    assert_eq!((keys(&space, other), space.shape_count(), space.joint_count()), (vec![5], 2, 1));
}
