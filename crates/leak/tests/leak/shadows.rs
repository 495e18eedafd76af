//! Shapes that shield each other.

use fixmunk_leak::{Falloff, LeakDef};
use fixmunk_math::{Fx, Vec2, fx, vec2};
use fixmunk_solver::{BodyDef, ShapeDef};
use proptest::prelude::*;

use crate::rig::{Rig, assert_near, pipe, point, seeded};

fn shadowed() -> LeakDef {
    LeakDef { shadows: true, ..pipe() }
}

#[test]
fn a_crate_wholly_behind_a_wider_one_gets_no_force() {
    let mut rig = Rig::with(shadowed());
    let shield = rig.add_at(2.0, 0.0, ShapeDef::rectangle(1, 2));
    let hidden = rig.add_crate(5.0, 0.25);
    assert_eq!(rig.load_on(hidden), [0.0; 3]);
    assert_near(rig.load_on(shield), [16.0, 0.0, 0.0], 1e-6);
}

#[test]
fn a_crate_half_in_the_jet_spins_away_from_it() {
    for side in [1.0, -1.0] {
        let mut rig = Rig::with(shadowed());
        let cargo = rig.add_crate(5.0, 2.0 * side);
        assert_near(rig.load_on(cargo), [5.0, 0.0, 5.0 * 0.25 * side], 1e-6);
        rig.run(10);
        assert_eq!(rig.body(cargo).spin().signum().to_f64(), side);
    }
}

#[test]
fn a_partly_hidden_crate_is_pushed_on_what_shows() {
    let mut rig = Rig::with(shadowed());
    rig.add_crate(2.0, 0.0);
    let cargo = rig.add_crate(5.0, 0.25);
    assert_near(rig.load_on(cargo), [2.5, 0.0, -2.5 * 0.375], 1e-6);
}

#[test]
fn a_body_wider_than_the_jet_takes_all_of_it_along_its_axis() {
    let mut rig = Rig::with(shadowed());
    let plate = rig.add_at(5.0, 1.0, ShapeDef::rectangle(1, 12));
    assert_near(rig.load_on(plate), [10.0, 0.0, 10.0], 1e-6);
}

#[test]
fn a_wall_shields_but_not_the_wall_that_the_gas_comes_from() {
    for (wall_x, force) in [(2.0, 0.0), (-0.5, 10.0), (0.25, 10.0)] {
        let mut rig = Rig::with(shadowed());
        rig.add(BodyDef::fixed().at(point(wall_x, 0.0)), [ShapeDef::rectangle(1, 8)]);
        let cargo = rig.add_crate(5.0, 0.0);
        assert_near(rig.load_on(cargo), [force, 0.0, 0.0], 1e-6);
    }
}

#[test]
fn a_slanted_wall_shields_only_what_lies_behind_it() {
    let mut rig = Rig::with(shadowed());
    rig.add(BodyDef::fixed(), [ShapeDef::segment(vec2(1, -2), vec2(17, 2))]);
    let (in_front, behind) = (rig.add_crate(3.0, 0.0), rig.add_crate(8.0, -1.25));
    assert_near(rig.load_on(in_front), [14.0, 0.0, 0.0], 1e-6);
    assert_eq!(rig.load_on(behind), [0.0; 3]);
}

#[test]
fn a_carrier_does_not_shade_its_own_leak() {
    let mut rig = Rig::with(LeakDef { body: Some(9), ..shadowed() });
    rig.add(BodyDef::dynamic().key(9), [ShapeDef::circle(3)]);
    let cargo = rig.add_crate(5.0, 0.0);
    assert_near(rig.load_on(cargo), [10.0, 0.0, 0.0], 1e-6);
}

#[test]
fn a_shadow_widens_with_a_cone() {
    let mut rig = Rig::with(LeakDef { width: Fx::ZERO, end_width: Some(fx!(10)), ..shadowed() });
    rig.add_at(2.0, 0.0, ShapeDef::circle(fx!(0.5)));
    let hidden = rig.add_at(8.0, 0.0, ShapeDef::rectangle(1, 3));
    let beside = rig.add_at(8.0, 3.0, ShapeDef::circle(fx!(0.25)));
    assert_eq!(rig.load_on(hidden), [0.0; 3]);
    let scale = 4.0 / f64::hypot(8.0, 3.0);
    assert_near(rig.load_on(beside), [8.0 * scale, 3.0 * scale, 0.0], 0.01);
}

#[test]
fn a_large_ball_casts_a_shadow_of_its_exact_width() {
    // It covers the mouth up to the axis, and so hides the lowest quarter of the crate.
    let mut rig = Rig::with(shadowed());
    rig.add_at(-60.0, -80.0, ShapeDef::circle(100));
    let cargo = rig.add_crate(9.5, 0.25);
    assert_near(rig.load_on(cargo), [0.75, 0.0, -0.75 * 0.125], 1e-4);

    // The lane that grazes it has a slope of 7 in 24, and passes through the plate's middle.
    let mut rig = Rig::with(needle(100, fx!(100)));
    rig.add(BodyDef::fixed().at(vec2(50, 0)), [ShapeDef::circle(14)]);
    let plate = rig.add_at(96.0, 28.0, ShapeDef::rectangle(fx!(0.01), 1));
    let [x, y, _] = rig.load_on(plate);
    assert_near([x.hypot(y)], [0.5], 2e-3);
}

/// A cone that starts at a point, with a force of 1 all along.
fn needle(length: i32, end_width: Fx) -> LeakDef {
    let plain = LeakDef::new(Vec2::ZERO, Fx::ZERO, length, 0, 1);
    LeakDef { end_width: Some(end_width), falloff: Falloff::Constant, shadows: true, ..plain }
}

#[test]
fn a_ball_near_the_tip_of_a_thin_cone_takes_all_its_gas() {
    for (leak, x) in [(needle(100, Fx::ONE), 1.001), (needle(8192, fx!(0.01)), 5.0)] {
        let mut rig = Rig::with(leak);
        let ball = rig.add_at(x, 0.0, ShapeDef::circle(1));
        let hidden = rig.add_crate(50.0, 0.0);
        assert_near(rig.load_on(ball), [1.0, 0.0, 0.0], 1e-6);
        assert_eq!(rig.load_on(hidden), [0.0; 3]);
    }
}

#[test]
fn a_wall_that_starts_at_the_tip_of_a_cone_casts_no_shadow() {
    let mut rig = Rig::with(needle(10, Fx::HALF));
    rig.add(BodyDef::fixed(), [ShapeDef::segment(Vec2::ZERO, point(2.0, 0.04))]);
    let plate = rig.add_at(5.0, 0.0, ShapeDef::rectangle(1, 4));
    assert_near(rig.load_on(plate), [1.0, 0.0, 0.0], 1e-4);
}

#[test]
fn a_wall_flush_with_a_wide_cone_stops_none_of_its_lanes() {
    let mut rig = Rig::with(needle(10, fx!(20)));
    let depth = Fx::from_raw(50);
    rig.add(BodyDef::fixed(), [ShapeDef::segment(vec2(depth, -1), vec2(depth, 1))]);
    let jet = rig.leaks.get(0).unwrap().jet(&rig.space).unwrap();
    for lane in [Fx::ZERO, fx!(0.95)] {
        assert_eq!(jet.reach(lane, &rig.space), Fx::ONE);
    }
}

#[test]
fn the_longest_wall_shields_in_the_longest_jet() {
    // It crosses the axis at 8,000, with a slope of 1 in 100, and ends 40,000 from the mouth.
    let origin = vec2(-16000, 0);
    let long = LeakDef::new(origin, Fx::ZERO, 8192, 4, 1);
    let mut rig = Rig::with(LeakDef { shadows: true, falloff: Falloff::Constant, ..long });
    let wall = ShapeDef::segment(vec2(-16200, -162), vec2(16200, 162));
    rig.add(BodyDef::fixed().at(vec2(8000, 160)), [wall]);
    let (in_front, behind) = (rig.add_crate(-8100.0, 1.0), rig.add_crate(-7900.0, -1.0));
    assert_near(rig.load_on(in_front), [1.0, 0.0, 0.0], 1e-4);
    assert_eq!(rig.load_on(behind), [0.0; 3]);
}

#[test]
fn the_work_of_a_blocked_jet_does_not_grow_with_what_is_hidden() {
    let [few, many] = [100, 1000].map(|crates| {
        let mut rig = Rig::with(LeakDef { length: fx!(4000), ..shadowed() });
        rig.add_at(1.0, 0.0, ShapeDef::rectangle(1, 6));
        for place in 0..crates {
            rig.add_crate(f64::from(3 + 2 * place), f64::from(place % 7) / 4.0);
        }
        rig.step();
        rig.leaks.work() - rig.leaks.get(0).unwrap().body_count() as u64
    });
    assert_eq!(few, many);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_lone_body_of_any_size_gets_the_plain_force_and_no_spin(
        (x, y, size) in (1.0..9.0, -1.0..1.0, 0.02..1.0),
        (heading, turn) in (-3.0..3.0, -3.0..3.0),
        form in 0..4_usize,
    ) {
        let (size, heading) = (Fx::from_f64(size), Fx::from_f64(heading));
        let shape = [
            ShapeDef::circle(size / 2),
            ShapeDef::rectangle(size, size / 2),
            ShapeDef::rectangle(size / 2, size / 2).radius(size / 4),
            ShapeDef::segment(vec2(-size / 2, 0), vec2(size / 2, 0)).radius(size / 4),
        ][form].clone();
        let position = fixmunk_math::Rot::from_angle(heading).rotate(point(x, y));
        let [with, without] = [true, false].map(|shadows| {
            let mut rig = Rig::with(LeakDef { shadows, angle: heading.into(), ..pipe() });
            let body = BodyDef::dynamic().at(position).angle(Fx::from_f64(turn));
            let key = rig.add(body, [shape.clone()]);
            rig.load_on(key)
        });
        assert_near(with, without, 2e-3);
    }

    #[test]
    fn a_ball_that_barely_touches_the_tip_of_a_cone_stops_its_gas(
        (x, y, radius) in prop::sample::select(&[(1, 0, 1), (4, 3, 5), (3, -4, 5), (5, 12, 13)]),
        (dx, dy) in (-2..=2, -2..=2),
    ) {
        let mut rig = Rig::with(needle(100, fx!(10)));
        let ball = BodyDef::dynamic().at(vec2(x, y) + Vec2::from_raw(dx, dy));
        rig.add(ball, [ShapeDef::circle(radius)]);
        let hidden = rig.add_at(50.0, 0.0, ShapeDef::rectangle(1, 10));
        prop_assert_eq!(rig.load_on(hidden), [0.0; 3]);
    }

    #[test]
    fn no_gas_gets_between_walls_that_touch(heading in -0.5..0.5, x in 3.0..4.0, is_cone: bool) {
        let (heading, end_width) = (Fx::from_f64(heading), is_cone.then_some(fx!(7)));
        let mut rig = Rig::with(LeakDef { angle: heading.into(), end_width, ..shadowed() });
        for row in -8..=8 {
            let wall = BodyDef::fixed().at(point(x, f64::from(row)));
            rig.add(wall, [ShapeDef::segment(point(0.0, -0.5), point(0.0, 0.5))]);
        }
        let hidden = rig.add_at(7.0, 0.0, ShapeDef::rectangle(1, 20));
        prop_assert_eq!(rig.load_on(hidden), [0.0; 3]);
    }

    #[test]
    fn the_force_is_that_of_the_width_left_uncovered(
        rows in prop::collection::vec(-20..=20, 1..6),
    ) {
        // Unit crates in a column each, on a grid of eighths, so that counting eighths is exact.
        let mut rig = Rig::with(shadowed());
        let columns = (0..).map(|column| 1.0 + 1.5 * f64::from(column));
        let crates: Vec<_> = columns.zip(rows).map(|(x, row)| {
            (rig.add_crate(x, f64::from(row) / 8.0), x, row)
        }).collect();
        let mut open: Vec<i32> = (-16..16).collect();
        for (key, x, row) in crates {
            let struck = open.extract_if(.., |eighth| (row - 4..row + 4).contains(eighth));
            let arms: Vec<f64> = struck.map(|eighth| (f64::from(eighth - row) + 0.5) / 8.0).collect();
            let each = 2.0 * (10.0 - x) / 8.0;
            let expected = [each * arms.len() as f64, 0.0, -each * arms.iter().sum::<f64>()];
            assert_near(rig.load_on(key), expected, 1e-3);
        }
    }
}
