#![allow(clippy::float_arithmetic, reason = "the oracle works in f64")]

extern crate std;

use alloc::vec::Vec;
use core::f64::consts::{PI, TAU};

use fixmunk_math::{Fx, Rng, Vec2, Wide, fx, vec2, wide};

use super::{cloud, points, reversed};
use crate::geometry::*;

/// Area, centroid and squared gyration of the rounded hull, drawn as a polygon with very short
/// steps round each corner.
fn integrate_finely(hull: &[Vec2], radius: f64) -> [f64; 4] {
    const STEPS: u32 = 2000;
    let corner =
        |index: usize| (hull[index % hull.len()].x.to_f64(), hull[index % hull.len()].y.to_f64());
    let normal = |index| {
        let ((ax, ay), (bx, by)) = (corner(index), corner(index + 1));
        (ax - bx).atan2(by - ay)
    };
    let mut rim = Vec::new();
    for index in 0..hull.len() {
        let (x, y) = corner(index + 1);
        let sweep =
            if hull.len() == 1 { TAU } else { (normal(index + 1) - normal(index)).rem_euclid(TAU) };
        for step in 0..=STEPS {
            let angle = normal(index) + sweep * f64::from(step) / f64::from(STEPS);
            rim.push((x + radius * angle.cos(), y + radius * angle.sin()));
        }
    }
    let [mut area, mut x, mut y, mut square] = [0.0; 4];
    for (&(ax, ay), &(bx, by)) in rim.iter().zip(rim.iter().cycle().skip(1)) {
        let triangle = (ax * by - ay * bx) / 2.0;
        area += triangle;
        x += triangle * (ax + bx) / 3.0;
        y += triangle * (ay + by) / 3.0;
        square += triangle * (ax * ax + ax * bx + bx * bx + ay * ay + ay * by + by * by) / 6.0;
    }
    [area, x / area, y / area, square / area - (x * x + y * y) / (area * area)]
}

fn assert_close(actual: Wide, expected: f64) {
    let allowed = Wide::EPSILON.to_f64() + 2e-6 * expected;
    assert!((actual.to_f64() - expected).abs() <= allowed, "{actual} is not {expected}");
}

#[test]
fn rounded_hulls_of_every_size_match_a_fine_integration() {
    for case in 0..400 {
        let mut rng = Rng::new(1, 0, case);
        let size = [fx!(0.001), fx!(0.05), fx!(1), fx!(200), fx!(10_000)][case as usize % 5];
        let corners = cloud(&mut rng, size);
        let hull = convex_hull(&corners).unwrap_or_else(|_| corners.into_iter().take(2).collect());
        let sharp = hull.len() > 2 && rng.chance(Fx::HALF);
        let radius = if sharp { Fx::ZERO } else { rng.fx_in(Fx::EPSILON..size) };

        let [area, x, y, gyration_squared] = integrate_finely(&hull, radius.to_f64());
        let actual = mass_properties(&hull, radius);
        assert_close(actual.area, area);
        assert_close(actual.gyration_squared, gyration_squared);
        let centroid = vec2(Fx::from_f64(x), Fx::from_f64(y));
        assert!(actual.centroid.distance(centroid) <= Fx::EPSILON + size / 1_000_000, "{case}");

        let offset = vec2(fx!(-16_000.3), 9_000);
        let moved: Vec<_> = reversed(&hull).iter().map(|&corner| corner + offset).collect();
        let expected = MassProperties { centroid: actual.centroid + offset, ..actual };
        assert_eq!(mass_properties(&moved, radius), expected);
    }
}

#[test]
fn a_symmetric_shape_has_its_centroid_exactly_in_the_middle() {
    let hexagon = points(&[(-7, 0), (-3, -5), (4, -2), (7, 0), (3, 5), (-4, 2)]);
    assert_eq!(mass_properties(&hexagon, fx!(0.3)).centroid, Vec2::ZERO);
}

#[test]
fn a_segment_without_area_is_a_thin_rod() {
    let rod = MassProperties { area: Wide::ZERO, centroid: vec2(4, 1), gyration_squared: wide!(3) };
    assert_eq!(mass_properties(&points(&[(1, 1), (7, 1)]), Fx::ZERO), rod);
}

#[test]
fn the_helpers_give_the_textbook_values() {
    let (mass, rectangle) = (wide!(6), points(&[(-1, -2), (1, -2), (1, 2), (-1, 2)]));
    assert_close(area_for_circle(fx!(1), fx!(2)), 3.0 * PI);
    assert_close(area_for_segment(vec2(0, 0), vec2(3, 4), fx!(1)), 10.0 + PI);
    assert_close(area_for_polygon(&rectangle, fx!(1)), 20.0 + PI);
    assert_eq!(moment_for_circle(mass, fx!(1), fx!(2), vec2(0, 1)), wide!(21));
    assert_eq!(moment_for_segment(mass, vec2(0, 0), vec2(2, 0), Fx::ZERO).to_fx(), fx!(8));
    assert_eq!(moment_for_box(mass, fx!(2), fx!(4)), wide!(10));
    assert_eq!(moment_for_polygon(mass, &rectangle, vec2(1, 0), Fx::ZERO).to_fx(), fx!(16));
    let ell = points(&[(0, 0), (6, 0), (6, 3), (3, 3), (3, 6), (0, 6)]);
    assert_eq!(centroid_for_polygon(&ell), Vec2::splat(fx!(2.5)));
}

#[test]
fn any_points_and_radius_give_properties_that_are_not_negative() {
    for case in 0..2000 {
        let mut rng = Rng::new(2, 0, case);
        let corners = cloud(&mut rng, [Fx::EPSILON, Fx::MAX][case as usize % 2]);
        let shape = mass_properties(&corners, [Fx::MIN, Fx::EPSILON, Fx::MAX][case as usize % 3]);
        assert!(shape.area >= Wide::ZERO && shape.gyration_squared >= Wide::ZERO);
    }
}
