//! Finds parts by name: in the user's folders, and among the built-in ones.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use crate::text::{PartFile, Source, Tables};
use crate::{Cause, LoadError, Part};

macro_rules! files {
    ($include:ident, $folder:literal, $extension:literal: $($name:literal),* $(,)?) => {
        &[$(($name, $include!(concat!("../catalogue/", $folder, $name, $extension)))),*]
    };
}

const PARTS: &[(&str, &str)] = files!(include_str, "", ".json":
    "aidans-cooler", "astronaut", "balloon", "billiard-ball", "bowling-ball", "bucket", "conveyor",
    "crate", "fan", "gear", "pulley", "seesaw", "switch", "trampoline",
);

const ARTWORK: &[(&str, &[u8])] = files!(include_bytes, "art/", ".png":
    "astronaut", "balloon", "billiard-ball", "billiard-number", "bowling-ball", "bucket",
    "conveyor", "cooler-handle", "cooler-label", "cooler-tub", "cooler-wheel", "crate", "fan",
    "fan-blur", "gear", "knot", "pulley", "seesaw-base", "seesaw-plank", "switch", "switch-lamp",
    "trampoline", "trampoline-mat",
);

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let source = Source::new(include_str!("../catalogue/tables.json"));
    source.parse().expect("a test reads the built-in tables")
});

/// Where parts and the named tables come from.
///
/// A part called `name` is `name.json` in the first of its folders that has one, or else built in.
#[derive(Clone, Debug)]
pub struct Catalogue {
    folders: Vec<PathBuf>,
    home: Option<PathBuf>,
    tables: Tables,
}

impl Default for Catalogue {
    fn default() -> Self {
        Self::new()
    }
}

impl Catalogue {
    /// The built-in parts and tables alone. It reads no files, so it suits strangers' levels.
    pub fn new() -> Self {
        Self { folders: Vec::new(), home: None, tables: TABLES.clone() }
    }

    /// Adds a folder of parts, which comes before those so far, and its `tables.json` if it has one.
    pub fn with_folder(mut self, folder: impl Into<PathBuf>) -> Result<Self, LoadError> {
        let folder = folder.into();
        if !folder.is_dir() {
            let fault = Cause::Unreadable("it is not a folder".into()).into();
            return Err(LoadError { file: Some(folder), line: None, fault });
        }
        let tables = folder.join("tables.json");
        if tables.exists() {
            self = self.with_tables(&Source::read(&tables)?.parse()?);
        }
        self.folders.insert(0, folder);
        Ok(self)
    }

    /// The catalogue for a level or a part in `folder`.
    ///
    /// It adds `folder/parts`. A name that ends in `.json` is then a path from `folder`, which is
    /// also searched last for any other.
    pub fn beside(folder: &Path) -> Result<Self, LoadError> {
        let (catalogue, parts) =
            (Self { home: Some(folder.into()), ..Self::new() }, folder.join("parts"));
        if parts.is_dir() { catalogue.with_folder(parts) } else { Ok(catalogue) }
    }

    /// Adds entries to its tables, or replaces them.
    #[must_use]
    pub fn with_tables(self, tables: &Tables) -> Self {
        Self { tables: self.tables.with(tables), ..self }
    }

    /// Its named tables.
    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    /// Finds a part, reads it and checks it.
    pub fn part(&self, name: &str) -> Result<Arc<Part>, Cause> {
        Ok(Arc::new(self.read(&self.source(name)?)?))
    }

    /// Reads and checks the part in `source`.
    pub fn read(&self, source: &Source) -> Result<Part, LoadError> {
        source.parse::<PartFile>()?.resolve(&self.tables).map_err(|fault| source.locate(fault))
    }

    fn source(&self, name: &str) -> Result<Source, Cause> {
        if let (true, Some(home)) = (name.ends_with(".json"), &self.home) {
            return Ok(Source::read(&home.join(name))?);
        }
        let is_plain = Path::new(name).file_name().is_some_and(|plain| plain == name);
        let in_folder = |folder: &PathBuf| {
            let file = folder.join(format!("{name}.json"));
            (is_plain && file.is_file()).then(|| Source::read(&file))
        };
        let found = (self.folders.iter().find_map(in_folder))
            .or_else(|| Self::built_in_text(name).map(|text| Ok(Source::new(text))))
            .or_else(|| self.home.iter().find_map(in_folder));
        Ok(found.ok_or_else(|| Cause::unknown("part", name, Self::built_in()))??)
    }

    /// The names of the built-in parts, and of those in its folders of parts.
    pub fn names(&self) -> BTreeSet<String> {
        let entries = self.folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten();
        let files = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let own = files.filter_map(|file| Some(file.strip_suffix(".json")?.to_owned()));
        own.filter(|name| name != "tables").chain(Self::built_in().map(String::from)).collect()
    }

    /// The names of the built-in parts.
    pub fn built_in() -> impl Iterator<Item = &'static str> {
        PARTS.iter().map(|(name, _)| *name)
    }

    /// The built-in tables.
    pub fn built_in_tables() -> &'static Tables {
        &TABLES
    }

    /// The file of a built-in part.
    pub fn built_in_text(name: &str) -> Option<&'static str> {
        PARTS.iter().find(|(part, _)| *part == name).map(|(_, text)| *text)
    }

    /// An image of the built-in parts' sprites, as a PNG file.
    pub fn artwork(image: &str) -> Option<&'static [u8]> {
        ARTWORK.iter().find(|(name, _)| *name == image).map(|(_, png)| *png)
    }
}
