//! What 200 leaks add to a step of 2,000 bodies.
//!
//! The leaks and the step are timed in turn within each tick, so that both see the same bodies and
//! the same machine. Each figure is the median over the ticks.

use std::error::Error;
use std::time::{Duration, Instant};

use fixmunk_leak::{LeakDef, Leaks};
use fixmunk_math::{Aabb, Fx, Rng, Vec2, vec2};
use fixmunk_scenes::{Scene, circles, drift};

const LEAKS: u64 = 200;
const LEAD_IN_TICKS: usize = 150;
const TIMED_TICKS: usize = 300;

fn main() -> Result<(), Box<dyn Error>> {
    let plain = |length, width| LeakDef::new(Vec2::ZERO, Fx::ZERO, length, width, 20);
    let kinds = [
        ("plain, 4 × 1 m", plain(4, 1)),
        ("plain, 10 × 2 m", plain(10, 2)),
        ("shadows, 10 × 2 m", LeakDef { shadows: true, ..plain(10, 2) }),
    ];
    println!("| Scene | Leaks | Bodies in leaks | Step, µs | Leaks, µs | Added |");
    println!("|---|---|---|---|---|---|");
    let only = std::env::args().skip(1).find(|arg| !arg.starts_with("--")).unwrap_or_default();
    for (name, scene) in [("drift-2000", drift(50, 40)), ("circles-2000", circles(50, 40))] {
        for (kind, def) in kinds.iter().filter(|(kind, _)| format!("{name} {kind}").contains(&only))
        {
            let (inside, [step, leaks]) = measure(&scene, def)?;
            let added = 100.0 * leaks.div_duration_f64(step);
            let (step, leaks) = (step.as_micros(), leaks.as_micros());
            println!("| {name} | {kind} | {inside} | {step} | {leaks} | {added:.0}% |");
        }
    }
    Ok(())
}

/// The bodies in all leaks at the end, and the times of a step and of the leaks.
fn measure(scene: &Scene, def: &LeakDef) -> Result<(usize, [Duration; 2]), Box<dyn Error>> {
    let mut space = scene.stage()?.space;
    let Aabb { min, max } = Aabb::from_points(scene.bodies.iter().map(|body| body.position));
    let mut leaks = Leaks::new();
    for key in 0..LEAKS {
        let mut rng = Rng::new(1, key, 0);
        let origin = vec2(rng.fx_in(min.x..max.x), rng.fx_in(min.y..max.y));
        leaks.add(key, LeakDef { origin, angle: rng.direction().angle().into(), ..def.clone() })?;
    }
    let tick = |_| {
        let start = Instant::now();
        leaks.apply(&mut space, 0);
        let applied = start.elapsed();
        space.step();
        [start.elapsed() - applied, applied]
    };
    let mut times: Vec<_> = (0..LEAD_IN_TICKS + TIMED_TICKS).map(tick).collect();
    let timed = &mut times[LEAD_IN_TICKS..];
    let medians = [0, 1]
        .map(|part| timed.select_nth_unstable_by_key(TIMED_TICKS / 2, |times| times[part]).1[part]);
    Ok((leaks.iter().map(|leak| leak.bodies().len()).sum(), medians))
}
