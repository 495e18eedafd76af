//! The math crate against exact integer arithmetic and `f64`.

mod arithmetic;
mod exponential;
mod randomness;
mod rotation;
mod text;
mod vectors;

use fixmunk_math::{Fx, Vec2, Wide};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn seeded() -> ProptestConfig {
    ProptestConfig {
        cases: 4096,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Integers of every magnitude, with the extremes among them.
fn any_raw() -> impl Strategy<Value = i64> {
    prop_oneof![
        15 => (any::<i64>(), 0..64).prop_map(|(raw, shift)| raw >> shift),
        1 => prop::sample::select(vec![i64::MIN, i64::MAX, -1, 0, 1]),
    ]
}

fn any_wide() -> impl Strategy<Value = Wide> {
    any_raw().prop_map(Wide::from_raw)
}

fn any_fx() -> impl Strategy<Value = Fx> {
    prop_oneof![
        15 => (any::<i32>(), 0..32).prop_map(|(raw, shift)| Fx::from_raw(raw >> shift)),
        1 => prop::sample::select(vec![Fx::MIN, Fx::MAX, Fx::ZERO, Fx::ONE, -Fx::HALF]),
    ]
}

fn any_vec2() -> impl Strategy<Value = Vec2> {
    (any_fx(), any_fx()).prop_map(|(x, y)| Vec2::new(x, y))
}

/// The quotient to nearest with ties away from zero, found from the remainder.
fn nearest(dividend: i128, divisor: i128) -> i128 {
    if divisor == 0 {
        return dividend.signum() * i128::MAX;
    }
    let away = 2 * (dividend % divisor).abs() >= divisor.abs();
    dividend / divisor + i128::from(away) * dividend.signum() * divisor.signum()
}

fn clamped_fx(raw: i128) -> Fx {
    Fx::from_raw(raw.clamp(i32::MIN.into(), i32::MAX.into()) as i32)
}

fn clamped_wide(raw: i128) -> Wide {
    Wide::from_raw(raw.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}

/// How many raw units `actual` is from `expected`, once that is clamped to the range.
fn raw_error(actual: Fx, expected: f64) -> f64 {
    (actual.to_f64() - expected.clamp(Fx::MIN.to_f64(), Fx::MAX.to_f64())).abs() * 65_536.0
}
