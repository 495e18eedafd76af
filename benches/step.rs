//! The time of a step: on every scene, and at each SIMD level.

use std::cell::LazyCell;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BatchSize, BenchmarkGroup, Criterion, SamplingMode, Throughput};
use fixmunk_scenes::{EXTRA, Entry, STANDARD, named};
use fixmunk_solver::SimdLevel;

/// Every sample repeats the same steps, from a state in which the bodies have met.
const LEAD_IN_STEPS: u64 = 150;
const TIMED_STEPS: u64 = 20;

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();

    let mut scenes = criterion.benchmark_group("20-steps");
    for entry in STANDARD.into_iter().chain(EXTRA) {
        time_steps(&mut scenes, entry.name, entry, SimdLevel::detect());
    }
    scenes.finish();

    let mut lanes = criterion.benchmark_group("lanes");
    for entry in ["pyramid-20", "pyramid-100", "circles-1000"].into_iter().filter_map(named) {
        for level in SimdLevel::available() {
            time_steps(&mut lanes, &format!("{}/{level}", entry.name), entry, level);
        }
    }
    lanes.finish();
    criterion.final_summary();
}

fn time_steps(group: &mut BenchmarkGroup<WallTime>, name: &str, entry: Entry, level: SimdLevel) {
    let start = LazyCell::new(|| {
        let scene = (entry.make)();
        let mut stage = scene.stage().expect("a scene of the library loads");
        stage.space.set_simd(level);
        stage.run(scene.settling_steps + LEAD_IN_STEPS).expect("its kicks are legal");
        stage
    });
    // One untimed step grows the copy's scratch buffers.
    let warm_copy = || {
        let mut stage = start.clone();
        stage.step().expect("its kicks are legal");
        stage
    };
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(TIMED_STEPS));
    group.bench_function(name, |bencher| {
        bencher.iter_batched_ref(
            warm_copy,
            |stage| stage.run(TIMED_STEPS),
            BatchSize::PerIteration,
        );
    });
}
