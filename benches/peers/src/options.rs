//! The command line.

use anyhow::{Result, ensure};
use clap::Parser;
use fixmunk_scenes::{EXTRA, Entry, STANDARD, Scene, named};
use fixmunk_solver::SimdLevel;

use crate::engine::EngineKind;
use crate::job::Job;

/// Runs fixmunk, Box2D, Rapier and Chipmunk side by side, on one thread.
#[derive(Parser)]
pub struct Options {
    /// Scenes for the step, phases and allocations jobs: names, parts of names, `standard`,
    /// `extra` or `all`
    #[arg(default_value = "standard")]
    scenes: Vec<String>,
    /// What to measure
    #[arg(short, long, value_delimiter = ',')]
    #[arg(default_value = "step,phases,rollback,rays,allocations,memory,scaling")]
    pub jobs: Vec<Job>,
    /// The engines to run
    #[arg(short, long, value_delimiter = ',', default_value = "fixmunk,box2d,rapier,chipmunk")]
    pub engines: Vec<EngineKind>,
    /// How often to repeat each measurement, keeping the best
    #[arg(short, long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    pub repeats: u32,
    /// Time at most this many steps of a scene
    #[arg(short, long, value_parser = clap::value_parser!(u64).range(1..))]
    pub steps: Option<u64>,
    /// Cap fixmunk's instruction set: scalar, avx2, avx512 or neon
    #[arg(long, env = "FIXMUNK_SIMD")]
    simd: Option<SimdLevel>,
    /// Be the process in which the memory job measures one engine
    #[arg(long, hide = true)]
    pub memory_child: bool,
}

impl Options {
    /// The level that fixmunk runs at: the one asked for if this CPU has it, or else its best.
    pub fn simd(&self) -> SimdLevel {
        let is_available = |asked: &SimdLevel| SimdLevel::available().any(|level| level == *asked);
        self.simd.filter(is_available).unwrap_or_else(SimdLevel::detect)
    }

    /// The chosen scenes, each made when it is reached.
    pub fn scenes(&self) -> Result<impl Iterator<Item = (&'static str, Scene)>> {
        let mut chosen = Vec::new();
        for word in &self.scenes {
            let matches = matching(word);
            let names = || matching("all").iter().map(|entry| entry.name).collect::<Vec<_>>();
            ensure!(!matches.is_empty(), "no scene matches `{word}`: try {}", names().join(", "));
            chosen.extend(matches);
        }
        Ok(chosen.into_iter().map(|entry| (entry.name, self.shortened((entry.make)()))))
    }

    /// The scene with no more than `--steps` timed steps.
    pub fn shortened(&self, scene: Scene) -> Scene {
        Scene { steps: scene.steps.min(self.steps.unwrap_or(u64::MAX)), ..scene }
    }
}

fn matching(word: &str) -> Vec<Entry> {
    let all = STANDARD.into_iter().chain(EXTRA);
    match (word, named(word)) {
        (_, Some(entry)) => vec![entry],
        ("standard", _) => STANDARD.to_vec(),
        ("extra", _) => EXTRA.to_vec(),
        ("all", _) => all.collect(),
        _ => all.filter(|entry| entry.name.contains(word)).collect(),
    }
}
