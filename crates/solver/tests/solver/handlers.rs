//! Which handlers run, in what order, and what their answers do.

use std::assert_matches;

use crate::common::*;
use fixmunk_math::{Fx, fx, vec2, wide_vec2};
use fixmunk_solver::{
    BodyDef, BodyId, Collision, Command, Error, Handler, Handlers, ShapeDef, Space,
};

type Log = Vec<(&'static str, [u32; 2])>;

fn types(collision: &Collision) -> [u32; 2] {
    collision.parties().map(|party| party.collision_type)
}

fn log_begin(handler: Handler<Log>, name: &'static str) {
    handler.begin(move |collision, log| {
        log.push((name, types(collision)));
        true
    });
}

/// What is logged when shapes of two types meet. It must be the same for either order of keys.
fn log_of(handlers: &Handlers<Log>, [a, b]: [u32; 2]) -> Log {
    let [forwards, backwards] = [[a, b], [b, a]].map(|types| {
        let (mut space, mut log) = (weightless(), Log::new());
        add(&mut space, at(0.0, 0.0), unit_box().collision_type(types[0]));
        add(&mut space, at(1.0, 0.0), unit_box().collision_type(types[1]));
        run_with(&mut space, 1, handlers, &mut log);
        log
    });
    assert_eq!(forwards, backwards);
    forwards
}

/// A box of type 1 that rests on the floor.
fn box_on_floor(body: BodyDef) -> (Space, BodyId) {
    let mut space = earth();
    add_floor(&mut space);
    let body = add(&mut space, body.at(xy(0.0, 0.5)), unit_box().collision_type(1));
    (space, body)
}

#[test]
fn a_pair_handler_beats_wildcards_which_beat_the_default() {
    let mut handlers = Handlers::new();
    log_begin(handlers.pair(2, 1), "pair");
    log_begin(handlers.pair(1, 1), "twins");
    log_begin(handlers.wildcard(1), "one");
    log_begin(handlers.wildcard(3), "three");
    log_begin(handlers.default_handler(), "default");
    assert_eq!(log_of(&handlers, [1, 2]), [("pair", [2, 1])]);
    assert_eq!(log_of(&handlers, [1, 1]), [("twins", [1, 1])]);
    assert_eq!(log_of(&handlers, [3, 2]), [("three", [3, 2])]);
    assert_eq!(log_of(&handlers, [3, 1]), [("one", [1, 3]), ("three", [3, 1])]);
    assert_eq!(log_of(&handlers, [3, 3]), [("three", [3, 3]); 2]);
    assert_eq!(log_of(&handlers, [2, 2]), [("default", [2, 2])]);
}

#[test]
fn handlers_for_both_orders_of_a_pair_both_run() {
    let mut handlers = Handlers::new();
    log_begin(handlers.pair(2, 1), "backwards");
    log_begin(handlers.pair(1, 2), "forwards");
    assert_eq!(log_of(&handlers, [1, 2]), [("forwards", [1, 2]), ("backwards", [2, 1])]);
}

#[test]
fn a_stage_that_a_pair_handler_lacks_falls_to_the_wildcard() {
    let mut handlers = Handlers::<Log>::new();
    log_begin(handlers.pair(1, 2), "begin");
    handlers.wildcard(2).post_solve(|collision, log| log.push(("post", types(collision))));
    assert_eq!(log_of(&handlers, [1, 2]), [("begin", [1, 2]), ("post", [2, 1])]);
}

/// Spells out the stages that run, with capitals on a first contact.
fn spelling(begin: bool, pre_solve: fn(&mut Collision) -> bool) -> Handlers<String> {
    fn spell(letter: char, collision: &Collision, log: &mut String) {
        log.push(if collision.is_first_contact() { letter.to_ascii_uppercase() } else { letter });
    }
    let mut handlers = Handlers::new();
    handlers
        .wildcard(1)
        .begin(move |collision, log| {
            spell('b', collision, log);
            begin
        })
        .pre_solve(move |collision, log| {
            spell('p', collision, log);
            pre_solve(collision)
        })
        .post_solve(|collision, log| spell('q', collision, log))
        .separate(|collision, log| spell('s', collision, log));
    handlers
}

#[test]
fn the_stages_run_in_order_on_every_tick_of_a_contact() {
    let ((mut space, body), handlers) =
        (box_on_floor(BodyDef::dynamic()), spelling(true, |_| true));
    let mut log = String::new();
    run_with(&mut space, 3, &handlers, &mut log);
    space.body_mut(body).unwrap().set_position(vec2(0, 5)).unwrap();
    run_with(&mut space, 3, &handlers, &mut log);
    assert_eq!(log, "BPQpqpqs");
}

#[test]
fn a_sensor_gets_every_stage_but_post_solve() {
    let ((mut space, body), mut log) = (box_on_floor(BodyDef::dynamic()), String::new());
    space.update_shape(shape_of(&space, body), |shape| shape.sensor = true).unwrap();
    run_with(&mut space, 3, &spelling(true, |_| true), &mut log);
    assert_eq!(log, "BPpp");
}

#[test]
fn an_ignored_pair_passes_through_until_it_parts_and_then_meets_afresh() {
    let ignore = |collision: &mut Collision| {
        collision.ignore();
        true
    };
    for (handlers, spelt) in [(spelling(false, |_| true), "Bs"), (spelling(true, ignore), "BPs")] {
        let ((mut space, body), mut log) = (box_on_floor(BodyDef::dynamic()), String::new());
        run_with(&mut space, 60, &handlers, &mut log);
        assert_eq!((&*log, state(&space, body).vy), (spelt, -10.0));
        space.body_mut(body).unwrap().set_position(vec2(0, 1)).unwrap();
        run(&mut space, 60);
        assert_near(state(&space, body).y, 0.5, 0.01);
    }
}

#[test]
fn a_refused_pre_solve_skips_exactly_one_tick() {
    let ((mut space, body), mut log) = (box_on_floor(BodyDef::dynamic()), String::new());
    run(&mut space, 60);
    run_with(&mut space, 1, &spelling(true, |_| false), &mut log);
    assert_near(state(&space, body).vy, -10.0 / 60.0, 1e-3);
    run_with(&mut space, 1, &spelling(true, |_| true), &mut log);
    assert_near(state(&space, body).vy, 0.0, 0.01);
    assert_eq!(log, "ppq");
}

#[test]
fn a_bullet_that_one_wall_lets_through_is_stopped_by_the_next() {
    for handlers in [spelling(false, |_| true), spelling(true, |_| false)] {
        let mut space = weightless();
        let bullet =
            add(&mut space, at(-1.0, 0.0).velocity(vec2(200, 0)), ShapeDef::circle(fx!(0.1)));
        for (x, collision_type) in [(0, 1), (1, 2)] {
            let wall = ShapeDef::segment(vec2(x, -5), vec2(x, 5)).collision_type(collision_type);
            add(&mut space, BodyDef::fixed(), wall);
        }
        run_with(&mut space, 3, &handlers, &mut String::new());
        assert_near(state(&space, bullet).x, 0.9, 0.06);
    }
}

fn adjusting(adjust: fn(&mut Collision)) -> Handlers {
    let mut handlers = Handlers::new();
    handlers.wildcard(1).pre_solve(move |collision, ()| {
        adjust(collision);
        true
    });
    handlers
}

#[test]
fn friction_from_pre_solve_lasts_only_while_it_is_set() {
    let (mut space, body) = box_on_floor(BodyDef::dynamic().velocity(vec2(10, 0)));
    run_with(&mut space, 60, &adjusting(|collision| collision.set_friction(fx!(0.3))), &mut ());
    assert_near(state(&space, body).vx, 7.0, 0.02);
    run(&mut space, 60);
    assert_near(state(&space, body).vx, 7.0, 0.02);
}

#[test]
fn elasticity_from_pre_solve_acts_on_the_first_impulse() {
    for start in 0..16 {
        let mut space = weightless();
        add_floor(&mut space);
        let falling = at(0.0, 1.0 + f64::from(start) / 48.0).velocity(vec2(0, -20));
        let ball = add(&mut space, falling, ShapeDef::circle(Fx::HALF).collision_type(1));
        run_with(
            &mut space,
            6,
            &adjusting(|collision| collision.set_elasticity(Fx::HALF)),
            &mut (),
        );
        assert_near(state(&space, ball).vy, 10.0, 0.01);
    }
}

#[test]
fn surface_velocity_from_pre_solve_is_that_of_the_handlers_second_shape() {
    for (order, expected) in [([1, 0], 2.0), ([0, 1], -2.0)] {
        let ((mut space, body), mut handlers) = (box_on_floor(BodyDef::dynamic()), Handlers::new());
        handlers.pair(order[0], order[1]).pre_solve(|collision, ()| {
            collision.set_friction(Fx::HALF);
            collision.set_surface_velocity(vec2(2, 0));
            collision.surface_velocity() == vec2(2, 0)
        });
        run_with(&mut space, 60, &handlers, &mut ());
        assert_near(state(&space, body).vx, expected, 0.01);
    }
}

#[test]
fn deferred_changes_wait_for_the_end_of_the_tick_and_keep_their_order() {
    let ((mut space, body), mut handlers) = (box_on_floor(BodyDef::dynamic()), Handlers::new());
    handlers
        .wildcard(1)
        .begin(move |collision, ()| {
            collision.defer(Command::SetVelocity(body, vec2(1, 0)));
            collision.defer(Command::ApplyImpulse(body, wide_vec2(2, 0)));
            collision.defer(Command::AddBody(at(9.0, 9.0), vec![unit_box()]));
            true
        })
        .post_solve(|collision, ()| assert_eq!(collision.space().body_count(), 2));
    run_with(&mut space, 1, &handlers, &mut ());
    assert_eq!((state(&space, body).vx, space.body_count(), space.shape_count()), (3.0, 3, 3));
}

#[test]
fn a_refused_deferred_change_is_reported_and_the_others_are_made() {
    let ((mut space, body), mut handlers) = (box_on_floor(BodyDef::dynamic()), Handlers::new());
    handlers.wildcard(1).post_solve(move |collision, ()| {
        collision.defer(Command::AddBody(at(9.0, 9.0), vec![unit_box(), ShapeDef::circle(0)]));
        collision.defer(Command::RemoveBody(body));
    });
    let refused = space.step_with(&handlers, &mut ());
    assert_matches!(refused, Err(Error::OutOfRange { field: "radius", .. }));
    assert_eq!((space.tick(), space.body_count(), space.shape_count()), (1, 1, 1));
}

#[test]
fn handlers_that_only_watch_change_no_bit() {
    let (mut watched, _) = box_on_floor(BodyDef::dynamic().spin(3));
    for level in 1..6 {
        let shape = unit_box().collision_type(1).friction(Fx::HALF).elasticity(Fx::HALF);
        add(&mut watched, at(0.2 * f64::from(level), 2.0 * f64::from(level)), shape);
    }
    let mut alone = watched.clone();
    run_with(&mut watched, 200, &spelling(true, |_| true), &mut String::new());
    run(&mut alone, 200);
    assert_eq!(watched.checksum(), alone.checksum());
}
