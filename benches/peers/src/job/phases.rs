//! Where fixmunk's time goes. Phases are too short for the CPU clock, so this reads the wall clock.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use fixmunk_scenes::Scene;
use fixmunk_solver::Phase;

use crate::engine::stage;
use crate::options::Options;
use crate::table;

#[derive(Default)]
struct Profile {
    /// In the order in which they first ended.
    phases: Vec<(Phase, Duration)>,
    checksum: Duration,
}

impl Profile {
    fn of(scene: &Scene, options: &Options) -> Result<Self> {
        let (mut stage, mut profile) = (stage(scene, options), Self::default());
        stage.run(scene.settling_steps)?;
        for _ in 0..scene.steps {
            stage.kick()?;
            let mut mark = Instant::now();
            stage.space.step_observed(&mut |phase| {
                let now = Instant::now();
                profile.add(phase, now - std::mem::replace(&mut mark, now));
            });
            let start = Instant::now();
            black_box(stage.space.checksum());
            profile.checksum += start.elapsed();
        }
        Ok(profile)
    }

    fn add(&mut self, phase: Phase, time: Duration) {
        match self.phases.iter_mut().find(|(known, _)| *known == phase) {
            Some((_, total)) => *total += time,
            None => self.phases.push((phase, time)),
        }
    }

    fn step(&self) -> Duration {
        self.phases.iter().map(|&(_, time)| time).sum()
    }
}

pub fn profile(options: &Options) -> Result<()> {
    for (index, (name, scene)) in options.scenes()?.enumerate() {
        let runs = (0..options.repeats).map(|_| Profile::of(&scene, options));
        let best = runs
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .min_by_key(Profile::step)
            .context("no run")?;
        if index == 0 {
            let phases = best.phases.iter().map(|(phase, _)| format!("{phase:?}"));
            let columns = phases.chain(["step", "checksum", "% of step"].map(String::from));
            table::heading("fixmunk, µs a step in each phase (wall clock)", columns);
        }
        let times = best.phases.iter().map(|&(_, time)| time).chain([best.step(), best.checksum]);
        let micros = times.map(|time| time.as_secs_f64() * 1e6 / scene.steps as f64);
        let share = 100.0 * best.checksum.div_duration_f64(best.step());
        table::row(name, micros.chain([share]).map(table::figure));
    }
    Ok(())
}
