//! `fixmunk trace`.

use std::io::Write;
use std::path::{Path, PathBuf};

use fixmunk::trace::{Options, Scale, trace};
use fixmunk::{Fx, Wide};

use crate::failure::{Failure, InFile, Status};
use crate::input::{self, Loader};
use crate::output::{self, Output, check_distinct, real_path};

/// Makes a part from a PNG: convex shapes where it is opaque, and the image as its sprite
#[derive(clap::Args)]
pub struct Args {
    /// The artwork
    png: PathBuf,
    /// The part's .json file
    #[arg(short, long, value_name = "PART")]
    output: PathBuf,
    /// How many pixels make a metre [default: 100]
    #[arg(long, value_name = "N")]
    pixels_per_metre: Option<Fx>,
    /// The width of the whole image, in metres
    #[arg(long, value_name = "METRES", conflicts_with = "pixels_per_metre")]
    width: Option<Fx>,
    /// The least alpha that counts as opaque
    #[arg(long, value_name = "ALPHA", default_value_t = Options::default().threshold)]
    threshold: u8,
    /// How far an edge may stray
    #[arg(long, value_name = "PIXELS", default_value_t = Options::default().tolerance)]
    tolerance: Fx,
    /// The shapes' material
    #[arg(long, value_name = "NAME", default_value_t = Options::default().material)]
    material: String,
    /// The mass [default: 1 for each square metre]
    #[arg(long, value_name = "KG")]
    mass: Option<Wide>,
    #[command(flatten)]
    loader: Loader,
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        self.output.parent().map_or(Ok(()), std::fs::create_dir_all).in_file(&self.output)?;
        check_distinct(&[&self.png], &[&self.output])?;
        let image = self.image_name()?;
        let scale =
            self.width.map(Scale::Width).or(self.pixels_per_metre.map(Scale::PixelsPerMetre));
        let options = Options {
            scale: scale.unwrap_or(Options::default().scale),
            threshold: self.threshold,
            tolerance: self.tolerance,
            material: self.material,
            mass: self.mass,
        };
        let traced = trace(&input::read(&self.png)?, &image, &options).in_file(&self.png)?;
        let part = traced.part.resolve(self.loader.catalogue(&self.output)?.tables());
        let shapes: usize =
            part.in_file(&self.output)?.bodies.values().map(|body| body.shapes.len()).sum();
        Output::save(&self.output, traced.part.to_json().as_bytes())?;

        let mut out = output::results();
        writeln!(out, "size      {:.2} by {:.2} m", traced.size.x, traced.size.y)?;
        writeln!(out, "shapes    {shapes}, with {:.1}% of the opaque area", traced.coverage * 100)?;
        writeln!(out, "wrote     {}", self.output.display())?;
        out.flush()?;
        Ok(Status::Success)
    }

    /// The name by which `render` will find the artwork: its path from the part's folder, or from
    /// the folder that holds `parts/`. Artwork elsewhere goes by its file's name.
    fn image_name(&self) -> Result<String, Failure> {
        let png = real_path(&self.png).in_file(&self.png)?;
        let part = real_path(&self.output).in_file(&self.output)?;
        let folder = part.parent();
        let home = folder.filter(|folder| folder.ends_with("parts")).and_then(Path::parent);
        let way = [folder, home].into_iter().flatten().find_map(|from| png.strip_prefix(from).ok());
        let way = way.or(self.png.file_name().map(Path::new)).unwrap_or(&self.png);
        Ok(Vec::from_iter(way.iter().map(|step| step.to_string_lossy())).join("/"))
    }
}
