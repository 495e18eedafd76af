//! Resting, sliding and rolling contacts, against the laws of mechanics.

use crate::common::*;
use fixmunk_math::{Angle, Rot, vec2, wide, wide_vec2};
use fixmunk_solver::{BodyDef, BodyId, Settings, ShapeDef, Space};

#[test]
fn a_free_fall_follows_the_parabola() {
    let mut space = earth();
    let ball = add(&mut space, at(0.0, 0.0).velocity(vec2(1, 0)), ShapeDef::circle(1));
    run(&mut space, 60);
    let end = state(&space, ball);
    assert_eq!((end.x, end.vy), (1.0, -10.0));
    // Semi-implicit Euler in 240 substeps falls by 5 · (1 + 1/240).
    assert_near(end.y, -5.0 * 241.0 / 240.0, 1e-4);
}

#[test]
fn weak_gravity_is_not_rounded_away() {
    let mut space = Space::new(Settings { gravity: xy(0.0, -0.1), ..Settings::default() }).unwrap();
    let ball = add(&mut space, at(0.0, 0.0), ShapeDef::circle(1));
    run(&mut space, 600);
    assert_near(state(&space, ball).vy, -1.0, 1e-4);
}

#[test]
fn damping_ends_at_exactly_zero_in_both_directions() {
    let mut space = Space::new(Settings { damping: num(0.5), ..Settings::default() }).unwrap();
    let bodies = [1, -1].map(|sign| {
        let body = at(0.0, 5.0 * f64::from(sign)).velocity(vec2(sign, 0)).spin(sign);
        add(&mut space, body, unit_box())
    });
    run(&mut space, 60);
    assert_near(state(&space, bodies[0]).vx, 0.5, 1e-3);
    run(&mut space, 1200);
    let [right, left] = bodies.map(|body| state(&space, body));
    assert_eq!((right.vx, right.spin, left.vx, left.spin), (0.0, 0.0, 0.0, 0.0));
    assert_eq!((right.x, right.angle), (-left.x, -left.angle));
}

#[test]
fn a_large_impulse_moves_a_large_mass() {
    let mut space = weightless();
    let body = add(&mut space, at(0.0, 0.0).mass(10_000), unit_box());
    space.body_mut(body).unwrap().apply_impulse(wide_vec2(10_000, 0));
    space.step();
    assert_near(state(&space, body).vx, 1.0, 1e-3);
}

#[test]
fn large_circles_touch_only_when_they_overlap() {
    for (distance, expected) in [(199.0, Some(-1.0)), (201.0, None)] {
        let mut space = weightless();
        add(&mut space, BodyDef::kinematic(), ShapeDef::circle(100));
        add(&mut space, BodyDef::fixed().at(xy(distance, 0.0)), ShapeDef::circle(100));
        space.step();
        let point = space.arbiters().flat_map(|arbiter| arbiter.points()).next();
        assert_eq!(point.map(|point| point.distance.to_f64()), expected);
    }
}

fn top_of_heavy_on_light(mass: i32, substeps: u32) -> State {
    let mut space = Space::new(Settings { substeps, ..earth_settings() }).unwrap();
    add_floor(&mut space);
    add(&mut space, at(0.0, 0.5), unit_box().friction(num(0.6)));
    let top = add(&mut space, at(0.0, 1.5).mass(mass), unit_box().friction(1));
    run(&mut space, 600);
    state(&space, top)
}

#[test]
fn a_light_box_bears_a_heavy_one() {
    for (mass, substeps, least) in [(100, 4, 1.42), (1000, 8, 1.3)] {
        let top = top_of_heavy_on_light(mass, substeps);
        assert!(top.y > least && top.speed() < 0.01, "{mass} kg: {top:?}");
    }
}

#[test]
fn a_tower_of_offset_boxes_stands() {
    for (height, offset) in [(20, 0.01), (20, 0.0), (15, 0.05), (20, 0.02)] {
        let mut space = earth();
        add_floor(&mut space);
        let boxes: Vec<_> = (0..height)
            .map(|level| {
                let body = at(offset * f64::from(level % 2), 0.5 + f64::from(level));
                add(&mut space, body, unit_box().friction(num(0.775)))
            })
            .collect();
        run(&mut space, 2000);
        let top = state(&space, boxes[height as usize - 1]);
        assert!(
            top.y > f64::from(height) - 0.6 && top.x.abs() < 0.2,
            "{height}, {offset}: {top:?}"
        );
    }
}

/// A body that rests on a slope which falls to the right.
fn on_slope(degrees: i32, shape: ShapeDef) -> (Space, BodyId) {
    let mut space = earth();
    let angle = -Angle::from_degrees(degrees.into());
    let ground = ShapeDef::rectangle(400, 2).offset(vec2(0, -1)).friction(1);
    add(&mut space, BodyDef::fixed().angle(angle), ground);
    let position = Rot::from_angle(angle).rotate(xy(0.0, 0.5));
    let body =
        add(&mut space, BodyDef::dynamic().at(position).angle(angle), shape.friction(num(0.6)));
    (space, body)
}

#[test]
fn a_box_does_not_creep_down_a_slope() {
    for degrees in [5, 13, 20, 28] {
        let (mut space, body) = on_slope(degrees, unit_box());
        let start = state(&space, body);
        run(&mut space, 3600);
        let end = state(&space, body);
        assert!(
            (end.x - start.x).hypot(end.y - start.y) < 1e-3,
            "{degrees}°: {start:?} to {end:?}"
        );
    }
}

#[test]
fn a_box_slides_down_a_steep_slope_at_the_analytic_rate() {
    let (mut space, body) = on_slope(40, unit_box());
    run(&mut space, 120);
    let (sin, cos) = 40_f64.to_radians().sin_cos();
    assert_near(state(&space, body).speed(), 20.0 * (sin - 0.6 * cos), 0.01);
}

#[test]
fn a_disc_rolls_down_a_slope_at_the_analytic_rate() {
    let (mut space, body) = on_slope(30, ShapeDef::circle(num(0.5)));
    run(&mut space, 180);
    let end = state(&space, body);
    assert_near(end.speed(), 10.0, 0.1);
    assert_near(end.spin, -20.0, 0.2);
}

#[test]
fn a_small_wheel_rolls_fast_without_slipping() {
    let mut space = earth();
    add_floor(&mut space);
    let body = at(-150.0, 0.1).velocity(vec2(20, 0)).spin(-200);
    let wheel = add(&mut space, body, ShapeDef::circle(num(0.1)).friction(1));
    run(&mut space, 600);
    let end = state(&space, wheel);
    assert_near(end.vx, 20.0, 0.05);
    assert_near(end.spin * 0.1, -end.vx, 0.05);
}

#[test]
fn overlapping_boxes_part_gently() {
    for (x, y) in [(0.5, 0.0), (0.0, 0.5), (0.1, 0.0)] {
        let mut space = weightless();
        let boxes = [at(0.0, 0.0), at(x, y)].map(|body| add(&mut space, body, unit_box()));
        run(&mut space, 120);
        let [a, b] = boxes.map(|body| state(&space, body));
        assert!(
            (b.x - a.x).hypot(b.y - a.y) > 0.99 && a.speed().max(b.speed()) < 0.05,
            "{a:?} {b:?}"
        );
    }
}

#[test]
fn an_inelastic_box_does_not_rebound() {
    for (speed, most) in [(30, 0.4), (200, 1.0)] {
        for height in [3.0, 3.2, 3.77, 4.4, 5.1, 5.9] {
            let mut space = earth();
            add_floor(&mut space);
            let body = add(&mut space, at(0.0, height).velocity(vec2(0, -speed)), unit_box());
            for _ in 0..60 {
                space.step();
                let now = state(&space, body);
                assert!(now.vy < most && now.y > 0.4, "{speed} m/s from {height}: {now:?}");
            }
        }
    }
}

#[test]
fn a_conveyor_carries_a_box() {
    let mut space = earth();
    let belt = ShapeDef::rectangle(100, 2).friction(1).surface_velocity(vec2(2, 0));
    add(&mut space, BodyDef::fixed().at(vec2(0, -1)), belt);
    let body = add(&mut space, at(0.0, 0.5), unit_box().friction(num(0.5)));
    run(&mut space, 12);
    assert_near(state(&space, body).vx, 1.0, 0.02);
    run(&mut space, 60);
    assert_near(state(&space, body).vx, 2.0, 1e-3);
}

/// A pyramid of `rows` boxes of side `unit`, and its top box.
fn pyramid(rows: i32, unit: i32, density: fixmunk_math::Wide) -> (Space, BodyId) {
    let settings =
        Settings { gravity: vec2(0, -9 * unit), length_unit: unit.into(), ..Settings::default() };
    let mut space = Space::new(settings).unwrap();
    add(
        &mut space,
        BodyDef::fixed().at(vec2(0, -unit)),
        ShapeDef::rectangle(200 * unit, 2 * unit).friction(1),
    );
    let places = (0..rows).flat_map(|row| {
        (0..rows - row).map(move |column| (2 * column + row - rows + 1, 2 * row + 1))
    });
    let shape = ShapeDef::rectangle(unit, unit).friction(num(0.775)).density(density);
    let boxes = places.map(|(x, y)| {
        add(&mut space, BodyDef::dynamic().at(vec2(x * unit, y * unit) / 2), shape.clone())
    });
    let top = boxes.last().unwrap();
    (space, top)
}

#[test]
fn pyramids_stand() {
    for (rows, most_sinking) in [(20, 0.03), (100, 0.73)] {
        let (mut space, top) = pyramid(rows, 1, wide!(1));
        run(&mut space, 400);
        let end = state(&space, top);
        assert!(
            end.x.abs() < 0.05 && f64::from(rows) - 0.5 - end.y < most_sinking && end.speed() < 0.1,
            "{end:?}"
        );
    }
}

#[test]
fn only_the_ratios_of_masses_matter() {
    let ends = [wide!(0.0001), wide!(1), wide!(100000)].map(|density| {
        let (mut space, _) = pyramid(6, 1, density);
        run(&mut space, 100);
        space.bodies().map(|body| (body.position(), body.angle())).collect::<Vec<_>>()
    });
    assert!(ends[0] == ends[1] && ends[1] == ends[2]);
}

#[test]
fn a_pile_in_pixels_behaves_like_its_twin_in_metres() {
    let [metres, pixels] = [1, 100].map(|unit| {
        let (mut space, _) = pyramid(12, unit, wide!(1));
        let ball = BodyDef::dynamic().at(vec2(0, 15 * unit));
        add(&mut space, ball, ShapeDef::circle(num(0.4) * unit).friction(1));
        run(&mut space, 120);
        let scaled = |body: fixmunk_solver::Body| (body.position() / unit, body.velocity() / unit);
        space.bodies().map(scaled).collect::<Vec<_>>()
    });
    for (metres, pixels) in metres.into_iter().zip(pixels) {
        assert!(
            metres.0.distance(pixels.0) < num(0.005) && metres.1.distance(pixels.1) < num(0.02),
            "{metres:?} {pixels:?}"
        );
    }
}

#[test]
fn rearranging_many_contacts_in_memory_changes_no_result() {
    let mut space =
        Space::new(Settings { sleep_after: Some(num(0.1)), ..earth_settings() }).unwrap();
    add_floor(&mut space);
    for index in 0..6000 {
        let (column, row) = (f64::from(index % 300), f64::from(index / 300));
        add(
            &mut space,
            at(1.02 * column - 153.0 + 0.3 * (row % 2.0), 0.5 + 1.1 * row),
            ShapeDef::circle(num(0.5)),
        );
    }
    // A copy from bytes has its contacts in other slots, and rearranges them on other ticks.
    for _ in 0..6 {
        let mut copy = Space::from_bytes(&space.to_bytes()).unwrap();
        run(&mut space, 30);
        run(&mut copy, 30);
        assert_eq!(space.checksum(), copy.checksum());
    }
    assert!(space.contact_count() > 8000);
}
