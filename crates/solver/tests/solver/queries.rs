//! Queries of a whole space: their rules, their order and their filters.

use crate::common::*;
use crate::minkowski::{Figure, within_square};
use fixmunk_math::{Aabb, Fx, Rng, Vec2, fx, vec2};
use fixmunk_solver::{BodyDef, BodyKind, Filter, Geometry, Probe, Query, ShapeDef, ShapeId, Space};

fn space_with(shape: ShapeDef) -> Space {
    let mut space = weightless();
    add(&mut space, BodyDef::fixed(), shape);
    space
}

fn disc(radius: Fx) -> Probe {
    Probe::new(&Geometry::Circle(Vec2::ZERO), radius).unwrap()
}

#[test]
fn a_query_that_starts_inside_any_shape_hits_at_distance_zero() {
    let capsule = ShapeDef::segment(vec2(-1, 0), vec2(1, 0)).radius(1);
    for shape in [ShapeDef::circle(1), ShapeDef::rectangle(2, 2), capsule] {
        let (space, from) = (space_with(shape), xy(0.0, 0.25));
        let ray = |to| space.segment_query_first(from, to, 0, Query::ALL);
        let cast = space.shape_cast(&disc(fx!(0.1)), from, Fx::ZERO, vec2(5, 0), Query::ALL);
        for hit in [ray(vec2(5, 0)), ray(xy(0.1, 0.25)), ray(from), cast].map(Option::unwrap) {
            assert_eq!((hit.distance, hit.started_inside, hit.point), (Fx::ZERO, true, from));
            assert_eq!(hit.normal.to_vec2(), Vec2::Y);
        }
    }
}

#[test]
fn a_thick_query_finds_what_its_centre_line_misses() {
    let mut space = space_with(ShapeDef::circle(Fx::HALF).offset(xy(5.0, 1.2)));
    for index in 0..100 {
        add(&mut space, BodyDef::fixed().at(vec2(3 * index, 50)), unit_box());
    }
    let hit = space.segment_query_first(vec2(0, 0), vec2(10, 0), 1, Query::ALL).unwrap();
    assert_near(hit.distance.to_f64(), 4.1, 1e-4);
    assert_near(hit.point.x.to_f64(), 4.7, 1e-4);
    assert_near(hit.point.y.to_f64(), 0.8, 1e-4);
}

#[test]
fn a_ray_of_twenty_kilometres_keeps_its_precision() {
    for shape in [ShapeDef::circle(Fx::HALF), unit_box()] {
        let space = space_with(shape);
        let hit = space.segment_query_first(vec2(-10_000, 0), vec2(10_000, 0), 0, Query::ALL);
        assert!((hit.unwrap().point - xy(-0.5, 0.0)).length().raw() <= 4);
        let (from, shift) = (vec2(-10_000, 0), vec2(20_000, 0));
        let hit = space.shape_cast(&disc(Fx::ONE), from, Fx::ZERO, shift, Query::ALL);
        assert!((hit.unwrap().distance - fx!(9998.5)).abs().raw() <= 4);
    }
}

#[test]
fn a_ray_misses_a_parallel_segment_and_hits_the_end_of_a_collinear_one() {
    let hit = |a, b| {
        let space = space_with(ShapeDef::segment(a, b));
        space.segment_query_first(vec2(0, 0), vec2(10, 0), 0, Query::ALL).map(|hit| hit.point)
    };
    assert_eq!(hit(vec2(3, 1), vec2(6, 1)), None);
    assert_eq!(hit(vec2(3, 0), vec2(6, 0)), Some(vec2(3, 0)));
    assert_eq!(hit(vec2(6, 0), vec2(3, 0)), Some(vec2(3, 0)));
}

#[test]
fn no_ray_slips_through_the_joint_of_two_segments() {
    let mut rng = Rng::new(1, 0, 0);
    for _ in 0..2000 {
        let (joint, along) = (within_square(&mut rng, 100), rng.direction());
        let arm =
            |rng: &mut Rng| along.scale(rng.fx_in(Fx::HALF..fx!(9))) + within_square(rng, fx!(0.1));
        let mut space = space_with(ShapeDef::segment(joint - arm(&mut rng), joint));
        add(&mut space, BodyDef::fixed(), ShapeDef::segment(joint, joint + arm(&mut rng)));
        let way = along.perp().scale(fx!(3)) + within_square(&mut rng, 1);
        let hit = space.segment_query_first(joint - way, joint + way, 0, Query::ALL);
        assert!(hit.is_some(), "slipped through at {joint}");
    }
}

#[test]
fn queries_from_the_ends_of_the_number_range_are_answered() {
    let mut space = weightless();
    let far = BodyDef::fixed().at(vec2(-16_384, -16_384));
    add(&mut space, far, ShapeDef::rectangle(20_000, 20_000));
    add(&mut space, far, ShapeDef::circle(100).offset(vec2(-11_000, -11_000)));
    add(&mut space, far, ShapeDef::segment(vec2(-11_000, -11_000), vec2(-11_000, 0)).radius(9));
    let (least, most) = (Vec2::splat(Fx::MIN), Vec2::splat(Fx::MAX));
    let giant = Probe::new(&ShapeDef::rectangle(20_000, 20_000).geometry, 2000).unwrap();
    for from in [least, most, vec2(Fx::MIN, Fx::MAX)] {
        for shape in space.shapes() {
            assert!(shape.point_query(from).distance > fx!(5000));
            shape.segment_query(from, -from, Fx::MAX);
        }
        space.point_query(from, Fx::MAX, Query::ALL);
        space.shape_query(&giant, from, Fx::ONE, Query::ALL);
        space.shape_cast(&giant, from, Fx::ONE, -from, Query::ALL);
    }
    assert_eq!(space.segment_query(most, least, 1, Query::ALL).len(), 3);
    assert_eq!(space.box_query(Aabb::new(least, most), Query::ALL).len(), 3);
    assert_eq!(space.box_query(Aabb::EMPTY, Query::ALL), []);
    assert_eq!(
        space.box_query(Aabb::new(vec2(-16_000, -16_000), vec2(-17_000, -17_000)), Query::ALL),
        []
    );
}

/// What each kind of query finds around the origin.
fn found_by_each(space: &Space, query: Query) -> [Vec<ShapeId>; 7] {
    let (probe, from, to) = (disc(Fx::ONE), vec2(-5, 0), vec2(5, 0));
    let overlaps = space.shape_query(&probe, Vec2::ZERO, Fx::ZERO, query);
    [
        space.box_query(Aabb::new(from, to), query),
        space.point_query(Vec2::ZERO, 0, query).iter().map(|hit| hit.shape).collect(),
        space.segment_query(from, to, 0, query).iter().map(|hit| hit.shape).collect(),
        overlaps.iter().map(|overlap| overlap.shape).collect(),
        space.point_query_nearest(from, 9, query).iter().map(|hit| hit.shape).collect(),
        space.segment_query_first(from, to, 0, query).iter().map(|hit| hit.shape).collect(),
        space.shape_cast(&probe, from, Fx::ZERO, to, query).iter().map(|hit| hit.shape).collect(),
    ]
}

#[test]
fn ties_go_to_the_lower_key_whatever_the_kind_or_the_order_of_adding() {
    let mut space = weightless();
    let kinds = [BodyKind::Static, BodyKind::Dynamic, BodyKind::Kinematic];
    for key in [5, 1, 4, 0, 3, 2] {
        let body =
            add(&mut space, BodyDef::new(kinds[key as usize % 3]).key(key), unit_box().key(9));
        space.add_shape(body, unit_box().key(7)).unwrap();
    }
    let in_key_order: Vec<_> = space.shapes().map(|shape| shape.id()).collect();
    let found = found_by_each(&space, Query::ALL);
    found[..4].iter().for_each(|all| assert_eq!(all[..], in_key_order[..]));
    found[4..].iter().for_each(|first| assert_eq!(first[..], in_key_order[..1]));
}

#[test]
fn every_query_obeys_its_filter_and_sees_sensors_only_when_asked() {
    let own = Filter { group: 7, categories: 0b01, mask: 0b10 };
    let (solid, sensor) = (space_with(unit_box().filter(own)), space_with(unit_box().sensor()));
    let (plain, ghost) = (space_with(unit_box()), space_with(unit_box().filter(Filter::NONE)));
    let cases = [
        (&solid, Query::default(), 1),
        (&solid, Filter { group: 8, categories: 0b10, mask: 0b01 }.into(), 1),
        (&solid, Filter { group: 7, ..Filter::ALL }.into(), 0),
        (&solid, Filter { categories: 0b01, ..Filter::ALL }.into(), 0),
        (&solid, Filter { mask: 0b10, ..Filter::ALL }.into(), 0),
        (&plain, own.into(), 1),
        (&plain, Filter::NONE.into(), 0),
        (&ghost, Query::ALL, 0),
        (&sensor, Query::default(), 0),
        (&sensor, Query::ALL, 1),
    ];
    for (space, query, count) in cases {
        assert_eq!(found_by_each(space, query).map(|found| found.len()), [count; 7], "{query:?}");
    }
}

#[test]
fn queries_agree_with_asking_every_shape_while_the_space_changes() {
    let (mut rng, mut space) = (Rng::new(2, 0, 0), sleepy());
    add_floor(&mut space);
    let mut bodies = Vec::new();
    for round in 0..400 {
        let kind =
            [BodyKind::Dynamic, BodyKind::Static, BodyKind::Kinematic][rng.below(3) as usize];
        let (place, size) =
            (within_square(&mut rng, 15) + vec2(0, 17), rng.fx_in(Fx::HALF..fx!(2)));
        bodies.push(Figure::random(&mut rng, size, place).add_to(&mut space, kind));
        let chosen = rng.below(bodies.len() as u64) as usize;
        match round % 5 {
            0 => space.remove_body(bodies.swap_remove(chosen)).unwrap(),
            1 => space.body_mut(bodies[chosen]).unwrap().set_position(place + vec2(3, 0)).unwrap(),
            2 => space.update_body(bodies[chosen], |body| body.kind = kind).unwrap(),
            3 => space.body_mut(bodies[chosen]).unwrap().sleep(),
            _ => run(&mut space, 3),
        }
        assert_agrees_with_every_shape(&space, &mut rng);
    }
}

fn assert_agrees_with_every_shape(space: &Space, rng: &mut Rng) {
    let [from, to] = [(); 2].map(|_| within_square(rng, 18) + vec2(0, 15));
    let radius = rng.fx_in(-Fx::ONE..Fx::ONE).max(Fx::ZERO);

    let mut hits: Vec<_> =
        space.shapes().filter_map(|it| it.segment_query(from, to, radius)).collect();
    hits.sort_by_key(|hit| hit.distance);
    assert_eq!(space.segment_query(from, to, radius, Query::ALL), hits);
    assert_eq!(space.segment_query_first(from, to, radius, Query::ALL), hits.first().copied());

    let mut near: Vec<_> = space.shapes().map(|shape| shape.point_query(from)).collect();
    near.sort_by_key(|hit| hit.distance);
    assert_eq!(space.point_query_nearest(from, Fx::MAX, Query::ALL), Some(near[0]));
    near.retain(|hit| hit.distance <= fx!(4));
    assert_eq!(space.point_query(from, 4, Query::ALL), near);

    let bounds = Aabb::from_points([from, to]);
    let boxed = space.shapes().filter(|shape| shape.bounds().overlaps(bounds));
    assert_eq!(space.box_query(bounds, Query::ALL), boxed.map(|it| it.id()).collect::<Vec<_>>());

    let shape = space.shapes().last().unwrap();
    let (probe, position, angle) = (shape.probe(), shape.body().position(), shape.body().angle());
    let deep =
        |overlap: &fixmunk_solver::Overlap| (overlap.depth.raw() > 8).then_some(overlap.shape);
    let found = space.shape_query(&probe, position, angle, Query::ALL);
    let mut overlaps = space.shapes().filter_map(|other| deep(&shape.shapes_collide(other)?));
    assert!(overlaps.all(|shape| found.iter().any(|overlap| overlap.shape == shape)));
}

/// Shapes of many sizes, scattered within `reach` of the origin.
fn scattered(rng: &mut Rng, reach: i32, largest: Fx) -> Space {
    let mut space = weightless();
    for _ in 0..150 {
        let (place, size) = (within_square(rng, reach), rng.fx_in(largest / 20..largest));
        Figure::random(rng, size, place).add_to(&mut space, BodyKind::Dynamic);
    }
    space
}

#[test]
fn rays_of_any_length_and_slope_find_what_asking_every_shape_does() {
    let (mut rng, mut hit) = (Rng::new(4, 0, 0), 0);
    for (reach, largest) in [(4, fx!(0.5)), (15_000, fx!(900))] {
        let space = scattered(&mut rng, reach, largest);
        for round in 0..1500 {
            let (from, far) =
                (within_square(&mut rng, 2 * reach), within_square(&mut rng, 2 * reach));
            let hair = Fx::from_raw(rng.below(5) as i32 - 2);
            let ends = [
                far,
                vec2(far.x, from.y + hair),
                vec2(from.x + hair, far.y),
                from + vec2(hair, hair),
            ];
            let (to, radius) = (ends[round % 4], [Fx::ZERO, largest / 9, largest * 6][round % 3]);
            let mut hits: Vec<_> =
                space.shapes().filter_map(|it| it.segment_query(from, to, radius)).collect();
            hits.sort_by_key(|hit| hit.distance);
            // Past 32,768 a distance saturates, and no longer tells which is nearer.
            hits.retain(|hit| hit.distance < Fx::MAX);
            let mut found = space.segment_query(from, to, radius, Query::ALL);
            found.retain(|hit| hit.distance < Fx::MAX);
            assert_eq!(found, hits, "from {from} to {to}, radius {radius}");
            let first = space.segment_query_first(from, to, radius, Query::ALL);
            assert_eq!(first.filter(|hit| hit.distance < Fx::MAX), hits.first().copied());
            hit += usize::from(first.is_some());
        }
    }
    assert!(hit > 1000, "{hit}");
}
