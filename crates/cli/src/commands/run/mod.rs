//! `fixmunk run`.

mod files;
mod summary;

use std::io::Write;
use std::num::NonZeroU64;
use std::path::PathBuf;

use fixmunk::level::{Pilot, Report};
use fixmunk::parts::text::Source;
use fixmunk::{Simulation, World};

use self::files::Files;
use self::summary::Summary;
use crate::failure::{Failure, Status};
use crate::input::Loader;
use crate::output::{self, Results};

/// Simulates a level, or goes on from a snapshot
#[derive(clap::Args)]
pub struct Args {
    /// A level or a .snapshot
    level: PathBuf,
    /// How many more ticks to simulate
    #[arg(long, value_name = "N", default_value_t = 600)]
    ticks: u64,
    /// Seeds the level and the bot [default: 0, or a snapshot's own, where it reseeds only the bot]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// JSON Lines of tick, player, thrust and turn, each held until the next. Without it a bot steers
    #[arg(long, value_name = "FILE")]
    inputs: Option<PathBuf>,
    /// Writes a .replay
    #[arg(long, value_name = "OUT")]
    record: Option<PathBuf>,
    /// Stores the whole state in the replay every K ticks, for seeking
    #[arg(long, value_name = "K", requires = "record")]
    keyframes: Option<NonZeroU64>,
    /// Writes a self-contained .snapshot of the end
    #[arg(long, value_name = "OUT")]
    save: Option<PathBuf>,
    /// Writes the end as a level, with the state of the elements that are marked saved
    #[arg(long, value_name = "OUT")]
    save_level: Option<PathBuf>,
    /// Prints the last tick as one line of JSON
    #[arg(long)]
    json: bool,
    /// Also prints the start and every K-th tick
    #[arg(long, value_name = "K", requires = "json")]
    every: Option<NonZeroU64>,
    /// Leaves the events out of the JSON
    #[arg(long, requires = "json")]
    no_events: bool,
    #[command(flatten)]
    loader: Loader,
}

/// What is printed.
enum View {
    Json(Report),
    Text(Summary),
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        let (mut world, start) = self.loader.world(&self.level, self.seed.unwrap_or(0))?;
        let mut pilot = match &self.inputs {
            Some(inputs) => Pilot::script(&Source::read(inputs)?, &world)?,
            None => Pilot::bot(self.seed.unwrap_or(world.seed())),
        };
        let mut files = Files::create(&self, &world, start)?;
        let mut out = output::results();
        let mut view = match self.json {
            true => View::Json(Report::new(!self.no_events)),
            false => View::Text(Summary::new(&world)),
        };
        for done in 0..self.ticks {
            if self.every.is_some_and(|every| done == 0 || world.tick() % every == 0) {
                view.print(&self, &world, &mut out)?;
                if out.get_ref().has_gone && files.is_empty() {
                    return Ok(Status::Success);
                }
            }
            let commands = pilot.commands(&world);
            world.play(commands)?;
            files.record(commands, &world)?;
            match &mut view {
                View::Json(report) => report.note(&world)?,
                View::Text(summary) => summary.note(&world),
            }
        }
        files.finish(&world)?;
        view.print(&self, &world, &mut out)?;
        out.flush()?;
        // The process is about to end, which frees a large world sooner than its destructor does.
        std::mem::forget(world);
        Ok(Status::Success)
    }
}

impl View {
    fn print(&mut self, args: &Args, world: &World, out: &mut Results) -> std::io::Result<()> {
        match self {
            Self::Json(report) => report.write_line(world, out),
            Self::Text(summary) => summary.write(args, world, out),
        }
    }
}
