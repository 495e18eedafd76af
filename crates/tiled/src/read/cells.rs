//! The cells of a tile layer, in each of Tiled's encodings.

use std::io::{self, Read};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use fixmunk_parts::LoadError;
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::element::{Element, quoted};
use crate::budget::Budget;

/// A tile's number within a map, under four bits of flags. 0 is no tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gid(pub u32);

/// How a tile is mirrored. The diagonal flip, which swaps x and y, comes first.
#[derive(Clone, Copy, Debug)]
pub struct Flips {
    pub horizontal: bool,
    pub vertical: bool,
    pub diagonal: bool,
}

impl Gid {
    /// The fourth flag turns hexagonal tiles only, but Tiled keeps it in any map.
    pub fn number(self) -> u32 {
        self.0 & 0x0FFF_FFFF
    }

    pub fn flips(self) -> Flips {
        let bit = |bit: u32| self.0 >> bit & 1 == 1;
        Flips { horizontal: bit(31), vertical: bit(30), diagonal: bit(29) }
    }
}

/// A rectangle of cells, row by row from the top.
#[derive(Debug)]
pub struct Chunk {
    corner: [i32; 2],
    width: u32,
    gids: Vec<Gid>,
}

impl Chunk {
    /// The one chunk of a layer or, in an infinite map, its many.
    pub fn read_all(
        layer: &Element,
        infinite: bool,
        cells: &mut Budget,
    ) -> Result<Vec<Self>, LoadError> {
        let Some(data) = layer.child("data") else { return Ok(Vec::new()) };
        if data.child("chunk").is_some() || infinite && data.text.trim().is_empty() {
            return data.all("chunk").map(|chunk| Self::read(chunk, chunk, data, cells)).collect();
        }
        Ok(vec![Self::read(layer, data, data, cells)?])
    }

    /// Reads the text of `holder`, which fills the rectangle of `frame` and is encoded as `data` says.
    fn read(
        frame: &Element,
        holder: &Element,
        data: &Element,
        cells: &mut Budget,
    ) -> Result<Self, LoadError> {
        let (width, height): (u32, u32) = (frame.require("width")?, frame.require("height")?);
        let count = u64::from(width) * u64::from(height);
        cells.spend(count).map_err(|cause| frame.place.error(cause))?;
        let gids = match data.get("encoding") {
            None | Some("csv") => from_csv(&holder.text, count),
            Some("base64") => from_base64(&holder.text, data.get("compression"), count),
            Some(other) => return Err(data.bad("encoding", other, "expected csv or base64")),
        };
        let gids = gids.map_err(|why| holder.place.refuse(why))?;
        if gids.len() as u64 != count {
            let found =
                if gids.len() as u64 > count { "more".into() } else { gids.len().to_string() };
            let why =
                format!("{width} × {height} cells need {count} tiles, and the data has {found}");
            return Err(holder.place.refuse(why));
        }
        let corner = [frame.parse("x")?.unwrap_or(0), frame.parse("y")?.unwrap_or(0)];
        Ok(Self { corner, width, gids })
    }

    /// The column, row and tile of each cell that has one.
    pub fn tiles(&self) -> impl Iterator<Item = ([i32; 2], Gid)> {
        let filled = (0_u32..).zip(&self.gids).filter(|(_, gid)| gid.number() != 0);
        filled.map(|(index, &gid)| {
            let column = self.corner[0].saturating_add_unsigned(index % self.width);
            ([column, self.corner[1].saturating_add_unsigned(index / self.width)], gid)
        })
    }
}

/// Up to one more than `count` tiles.
fn from_csv(text: &str, count: u64) -> Result<Vec<Gid>, String> {
    let numbers =
        text.split(|c: char| c == ',' || c.is_whitespace()).filter(|text| !text.is_empty());
    let parse = |text: &str| {
        text.parse().map(Gid).map_err(|_| format!("{} is not the number of a tile", quoted(text)))
    };
    numbers.take(count as usize + 1).map(parse).collect()
}

/// Up to one more than `count` tiles: nothing beyond that is decompressed.
fn from_base64(text: &str, compression: Option<&str>, count: u64) -> Result<Vec<Gid>, String> {
    let packed = STANDARD_PAD_INDIFFERENT.decode(text.split_whitespace().collect::<String>());
    let packed = &packed.map_err(|why| format!("the tile data is not base64: {why}"))?[..];
    let reader: io::Result<Box<dyn Read>> = match compression {
        None => Ok(Box::new(packed)),
        Some("zlib") => Ok(Box::new(ZlibDecoder::new(packed))),
        Some("gzip") => Ok(Box::new(GzDecoder::new(packed))),
        Some("zstd") => {
            StreamingDecoder::new(packed).map(|zstd| Box::new(zstd) as _).map_err(io::Error::other)
        }
        Some(other) => {
            return Err(format!(
                "the compression is {}: expected zlib, gzip or zstd",
                quoted(other)
            ));
        }
    };
    let mut bytes = Vec::new();
    (reader.and_then(|reader| reader.take(4 * (count + 1)).read_to_end(&mut bytes)))
        .map_err(|why| format!("the tile data does not decompress: {why}"))?;
    match bytes.as_chunks() {
        (words, []) => Ok(words.iter().map(|&word| Gid(u32::from_le_bytes(word))).collect()),
        _ => Err("the tile data ends in the middle of a tile".into()),
    }
}
