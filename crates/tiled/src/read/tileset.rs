//! Tilesets: their tiles' sizes, types and collision shapes. Their images are never opened.

use std::collections::BTreeMap;
use std::rc::Rc;

use fixmunk_math::{Wide, WideVec2, wide_vec2};
use fixmunk_parts::LoadError;

use super::cells::{Flips, Gid};
use super::element::{Element, Place};
use super::files::Files;
use super::object::Object;
use super::properties::Properties;

#[derive(Debug)]
pub struct Tileset {
    tile_size: WideVec2,
    tiles: BTreeMap<u32, Tile>,
    /// Moves each tile from where it would be drawn.
    pub offset: WideVec2,
    /// Where a tile object's position lies in its box, as shares from the top-left corner.
    pub anchor: WideVec2,
    /// Whether a layer draws its tiles at the size of a cell.
    pub fits_grid: bool,
    /// Whether a resized tile keeps its proportions, centred in its box.
    pub keeps_aspect: bool,
}

/// A tile about which its tileset has something to say.
#[derive(Debug)]
pub struct Tile {
    size: WideVec2,
    pub kind: Option<String>,
    pub properties: Properties,
    pub collision: Vec<Object>,
}

impl Tileset {
    pub fn read(element: &Element, files: &mut Files) -> Result<Self, LoadError> {
        let tile_size = element.pixel_pair("tilewidth", "tileheight")?;
        let tile = |tile: &Element| Ok((tile.require("id")?, Tile::read(tile, tile_size, files)?));
        let offset = element.child("tileoffset").map(|offset| offset.pixel_pair("x", "y"));
        Ok(Self {
            tile_size,
            tiles: element.all("tile").map(tile).collect::<Result<_, LoadError>>()?,
            offset: offset.transpose()?.unwrap_or_default(),
            anchor: read_anchor(element)?,
            fits_grid: element.get("tilerendersize") == Some("grid"),
            keeps_aspect: element.get("fillmode") == Some("preserve-aspect-fit"),
        })
    }
}

fn read_anchor(tileset: &Element) -> Result<WideVec2, LoadError> {
    let (x, y) = match tileset.get("objectalignment").unwrap_or("unspecified") {
        "topleft" => (0, 0),
        "top" => (1, 0),
        "topright" => (2, 0),
        "left" => (0, 1),
        "center" => (1, 1),
        "right" => (2, 1),
        "bottomleft" | "unspecified" => (0, 2),
        "bottom" => (1, 2),
        "bottomright" => (2, 2),
        other => return Err(tileset.bad("objectalignment", other, "Tiled has no such alignment")),
    };
    Ok(wide_vec2(x, y) / 2)
}

impl Tile {
    fn read(tile: &Element, usual: WideVec2, files: &mut Files) -> Result<Self, LoadError> {
        // In a collection of images, a tile is as large as its image or its part of that.
        let extent = |name: &str, usual: Wide| -> Result<Wide, LoadError> {
            let image = tile.child("image").map(|image| image.pixels(name)).transpose()?.flatten();
            Ok(tile
                .pixels(name)?
                .or(image)
                .or(tile.pixels(&format!("image{name}"))?)
                .unwrap_or(usual))
        };
        let objects = tile.all("objectgroup").flat_map(|group| group.all("object"));
        let shape = |object: &Element| Object::read(object, files.template(object, false)?, None);
        let shapes =
            objects.map(shape).filter(|shape| shape.as_ref().map_or(true, Object::has_extent));
        Ok(Self {
            size: WideVec2::new(extent("width", usual.x)?, extent("height", usual.y)?),
            kind: tile.kind()?.map(String::from),
            properties: Properties::read(tile),
            collision: shapes.collect::<Result<_, _>>()?,
        })
    }
}

/// The tilesets of a map or a template, by the number of their first tiles.
#[derive(Debug)]
pub struct Tilesets(BTreeMap<u32, Rc<Tileset>>);

impl Tilesets {
    pub fn read(owner: &Element, files: &mut Files) -> Result<Self, LoadError> {
        let entry = |element: &Element| Ok((element.require("firstgid")?, files.tileset(element)?));
        owner.all("tileset").map(entry).collect::<Result<_, _>>().map(Self)
    }

    pub fn find(&self, gid: Gid, place: &Place) -> Result<PlacedTile, LoadError> {
        let number = gid.number();
        let missing = || place.refuse(format_args!("the tile {number} is in no tileset"));
        let (first, tileset) = self.0.range(..=number).next_back().ok_or_else(missing)?;
        Ok(PlacedTile { tileset: tileset.clone(), id: number - first, flips: gid.flips() })
    }
}

/// A tile as a cell or an object shows it.
#[derive(Clone, Debug)]
pub struct PlacedTile {
    id: u32,
    pub tileset: Rc<Tileset>,
    pub flips: Flips,
}

impl PlacedTile {
    pub fn details(&self) -> Option<&Tile> {
        self.tileset.tiles.get(&self.id)
    }

    /// The size of its image.
    pub fn size(&self) -> WideVec2 {
        self.details().map_or(self.tileset.tile_size, |tile| tile.size)
    }

    pub fn collision(&self) -> &[Object] {
        self.details().map_or(&[], |tile| &tile.collision)
    }
}
