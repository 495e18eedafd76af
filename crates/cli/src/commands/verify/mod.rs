//! `fixmunk verify`.

mod batch;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fixmunk::World;
use fixmunk::replay::{Origin, Verdict, Verifier};
use indicatif::ProgressBar;
use serde_json::json;

use self::batch::Batch;
use crate::budget::BudgetArgs;
use crate::failure::{Failure, InFile, Status};
use crate::input::Loader;
use crate::output;

/// Simulates replays again, believing only their inputs
#[derive(clap::Args)]
pub struct Args {
    /// Replays, or folders of .replay files. With none, or -, reads one path a line from standard input
    #[arg(value_name = "REPLAY")]
    paths: Vec<PathBuf>,
    /// The trusted level: a replay of any other is rejected
    #[arg(long)]
    level: Option<PathBuf>,
    /// The required seed: a replay with any other is rejected
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Prints one line of JSON for each replay
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loader: Loader,
    #[command(flatten)]
    budget: BudgetArgs,
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        let (verifier, batch) = (self.verifier()?, Batch::new(&self.paths)?);
        let progress = ProgressBar::no_length();
        if let Some(count) = (!progress.is_hidden()).then(|| batch.count()).flatten() {
            progress.set_length(count);
        }
        let (mut out, mut status, mut accepted, mut unlisted) =
            (output::results(), Status::Success, 0, Ok(()));
        let files =
            batch.files().map_while(|file| file.map_err(|failure| unlisted = Err(failure)).ok());
        verifier.verify_all(files, |file, verdict| {
            accepted += u64::from(verdict.is_ok());
            status = std::cmp::max_by_key(status, status_of(&verdict), gravity);
            progress.inc(1);
            progress.suspend(|| {
                if self.json {
                    write_json(&file, &verdict, &mut out)
                } else {
                    write_text(&file, &verdict, &mut out)
                }?;
                out.flush()
            })
        })?;
        let total = progress.position();
        progress.finish_and_clear();
        unlisted?;
        match total {
            0 => return Err(Failure::new("no replays were found")),
            1 => {}
            _ => writeln!(io::stderr(), "{accepted} of {total} replays accepted")?,
        }
        Ok(status)
    }

    fn verifier(&self) -> Result<Verifier<World>, Failure> {
        let mut verifier = match &self.level {
            Some(file) => Verifier::for_level(self.loader.level(file)?).in_file(file)?,
            None => Verifier::for_any_level(),
        };
        if let Some(seed) = self.seed {
            verifier = verifier.seed(seed);
        }
        Ok(verifier.limits(self.budget.limits()))
    }
}

fn status_of(verdict: &Verdict<World>) -> Status {
    verdict.as_ref().map_or_else(Status::from, |_| Status::Success)
}

/// A batch exits with the gravest status among its replays.
fn gravity(status: &Status) -> u8 {
    match status {
        Status::Success => 0,
        Status::OtherRevision => 1,
        Status::Rejected => 2,
        Status::Unusable => 3,
    }
}

fn write_json(file: &Path, verdict: &Verdict<World>, out: &mut impl Write) -> io::Result<()> {
    let mut line = match verdict {
        Ok(accepted) => json!(accepted),
        Err(rejection) => {
            let mut line = json!(rejection);
            (line["ticks"], line["hash"], line["message"]) =
                (json!(null), json!(null), json!(rejection.to_string()));
            line
        }
    };
    line["file"] = json!(file.to_string_lossy());
    writeln!(out, "{line}")
}

fn write_text(file: &Path, verdict: &Verdict<World>, out: &mut impl Write) -> io::Result<()> {
    let text = match verdict {
        Ok(accepted) => {
            let level = match (accepted.level_trusted, accepted.origin) {
                (true, _) => "on the trusted level".into(),
                (false, Origin::Level) => format!(
                    "on the replay's own level, not a trusted one (digest {})",
                    accepted.level
                ),
                (false, Origin::State) => format!(
                    "from the replay's own saved state, not a trusted level (digest {})",
                    accepted.level
                ),
            };
            let recovered = if accepted.recovered { ", recovered from a cut file" } else { "" };
            format!("ok: {} ticks, hash {}, {level}{recovered}", accepted.ticks, accepted.hash)
        }
        Err(rejection) => rejection.to_string(),
    };
    writeln!(out, "{}", output::one_line(format_args!("{}: {text}", file.display())))
}
