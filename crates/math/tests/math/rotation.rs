use std::f64::consts::PI;

use fixmunk_math::{Angle, Fx, Rot, fx, vec2, wide, wide_vec2};
use proptest::prelude::*;

use crate::{any_fx, any_raw, any_vec2, raw_error, seeded};

/// The larger error of the two components, in units of Q2.30.
fn unit_error(actual: Rot, (sin, cos): (f64, f64)) -> f64 {
    let error = |raw: i32, exact: f64| (f64::from(raw) - exact * f64::from(Rot::ONE)).abs();
    error(actual.cos_raw(), cos).max(error(actual.sin_raw(), sin))
}

/// Angles that `f64` holds exactly: any magnitude, with at most 53 significant bits.
fn any_angle() -> impl Strategy<Value = Angle> {
    any_raw().prop_map(|raw| Angle::from_raw((raw / 2) as f64 as i64))
}

#[test]
fn sine_and_cosine_of_every_angle_in_a_turn_are_accurate_odd_and_even() {
    for angle in (0..=Fx::TAU.raw()).map(Fx::from_raw) {
        let (sin, cos) = angle.to_f64().sin_cos();
        assert!(raw_error(angle.sin(), sin).max(raw_error(angle.cos(), cos)) < 0.501, "{angle}");
        assert_eq!(((-angle).sin(), (-angle).cos()), (-angle.sin(), angle.cos()));
        assert!(unit_error(Rot::from_angle(angle), (sin, cos)) < 2.0, "{angle}");
    }
    assert_eq!(Rot::from_angle(0), Rot::IDENTITY);
}

#[test]
fn the_shortest_vectors_have_accurate_directions() {
    let (direction, length) = Rot::normalize(3, 4).unwrap();
    assert!(unit_error(direction, (0.8, 0.6)) < 1.0);
    assert_eq!(length, 5);
    assert_eq!(Rot::normalize(0, 0), None);
}

#[test]
fn only_vectors_of_unit_length_are_unit() {
    for (cos, sin) in [(0, 0), (Rot::ONE + 100, 0), (Rot::ONE, 1 << 20), (i32::MIN, i32::MIN)] {
        assert!(!Rot::from_raw(cos, sin).is_unit());
    }
}

#[test]
fn a_normal_scales_lengths_and_impulses() {
    let (normal, _) = Rot::normalize(-3, 4).unwrap();
    assert_eq!(normal.scale(fx!(500)), vec2(-300, 400));
    assert_eq!((normal.dot(vec2(5, 0)), normal.cross(vec2(5, 0))), (fx!(-3), fx!(-4)));
    assert_eq!((-normal.perp()).scale(fx!(5)), vec2(4, 3));
    assert_eq!(Rot::IDENTITY.perp().scale_wide(wide!(1e9)), wide_vec2(0, 1_000_000_000));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn rotations_are_accurate_after_any_number_of_turns(angle in any_angle()) {
        let (sin, cos) = angle.to_f64().sin_cos();
        prop_assert!(unit_error(Rot::from_angle(angle), (sin, cos)) < 2.0);
        prop_assert_eq!(Rot::from_angle(-angle), Rot::from_angle(angle).inverse());
        prop_assert!(raw_error(angle.wrapped(), sin.atan2(cos)) < 0.501);
    }

    #[test]
    fn normalize_is_accurate_and_symmetric(x in any_raw(), y in any_raw()) {
        let Some((direction, length)) = Rot::normalize(x, y) else {
            prop_assert_eq!((x, y), (0, 0));
            return Ok(());
        };
        let exact = (x as f64).hypot(y as f64);
        prop_assert!(unit_error(direction, (y as f64 / exact, x as f64 / exact)) < 2.0);
        let length_error = (length as f64 - exact.min(i64::MAX as f64)).abs();
        prop_assert!(length_error <= 0.5 + exact / f64::from(1 << 29));
        if let Some(down) = y.checked_neg() {
            prop_assert_eq!(Rot::normalize(x, down), Some((direction.inverse(), length)));
            prop_assert_eq!(Rot::normalize(down, x), Some((direction.perp(), length)));
        }
    }

    #[test]
    fn normalize_is_exact_on_the_axes(x in any_raw()) {
        let length = x.saturating_abs().max(1);
        prop_assert_eq!(Rot::normalize(length, 0), Some((Rot::IDENTITY, length)));
    }

    #[test]
    fn atan2_matches_f64(y in any_fx(), x in any_fx()) {
        prop_assert!(raw_error(y.atan2(x), y.to_f64().atan2(x.to_f64())) < 0.52);
    }

    #[test]
    fn degrees_give_the_nearest_angle(degrees in any_fx()) {
        let radians = Angle::from_degrees(degrees).to_fx();
        prop_assert!(raw_error(radians, degrees.to_f64() * PI / 180.0) < 0.501);
    }

    #[test]
    fn rotating_matches_f64_and_can_be_undone(angle in any_fx(), vector in any_vec2()) {
        let (rotation, vector) = (Rot::from_angle(angle), vector / 256);
        let (sin, cos) = angle.to_f64().sin_cos();
        let (x, y, turned) = (vector.x.to_f64(), vector.y.to_f64(), rotation.rotate(vector));
        prop_assert!(raw_error(turned.x, cos * x - sin * y) < 0.53);
        prop_assert!(raw_error(turned.y, sin * x + cos * y) < 0.53);
        prop_assert!(rotation.unrotate(turned).distance(vector) <= Fx::EPSILON);
    }

    #[test]
    fn composing_rotations_adds_their_angles(a in any_fx(), b in any_fx()) {
        let product = Rot::from_angle(a) * Rot::from_angle(b);
        prop_assert!(product.is_unit());
        prop_assert!(unit_error(product, (a.to_f64() + b.to_f64()).sin_cos()) < 4.0);
    }
}
