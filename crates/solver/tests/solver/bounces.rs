//! Elastic impacts, against the conservation of energy and momentum.

use crate::common::*;
use fixmunk_math::{Rng, vec2};
use fixmunk_solver::{BodyDef, BodyId, JointDef, Pivot, ShapeDef, Space};

fn ball(elasticity: f64) -> ShapeDef {
    ShapeDef::circle(num(0.5)).elasticity(num(elasticity))
}

/// The heights, over `rest`, of a body's next `count` apexes.
fn apexes(space: &mut Space, body: BodyId, rest: f64, count: usize) -> Vec<f64> {
    let (mut found, mut before) = (Vec::new(), state(space, body));
    for _ in 0..200 * count {
        space.step();
        let now = state(space, body);
        if before.vy > 0.0 && now.vy <= 0.0 && found.len() < count {
            found.push(before.y.max(now.y) - rest);
        }
        before = now;
    }
    assert_eq!(found.len(), count, "it stopped bouncing after {found:?}");
    found
}

#[test]
fn a_perfectly_elastic_body_keeps_its_height() {
    for shape in [ball(1.0), unit_box().elasticity(1)] {
        let mut space = earth();
        add_floor(&mut space);
        let body = add(&mut space, at(0.0, 5.5), shape);
        apexes(&mut space, body, 0.5, 20).into_iter().for_each(|apex| assert_near(apex, 5.0, 0.05));
    }
}

#[test]
fn a_bounce_rises_by_the_square_of_the_elasticity() {
    for elasticity in [0.3, 0.5, 0.8, 0.95] {
        for height in (0..=20).map(|step| 2.0 + 0.005 * f64::from(step)) {
            let mut space = earth();
            add_floor(&mut space);
            let body = add(&mut space, at(0.0, 0.5 + height), ball(elasticity));
            assert_near(
                apexes(&mut space, body, 0.5, 1)[0] / height,
                elasticity * elasticity,
                0.005,
            );
        }
    }
}

#[test]
fn a_bouncing_ball_comes_to_rest() {
    let mut space = earth();
    add_floor(&mut space);
    let body = add(&mut space, at(0.0, 2.5), ball(0.8));
    run(&mut space, 600);
    let end = state(&space, body);
    assert!(end.speed() < 1e-3 && (end.y - 0.5).abs() < 1e-3, "{end:?}");
}

#[test]
fn slow_drifting_bodies_bounce() {
    for (shape, speed) in [(ball(1.0), 0.1), (unit_box().elasticity(1), 0.1), (ball(1.0), 0.02)] {
        let mut space = weightless();
        let pair = [-1.0, 1.0].map(|side| {
            add(&mut space, at(0.55 * side, 0.0).velocity(xy(-speed * side, 0.0)), shape.clone())
        });
        run(&mut space, 300);
        let [left, right] = pair.map(|body| state(&space, body));
        assert_near(left.vx, -speed, 1e-3);
        assert_near(right.vx, speed, 1e-3);
    }
}

#[test]
fn newtons_cradle_passes_its_momentum_down_the_line() {
    for gap in [0.0, 0.0005, 0.01] {
        let mut space = weightless();
        let striker = add(&mut space, at(-2.03, 0.0).velocity(vec2(3, 0)), ball(1.0));
        let line: Vec<_> = (0..4)
            .map(|place| add(&mut space, at(f64::from(place) * (1.0 + gap), 0.0), ball(1.0)))
            .collect();
        run(&mut space, 60);
        assert_near(state(&space, line[3]).vx, 3.0, 0.01);
        for &body in line[..3].iter().chain([&striker]) {
            assert_near(state(&space, body).vx, 0.0, 0.01);
        }
    }
}

#[test]
fn a_body_that_lands_on_two_legs_bounces_straight() {
    let mut space = earth();
    add_floor(&mut space);
    let table = add(&mut space, at(0.0, 3.0), ball(0.8).offset(vec2(-1, 0)));
    space.add_shape(table, ball(0.8).offset(vec2(1, 0))).unwrap();
    assert_near(apexes(&mut space, table, 0.5, 1)[0], 2.5 * 0.64, 0.02);
    assert_near(state(&space, table).angle, 0.0, 0.01);
}

#[test]
fn a_ball_bounces_off_a_supported_body() {
    for hinged in [false, true] {
        let mut space = earth();
        let floor = add(&mut space, BodyDef::fixed().at(vec2(0, -1)), ShapeDef::rectangle(20, 2));
        let support = add(
            &mut space,
            at(0.0, if hinged { 1.5 } else { 0.5 }).mass(4),
            unit_box().elasticity(1),
        );
        if hinged {
            space
                .add_joint(JointDef::new(
                    floor,
                    support,
                    Pivot { anchor_a: xy(0.0, 2.5), ..Pivot::default() },
                ))
                .unwrap();
        }
        let rest = state(&space, support).y + 1.0;
        let body = add(&mut space, at(0.0, rest + 2.0).mass(1), ball(0.8));
        assert_near(apexes(&mut space, body, rest, 1)[0], 2.0 * 0.64, 0.1);
    }
}

#[test]
fn an_elastic_gas_keeps_its_energy() {
    let (mut space, mut rng) = (weightless(), Rng::new(1, 0, 0));
    for (x, y) in [(11, 0), (-11, 0), (0, 11), (0, -11)] {
        let wall = if x == 0 { ShapeDef::rectangle(24, 2) } else { ShapeDef::rectangle(2, 24) };
        add(&mut space, BodyDef::fixed().at(vec2(x, y)), wall.elasticity(1));
    }
    for index in 0..81 {
        let mut speed = || rng.fx_in(num(-8.0)..num(8.0));
        let body = BodyDef::dynamic()
            .at(vec2(index % 9 * 2 - 8, index / 9 * 2 - 8))
            .velocity(vec2(speed(), speed()));
        add(&mut space, body, if index % 2 == 0 { ball(1.0) } else { unit_box().elasticity(1) });
    }
    let energy =
        |space: &Space| space.bodies().map(|body| body.kinetic_energy().to_f64()).sum::<f64>();
    let start = energy(&space);
    run(&mut space, 600);
    assert_near(energy(&space) / start, 1.0, 0.03);
}
