//! `fixmunk migrate`.

use std::path::PathBuf;

use fixmunk::World;
use fixmunk::replay::{Replay, Stamp, migrate};

use crate::budget::BudgetArgs;
use crate::document::Document;
use crate::failure::{Failure, InFile, Status};
use crate::input::{self, Loader};
use crate::output::{self, Output, check_distinct};

/// Brings an older file up to date. A replay's inputs are recorded again under today's physics
#[derive(clap::Args)]
pub struct Args {
    /// A replay, a snapshot, a level or a part
    old: PathBuf,
    /// The file to write
    new: PathBuf,
    #[command(flatten)]
    loader: Loader,
    #[command(flatten)]
    budget: BudgetArgs,
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        check_distinct(&[&self.old], &[&self.new])?;
        let (old, file) = (input::read(&self.old)?, Output::create(&self.new)?);
        let migrated =
            || migrate::<World, _>(&old, Vec::new(), self.budget.limits()).in_file(&self.old);
        let (new, change) = match Document::open(&self.old, &old, &self.loader)? {
            Document::Replay(replay) => {
                let (new, before) = (migrated()?, replay.summary());
                let ending = match Replay::open(&new)?.summary().end.hash {
                    hash if hash == before.end.hash => "it ends as it did".into(),
                    hash => format!(
                        "it now ends in hash {hash}, not {}, so its outcome may differ",
                        before.end.hash
                    ),
                };
                (new, format!("{}; {ending}", revisions(&before.stamp)))
            }
            Document::Snapshot(snapshot) => (migrated()?, revisions(&snapshot.stamp)),
            Document::Level(_) | Document::Part(_) => (old.clone(), "it was up to date".into()),
        };
        file.finish_with(&new)?;
        output::print(format_args!("wrote {}: {change}\n", self.new.display()))?;
        Ok(Status::Success)
    }
}

fn revisions(old: &Stamp) -> String {
    format!(
        "physics revision {} to {}",
        old.physics_revision,
        Stamp::of::<World>().physics_revision
    )
}
