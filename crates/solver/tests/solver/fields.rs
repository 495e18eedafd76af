//! Force fields find what a shape query does, and keep track of who comes and goes.

use crate::common::*;
use crate::minkowski::{Figure, within_square};
use fixmunk_math::{Fx, Rng, Vec2, Wide, WideVec2, fx, vec2, wide_vec2};
use fixmunk_solver::{
    BodyDef, BodyKind, Crossing, Field, Filter, Geometry, Probe, Query, Ramp, Region, ShapeDef,
    SimdLevel, Space,
};
use std::collections::{BTreeMap, BTreeSet};

/// Pushes each body away from its middle, by their distance, unless it has a ramp.
#[derive(Clone)]
struct Burst {
    number: usize,
    region: Region,
    probe: Probe,
    position: Vec2,
    angle: Fx,
    query: Query,
    ignored: Option<u64>,
    ramp: Option<Ramp>,
}

impl Field for Burst {
    fn region(&self) -> &Region {
        &self.region
    }

    fn region_mut(&mut self) -> &mut Region {
        &mut self.region
    }

    fn force_at(&self, centre: Vec2) -> WideVec2 {
        self.ramp.map_or((centre - self.position).into(), |ramp| ramp.force_at(centre))
    }

    fn ramp(&self) -> Option<&Ramp> {
        self.ramp.as_ref()
    }
}

impl Burst {
    fn new(number: usize, form: &Figure, query: Query, ignored: Option<u64>) -> Self {
        let Figure { position, angle, .. } = *form;
        let mut region = Region::new(form.probe(), query).ignoring(ignored);
        region.place(position, angle);
        Self { number, region, probe: form.probe(), position, angle, query, ignored, ramp: None }
    }

    /// Its bodies, by a query that shares only the exact test of two shapes.
    fn expected(&self, space: &Space) -> BTreeSet<u64> {
        let found = space.shape_query(&self.probe, self.position, self.angle, self.query);
        let bodies = found.iter().map(|overlap| space.shape(overlap.shape).unwrap().body());
        let keys = bodies.filter(|body| body.kind() != BodyKind::Static).map(|body| body.key());
        keys.filter(|&key| Some(key) != self.ignored).collect()
    }
}

/// A rectangle, a trapezium, a triangle or any other form.
fn form(rng: &mut Rng, largest: Fx, position: Vec2) -> Figure {
    let [length, mouth, end] = [(); 3].map(|()| rng.fx_in(largest / 100..largest));
    let (mouth, end) = match rng.below(5) {
        0 => return Figure::random(rng, length, position),
        1 => (mouth, end),
        2 => (Fx::ZERO, end),
        _ => (end, end),
    };
    let corners = [vec2(0, -mouth), vec2(length, -end), vec2(length, end), vec2(0, mouth)];
    let angle = rng.fx_in(-Fx::PI..Fx::PI);
    Figure { geometry: Geometry::Polygon(corners.into()), radius: Fx::ZERO, position, angle }
}

/// Applies the bursts, checks their bodies, crossings and forces, and counts the first two.
fn check(space: &mut Space, bursts: &mut [Burst]) -> [usize; 2] {
    let (mut due, mut forces) = (Vec::new(), BTreeMap::<u64, WideVec2>::new());
    let expected: Vec<_> = bursts.iter().map(|burst| burst.expected(space)).collect();
    for (burst, now) in bursts.iter().zip(&expected) {
        let before: BTreeSet<u64> = burst.region.bodies().into_iter().collect();
        due.extend(before.difference(now).map(|&key| (burst.number, Crossing::Leave(key))));
        due.extend(now.difference(&before).map(|&key| (burst.number, Crossing::Enter(key))));
        for &key in now {
            let centre = space.body_with_key(key).unwrap().world_center();
            *forces.entry(key).or_default() += burst.force_at(centre);
        }
    }
    let mut crossings = Vec::new();
    space.apply_fields(bursts, |burst, crossing| crossings.push((burst.number, crossing)));
    assert_eq!(crossings, due);
    for (burst, now) in bursts.iter().zip(&expected) {
        assert!(burst.region.bodies().iter().eq(now), "burst {}", burst.number);
        let mut restored = burst.region.clone();
        restored.set_bodies(burst.region.bodies());
        assert_eq!(
            (burst.region.checksum(), burst.region.body_count()),
            (restored.checksum(), now.len())
        );
    }
    for body in space.bodies() {
        let force = forces.get(&body.key()).filter(|_| body.kind() == BodyKind::Dynamic);
        assert_eq!(body.force(), force.copied().unwrap_or_default(), "body {}", body.key());
    }
    [expected.iter().map(BTreeSet::len).sum(), due.len()]
}

/// A body of any kind, with one shape or several. Some are sensors, and some have a filter.
fn add_stranger(space: &mut Space, rng: &mut Rng) {
    let kind = [BodyKind::Static, BodyKind::Kinematic].get(rng.below(10) as usize).copied();
    let def = BodyDef::new(kind.unwrap_or(BodyKind::Dynamic)).key(rng.next_u64());
    let def = def.at(within_square(rng, 14)).angle(rng.fx_in(-Fx::PI..Fx::PI));
    let body = space.add_body(def).unwrap();
    for _ in 0..[1, 1, 1, 4][rng.below(4) as usize] {
        let size = rng.fx_in(fx!(0.1)..fx!(1.5));
        let Figure { geometry, radius, .. } = Figure::random(rng, size, Vec2::ZERO);
        let shape = ShapeDef::new(geometry, radius).offset(within_square(rng, 1));
        let shape = match rng.below(8) {
            0 => shape.sensor(),
            1 => shape.group(1),
            2 => shape.filter(Filter { categories: rng.below(3) as u32, ..Filter::ALL }),
            _ => shape,
        };
        space.add_shape(body, shape).unwrap();
    }
}

#[test]
fn fields_track_and_push_what_they_overlap_while_bodies_move_come_and_go() {
    let grouped = Filter { group: 1, ..Filter::ALL }.into();
    let picky = Filter { mask: 1, ..Filter::ALL }.into();
    let blind = Filter { mask: 0, ..Filter::ALL }.into();
    for level in SimdLevel::available() {
        let (mut space, mut rng) = (sleepy(), Rng::new(3, 0, 0));
        space.set_simd(level);
        (0..250).for_each(|_| add_stranger(&mut space, &mut rng));
        let keys: Vec<u64> = space.bodies().map(|body| body.key()).collect();
        let burst = |number| {
            let position = within_square(&mut rng, 20);
            let query = [Query::default(), Query::ALL, grouped, picky, blind][number % 5];
            let ignored = (number % 3 == 0).then_some(keys[number]);
            let burst = Burst::new(number, &form(&mut rng, fx!(12), position), query, ignored);
            let (force, length) = (within_square(&mut rng, 10).into(), rng.fx_in(fx!(1)..fx!(12)));
            let ramp = Ramp::new(force, position, rng.direction(), length);
            Burst { ramp: (number % 2 == 0).then_some(ramp), ..burst }
        };
        let mut bursts: Vec<Burst> = (0..150).map(burst).collect();
        let mut totals = [0; 2];
        for _ in 0..25 {
            let counts = check(&mut space, &mut bursts);
            totals = [totals[0] + counts[0], totals[1] + counts[1]];
            space.step();
            let doomed = space.bodies().nth(rng.below(200) as usize).unwrap().id();
            space.remove_body(doomed).unwrap();
            add_stranger(&mut space, &mut rng);
        }
        assert!(totals[0] > 20_000 && totals[1] > 2_000, "{totals:?}");
    }
}

#[test]
fn a_shape_that_grazes_a_field_is_judged_exactly_at_any_size_and_place() {
    let (mut rng, mut inside) = (Rng::new(5, 0, 0), 0);
    for round in 0..3000 {
        let (field_size, size) =
            [(fx!(1), fx!(0.02)), (fx!(6), fx!(3)), (fx!(4000), fx!(900))][round % 3];
        let position = within_square(&mut rng, 9000);
        let form = form(&mut rng, field_size, position);
        let mut burst = [Burst::new(0, &form, Query::ALL, None)];
        let mut space = weightless();
        let body = Figure::random(&mut rng, size, position).add_to(&mut space, BodyKind::Dynamic);
        let (way, mut near, mut far) = (rng.direction(), Fx::ZERO, field_size * 3 / 2 + size * 2);
        // Closes in on where they part, checking ever narrower misses and overlaps.
        while far - near > Fx::EPSILON {
            let middle = near + (far - near) / 2;
            space.body_mut(body).unwrap().set_position(position + way.scale(middle)).unwrap();
            let [found, _] = check(&mut space.clone(), &mut burst);
            *(if found == 0 { &mut far } else { &mut near }) = middle;
            inside += found;
        }
    }
    assert!(inside > 15_000, "{inside}");
}

#[test]
fn a_field_tracks_thousands_of_bodies_as_it_moves_and_loses_them_when_lifted() {
    let mut space = weightless();
    for number in 0..6000 {
        let def = BodyDef::dynamic().at(vec2(number % 100, number / 100));
        add(&mut space, def, ShapeDef::circle(fx!(0.25)));
    }
    let geometry = ShapeDef::rectangle(160, 200).geometry;
    let form = Figure { geometry, radius: Fx::ZERO, position: Vec2::ZERO, angle: Fx::ZERO };
    let mut bursts = [Burst::new(0, &form, Query::ALL, None)];
    assert_eq!(check(&mut space.clone(), &mut bursts), [81 * 60; 2]);
    bursts[0].position = vec2(90, 0);
    bursts[0].region.place(vec2(90, 0), Fx::ZERO);
    assert_eq!(check(&mut space.clone(), &mut bursts), [90 * 60, 29 * 60]);

    bursts[0].region.lift();
    let mut left = 0;
    space.apply_fields(&mut bursts, |_, it| left += u32::from(matches!(it, Crossing::Leave(_))));
    assert_eq!((left, bursts[0].region.bodies()), (90 * 60, vec![]));
}

#[test]
fn a_rounded_shape_that_only_touches_a_field_is_in_it() {
    let mut space = weightless();
    let body = BodyDef::dynamic().angle(Fx::from_raw(60_830));
    add(&mut space, body, unit_box().radius(fx!(0.25)));
    let (geometry, position) =
        (ShapeDef::rectangle(4, 2).geometry, vec2(Fx::from_raw(186_827), fx!(1.3)));
    let form = Figure { geometry, radius: Fx::ZERO, position, angle: Fx::ZERO };
    assert_eq!(check(&mut space, &mut [Burst::new(0, &form, Query::ALL, None)]), [1, 1]);
}

#[test]
fn a_ramp_agrees_with_exact_arithmetic_at_any_size_and_place() {
    let mut rng = Rng::new(6, 0, 0);
    for _ in 0..20_000 {
        let length = Fx::from_raw(1 + (rng.next_u64() >> (34 + rng.below(30))) as i32);
        let force = Wide::from_raw(rng.next_u64() as i64 >> (1 + rng.below(60)));
        let (origin, axis) = (within_square(&mut rng, 9000), rng.direction());
        let ramp = Ramp::new(wide_vec2(force, -force), origin, axis, length);
        let offset =
            axis.scale(length * rng.fx_in(fx!(-1.2)..fx!(1.2))) + axis.perp().scale(length / 2);
        let point = origin + offset;

        let part =
            |to: Fx, from: Fx, unit: i32| i128::from(to.raw() - from.raw()) * i128::from(unit);
        let fine =
            part(point.x, origin.x, axis.cos_raw()) + part(point.y, origin.y, axis.sin_raw());
        let depth = (fine.abs() + (1 << 29)) >> 30;
        assert_eq!(i128::from(ramp.depth_of(point).raw()), depth);

        let (length, whole) = (i128::from(length.raw()), i128::from(force.raw()));
        let (exact, found) = (whole * (length - depth).max(0) / length, ramp.force_at(point));
        assert!((i128::from(found.x.raw()) - exact).abs() <= 1 + (whole.abs() >> 32));
        assert_eq!((found.y, ramp.force_at(origin - offset)), (-found.x, found));
        assert_eq!(ramp.force_at(origin), ramp.force());
    }
}

#[test]
fn a_ramp_takes_extreme_forces_places_and_lengths() {
    let (force, origin) = (wide_vec2(Wide::MIN, Wide::MAX), vec2(Fx::MIN, Fx::MIN));
    let diagonal = vec2(1, 1).direction().unwrap();
    for (length, reach) in [
        (Fx::MIN, Fx::EPSILON),
        (Fx::ZERO, Fx::EPSILON),
        (fx!(23000), fx!(16384)),
        (Fx::MAX, fx!(16384)),
    ] {
        let ramp = Ramp::new(force, origin, diagonal, length);
        assert_eq!(ramp.force_at(origin), force);
        assert_eq!(ramp.depth_of(vec2(Fx::MAX, Fx::MAX)), Fx::MAX);
        assert_eq!(ramp.force_at(vec2(Fx::MAX, Fx::MAX)), WideVec2::ZERO);

        let level = Ramp::new(force, Vec2::ZERO, Default::default(), length);
        assert_eq!(level.share_at(vec2(reach, 0)), Wide::ZERO);
        assert!(level.share_at(vec2(reach - Fx::EPSILON, 0)) > Wide::ZERO);
    }
}

#[test]
fn the_forces_of_fields_saturate_in_their_order() {
    let mut space = weightless();
    add(&mut space, BodyDef::dynamic(), unit_box());
    let form = Figure {
        geometry: unit_box().geometry,
        radius: Fx::ZERO,
        position: Vec2::ZERO,
        angle: Fx::ZERO,
    };
    let mut bursts = [1, 1, 1, -1].map(|way| {
        let force = wide_vec2(way, way * 1_000_000_000);
        let ramp = Some(Ramp::new(force, Vec2::ZERO, Default::default(), Fx::ONE));
        Burst { ramp, ..Burst::new(0, &form, Query::ALL, None) }
    });
    check(&mut space, &mut bursts);
    let force = space.bodies().next().unwrap().force();
    assert_eq!(force, wide_vec2(2, Wide::MAX - Wide::from(1_000_000_000)));
}

#[test]
fn a_field_that_is_given_other_bodies_reports_the_difference() {
    let (mut space, mut rng) = (weightless(), Rng::new(7, 0, 0));
    (0..60).for_each(|_| add_stranger(&mut space, &mut rng));
    let keys: Vec<u64> = space.bodies().map(|body| body.key()).collect();
    let (mut crossings, mut sets) = (0, BTreeMap::new());
    for _ in 0..300 {
        let position = within_square(&mut rng, 8);
        let mut burst = [Burst::new(0, &form(&mut rng, fx!(20), position), Query::ALL, None)];
        burst[0].region.set_bodies(keys.iter().copied().filter(|_| rng.below(3) > 0).collect());
        crossings += check(&mut space.clone(), &mut burst)[1];
        let region = &burst[0].region;
        assert_eq!(*sets.entry(region.checksum()).or_insert(region.bodies()), region.bodies());
    }
    assert!(crossings > 5000 && sets.len() > 100, "{crossings} and {}", sets.len());
}
