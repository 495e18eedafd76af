//! `fixmunk sample`.

use crate::failure::{Failure, Status};
use crate::output;

/// Prints a sample level to start from: `fixmunk sample > level.json`
#[derive(clap::Args)]
pub struct Args {
    /// Which one
    #[arg(default_value = "major-tom")]
    level: Sample,
}

#[derive(Clone, clap::ValueEnum)]
enum Sample {
    /// An astronaut in a leaking ship, without gravity
    MajorTom,
    /// A machine of built-in parts, with ropes, a switch and a fan
    Contraption,
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        // These are copies of fixtures, since a packaged crate holds only its own folder.
        output::print(match self.level {
            Sample::MajorTom => include_str!("../../samples/major-tom.json"),
            Sample::Contraption => include_str!("../../samples/contraption.json"),
        })?;
        Ok(Status::Success)
    }
}
