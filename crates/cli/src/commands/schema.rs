//! `fixmunk schema`.

use fixmunk::level::schema;

use crate::failure::{Failure, Status};
use crate::output;

/// Prints the JSON Schema of level files or of part files
#[derive(clap::Args)]
pub struct Args {
    /// The kind of file
    kind: Kind,
}

#[derive(Clone, clap::ValueEnum)]
enum Kind {
    Level,
    Part,
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        output::print(match self.kind {
            Kind::Level => schema::level(),
            Kind::Part => schema::part(),
        })?;
        Ok(Status::Success)
    }
}
