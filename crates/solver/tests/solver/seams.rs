//! Flush shapes act as one surface.

use crate::common::*;
use fixmunk_math::{Angle, Rot, vec2, wide_vec2};
use fixmunk_solver::{BodyDef, Moment, ShapeDef, Space};

/// A level surface at y = 0 from x = −2 on, made of `count` pieces in one of several ways.
fn add_surface(space: &mut Space, style: &str, size: f64, count: i32) {
    let owner = space
        .add_body(if style == "kinematic" { BodyDef::kinematic() } else { BodyDef::fixed() })
        .unwrap();
    let tile = ShapeDef::rectangle(num(size), num(size)).elasticity(1);
    let size = num(size);
    for index in 0..count {
        let (left, centre) =
            (size * index - num(2.0), vec2(size * index - num(2.0) + size / 2, -size / 2));
        let shape = match style {
            "bodies" => {
                add(space, BodyDef::fixed().at(centre), tile.clone());
                add(space, BodyDef::fixed().at(centre - vec2(0, size)), tile.clone());
                continue;
            }
            "segments" => ShapeDef::segment(vec2(left, 0), vec2(left + size, 0)).elasticity(1),
            "capsules" => ShapeDef::segment(vec2(left, num(-0.1)), vec2(left + size, num(-0.1)))
                .radius(num(0.1))
                .elasticity(1),
            _ => tile.clone().offset(centre),
        };
        space.add_shape(owner, shape).unwrap();
    }
}

const STYLES: [&str; 5] = ["bodies", "shapes", "kinematic", "segments", "capsules"];

fn riders() -> [ShapeDef; 4] {
    [
        unit_box(),
        ShapeDef::circle(num(0.5)),
        ShapeDef::segment(xy(-0.5, 0.0), xy(0.5, 0.0)).radius(num(0.5)),
        ShapeDef::rectangle(num(0.75), num(0.75)).radius(num(0.125)),
    ]
}

#[test]
fn a_frictionless_body_slides_over_seams_undisturbed() {
    for style in STYLES {
        for (size, speed) in [(1.0, 10.0), (1.0, 0.7), (0.25, 3.0), (0.5, 47.0)] {
            for (index, rider) in riders().into_iter().enumerate() {
                let mut space = earth();
                add_surface(&mut space, style, size, 200);
                let body = add(&mut space, at(0.0, 0.5).velocity(xy(speed, 0.0)), rider);
                for tick in 0..((190.0 * size / speed * 60.0) as i32 - 30).min(1200) {
                    space.step();
                    let now = state(&space, body);
                    let steady = (now.vx / speed - 1.0).abs() < 1e-3
                        && (now.y - 0.5).abs() < 2e-3
                        && now.angle.abs() < 2e-3;
                    assert!(
                        steady && now.vy.abs() < 0.02 && now.spin.abs() < 0.03,
                        "{style} {size} rider {index} tick {tick}: {now:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_box_pushed_into_a_tiled_wall_falls_freely() {
    for force in [20, 2000] {
        let mut space = earth();
        for index in 0..50 {
            add(&mut space, BodyDef::fixed().at(vec2(1, -index)), unit_box());
        }
        let body = add(&mut space, at(0.0, 0.0), unit_box());
        for _ in 0..180 {
            space.body_mut(body).unwrap().apply_force(wide_vec2(force, 0));
            space.step();
        }
        assert_near(state(&space, body).vy, -30.0, 0.03);
    }
}

#[test]
fn a_box_slides_down_a_tiled_slope_at_the_analytic_rate() {
    let (mut space, angle) = (earth(), -Angle::from_degrees(30.into()));
    let turned = |x: f64, y: f64| Rot::from_angle(angle).rotate(xy(x, y));
    for index in 0..60 {
        add(
            &mut space,
            BodyDef::fixed().at(turned(f64::from(index), -0.5)).angle(angle),
            unit_box(),
        );
    }
    let body = add(&mut space, BodyDef::dynamic().at(turned(0.3, 0.5)).angle(angle), unit_box());
    run(&mut space, 240);
    assert_near(state(&space, body).speed(), 20.0, 0.02);
}

#[test]
fn a_body_that_lands_on_seams_keeps_its_way() {
    for style in STYLES {
        for (index, rider) in riders().into_iter().enumerate() {
            for (start, elasticity) in [(0.0, 0.0), (0.13, 0.0), (0.5, 0.7), (0.77, 0.7)] {
                let mut space = earth();
                add_surface(&mut space, style, 1.0, 40);
                let body = add(
                    &mut space,
                    at(start, 2.0).velocity(vec2(6, 0)),
                    rider.clone().elasticity(num(elasticity)),
                );
                run(&mut space, 120);
                let end = state(&space, body);
                assert!(
                    (end.vx - 6.0).abs() < 6e-3 && end.spin.abs() < 0.1,
                    "{style} rider {index} from {start}: {end:?}"
                );
            }
        }
    }
}

#[test]
fn a_box_slides_off_a_closed_outline() {
    let mut space = earth();
    let (ground, corners) =
        (space.add_body(BodyDef::fixed()).unwrap(), [(-3, 0), (0, 0), (3, 0), (3, -3), (-3, -3)]);
    for (index, &(x, y)) in corners.iter().enumerate() {
        let next = corners[(index + 1) % corners.len()];
        space.add_shape(ground, ShapeDef::segment(vec2(x, y), vec2(next.0, next.1))).unwrap();
    }
    let body =
        add(&mut space, at(-2.0, 0.5).velocity(vec2(2, 0)).moment(Moment::Infinite), unit_box());
    run(&mut space, 240);
    let end = state(&space, body);
    assert!((end.vx - 2.0).abs() < 2e-3 && end.y < -3.0, "{end:?}");
}

#[test]
fn a_real_step_still_stops_a_box() {
    let mut space = earth();
    add_surface(&mut space, "bodies", 1.0, 10);
    add(&mut space, BodyDef::fixed().at(xy(5.5, -0.48)), unit_box());
    let body =
        add(&mut space, at(0.0, 0.5).velocity(vec2(2, 0)).moment(Moment::Infinite), unit_box());
    run(&mut space, 240);
    assert_near(state(&space, body).x, 4.5, 0.01);
}
