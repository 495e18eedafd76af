//! `fixmunk catalogue`.

use std::io::Write;

use fixmunk::parts::text::{PartFile, Source};
use fixmunk::parts::{Catalogue, Cause};

use crate::failure::{Failure, Status};
use crate::output;

/// Lists the built-in parts, or prints the file of one to start from
#[derive(clap::Args)]
pub struct Args {
    /// A built-in part
    part: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        let mut out = output::results();
        match &self.part {
            Some(name) => out.write_all(text_of(name)?.as_bytes())?,
            None => {
                for name in Catalogue::built_in() {
                    let file: PartFile = Source::new(text_of(name)?).parse()?;
                    writeln!(out, "{name:15}{}", file.description.unwrap_or_default())?;
                }
            }
        }
        out.flush()?;
        Ok(Status::Success)
    }
}

fn text_of(name: &str) -> Result<&'static str, Cause> {
    Catalogue::built_in_text(name)
        .ok_or_else(|| Cause::unknown("part", name, Catalogue::built_in()))
}
