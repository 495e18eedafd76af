//! The time of the math functions that a step calls most, on independent random inputs.

use std::hint::black_box;
use std::time::Duration;

use criterion::Criterion;
use fixmunk_math::{Digest, Fx, Rng, Rot, Vec2, Wide, fx, vec2};
use fixmunk_solver::geometry::mass_properties;

fn main() {
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(500))
        .configure_from_args();
    let runner = &mut criterion;
    time(runner, "normalize", |v| Rot::normalize(v.x.raw().into(), v.y.raw().into()));
    time(runner, "from_angle", |v| Rot::from_angle(v.x));
    time(runner, "atan2", |v| v.y.atan2(v.x));
    time(runner, "length", Vec2::length);
    time(runner, "wide_division", |v| Wide::from(v.x) / Wide::from(v.y));
    time(runner, "nth_root", |v| Wide::from(v.x.abs()).nth_root(60));
    time(runner, "digest", |v| Digest::new(1).pair(v.x.raw() as u64, v.y.raw() as u64).finish());
    time(runner, "mass_properties", |v| mass_properties(&[v, v.perp(), -v, -v.perp()], Fx::ZERO));
    criterion.final_summary();
}

fn time<T>(criterion: &mut Criterion, name: &str, function: impl Fn(Vec2) -> T) {
    let mut rng = Rng::new(0, 0, 0);
    let mut coordinate = || rng.fx_in(fx!(-100)..fx!(100));
    let inputs: Vec<_> = (0..4096).map(|_| vec2(coordinate(), coordinate())).collect();
    let mut inputs = inputs.iter().cycle();
    criterion.bench_function(&format!("math/{name}"), |bencher| {
        bencher.iter(|| inputs.next().map(|&input| function(black_box(input))));
    });
}
