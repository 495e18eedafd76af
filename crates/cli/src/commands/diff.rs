//! `fixmunk diff`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fixmunk::replay::{InputParting, Parting, Playback, StateParting, diff_replays, diff_states};
use fixmunk::{Simulation, World};
use serde_json::json;

use crate::budget::BudgetArgs;
use crate::document::Document;
use crate::failure::{Failure, InFile, Status};
use crate::input::{self, Loader};
use crate::output;

/// Names the first tick, input, body and field at which two replays or snapshots part
#[derive(clap::Args)]
pub struct Args {
    /// A replay, a snapshot or a level. Against either of the last two, a replay is played to their tick
    a: PathBuf,
    /// Another
    b: PathBuf,
    /// Prints one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loader: Loader,
    #[command(flatten)]
    budget: BudgetArgs,
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        let (bytes_a, bytes_b) = (input::read(&self.a)?, input::read(&self.b)?);
        let a = Document::open(&self.a, &bytes_a, &self.loader)?;
        let b = Document::open(&self.b, &bytes_b, &self.loader)?;
        let parting = match (&a, &b) {
            (Document::Replay(a), Document::Replay(b)) => {
                diff_replays::<World>(a, b, self.budget.limits())?
            }
            _ => diff_states(
                &self.state(&self.a, &a, tick_of(&b))?,
                &self.state(&self.b, &b, tick_of(&a))?,
            ),
        };
        let mut out = output::results();
        if self.json {
            let mut line = json!(parting);
            line["same"] = json!(parting.is_none());
            writeln!(out, "{line}")?;
        } else {
            write_text(&parting, &mut out)?;
        }
        out.flush()?;
        Ok(if parting.is_none() { Status::Success } else { Status::Rejected })
    }

    /// The state in `document`, at `tick` if it has more than one.
    fn state(&self, file: &Path, document: &Document<'_>, tick: u64) -> Result<World, Failure> {
        match document {
            Document::Replay(replay) => Playback::seek(replay, tick, self.budget.limits())
                .map(Playback::into_state)
                .in_file(file),
            Document::Snapshot(snapshot) => snapshot.restore().in_file(file),
            Document::Level(world) => Ok(World::clone(world)),
            Document::Part(_) => Err("it is a part, which has no state to compare").in_file(file),
        }
    }
}

fn tick_of(document: &Document<'_>) -> u64 {
    match document {
        Document::Snapshot(snapshot) => snapshot.mark.tick,
        Document::Level(world) => world.tick(),
        Document::Replay(_) | Document::Part(_) => 0,
    }
}

fn write_text(parting: &Parting, out: &mut impl Write) -> io::Result<()> {
    let Parting { tick: Some(tick), start, input, checksum, state, length } = parting else {
        return writeln!(out, "they are the same");
    };
    let lines = [
        Some(format!("they part at tick {tick}")),
        start.as_ref().map(|difference| format!("start     {difference}")),
        input.as_ref().map(|InputParting { tick, player, a, b }| {
            format!("input     tick {tick}, {player}: {a} against {b}")
        }),
        checksum.map(|tick| format!("checksum  tick {tick}: the recorded ones differ")),
        state.as_ref().map(|StateParting { tick, difference }| {
            format!("state     tick {tick}, {difference}")
        }),
        length.map(|(a, b)| format!("length    they end at ticks {a} and {b}")),
    ];
    lines.into_iter().flatten().try_for_each(|line| writeln!(out, "{}", output::one_line(line)))
}
