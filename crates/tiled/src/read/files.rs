//! Opens a map, and the tilesets and templates that it refers to, each once.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use fixmunk_parts::text::Source;
use fixmunk_parts::{Cause, LoadError};

use super::element::{Document, Element, Place, quoted};
use super::object::Object;
use super::tileset::{Tileset, Tilesets};
use super::{json, xml};
use crate::budget::Budget;
use crate::limits::MAX_BYTES;

pub struct Files {
    tilesets: BTreeMap<PathBuf, Rc<Tileset>>,
    /// Each as an object of the map, and as a tile's collision shape.
    templates: BTreeMap<(PathBuf, bool), Rc<Object>>,
    bytes: Budget,
    pub opened: Vec<PathBuf>,
}

impl Files {
    pub fn new() -> Self {
        let bytes = Budget::new("bytes, with its tilesets and templates", MAX_BYTES);
        Self { tilesets: BTreeMap::new(), templates: BTreeMap::new(), bytes, opened: Vec::new() }
    }

    /// The root element of a file, which must have this `tag`.
    pub fn open(&mut self, file: &Path, tag: &str) -> Result<Element, LoadError> {
        let place = Place { file: file.into(), line: None };
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        self.bytes.spend(size).map_err(|cause| place.error(cause))?;
        let source = Source::read(file)?;
        self.opened.push(file.into());
        let document = Document::new(file, source.text());
        let root = match document.text.trim_start().chars().next() {
            Some('<') => xml::parse(document)?,
            Some('{') => json::parse(document, tag)?,
            _ => {
                return Err(
                    place.refuse(format_args!("a Tiled {tag} is XML or JSON, and this is neither"))
                );
            }
        };
        if root.tag != tag {
            let found = quoted(&root.tag);
            return Err(root
                .place
                .refuse(format_args!("expected a Tiled {tag}, but found {found}")));
        }
        Ok(root)
    }

    /// The tileset that an element holds, or that its `source` names.
    pub fn tileset(&mut self, element: &Element) -> Result<Rc<Tileset>, LoadError> {
        let Some(source) = element.get("source") else {
            return Tileset::read(element, self).map(Rc::new);
        };
        let (file, identity) = find(element, "tileset", source)?;
        if let Some(tileset) = self.tilesets.get(&identity) {
            return Ok(tileset.clone());
        }
        let tileset = Rc::new(Tileset::read(&self.open(&file, "tileset")?, self)?);
        self.tilesets.insert(identity, tileset.clone());
        Ok(tileset)
    }

    /// The template that an object names, if any.
    ///
    /// A tile's collision shape takes no tile from its template, so files cannot refer in a circle.
    pub fn template(
        &mut self,
        object: &Element,
        with_tile: bool,
    ) -> Result<Option<Rc<Object>>, LoadError> {
        let Some(source) = object.get("template") else { return Ok(None) };
        let (file, identity) = find(object, "template", source)?;
        let identity = (identity, with_tile);
        if let Some(template) = self.templates.get(&identity) {
            return Ok(Some(template.clone()));
        }
        let root = self.open(&file, "template")?;
        let tilesets = with_tile.then(|| Tilesets::read(&root, self)).transpose()?;
        let object = root.child("object");
        let object = object.ok_or_else(|| root.place.refuse("the template has no object"))?;
        let template = Rc::new(Object::read(object, None, tilesets.as_ref())?);
        self.templates.insert(identity, template.clone());
        Ok(Some(template))
    }
}

/// The path of the file that an element refers to, and the one name that all paths to it share.
fn find(element: &Element, what: &str, source: &str) -> Result<(PathBuf, PathBuf), LoadError> {
    let file = element.place.file.with_file_name("").join(source.replace('\\', "/"));
    let why = match file.canonicalize() {
        Ok(identity) if identity.is_file() => return Ok((file, identity)),
        Ok(_) => "it is not a file".into(),
        Err(error) => error.to_string(),
    };
    Err(element.place.error(Cause::Unreadable(format!("cannot read the {what} {file:?}: {why}"))))
}
