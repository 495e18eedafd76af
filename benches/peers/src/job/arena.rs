//! Rollback and rays, in the two arenas at step 300.

use std::hint::black_box;

use fixmunk_math::{Fx, Rng, Vec2, fx, vec2};
use fixmunk_scenes::{Scene, arena};

use super::{comparison_heading, comparison_row};
use crate::accuracy::{Placed, float};
use crate::engine::Engine;
use crate::measure::cpu_micros;
use crate::options::Options;
use crate::table;

const START: u64 = 300;
const RERUN_STEPS: u64 = 8;
const RAYS: usize = 10_000;
const RAY_LENGTH: Fx = fx!(20);
/// These jobs are short, so each repeat is this many turns of every engine.
const TURNS_A_REPEAT: u32 = 5;

struct Arena {
    name: String,
    /// The inside of the pen.
    size: Vec2,
    scene: Scene,
    engines: Vec<Box<dyn Engine>>,
}

impl Arena {
    fn both(options: &Options) -> [Self; 2] {
        [(8, 8), (40, 25)].map(|(columns, rows)| {
            let scene = arena(columns, rows, START + RERUN_STEPS);
            let mut engines: Vec<_> =
                options.engines.iter().map(|kind| kind.load(&scene, options)).collect();
            engines.iter_mut().for_each(|engine| engine.run(&scene, 0..START));
            Self {
                name: format!("arena-{}", columns * rows),
                size: vec2(columns, rows) * 2,
                scene,
                engines,
            }
        })
    }

    /// Prints the least that `cost` gives for each engine, which it gets with its column.
    fn compare(
        &mut self,
        options: &Options,
        what: &str,
        cost: impl Fn(usize, &mut dyn Engine, &Scene) -> Option<f64>,
    ) {
        let mut least = vec![None; self.engines.len()];
        for _ in 0..options.repeats * TURNS_A_REPEAT {
            for (column, engine) in self.engines.iter_mut().enumerate() {
                let cost = cost(column, engine.as_mut(), &self.scene);
                least[column] = cost.into_iter().chain(least[column]).reduce(f64::min);
            }
        }
        comparison_row(options, &format!("{} {what}", self.name), &least);
    }
}

/// The mean of a few calls, which hides the cost of reading the clock.
fn mean_micros(mut work: impl FnMut()) -> f64 {
    const CALLS: u32 = 10;
    cpu_micros(|| (0..CALLS).for_each(|_| work())) / f64::from(CALLS)
}

pub fn rollback(options: &Options) {
    comparison_heading(options, "Rollback");
    for mut arena in Arena::both(options) {
        arena.compare(options, "save, µs", |_, engine, _| {
            let rollback = engine.rollback()?;
            Some(mean_micros(|| rollback.save()))
        });
        arena.compare(options, "restore + 8, µs", |_, engine, scene| {
            engine.rollback()?;
            Some(mean_micros(|| {
                engine.rollback().into_iter().for_each(|rollback| rollback.restore());
                engine.run(scene, START..START + RERUN_STEPS);
            }))
        });
        arena.compare(options, "snapshot, KB", |_, engine, _| {
            Some(engine.rollback()?.saved_bytes()? as f64 / 1e3)
        });
    }
}

pub fn rays(options: &Options) {
    comparison_heading(options, "10,000 closest-hit rays of 20 m");
    for mut arena in Arena::both(options) {
        let rays: Vec<_> =
            arena.engines.iter().map(|engine| open_air_rays(&arena, engine.as_ref())).collect();
        let hits = |column: usize, engine: &dyn Engine| {
            rays[column].iter().filter(|&&(from, to)| engine.cast_ray(from, to)).count()
        };
        arena.compare(options, "rays, ms", |column, engine, _| {
            Some(cpu_micros(|| _ = black_box(hits(column, engine))) / 1e3)
        });
        let engines = arena.engines.iter().enumerate();
        table::row("  of which hit", engines.map(|(column, engine)| hits(column, engine.as_ref())));
    }
}

/// Random rays that start outside every shape, since engines disagree about those that do not.
fn open_air_rays(arena: &Arena, engine: &dyn Engine) -> Vec<(Vec2, Vec2)> {
    let shapes = Placed::all(&arena.scene, &engine.poses());
    let ray = |number| {
        let (mut rng, Vec2 { x: width, y: height }) = (Rng::new(0, number, 0), arena.size);
        let from = vec2(rng.fx_in(-width / 2..width / 2), rng.fx_in(Fx::ZERO..height));
        (from, from + rng.direction().scale(RAY_LENGTH))
    };
    let is_outside =
        |&(from, _): &(Vec2, Vec2)| !shapes.iter().any(|shape| shape.contains(float(from)));
    (0..).map(ray).filter(is_outside).take(RAYS).collect()
}
