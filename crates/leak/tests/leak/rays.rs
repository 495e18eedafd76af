//! Shadows in crowded jets, against a count of many evenly spaced rays.

use fixmunk_leak::{Falloff, LeakDef};
use fixmunk_math::{Fx, Rng, Rot, Vec2, WideVec2, fx, vec2};
use fixmunk_solver::{Body, BodyDef, BodyKind, Query, ShapeDef};
use proptest::prelude::*;

use crate::rig::{Rig, seeded};

/// Across the jet's width.
const RAYS: i32 = 1000;

fn any_shape(rng: &mut Rng) -> ShapeDef {
    let (size, thickness) = (rng.fx_in(fx!(0.2)..fx!(3)), rng.fx_in(fx!(0.1)..fx!(0.5)));
    match rng.below(5) {
        0 => ShapeDef::circle(size / 2),
        1 => ShapeDef::rectangle(size, thickness),
        2 => ShapeDef::rectangle(size, size / 2).radius(thickness),
        3 => ShapeDef::segment(Vec2::ZERO, vec2(size, 0)).radius(thickness),
        _ => ShapeDef::polygon([Vec2::ZERO, vec2(size, 0), vec2(thickness, size)]),
    }
}

/// Scatters shapes in and around a jet. Walls may cross each other, but nothing crosses a crate.
fn crowd(leak: &LeakDef, rng: &mut Rng) -> Rig {
    let mut rig = Rig::with(leak.clone());
    for _ in 0..rng.int_in(2..60) {
        let place = vec2(rng.fx_in(fx!(-1)..leak.length + Fx::ONE), rng.fx_in(fx!(-4)..fx!(4)));
        let body = if rng.chance(fx!(0.25)) { BodyDef::fixed() } else { BodyDef::dynamic() };
        let body = body.at(Rot::from_angle(leak.angle).rotate(place));
        let key = rig.add(body.angle(rng.direction().angle()), [any_shape(rng)]);
        let (body, space) = (rig.body(key), &rig.space);
        let crosses = |other: Body| {
            let mut pairs = body.shapes().zip(other.shapes());
            [body.kind(), other.kind()].contains(&BodyKind::Dynamic)
                && pairs.any(|(own, other)| own.shapes_collide(other).is_some())
        };
        if space.bodies().any(|other| other.key() != key && crosses(other)) {
            rig.remove(key);
        }
    }
    rig
}

/// The ends of a ray. Those from 0 to `RAYS` are in the jet, and the others beside it.
fn ray(leak: &LeakDef, number: i32) -> [Vec2; 2] {
    [(Fx::ZERO, leak.width), (leak.length, leak.end_width.unwrap_or(leak.width))].map(
        |(x, width)| {
            let y = width.mul_div(Fx::from(2 * number + 1 - RAYS), Fx::from(2 * RAYS));
            Rot::from_angle(leak.angle).rotate(vec2(x, y))
        },
    )
}

/// The key of the body on which a ray ends. It passes through walls within 1 mm of the mouth.
fn struck_by([from, to]: [Vec2; 2], axis: Rot, rig: &Rig) -> Option<u64> {
    rig.space.segment_query(from, to, 0, Query::default()).iter().find_map(|hit| {
        let body = rig.space.shape(hit.shape).unwrap().body();
        (body.kind() == BodyKind::Dynamic || axis.dot(hit.point) > fx!(0.001)).then(|| body.key())
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn each_body_gets_the_share_of_its_rays_that_reach_it(seed: u64) {
        let mut rng = Rng::new(seed, 0, 0);
        let (length, width) = (rng.fx_in(fx!(2)..fx!(30)), rng.fx_in(fx!(0.5)..fx!(6)));
        let plain = LeakDef::new(Vec2::ZERO, rng.direction().angle(), length, width, 1);
        let (width, end_width) = match rng.below(5) {
            0 => (Fx::ZERO, Some(width)),
            1 => (width, Some(Fx::ZERO)),
            2 => (width, Some(rng.fx_in(fx!(0.5)..fx!(6)))),
            _ => (width, None),
        };
        let leak = LeakDef { width, end_width, falloff: Falloff::Constant, shadows: true, ..plain };
        let mut rig = crowd(&leak, &mut rng);
        let axis = Rot::from_angle(leak.angle);
        let struck: Vec<_> = (0..RAYS).filter_map(|n| struck_by(ray(&leak, n), axis, &rig)).collect();
        rig.leaks.apply(&mut rig.space, 0);
        let inside = rig.leaks.get(0).unwrap().bodies();
        for body in rig.space.bodies().filter(|body| body.kind() == BodyKind::Dynamic) {
            prop_assert!(inside.contains(&body.key()) || body.force() == WideVec2::ZERO);
            let meets = |[from, to]: [Vec2; 2]| {
                body.shapes().any(|shape| shape.segment_query(from, to, 0).is_some())
            };
            let whole = (-RAYS..2 * RAYS).filter(|&n| meets(ray(&leak, n))).take(RAYS as usize);
            let lit = struck.iter().filter(|&&key| key == body.key()).count() as f64;
            let found = body.force().length().to_f64() * whole.count() as f64;
            let is_past_end = axis.dot(body.world_center()) > leak.length;
            let expected = if is_past_end { 0.0 } else { lit };
            // A count may be out by one at each edge, and a body may be lit through two gaps.
            prop_assert!((found - expected).abs() <= 3.0, "{found} rays, not {expected}");
        }
    }
}
