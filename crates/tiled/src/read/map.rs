//! A map and its tree of layers.

use std::path::{Path, PathBuf};

use fixmunk_math::{Wide, WideVec2};
use fixmunk_parts::LoadError;

use super::cells::Chunk;
use super::element::{Element, Place};
use super::files::Files;
use super::object::Object;
use super::properties::Properties;
use super::tileset::Tilesets;
use crate::budget::Budget;
use crate::limits::{MAX_CELLS, MAX_PIXELS};

/// An orthogonal map. Lengths are pixels, and y runs down from its top-left corner.
#[derive(Debug)]
pub struct Map {
    pub place: Place,
    pub height: Wide,
    pub cell: WideVec2,
    pub properties: Properties,
    pub tilesets: Tilesets,
    pub layers: Vec<Layer>,
    /// Its own file, and those of its tilesets and templates.
    pub files: Vec<PathBuf>,
}

#[derive(Debug)]
pub struct Layer {
    pub place: Place,
    pub name: String,
    /// From its group.
    pub offset: WideVec2,
    pub properties: Properties,
    pub content: Content,
}

#[derive(Debug)]
pub enum Content {
    Tiles(Vec<Chunk>),
    Objects(Vec<Object>),
    Group(Vec<Layer>),
}

impl Map {
    pub fn read(file: &Path) -> Result<Self, LoadError> {
        let mut files = Files::new();
        let root = files.open(file, "map")?;
        if let Some(other) = root.get("orientation").filter(|&name| name != "orthogonal") {
            return Err(root.bad("orientation", other, "only orthogonal maps can be imported"));
        }
        let (cell, rows) =
            (root.pixel_pair("tilewidth", "tileheight")?, root.require::<i32>("height")?);
        let height = cell.y * rows;
        if cell.x.min(cell.y) < Wide::ONE {
            return Err(root
                .place
                .refuse("the map's `tilewidth` and `tileheight` must be at least 1"));
        }
        if !(Wide::ZERO..=MAX_PIXELS.into()).contains(&height) {
            let why = format_args!("the map must be from 0 to {MAX_PIXELS} pixels high");
            return Err(root.place.refuse(why));
        }
        let tilesets = Tilesets::read(&root, &mut files)?;
        let infinite = matches!(root.get("infinite"), Some("1" | "true"));
        let cells = Budget::new("cells in its tile layers", MAX_CELLS);
        let mut reader = LayerReader { files, tilesets: &tilesets, infinite, cells };
        let (layers, files) = (reader.layers(&root)?, reader.files.opened);
        let properties = Properties::read(&root);
        Ok(Self { place: root.place, height, cell, properties, tilesets, layers, files })
    }
}

struct LayerReader<'a> {
    files: Files,
    tilesets: &'a Tilesets,
    infinite: bool,
    cells: Budget,
}

impl LayerReader<'_> {
    fn layers(&mut self, parent: &Element) -> Result<Vec<Layer>, LoadError> {
        let mut layers = Vec::new();
        for element in &parent.children {
            let content = match &*element.tag {
                "layer" => {
                    Content::Tiles(Chunk::read_all(element, self.infinite, &mut self.cells)?)
                }
                "objectgroup" => Content::Objects(self.objects(element)?),
                "group" => Content::Group(self.layers(element)?),
                _ => continue,
            };
            layers.push(Layer {
                place: element.place.clone(),
                name: element.get("name").unwrap_or_default().into(),
                offset: element.pixel_pair("offsetx", "offsety")?,
                properties: Properties::read(element),
                content,
            });
        }
        Ok(layers)
    }

    fn objects(&mut self, layer: &Element) -> Result<Vec<Object>, LoadError> {
        let object = |element: &Element| {
            Object::read(element, self.files.template(element, true)?, Some(self.tilesets))
        };
        layer.all("object").map(object).collect()
    }
}
