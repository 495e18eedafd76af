//! `fixmunk import`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use fixmunk::tiled::Import;

use crate::failure::{Failure, Status};
use crate::input::Loader;
use crate::output::{self, Output, check_distinct};

/// Makes a level from a Tiled map, and lists what became of each type of object
#[derive(clap::Args)]
pub struct Args {
    /// The map: .tmx or .tmj
    map: PathBuf,
    /// The level's .json file
    #[arg(short, long, value_name = "LEVEL")]
    output: PathBuf,
    #[command(flatten)]
    loader: Loader,
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        let import = self.loader.import(&self.map)?;
        let inputs = import.files.iter().chain(&self.loader.mapping).map(PathBuf::as_path);
        check_distinct(&inputs.collect::<Vec<_>>(), &[&self.output])?;
        Output::save(&self.output, import.level.to_json().as_bytes())?;

        let mut out = output::results();
        summarize(&import, &self.output, &mut out)?;
        out.flush()?;
        Ok(Status::Success)
    }
}

fn summarize(import: &Import, level: &Path, out: &mut impl Write) -> io::Result<()> {
    let mut types: Vec<_> = import.types.iter().collect();
    types.sort_by_key(|kind| kind.role);
    for kind in types {
        let name = kind.name.as_deref().unwrap_or("without a type");
        writeln!(out, "{:<10}{} {}", kind.role, kind.count, name.escape_debug())?;
    }
    if let Some((_, tiles)) = import.level.bodies.get("tiles") {
        writeln!(
            out,
            "tiles     solid cells {}, merged shapes {}",
            import.solid_cells,
            tiles.shapes.len()
        )?;
    }
    writeln!(out, "wrote     {}", level.display())
}
