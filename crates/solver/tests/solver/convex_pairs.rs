//! Random convex pairs, of every size and anywhere in the world, against integer geometry.

use crate::common::*;
use crate::minkowski::{Difference, Figure, any_size, within_square};
use fixmunk_math::{Fx, Rng, Vec2, fx, vec2};
use fixmunk_solver::{BodyKind, Hit, Query, ShapeDef, Space};

const CASES: u64 = 3000;
/// The raw units within which either verdict is right.
const BAND: f64 = 4.0;

/// A space with one figure, and another figure that all but touches it.
struct Case {
    rng: Rng,
    space: Space,
    still: Figure,
    moving: Figure,
    size: Fx,
}

impl Case {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed, 0, 0);
        let (position, sizes) =
            (within_square(&mut rng, 15_000), [(); 2].map(|_| any_size(&mut rng)));
        let [still, mut moving] = sizes.map(|size| Figure::random(&mut rng, size, position));
        let direction = if seed.is_multiple_of(8) { Default::default() } else { rng.direction() };
        moving.position += Difference::new(&moving, &still).exit(direction);
        let mut space = weightless();
        still.add_to(&mut space, [BodyKind::Static, BodyKind::Kinematic][seed as usize % 2]);
        Self { rng, space, still, moving, size: sizes[0] + sizes[1] }
    }

    /// Moves the second figure by up to `reach` each way, and returns their distance.
    fn nudge(&mut self, reach: Fx) -> f64 {
        self.moving.position += within_square(&mut self.rng, reach);
        Difference::new(&self.moving, &self.still).distance(Vec2::ZERO)
    }

    /// A shift that takes the second figure past the first, through it, or short of it.
    fn aim(&mut self) -> Vec2 {
        let target = self.still.position + within_square(&mut self.rng, self.size / 2);
        (target - self.moving.position) * self.rng.fx_in(Fx::HALF..fx!(3))
    }

    /// How far outside the first figure a point is.
    fn height_of(&self, point: Vec2) -> f64 {
        Difference::new(&Figure::point(point, Fx::ZERO), &self.still).distance(Vec2::ZERO)
    }

    /// Checks a cast of the second figure, and says whether it hit from outside.
    fn check_cast(&self, seed: u64, shift: Vec2, hit: Option<Hit>) -> bool {
        let truth = Difference::new(&self.moving, &self.still);
        let share = hit.map_or(1.0, |hit| hit.distance.to_f64() / shift.length().to_f64());
        let (closest, last) =
            (truth.closest_along(shift, share), truth.distance_along(shift, share));
        if hit.is_some_and(|hit| hit.started_inside) {
            assert!(share == 0.0 && last <= BAND, "{seed}: began {last} outside");
            return false;
        }
        assert!(closest >= -BAND, "{seed}: went {closest} into it before {hit:?}");
        let Some(hit) = hit else { return false };
        assert!(last <= BAND + 2.0, "{seed}: stopped {last} short");
        let height = self.height_of(hit.point);
        assert!(height.abs() <= 2.0 * BAND, "{seed}: the point is {height} off the outline");
        let above = self.height_of(hit.point + hit.normal.scale(self.size / 100));
        let expected = f64::from((self.size / 100).raw());
        assert!((above - expected).abs() <= 3.0 * BAND + expected / 100.0, "{seed}: wrong normal");
        true
    }
}

#[test]
fn the_overlap_verdict_is_exact_outside_a_band_of_four_raw() {
    let mut verdicts = [0; 2];
    for seed in 0..CASES {
        let mut case = Case::new(seed);
        let distance = case.nudge(Fx::from_raw(24));
        let Figure { position, angle, .. } = case.moving;
        let found = case.space.shape_query(&case.moving.probe(), position, angle, Query::ALL);
        if distance.abs() > BAND {
            assert_eq!(found.is_empty(), distance > 0.0, "{seed}: they are {distance} apart");
            verdicts[found.len()] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > CASES / 5), "{verdicts:?}");
}

#[test]
fn an_overlap_gives_the_shortest_way_out() {
    for seed in 0..CASES {
        let mut case = Case::new(seed);
        let distance = case.nudge(case.size / 4);
        let Figure { position, angle, .. } = case.moving;
        let found = case.space.shape_query(&case.moving.probe(), position, angle, Query::ALL);
        let Some(overlap) = found.first() else {
            assert!(distance >= -BAND, "{seed}: missed an overlap of {distance}");
            continue;
        };
        let depth = f64::from(overlap.depth.raw());
        assert!((depth + distance).abs() <= BAND, "{seed}: depth {depth}, distance {distance}");
        let way_out = -overlap.normal.scale(overlap.depth);
        let left = Difference::new(&case.moving, &case.still).distance(way_out);
        assert!(left.abs() <= BAND, "{seed}: {left} apart after moving out");
    }
}

#[test]
fn shapes_that_overlap_begin_a_contact_and_distant_ones_do_not() {
    for seed in 0..CASES {
        let mut case = Case::new(seed);
        let distance = case.nudge(fx!(0.01));
        case.moving.add_to(&mut case.space, BodyKind::Kinematic);
        case.space.step();
        // Contacts begin within a millimetre, and a pair that is five apart has parted.
        match case.space.contact_count() {
            0 => assert!(distance > 0.001 * 65536.0 - BAND, "{seed}: no contact at {distance}"),
            _ => assert!(distance < 0.005 * 65536.0, "{seed}: a contact at {distance}"),
        }
    }
}

#[test]
fn the_nearest_point_is_on_the_outline_at_the_true_distance() {
    for seed in 0..CASES {
        let mut case = Case::new(seed);
        let point = case.still.position + within_square(&mut case.rng, case.size / 2);
        let hit = case.space.point_query_nearest(point, Fx::MAX, Query::ALL).unwrap();
        let (found, truth) = (f64::from(hit.distance.raw()), case.height_of(point));
        assert!((found - truth).abs() <= BAND, "{seed}: {found} is not {truth}");
        assert!(case.height_of(hit.point).abs() <= BAND, "{seed}: off the outline");
        assert!((hit.point + hit.gradient.scale(hit.distance) - point).length().raw() <= 2);
    }
}

#[test]
fn a_segment_query_stops_where_it_first_touches() {
    let hits = (0..CASES).filter(|&seed| {
        let mut case = Case::new(seed);
        let radius = if seed.is_multiple_of(3) { case.moving.radius } else { Fx::ZERO };
        case.moving = Figure::point(case.moving.position, radius);
        case.nudge(case.size);
        let (from, shift) = (case.moving.position, case.aim());
        let hit = case.space.segment_query_first(from, from + shift, radius, Query::ALL);
        case.check_cast(seed, shift, hit)
    });
    assert!(hits.count() as u64 > CASES / 10);
}

#[test]
fn a_shape_cast_stops_where_it_first_touches() {
    let hits = (0..CASES).filter(|&seed| {
        let mut case = Case::new(seed);
        case.nudge(case.size);
        let (shift, Figure { position, angle, .. }) = (case.aim(), &case.moving);
        let hit = case.space.shape_cast(&case.moving.probe(), *position, *angle, shift, Query::ALL);
        case.check_cast(seed, shift, hit)
    });
    assert!(hits.count() as u64 > CASES / 5);
}

#[test]
fn circles_whose_squares_overflow_still_overlap_exactly() {
    for (apart, depth) in [(199, Some(Fx::ONE)), (201, None)] {
        let mut space = weightless();
        for x in [0, apart] {
            add(&mut space, at(0.0, 0.0).at(vec2(x, 0)), ShapeDef::circle(100).sensor());
        }
        space.step();
        let points = space.arbiters().flat_map(|arbiter| arbiter.points());
        assert_eq!(points.map(|point| -point.distance).next(), depth);
        let shapes: Vec<_> = space.shapes().collect();
        assert_eq!(shapes[0].shapes_collide(shapes[1]).map(|overlap| overlap.depth), depth);
    }
}
