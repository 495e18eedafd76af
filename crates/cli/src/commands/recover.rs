//! `fixmunk recover`.

use std::io::Write;
use std::path::PathBuf;

use fixmunk::replay::recover;

use crate::failure::{Failure, InFile, Status};
use crate::input;
use crate::output::{self, Output, check_distinct};

/// Saves a replay that a crash cut short, up to its last whole chunk
#[derive(clap::Args)]
pub struct Args {
    /// The cut replay
    cut: PathBuf,
    /// The replay to write
    new: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        check_distinct(&[&self.cut], &[&self.new])?;
        let recovered = recover(&input::read(&self.cut)?).in_file(&self.cut)?;
        Output::save(&self.new, &recovered.bytes)?;
        let (ticks, lost) = (recovered.summary.ticks(), recovered.lost_bytes);
        let mut out = output::results();
        writeln!(
            out,
            "wrote {}: {ticks} ticks kept, {lost} bytes at the end left out",
            self.new.display()
        )?;
        out.flush()?;
        Ok(Status::Success)
    }
}
