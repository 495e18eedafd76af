use fixmunk_math::{Fx, Wide, fx, wide};
use proptest::prelude::*;

use crate::{any_fx, any_wide, raw_error, seeded};

/// Within 0.6 raw, plus what `f64` itself loses.
fn is_close(actual: Wide, expected: f64) -> bool {
    let expected = expected.min(Wide::MAX.to_f64());
    (actual.to_f64() - expected).abs() <= 0.6 * Wide::EPSILON.to_f64() + 1e-14 * expected.abs()
}

#[test]
fn special_cases_have_their_documented_results() {
    assert_eq!(
        [Wide::ZERO.exp(), Wide::ONE.nth_root(60), Wide::ONE.pow(Wide::MAX)],
        [Wide::ONE; 3]
    );
    assert_eq!([Wide::MIN.exp(), Wide::ONE.ln(), Wide::ZERO.nth_root(60)], [Wide::ZERO; 3]);
    assert_eq!(
        [Wide::MAX.exp(), Wide::MAX.pow(Wide::MAX), wide!(0).pow(wide!(-1))],
        [Wide::MAX; 3]
    );
    assert_eq!([fx!(0).ln(), fx!(-1).ln()], [Fx::MIN; 2]);
    assert_eq!(fx!(0).pow(fx!(0)), fx!(1));
    let powers = [fx!(2), fx!(3), fx!(-1), fx!(0.5)].map(|exponent| fx!(-2).pow(exponent));
    assert_eq!(powers, [fx!(4), fx!(-8), fx!(-0.5), fx!(0)]);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn exp_and_ln_match_f64(power in -25.0..25.0, value in any_wide(), narrow in any_fx()) {
        let (power, value) = (Wide::from_f64(power), value.abs().max(Wide::EPSILON));
        prop_assert!(is_close(power.exp(), power.to_f64().exp()));
        prop_assert!(is_close(value.ln(), value.to_f64().ln()));
        prop_assert!(raw_error(narrow.exp(), narrow.to_f64().exp()) <= 0.501);
    }

    #[test]
    fn pow_matches_f64(base in any_fx(), exponent in any_fx()) {
        let base = base.abs();
        prop_assert!(raw_error(base.pow(exponent), base.to_f64().powf(exponent.to_f64())) <= 0.501);
    }

    #[test]
    fn nth_root_matches_f64(value in any_wide(), n in 1..10_000_u32) {
        let value = value.abs();
        prop_assert!(is_close(value.nth_root(n), value.to_f64().powf(1.0 / f64::from(n))));
    }
}
