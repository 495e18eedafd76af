//! The time of a step, and the accuracy that it buys.

use anyhow::Result;
use fixmunk_scenes::{STANDARD, Scene, circles};

use super::{comparison_heading, comparison_row};
use crate::accuracy::Errors;
use crate::engine::EngineKind;
use crate::measure::cpu_micros;
use crate::options::Options;
use crate::table;

/// A run is timed in this many stretches, and each keeps its own best time. The engines are
/// deterministic, so a stretch is the same work in every run.
const STRETCHES: u64 = 20;
/// A peer that is this many times slower than another is not run again.
const HOPELESS: f64 = 2.5;

/// What the runs of one scene in one engine have shown.
struct Record {
    engine: EngineKind,
    best_micros: [f64; STRETCHES as usize],
    /// The errors after each stretch of the second half.
    errors: Vec<Errors>,
}

impl Record {
    fn new(engine: EngineKind) -> Self {
        Self { engine, best_micros: [f64::INFINITY; _], errors: Vec::new() }
    }

    fn run(&mut self, scene: &Scene, options: &Options) {
        let is_first_run = self.errors.is_empty();
        let mut engine = self.engine.load(scene, options);
        engine.run(scene, 0..scene.settling_steps);
        let start_of = |stretch| scene.settling_steps + scene.steps * stretch / STRETCHES;
        for (stretch, best) in (0..).zip(&mut self.best_micros) {
            *best = best
                .min(cpu_micros(|| engine.run(scene, start_of(stretch)..start_of(stretch + 1))));
            if is_first_run && stretch >= STRETCHES / 2 {
                self.errors.push(Errors::of(scene, &engine.poses()));
            }
        }
    }

    /// `None` if the engine diverged.
    fn micros_a_step(&self, scene: &Scene) -> Option<f64> {
        let sound = !self.errors.iter().any(Errors::has_diverged);
        sound.then(|| self.best_micros.iter().sum::<f64>() / scene.steps as f64)
    }
}

/// Runs the engines in turn, so that they share the machine's moods.
fn interleave(scene: &Scene, options: &Options) -> Vec<Record> {
    let mut records: Vec<_> = options.engines.iter().copied().map(Record::new).collect();
    for _ in 0..options.repeats {
        let peers = records.iter().filter(|record| record.engine != EngineKind::Fixmunk);
        let fastest =
            peers.filter_map(|peer| peer.micros_a_step(scene)).fold(f64::INFINITY, f64::min);
        for record in &mut records {
            let contends =
                record.micros_a_step(scene).is_some_and(|time| time <= HOPELESS * fastest);
            if contends || record.engine == EngineKind::Fixmunk {
                record.run(scene, options);
            }
        }
    }
    records
}

pub fn compare(options: &Options) -> Result<()> {
    let scenes = options.scenes()?;
    comparison_heading(options, "µs a step (gain: the fastest peer over fixmunk; -: diverged)");
    let (mut results, mut standard_gains, mut extra_gains) = (Vec::new(), Vec::new(), Vec::new());
    for (name, scene) in scenes {
        let records = interleave(&scene, options);
        let times: Vec<_> = records.iter().map(|record| record.micros_a_step(&scene)).collect();
        let is_standard = STANDARD.iter().any(|entry| entry.name == name);
        let gains = if is_standard { &mut standard_gains } else { &mut extra_gains };
        gains.extend(comparison_row(options, name, &times));
        results.push((name, records));
    }
    for (group, gains) in [("standard", standard_gains), ("extra", extra_gains)] {
        if let Some(mean_log) = mean(gains.iter().map(|gain| gain.ln())) {
            println!(
                "geometric mean of the gain on {} {group} scenes: {:.2}",
                gains.len(),
                mean_log.exp()
            );
        }
    }
    print_errors(options, &results, "Deepest overlap", |errors| errors.deepest_overlap);
    print_errors(options, &results, "Top box moved", |errors| errors.top_moved);
    print_errors(options, &results, "Widest joint gap", |errors| errors.widest_joint_gap);
    Ok(())
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    (count > 0.0).then(|| sum / count)
}

fn print_errors(
    options: &Options,
    results: &[(&str, Vec<Record>)],
    title: &str,
    pick: fn(&Errors) -> Option<f64>,
) {
    let millimetres = |metres: Option<f64>| table::figure(metres.map(|metres| metres * 1e3));
    let cell = |record: &Record| {
        let (last, all) =
            (record.errors.last().and_then(pick), record.errors.iter().filter_map(pick));
        format!("{}|{}", millimetres(last), millimetres(mean(all)))
    };
    let applies = |records: &[Record]| {
        records.iter().flat_map(|record| &record.errors).any(|errors| pick(errors).is_some())
    };
    for (index, (name, records)) in
        results.iter().filter(|(_, records)| applies(records)).enumerate()
    {
        if index == 0 {
            table::heading(
                &format!("{title}, mm: at the end|mean over the second half"),
                &options.engines,
            );
        }
        table::row(name, records.iter().map(cell));
    }
}

/// Both piles are 50 circles deep, so each body has the same work to do.
pub fn scaling(options: &Options) {
    table::heading("fixmunk, ns a body and step", ["10,000", "100,000", "ratio"]);
    let mut runs = [200, 2000]
        .map(|columns| (options.shortened(circles(columns, 50)), Record::new(EngineKind::Fixmunk)));
    for _ in 0..options.repeats {
        runs.iter_mut().for_each(|(scene, record)| record.run(scene, options));
    }
    let [small, large] = runs.map(|(scene, record)| {
        record.micros_a_step(&scene).map(|micros| micros * 1e3 / scene.bodies.len() as f64)
    });
    table::row(
        "circles",
        [small, large, large.zip(small).map(|(large, small)| large / small)].map(table::figure),
    );
}
