//! Finds the images of sprites.

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use fixmunk::Level;
use fixmunk::parts::text::Source;
use fixmunk::view::{Artwork, Format, Sheet};

use super::Args;
use crate::failure::{Failure, InFile};
use crate::input;
use crate::output::check_distinct;

/// The images of these `names`: from a sheet, or else from a file, or else built in.
pub fn gather(args: &Args, level: &Level, mut names: BTreeSet<&str>) -> Result<Artwork, Failure> {
    let read =
        |file: &Path| check_distinct(&[file], &[&args.output]).and_then(|()| input::read(file));
    let mut artwork = Artwork::built_in(names.iter().copied())?;
    for file in &args.sheets {
        let sheet = Sheet::from_json(Source::decode(file, &read(file)?)?.text()).in_file(file)?;
        let png = read(&file.with_file_name(sheet.image()))?;
        for name in artwork.add_frames(&sheet, &png, names.clone()).in_file(file)? {
            names.remove(name);
        }
    }
    let folders = folders(args, level);
    for name in names {
        if let Some(file) = find(name, &folders) {
            artwork.add(name, read(&file)?).in_file(&file)?;
        } else if !artwork.contains(name) {
            let remedy = "name its folder with --parts, or its sheet with --sheet";
            _ = writeln!(io::stderr(), "warning: no image {name:?}, so it is left out: {remedy}");
        }
    }
    Ok(artwork)
}

/// Where parts are looked for, and the folders of those that the level names by a path.
fn folders(args: &Args, level: &Level) -> Vec<PathBuf> {
    let home = args.file.parent().unwrap_or(&args.file);
    let by_path = level.definitions.names().map(Path::new).filter(|part| is_inside(part));
    let own: BTreeSet<_> = by_path.filter_map(Path::parent).map(|own| home.join(own)).collect();
    let usual = args.loader.folders.iter().cloned().chain([home.join("parts"), home.into()]);
    usual.chain(own.into_iter().filter(|own| own.is_dir())).collect()
}

fn find(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let is_png = Format::of(Path::new(name)) == Some(Format::Png);
    let file = PathBuf::from(if is_png { name.into() } else { format!("{name}.png") });
    let folders = folders.iter().filter(|_| is_inside(&file));
    folders.map(|folder| folder.join(&file)).find(|file| file.is_file())
}

/// A stranger's file must not lead out of the folders, and bring a private image into the picture.
fn is_inside(path: &Path) -> bool {
    path.components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir))
}
