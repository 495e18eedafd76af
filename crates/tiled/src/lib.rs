//! Imports maps from the [Tiled](https://www.mapeditor.org) editor as levels.
//!
//! Draw a rectangle, give it the type `Leak`, and it blows. No float lies between the map's text
//! and the level's bits. `docs/tiled.md` is the guide.
//!
//! ```no_run
//! use fixmunk_level::World;
//! use fixmunk_tiled::Importer;
//!
//! let import = Importer::default().import("deck.tmx")?;
//! let mut world = World::new(import.level, 0)?;
//! world.step();
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![deny(clippy::float_arithmetic)]

mod budget;
mod convert;
mod geometry;
pub mod limits;
mod mapping;
mod read;

use std::path::{Path, PathBuf};

use fixmunk_level::Level;
use fixmunk_parts::text::Source;
use fixmunk_parts::{Catalogue, Hooks, LoadError};

pub use mapping::{Mapping, Role};

/// How maps become levels.
#[derive(Clone, Debug)]
pub struct Importer {
    /// What a game's own types mean. Default: nothing.
    pub mapping: Mapping,
    /// The parts that objects may name. Default: the built-in ones.
    pub catalogue: Catalogue,
    /// The hooks that those parts may name. Default: the stock ones.
    pub hooks: Hooks,
}

impl Default for Importer {
    fn default() -> Self {
        Self { mapping: Mapping::default(), catalogue: Catalogue::new(), hooks: Hooks::stock() }
    }
}

impl Importer {
    /// Reads a `.tmx` or `.tmj` map, with the tilesets and templates that it refers to.
    pub fn import(&self, map: impl AsRef<Path>) -> Result<Import, LoadError> {
        convert::convert(&read::Map::read(map.as_ref())?, self)
    }
}

/// Whether a file is meant as a Tiled map, and not as a level: by its extension or, since Tiled also
/// saves maps as `.json`, by the `type` that it gives them.
pub fn is_map(file: &Path, source: &Source) -> bool {
    #[derive(serde::Deserialize)]
    struct Typed {
        r#type: String,
    }
    let has = |known: &str| file.extension().is_some_and(|given| given.eq_ignore_ascii_case(known));
    let is_typed =
        || serde_json::from_str(source.text()).is_ok_and(|json: Typed| json.r#type == "map");
    has("tmx") || has("tmj") || is_typed()
}

/// An imported map.
#[derive(Clone, Debug)]
pub struct Import {
    /// The level, which is known to start.
    pub level: Level,
    /// What became of the objects of each type, in the order of the types' names.
    pub types: Vec<TypeCount>,
    /// The cells that had collision shapes, which are merged in the body `tiles`.
    pub solid_cells: u64,
    /// Every file that was read: the map, its tilesets and its templates.
    pub files: Vec<PathBuf>,
}

/// The objects of one type that became one kind of thing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TypeCount {
    /// The type as the map first spells it, or `None` for objects without one.
    pub name: Option<String>,
    /// What they became.
    pub role: Role,
    /// How many there are.
    pub count: u64,
}
