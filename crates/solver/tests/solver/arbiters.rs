//! What an arbiter reports, against momentum, energy and geometry.

use crate::common::*;
use fixmunk_math::{Fx, Vec2, fx, vec2};
use fixmunk_solver::{BodyDef, BodyId, ContactPoint, Handlers, Settings, ShapeDef, Space};

/// What the post-solve handler of type 1 was told, in total.
#[derive(Default)]
struct Report {
    impulse: [f64; 2],
    energy: f64,
    first_points: Vec<ContactPoint>,
}

fn report(space: &mut Space, ticks: u32) -> Report {
    let (mut handlers, mut report) = (Handlers::<Report>::new(), Report::default());
    handlers.wildcard(1).post_solve(|collision, report| {
        report.impulse[0] += collision.total_impulse().x.to_f64();
        report.impulse[1] += collision.total_impulse().y.to_f64();
        report.energy += collision.energy_lost().to_f64();
        if collision.is_first_contact() {
            report.first_points.extend(collision.points());
        }
    });
    run_with(space, ticks, &handlers, &mut report);
    report
}

fn energy(space: &Space) -> f64 {
    space.bodies().map(|body| body.kinetic_energy().to_f64()).sum()
}

#[track_caller]
fn assert_at(point: Vec2, x: f64, y: f64) {
    assert!(point.distance(xy(x, y)) < fx!(0.005), "{point} is not ({x}, {y})");
}

#[test]
fn a_resting_box_reports_its_corners_and_its_weight_from_either_side() {
    for unit in [1, 100] {
        let gravity = vec2(0, -10 * unit);
        let settings = Settings { gravity, length_unit: unit.into(), ..Settings::default() };
        let mut space = Space::new(settings).unwrap();
        let floor =
            add(&mut space, BodyDef::fixed(), ShapeDef::segment(vec2(-900, 0), vec2(900, 0)));
        let standing = BodyDef::dynamic().at(vec2(3 * unit, unit)).mass(5);
        let body = add(&mut space, standing, ShapeDef::rectangle(2 * unit, 2 * unit));
        run(&mut space, 60);
        for (owner, sign) in [(body, 1), (floor, -1)] {
            let arbiter = space.body(owner).unwrap().arbiters().next().unwrap();
            assert_eq!(arbiter.parties()[0].body, owner);
            assert_at(arbiter.normal().to_vec2(), 0.0, f64::from(-sign));
            assert_near(
                arbiter.total_impulse().y.to_f64() * 60.0 / f64::from(sign * unit),
                50.0,
                0.05,
            );
            let mut points: Vec<_> = arbiter.points().collect();
            points.sort_by_key(|point| point.point_a.x);
            assert_eq!(points.len(), 2);
            for (point, x) in points.into_iter().zip([2.0, 4.0]) {
                assert_at(point.point_a / unit, x, 0.0);
                assert_at(
                    (point.point_b - point.point_a - arbiter.normal().scale(point.distance)) * 100,
                    0.0,
                    0.0,
                );
            }
        }
    }
}

#[test]
fn an_impact_reports_the_momentum_and_energy_that_it_took() {
    let scenes =
        [(0.0, 0.0, 0.0), (0.5, 0.0, 0.0), (1.0, 0.0, 0.0), (0.0, 0.6, 0.0), (0.5, 0.6, 0.5)];
    for (elasticity, aside, friction) in scenes {
        for (start, watched_key) in (0..8).zip([0, 9].into_iter().cycle()) {
            let mut space = weightless();
            let ball = ShapeDef::circle(Fx::HALF)
                .mass(2)
                .elasticity(num(elasticity))
                .friction(num(friction));
            let thrown =
                at(-1.5 - f64::from(start) / 48.0, aside).velocity(vec2(10, 0)).key(watched_key);
            let thrown = add(&mut space, thrown, ball.collision_type(1));
            add(
                &mut space,
                at(0.0, 0.0).key(5),
                ShapeDef::circle(Fx::HALF).mass(6).elasticity(1).friction(1),
            );
            let (before, told) = (energy(&space), report(&mut space, 20));
            let end = state(&space, thrown);
            assert_near(told.impulse[0], 2.0 * (end.vx - 10.0), 0.02);
            assert_near(told.impulse[1], 2.0 * end.vy, 0.02);
            assert_near(told.energy, before - energy(&space), 0.03 * before);
        }
    }
}

#[test]
fn sliding_reports_the_energy_that_friction_takes() {
    let mut space = earth();
    add_floor(&mut space);
    add(
        &mut space,
        at(0.0, 0.5).velocity(vec2(10, 0)),
        unit_box().friction(Fx::HALF).collision_type(1),
    );
    let told = report(&mut space, 60);
    assert_near(told.impulse[0], -5.0, 0.02);
    assert_near(told.energy, 50.0 - 12.5, 0.1);
}

fn glancing_shot() -> (Space, BodyId) {
    let mut space = weightless();
    add_floor(&mut space);
    let ball = ShapeDef::circle(fx!(0.1)).elasticity(1).collision_type(1);
    let ball = add(&mut space, at(0.0, 0.3).velocity(vec2(240, -24)), ball);
    (space, ball)
}

#[test]
fn handlers_are_told_where_a_fast_body_strikes_and_not_where_it_is() {
    let (mut handlers, mut points) = (Handlers::<Vec<ContactPoint>>::new(), Vec::new());
    handlers.pair(0, 1).begin(|collision, points| {
        assert_at(collision.normal().to_vec2(), 0.0, 1.0);
        points.extend(collision.points());
        true
    });
    run_with(&mut glancing_shot().0, 2, &handlers, &mut points);
    points.extend(report(&mut glancing_shot().0, 2).first_points);
    assert_eq!(points.len(), 2);
    points.iter().flat_map(|it| [it.point_a, it.point_b]).for_each(|it| assert_at(it, 2.0, 0.0));
}

#[test]
fn between_steps_the_points_lie_on_the_shapes() {
    let (mut space, ball) = glancing_shot();
    space.step();
    let (point, end) =
        (space.arbiters().next().unwrap().points().next().unwrap(), state(&space, ball));
    assert_at(point.point_a, end.x, end.y - 0.1);
    assert_at(point.point_b, end.x, 0.0);
}

#[test]
fn the_first_post_solve_has_the_whole_impulse_of_an_impact() {
    let mut handlers = Handlers::<Vec<f64>>::new();
    handlers.default_handler().post_solve(|collision, impulses| {
        impulses.extend(collision.is_first_contact().then(|| collision.total_impulse().y.to_f64()));
    });
    for shape in [unit_box(), ShapeDef::circle(Fx::HALF).mass(1)] {
        let mut impulses = Vec::new();
        // From 0 it would arrive as a tick ends, and get its impulse in the next.
        for start in 1..=100 {
            let mut space = weightless();
            add_floor(&mut space);
            add(
                &mut space,
                at(0.0, 1.0 + f64::from(start) / 607.0).velocity(vec2(0, -10)),
                shape.clone(),
            );
            run_with(&mut space, 9, &handlers, &mut impulses);
        }
        assert_eq!(impulses.len(), 100);
        assert!(impulses.iter().all(|impulse| (impulse - 10.0).abs() < 0.5), "{impulses:.1?}");
    }
}
