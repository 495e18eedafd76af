//! Reads the files that commands start from.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use fixmunk::parts::text::Source;
use fixmunk::parts::{Catalogue, Hooks};
use fixmunk::replay::{FileKind, Snapshot};
use fixmunk::tiled::{Import, Importer, Mapping, is_map};
use fixmunk::{Level, World};

use crate::failure::{Failure, InFile};

/// Reads a whole file, unless it is larger than any that fixmunk writes.
pub fn read(file: &Path) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    let opened = File::open(file).in_file(file)?;
    opened.take(Source::MAX_BYTES + 1).read_to_end(&mut bytes).in_file(file)?;
    if bytes.len() as u64 > Source::MAX_BYTES {
        return Err(format!("it is over {} MiB", Source::MAX_BYTES >> 20)).in_file(file);
    }
    Ok(bytes)
}

/// Where a level's parts come from. Flatten it into each command that reads levels.
#[derive(clap::Args)]
pub struct Loader {
    /// A folder of parts, searched before `parts/` beside the level and the built-in ones
    #[arg(long = "parts", value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// For a Tiled map: a file that says what the game's own types mean
    #[arg(long, value_name = "FILE")]
    pub mapping: Option<PathBuf>,
}

/// What a world was started from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Start {
    Level,
    Snapshot,
}

impl Loader {
    /// The catalogue for the level or the part in `file`.
    pub fn catalogue(&self, file: &Path) -> Result<Catalogue, Failure> {
        let beside = Catalogue::beside(file.parent().unwrap_or(file))?;
        Ok(self.folders.iter().rev().try_fold(beside, Catalogue::with_folder)?)
    }

    /// The start of the level in `file`, or the world in the snapshot there, with its own seed.
    pub fn world(&self, file: &Path, seed: u64) -> Result<(World, Start), Failure> {
        self.world_in(file, &read(file)?, seed)
    }

    /// The same, from the `bytes` that were read from `file`.
    pub fn world_in(
        &self,
        file: &Path,
        bytes: &[u8],
        seed: u64,
    ) -> Result<(World, Start), Failure> {
        match FileKind::of(bytes) {
            Some(FileKind::Replay) => {
                Err("it is a replay, and not a level or a snapshot").in_file(file)
            }
            None if file.extension().is_none_or(|extension| extension != "snapshot") => {
                Ok((self.start_level(file, bytes, seed)?, Start::Level))
            }
            _ => {
                let restored = Snapshot::open(bytes).and_then(|snapshot| snapshot.restore());
                Ok((restored.in_file(file)?, Start::Snapshot))
            }
        }
    }

    /// The level that the Tiled map in `file` makes.
    pub fn import(&self, file: &Path) -> Result<Import, Failure> {
        let mapping = self.mapping.as_ref().map(Mapping::load).transpose()?.unwrap_or_default();
        Ok(Importer { mapping, catalogue: self.catalogue(file)?, hooks: Hooks::stock() }
            .import(file)?)
    }

    /// The level in `file`.
    pub fn level(&self, file: &Path) -> Result<Level, Failure> {
        match self.world(file, 0)? {
            (world, Start::Level) => Ok(world.into_level()),
            (_, Start::Snapshot) => Err("it is a snapshot, and not a level").in_file(file),
        }
    }

    /// The start of the level in `bytes`, which were read from `file`.
    pub fn start_level(&self, file: &Path, bytes: &[u8], seed: u64) -> Result<World, Failure> {
        let source = Source::decode(file, bytes)?;
        if is_map(file, &source) {
            return World::new(self.import(file)?.level, seed).in_file(file);
        }
        if self.mapping.is_some() {
            return Err("`--mapping` is for Tiled maps, and this is none").in_file(file);
        }
        Ok(World::from_source(&source, &self.catalogue(file)?, seed, Hooks::stock())?)
    }
}
