//! Times each job besides the step, on a small and a large input, through the library and the
//! real binary. The inputs stay in `target/tmp/jobs`.
//!
//! `cargo bench -p fixmunk-cli --bench jobs [-- WORD]` runs the jobs whose names hold the word.

mod commands;
mod inputs;
mod library;

use std::error::Error;
use std::path::Path;
use std::time::{Duration, Instant};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// How many things each input has.
const SIZES: [i32; 2] = [1000, 16_000];
const ROUNDS: usize = 3;

/// Does its job once on the inputs in a folder, and says how long the part that counts took.
type Job = Box<dyn Fn(&Path) -> Result<Duration>>;

fn time<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let started = Instant::now();
    let result = std::hint::black_box(work());
    result.map(|_kept_until_now| started.elapsed())
}

fn main() -> Result {
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|arg| arg.starts_with('-'));
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let folders =
        SIZES.map(|size| Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("jobs/{size}")));
    SIZES.iter().zip(&folders).try_for_each(|(&size, folder)| inputs::write(size, folder))?;
    println!("| Job | {}, ms | {}, ms | Times |\n|---|---|---|---|", SIZES[0], SIZES[1]);
    for (name, job) in library::jobs().into_iter().chain(commands::jobs()) {
        if words.iter().all(|word| name.contains(word)) {
            let best = |folder: &Path| {
                (0..ROUNDS).try_fold(f64::MAX, |best, _| {
                    job(folder).map(|took| best.min(1e3 * took.as_secs_f64()))
                })
            };
            let (small, large) = (best(&folders[0])?, best(&folders[1])?);
            println!("| {name} | {small:.2} | {large:.2} | {:.1} |", large / small);
        }
    }
    Ok(())
}
