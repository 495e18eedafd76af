//! Runs fixmunk, Box2D, Rapier and Chipmunk side by side, on one thread.

mod accuracy;
mod engine;
mod job;
mod measure;
mod options;
mod table;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::engine::EngineKind;
use crate::options::Options;

fn main() -> Result<()> {
    let options = Options::parse();
    ensure!(
        option_env!("CFLAGS").is_some_and(|flags| flags.contains("-DNDEBUG"))
            || !options.engines.contains(&EngineKind::Box2d),
        "Box2D was built with its assertions on: build with CFLAGS=\"-O3 -DNDEBUG\""
    );
    if options.memory_child {
        return job::memory::report_own_peak(&options);
    }
    println!("fixmunk on {} lanes; thread CPU time; best of {}", options.simd(), options.repeats);
    options.jobs.iter().try_for_each(|job| job.run(&options))
}
