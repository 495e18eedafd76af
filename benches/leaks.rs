//! What 200 leaks add to a step of 2,000 bodies.
//!
//! Leaks stir a scene, so a run without them would be of another scene. Instead the last tick of
//! each round goes without, and is compared with the tick before it. That counts what forces cost
//! inside the step as well. Each figure is the median over the rounds.
//!
//! `FIXMUNK_LAYOUT` seeds the leaks' places, and `FIXMUNK_SIMD` caps the instruction set.

use std::env;
use std::error::Error;
use std::time::Instant;

use fixmunk_leak::{Leak, LeakDef, Leaks};
use fixmunk_math::{Aabb, Fx, Rng, Vec2, fx, vec2};
use fixmunk_scenes::{Scene, circles, drift, hammers, mixed_polygons};

const LEAKS: u64 = 200;
const TICKS_IN_ROUND: usize = 7;
const LEAD_IN_ROUNDS: usize = 20;
const TIMED_ROUNDS: usize = 301;

fn main() -> Result<(), Box<dyn Error>> {
    let plain = |length, width| LeakDef::new(Vec2::ZERO, Fx::ZERO, length, width, 20);
    let kinds = [
        ("plain, 4 × 1 m", plain(4, 1)),
        ("plain, 10 × 2 m", plain(10, 2)),
        (
            "cones, 10 × 0.5 to 3.5 m",
            LeakDef { width: Fx::HALF, end_width: Some(fx!(3.5)), ..plain(10, 2) },
        ),
        ("shadows, 10 × 2 m", LeakDef { shadows: true, ..plain(10, 2) }),
    ];
    println!("| Scene | Leaks | Bodies in leaks | Step, µs | Added, µs | Added |");
    println!("|---|---|---|---|---|---|");
    let only = env::args().skip(1).find(|arg| !arg.starts_with("--")).unwrap_or_default();
    let scenes = [
        ("drift", drift(50, 40)),
        ("mixed-polygons", mixed_polygons(50, 40)),
        ("hammers", hammers(50, 40)),
        ("circles", circles(50, 40)),
    ];
    for (name, scene) in scenes {
        for (kind, def) in kinds.iter().filter(|(kind, _)| format!("{name} {kind}").contains(&only))
        {
            let (inside, [step, added, share]) = measure(&scene, def)?;
            println!("| {name} | {kind} | {inside} | {step:.0} | {added:.0} | {share:.1}% |");
        }
    }
    Ok(())
}

/// The bodies in all leaks at the end, the µs of a bare step, and what the leaks add in µs and in %.
fn measure(scene: &Scene, def: &LeakDef) -> Result<(usize, [f64; 3]), Box<dyn Error>> {
    let mut space = scene.stage()?.space;
    if let Ok(level) = env::var("FIXMUNK_SIMD") {
        space.set_simd(level.parse()?);
    }
    let layout = env::var("FIXMUNK_LAYOUT").map_or(Ok(1), |seed| seed.parse())?;
    let Aabb { min, max } = Aabb::from_points(scene.bodies.iter().map(|body| body.position));
    let mut leaks = Leaks::new();
    for key in 0..LEAKS {
        let mut rng = Rng::new(layout, key, 0);
        let origin = vec2(rng.fx_in(min.x..max.x), rng.fx_in(min.y..max.y));
        leaks.add(key, LeakDef { origin, angle: rng.direction().angle().into(), ..def.clone() })?;
    }
    let mut tick = |has_leaks: bool| {
        let start = Instant::now();
        if has_leaks {
            leaks.apply(&mut space, 0);
        }
        space.step();
        1e6 * start.elapsed().as_secs_f64()
    };
    let round = |_| {
        let times: [_; TICKS_IN_ROUND] = std::array::from_fn(|n| tick(n + 1 < TICKS_IN_ROUND));
        let [.., with, bare] = times;
        [bare, with - bare, 100.0 * (with - bare) / bare]
    };
    let mut rounds: Vec<_> = (0..LEAD_IN_ROUNDS + TIMED_ROUNDS).map(round).collect();
    let timed = &mut rounds[LEAD_IN_ROUNDS..];
    let medians = [0, 1, 2].map(|part| {
        timed.select_nth_unstable_by(TIMED_ROUNDS / 2, |a, b| a[part].total_cmp(&b[part])).1[part]
    });
    Ok((leaks.iter().map(Leak::body_count).sum(), medians))
}
