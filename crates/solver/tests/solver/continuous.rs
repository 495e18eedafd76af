//! Nothing tunnels, and nothing is hit that was never touched.

use crate::common::*;
use fixmunk_math::{Fx, Rng, vec2, wide_vec2};
use fixmunk_solver::{BodyDef, Event, ShapeDef, Space};

fn begins(space: &Space) -> usize {
    space.events().iter().filter(|event| matches!(event, Event::Begin { .. })).count()
}

/// Runs for `ticks`, and counts the begin events.
fn count_begins(space: &mut Space, ticks: u32) -> usize {
    (0..ticks).map(|_| (space.step(), begins(space)).1).sum()
}

fn bullet() -> ShapeDef {
    ShapeDef::circle(num(0.1))
}

#[test]
fn two_fast_bodies_meet_head_on() {
    for start in [3.0, 7.3, 10.0, 11.9] {
        let mut space = weightless();
        let pair = [-1.0, 1.0].map(|side| {
            add(
                &mut space,
                at(start * side, 0.0).velocity(xy(-200.0 * side, 0.0)),
                bullet().elasticity(1),
            )
        });
        let mut count = 0;
        for _ in 0..10 {
            count += count_begins(&mut space, 1);
            assert!(state(&space, pair[0]).x < state(&space, pair[1]).x);
        }
        assert_eq!(count, 1);
        assert_near(state(&space, pair[0]).vx, -200.0, 0.01);
        assert_near(state(&space, pair[1]).x, 200.0 / 6.0 - start + 0.2, 0.01);
    }
}

#[test]
fn a_box_is_not_hammered_through_a_segment() {
    let mut space = weightless();
    add(&mut space, BodyDef::fixed(), ShapeDef::segment(vec2(0, -5), vec2(0, 5)));
    let body = add(&mut space, at(-0.5, 0.0), unit_box());
    for _ in 0..60 {
        space.body_mut(body).unwrap().apply_impulse(wide_vec2(200, 0));
        space.step();
        assert!(state(&space, body).x < -0.2, "{:?}", state(&space, body));
    }
    space.body_mut(body).unwrap().apply_impulse(wide_vec2(-1, 0));
    run(&mut space, 60);
    let end = state(&space, body);
    assert!(end.x < -1.0 && (end.vx + 1.0).abs() < 0.05, "{end:?}");
}

#[test]
fn a_fast_rotor_strikes_a_crate() {
    for degrees in [40.0_f64, 52.0, 97.0, 133.0] {
        let mut space = weightless();
        add(
            &mut space,
            BodyDef::kinematic().spin(num(900_f64.to_radians())),
            ShapeDef::rectangle(20, num(0.2)),
        );
        let (sin, cos) = degrees.to_radians().sin_cos();
        let body =
            add(&mut space, at(9.0 * cos, 9.0 * sin), ShapeDef::rectangle(num(0.6), num(0.6)));
        run(&mut space, (degrees / 15.0) as u32 + 2);
        let end = state(&space, body);
        assert!(end.vy * cos - end.vx * sin > 100.0, "{degrees}°: {end:?}");
    }
}

#[test]
fn a_near_miss_is_no_hit() {
    for shape in [bullet(), ShapeDef::rectangle(num(0.2), num(0.2))] {
        let mut space = weightless();
        add(&mut space, BodyDef::fixed(), unit_box());
        let body = add(&mut space, at(-7.0, 0.61).velocity(vec2(200, 0)), shape);
        assert_eq!(count_begins(&mut space, 10), 0);
        assert_eq!(state(&space, body).vx, 200.0);
    }
}

#[test]
fn nothing_behind_a_wall_is_hit() {
    let mut space = weightless();
    add(&mut space, BodyDef::fixed(), ShapeDef::segment(vec2(0, -5), vec2(0, 5)));
    add(&mut space, at(0.7, 0.0), unit_box());
    add(&mut space, BodyDef::fixed().at(xy(2.0, 0.0)), unit_box().sensor());
    add(&mut space, at(-1.0, 0.0).velocity(vec2(300, 0)), bullet());
    assert_eq!(count_begins(&mut space, 10), 1);
}

#[test]
fn nothing_behind_a_heavy_body_is_hit() {
    for (mass, is_shielded) in [(1000.0, true), (0.001, false)] {
        let mut space = weightless();
        add(&mut space, at(0.0, 0.0).mass(num(mass)), unit_box());
        let behind = add(&mut space, at(2.0, 0.0), unit_box());
        add(&mut space, at(-1.0, 0.0).velocity(vec2(300, 0)), bullet());
        assert_eq!(count_begins(&mut space, 2) == 1, is_shielded);
        assert_eq!(state(&space, behind).vx == 0.0, is_shielded);
    }
}

#[test]
fn a_fast_body_trips_a_thin_sensor() {
    let mut space = weightless();
    add(&mut space, BodyDef::fixed(), ShapeDef::segment(vec2(0, -5), vec2(0, 5)).sensor());
    add(&mut space, at(-8.0, 0.0).velocity(vec2(300, 0)), bullet());
    assert_eq!(count_begins(&mut space, 10), 1);
    assert_eq!(space.contact_count(), 0);
}

#[test]
fn a_body_kicked_within_a_tick_meets_what_is_in_its_way() {
    for sensor in [false, true] {
        let mut space = weightless();
        let wall = ShapeDef { sensor, ..ShapeDef::segment(vec2(1, -5), vec2(1, 5)) };
        add(&mut space, BodyDef::fixed(), wall);
        let struck = add(&mut space, at(0.0, 0.0), bullet().elasticity(1));
        add(&mut space, at(-0.5, 0.0).velocity(vec2(150, 0)), bullet().elasticity(1));
        assert!(count_begins(&mut space, 5) >= 2);
        assert_eq!(state(&space, struck).x > 1.0, sensor);
    }
}

#[test]
fn nothing_leaves_a_room_of_segments() {
    for seed in 0..6 {
        let (mut space, mut rng) = (earth(), Rng::new(seed, 0, 0));
        let room = space.add_body(BodyDef::fixed()).unwrap();
        let corners = [vec2(-5, -5), vec2(5, -5), vec2(5, 5), vec2(-5, 5)];
        for index in 0..4 {
            space
                .add_shape(
                    room,
                    ShapeDef::segment(corners[index], corners[(index + 1) % 4])
                        .elasticity(1)
                        .friction(1),
                )
                .unwrap();
        }
        for index in 0..25 {
            let mut within = |most: f64| rng.fx_in(num(-most)..num(most));
            let body = BodyDef::dynamic().at(vec2(index % 5 - 2, index / 5 - 2) * num(1.8));
            let shape = match index % 3 {
                0 => bullet(),
                1 => ShapeDef::rectangle(num(0.3), num(0.3)),
                _ => ShapeDef::rectangle(num(1.2), num(0.1)),
            };
            let body = body.velocity(vec2(within(200.0), within(200.0))).spin(within(40.0));
            add(
                &mut space,
                body,
                shape.elasticity(Fx::from_ratio(seed as i32, 5)).friction(num(0.3)),
            );
        }
        for tick in 0..300 {
            space.step();
            for body in space.bodies() {
                assert!(
                    body.position().x.abs().max(body.position().y.abs()) < 5.into(),
                    "seed {seed}, tick {tick}: {body:?}"
                );
            }
        }
    }
}
