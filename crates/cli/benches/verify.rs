//! Replays a second through the real binary, what verifying costs over simulating, and sizes.
//!
//! `cargo bench -p fixmunk-cli --bench verify`

use std::error::Error;
use std::hint::black_box;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use fixmunk::level::Pilot;
use fixmunk::replay::{Recorder, Replay, Verifier};
use fixmunk::{Level, Simulation, World};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const LEVEL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/levels/major-tom.json");
const TICKS: u64 = 3600;
const REPLAYS: u64 = 40;
const ROUNDS: usize = 3;

fn record(level: &Level, seed: u64) -> Result<Vec<u8>> {
    let (mut world, mut bot) = (World::start(level, seed)?, Pilot::bot(seed));
    let mut recorder = Recorder::new(Vec::new(), level, seed, &world)?;
    for _ in 0..TICKS {
        let commands = bot.commands(&world);
        world.play(commands)?;
        recorder.record(commands, &world)?;
    }
    Ok(recorder.finish()?)
}

/// The shortest of a few timings.
fn time(mut work: impl FnMut() -> Result) -> Result<Duration> {
    (0..ROUNDS).try_fold(Duration::MAX, |best, _| {
        let started = Instant::now();
        work().map(|()| best.min(started.elapsed()))
    })
}

fn main() -> Result {
    if !std::env::args().any(|arg| arg == "--bench") {
        return Ok(());
    }
    let (level, folder) = (Level::load(LEVEL)?, tempfile::tempdir()?);
    for seed in 0..REPLAYS {
        std::fs::write(folder.path().join(format!("{seed}.replay")), record(&level, seed)?)?;
    }

    let bytes = record(&level, 0)?;
    let replay = Replay::open(&bytes)?;
    let level_bytes = replay.summary().level_bytes;
    println!(
        "{TICKS} ticks: {} bytes beyond the level's {level_bytes}",
        bytes.len() as u64 - level_bytes
    );

    let ticks = replay.ticks::<World>()?.collect::<std::result::Result<Vec<_>, _>>()?;
    let verifier = Verifier::<World>::for_level(level.clone())?;
    let simulating = time(|| {
        let mut world = World::start(&level, 0)?;
        ticks.iter().try_for_each(|tick| world.advance(&tick.commands))?;
        black_box(world);
        Ok(())
    })?;
    let verifying = time(|| Ok(verifier.verify(&bytes).map(drop)?))?;
    println!(
        "simulating {simulating:.1?}, verifying {verifying:.1?}: {:.3} times",
        verifying.div_duration_f64(simulating)
    );

    let mut rates = Vec::new();
    for threads in ["1", "2"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fixmunk"));
        command
            .arg("verify")
            .arg(folder.path())
            .args(["--level", LEVEL])
            .env("RAYON_NUM_THREADS", threads);
        command.stdout(Stdio::null()).stderr(Stdio::null());
        let batch = time(|| {
            if command.status()?.success() { Ok(()) } else { Err("a replay was rejected".into()) }
        })?;
        rates.push(REPLAYS as f64 / batch.as_secs_f64());
    }
    println!(
        "replays a second: {:.1} on one core, {:.1} on two: {:.2} times",
        rates[0],
        rates[1],
        rates[1] / rates[0]
    );
    Ok(())
}
