//! Tiled's files, read into types that still speak of pixels, tiles and properties.
//!
//! XML and JSON are both parsed to one tree in the vocabulary of TMX, so all else is written once.

mod cells;
mod element;
mod files;
mod json;
mod map;
mod object;
mod properties;
mod tileset;
mod xml;

pub use cells::{Chunk, Gid};
pub use element::Place;
pub use map::{Content, Layer, Map};
pub use object::{Object, Outline};
pub use properties::{Lookup, Properties, Property, fold};
pub use tileset::PlacedTile;
