//! From text to a level that is known to start.

use std::path::Path;
use std::sync::Arc;

use fixmunk_parts::text::Source;
use fixmunk_parts::{Catalogue, Hooks, LoadError};

use crate::{Level, LevelFile, World};

impl World {
    /// Starts the level in a JSON file, whose parts may lie [beside](Catalogue::beside) it.
    pub fn load(file: impl AsRef<Path>, seed: u64) -> Result<Self, LoadError> {
        let source = Source::read(file.as_ref())?;
        let catalogue = source.folder().map_or_else(|| Ok(Catalogue::new()), Catalogue::beside)?;
        Self::from_source(&source, &catalogue, seed, Hooks::stock())
    }

    /// Starts the level in `source`, with parts and hooks of your choice.
    pub fn from_source(
        source: &Source,
        catalogue: &Catalogue,
        seed: u64,
        hooks: Hooks,
    ) -> Result<Self, LoadError> {
        let level = source.parse::<LevelFile>()?.resolve(catalogue);
        level
            .and_then(|level| Self::with_hooks(level, seed, hooks))
            .map_err(|fault| source.locate(fault))
    }

    /// The level that it started from.
    pub fn into_level(self) -> Level {
        Arc::unwrap_or_clone(self.level)
    }
}

impl Level {
    /// Reads and checks a JSON file, whose parts may lie [beside](Catalogue::beside) it.
    pub fn load(file: impl AsRef<Path>) -> Result<Self, LoadError> {
        World::load(file, 0).map(World::into_level)
    }

    /// Reads and checks JSON text. It opens no file, so its parts are built in or defined in it.
    pub fn from_json(text: &str) -> Result<Self, LoadError> {
        World::from_source(&Source::new(text), &Catalogue::new(), 0, Hooks::stock())
            .map(World::into_level)
    }

    /// JSON text that reads back as the same level, and needs no other file.
    pub fn to_json(&self) -> String {
        LevelFile::of(self).to_json()
    }
}
