//! Opens any of fixmunk's four kinds of file.

use std::path::Path;

use fixmunk::World;
use fixmunk::parts::Part;
use fixmunk::parts::text::Source;
use fixmunk::replay::{FileError, FileKind, Replay, Snapshot};

use crate::failure::{Failure, InFile};
use crate::input::Loader;

pub enum Document<'a> {
    Replay(Replay<'a>),
    Snapshot(Snapshot<'a>),
    Level(Box<World>),
    Part(Part),
}

impl<'a> Document<'a> {
    /// Opens `bytes`, which were read from `file`. Text that suits a level and a part is a level.
    pub fn open(file: &Path, bytes: &'a [u8], loader: &Loader) -> Result<Self, Failure> {
        let named = [FileKind::Replay, FileKind::Snapshot]
            .into_iter()
            .find(|kind| file.extension().is_some_and(|extension| *extension == *kind.to_string()));
        match FileKind::of(bytes).or(named) {
            Some(FileKind::Replay) => {
                Replay::open(bytes).map(Self::Replay).map_err(with_remedy).in_file(file)
            }
            Some(FileKind::Snapshot) => Snapshot::open(bytes).map(Self::Snapshot).in_file(file),
            None => loader
                .start_level(file, bytes, 0)
                .map(|world| Self::Level(world.into()))
                .or_else(|as_level| {
                    let part = loader.catalogue(file)?.read(&Source::decode(file, bytes)?);
                    part.map(Self::Part).map_err(|as_part| match as_part.to_string() {
                        same if same == as_level.message => as_level,
                        other => Failure::new(format!(
                            "as a level: {}\nerror: as a part: {other}",
                            as_level.message
                        )),
                    })
                }),
        }
    }
}

fn with_remedy(error: FileError) -> String {
    match error {
        FileError::Cut { .. } => format!("{error}; `fixmunk recover` saves the rest"),
        other => other.to_string(),
    }
}
