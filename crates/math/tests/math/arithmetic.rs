use fixmunk_math::{Angle, Fx, Wide, fx, wide};
use proptest::prelude::*;

use crate::{any_fx, any_wide, clamped_fx, clamped_wide, nearest, raw_error, seeded};

#[test]
fn overflow_and_division_by_zero_saturate() {
    assert_eq!(fx!(200) * fx!(200), Fx::MAX);
    assert_eq!(fx!(-200) * fx!(200), Fx::MIN);
    assert_eq!([-Fx::MIN, Fx::MIN.abs(), Fx::MIN / -1, Fx::MAX.ceil()], [Fx::MAX; 4]);
    assert_eq!([3, -3, 0].map(|x| Fx::from(x) / Fx::ZERO), [Fx::MAX, Fx::MIN, Fx::ZERO]);
    assert_eq!([3, -3, 0].map(|x| Wide::from(x) / 0), [Wide::MAX, Wide::MIN, Wide::ZERO]);
    assert_eq!(Fx::from(40_000), Fx::MAX);
    assert_eq!(Angle::MAX + Angle::ONE, Angle::MAX);
}

#[test]
fn damped_speeds_of_either_sign_end_at_exactly_zero() {
    for start in [fx!(1), fx!(-1)] {
        assert_eq!((0..2000).fold(start, |speed, _| speed.mul_toward_zero(fx!(0.99))), Fx::ZERO);
    }
}

#[test]
fn a_large_impulse_on_a_large_mass_keeps_its_precision() {
    let inverse_mass = Wide::ONE / wide!(10_000);
    assert_eq!((wide!(10_000) * inverse_mass).to_fx(), Fx::ONE);
}

#[test]
fn constants_are_the_nearest_values() {
    use std::f64::consts::{FRAC_PI_2, PI, TAU};
    assert_eq!([Fx::PI, Fx::TAU, Fx::FRAC_PI_2], [PI, TAU, FRAC_PI_2].map(Fx::from_f64));
    assert_eq!(Wide::PI, Wide::from_f64(PI));
}

#[test]
fn floats_that_are_not_finite_convert_without_a_panic() {
    let floats = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY];
    assert_eq!(floats.map(Fx::from_f64), [Fx::ZERO, Fx::MAX, Fx::MIN]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn fx_operators_round_to_nearest_and_saturate(a in any_fx(), b in any_fx(), c in any_fx()) {
        let [x, y, z] = [a, b, c].map(|value| i128::from(value.raw()));
        prop_assert_eq!(a + b, clamped_fx(x + y));
        prop_assert_eq!(a - b, clamped_fx(x - y));
        prop_assert_eq!(a * b, clamped_fx(nearest(x * y, 1 << 16)));
        prop_assert_eq!(a / b, clamped_fx(nearest(x << 16, y)));
        prop_assert_eq!(a * b.raw(), clamped_fx(x * y));
        prop_assert_eq!(a / b.raw(), clamped_fx(nearest(x, y)));
        prop_assert_eq!(a.mul_div(b, c), clamped_fx(nearest(x * y, z)));
        prop_assert_eq!(a.lerp(b, c), clamped_fx(x + nearest((y - x) * z, 1 << 16)));
    }

    #[test]
    fn wide_operators_round_to_nearest_and_saturate(
        a in any_wide(), b in any_wide(), c in any_wide(), narrow in any_fx(),
    ) {
        let [x, y, z] = [a, b, c].map(|value| i128::from(value.raw()));
        let n = i128::from(narrow.raw());
        prop_assert_eq!(a + b, clamped_wide(x + y));
        prop_assert_eq!(a * b, clamped_wide(nearest(x * y, 1 << 32)));
        prop_assert_eq!(a / b, clamped_wide(nearest(x << 32, y)));
        prop_assert_eq!(a * narrow, clamped_wide(nearest(x * n, 1 << 16)));
        prop_assert_eq!(a / narrow.raw(), clamped_wide(nearest(x, n)));
        prop_assert_eq!(a.mul_div(b, c), clamped_wide(nearest(x * y, z)));
        prop_assert_eq!(a.to_fx(), clamped_fx(nearest(x, 1 << 16)));
        prop_assert_eq!((Angle::from_raw(a.raw()) * narrow).raw(), (a * narrow).raw());
    }

    #[test]
    fn negating_a_factor_negates_the_product(a in any_fx(), b in any_fx()) {
        if a != Fx::MIN && (a * b).abs() < Fx::MAX {
            prop_assert_eq!(-a * b, -(a * b));
        }
    }

    #[test]
    fn square_roots_are_the_nearest_values(a in any_fx(), b in any_wide()) {
        prop_assert!(raw_error(a.sqrt(), a.to_f64().max(0.0).sqrt()) <= 0.5);
        let (twice_root, square) = (2 * i128::from(b.sqrt().raw()), i128::from(b.raw().max(0)) << 34);
        prop_assert!((twice_root - 1).max(0).pow(2) <= square && square <= (twice_root + 1).pow(2));
    }
}
