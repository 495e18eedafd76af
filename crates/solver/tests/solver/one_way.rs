//! Shapes that are solid from one side.

use crate::common::*;
use fixmunk_math::{Fx, Vec2, fx, vec2};
use fixmunk_solver::{BodyDef, BodyKind, Moment, ShapeDef};

/// Platforms of this width whose tops are at y = 0.
fn platforms(width: i32) -> [ShapeDef; 3] {
    let half = Fx::from(width) / 2;
    let slab = |depth: Fx| ShapeDef::rectangle(width, depth).offset(vec2(0, -depth / 2));
    [slab(Fx::ONE), slab(fx!(0.1)), ShapeDef::segment(vec2(-half, 0), vec2(half, 0))]
        .map(|shape| shape.one_way(Vec2::Y))
}

/// Shapes that reach half a metre below their origins.
fn riders() -> [ShapeDef; 3] {
    let capsule = ShapeDef::segment(xy(0.0, -0.2), xy(0.0, 0.2)).radius(fx!(0.3));
    [unit_box(), ShapeDef::circle(Fx::HALF), capsule]
}

fn pairings(width: i32) -> impl Iterator<Item = (ShapeDef, ShapeDef)> {
    platforms(width)
        .into_iter()
        .flat_map(|platform| riders().map(|rider| (platform.clone(), rider)))
}

#[test]
fn a_body_passes_from_below_and_then_lands() {
    for (platform, rider) in pairings(10) {
        for (speed, kind) in [(8, BodyKind::Kinematic), (60, BodyKind::Static)] {
            let mut space = earth();
            add(&mut space, BodyDef::new(kind), platform.clone());
            let body = at(0.0, -2.3).velocity(vec2(0, speed)).moment(Moment::Infinite);
            let body = add(&mut space, body, rider.clone());
            run(&mut space, 6 * speed as u32);
            assert_near(state(&space, body).vy, 0.0, 1e-3);
            run(&mut space, 6 * speed as u32 + 60);
            assert_near(state(&space, body).y, 0.5, 0.01);
        }
    }
}

#[test]
fn a_jump_that_does_not_clear_the_platform_falls_back_freely() {
    for (platform, rider) in pairings(10) {
        let mut space = earth();
        add(&mut space, BodyDef::fixed(), platform);
        let body = add(&mut space, at(0.0, -2.9).velocity(vec2(0, 8)), rider);
        run(&mut space, 120);
        assert_eq!(state(&space, body).vy, -12.0);
    }
}

#[test]
fn a_body_passes_through_from_the_side() {
    for (platform, rider) in pairings(2) {
        let mut space = weightless();
        add(&mut space, BodyDef::fixed(), platform);
        let body = add(&mut space, at(-3.0, 0.1).velocity(vec2(6, 0)), rider);
        run(&mut space, 60);
        assert_eq!(space.body(body).unwrap().position(), xy(3.0, 0.1));
    }
}

#[test]
fn the_solid_side_turns_with_the_body() {
    for (from, passes) in [(-3, false), (3, true)] {
        let mut space = weightless();
        add(&mut space, BodyDef::fixed().angle(Fx::FRAC_PI_2), unit_box().one_way(Vec2::Y));
        let body = add(&mut space, at(from.into(), 0.0).velocity(vec2(-2 * from, 0)), unit_box());
        run(&mut space, 60);
        assert_eq!(state(&space, body).speed() > 5.0, passes);
    }
}

#[test]
fn a_body_slides_along_flush_one_way_tiles() {
    for (platform, rider) in pairings(1) {
        for speed in [1, 10, 100] {
            let mut space = earth();
            (0..110).for_each(|x| {
                _ = add(&mut space, BodyDef::fixed().at(vec2(x, 0)), platform.clone())
            });
            let body = at(0.3, 0.5).velocity(vec2(speed, 0)).moment(Moment::Infinite);
            let body = add(&mut space, body, rider.clone());
            for _ in 0..(6000 / speed).min(600) {
                space.step();
                let now = state(&space, body);
                assert!((now.y - 0.5).abs() < 0.005, "{now:?} {platform:?} {rider:?}");
            }
            assert_near(state(&space, body).vx / f64::from(speed), 1.0, 1e-3);
        }
    }
}

#[test]
fn a_slanted_jump_passes_through_flush_tiles_and_lands_on_them() {
    for (platform, rider) in pairings(1) {
        for start in 0..20 {
            let mut space = earth();
            (0..30).for_each(|x| {
                _ = add(&mut space, BodyDef::fixed().at(vec2(x, 0)), platform.clone())
            });
            let body =
                at(f64::from(start) / 20.0, -2.0).velocity(vec2(7, 8)).moment(Moment::Infinite);
            let body = add(&mut space, body, rider.clone());
            run(&mut space, 48);
            assert_eq!(
                space.body(body).unwrap().velocity(),
                vec2(7, 0),
                "{start} {platform:?} {rider:?}"
            );
            run(&mut space, 100);
            assert_near(state(&space, body).y, 0.5, 0.005);
            assert_near(state(&space, body).vx, 7.0, 0.01);
        }
    }
}

#[test]
fn a_body_steps_from_the_floor_onto_a_flush_one_way_lift() {
    for (platform, rider) in pairings(10) {
        let mut space = earth();
        add(&mut space, BodyDef::fixed().at(vec2(-10, -1)), ShapeDef::rectangle(10, 2));
        add(&mut space, BodyDef::kinematic(), platform);
        let body =
            add(&mut space, at(-7.0, 0.5).velocity(vec2(2, 0)).moment(Moment::Infinite), rider);
        run(&mut space, 180);
        assert_near(state(&space, body).y, 0.5, 0.005);
        assert_near(state(&space, body).vx, 2.0, 0.02);
    }
}

#[test]
fn a_hard_landing_near_a_seam_does_not_open_the_next_tile() {
    for (platform, rider) in pairings(1) {
        for start in 0..20 {
            let mut space = earth();
            (0..40).for_each(|x| {
                _ = add(&mut space, BodyDef::fixed().at(vec2(x, 0)), platform.clone())
            });
            let body =
                at(f64::from(start) / 20.0, 2.0).velocity(vec2(30, -40)).moment(Moment::Infinite);
            let body = add(&mut space, body, rider.clone());
            run(&mut space, 60);
            assert_near(state(&space, body).y, 0.5, 0.005);
        }
    }
}
