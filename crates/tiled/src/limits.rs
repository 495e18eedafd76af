//! The limits of a map. Past each comes an error that names it.

/// The size of the map, its tilesets and its templates together.
pub const MAX_BYTES: u64 = 64 << 20;
/// The elements of one file: layers, objects, properties and so on, but not cells.
pub const MAX_ELEMENTS: usize = 1 << 21;
/// How deeply elements may nest.
pub const MAX_DEPTH: usize = 64;
/// The bytes of a name, a type or a property that is read, since a template may repeat it often.
pub const MAX_TEXT: usize = 4096;
/// The cells of all tile layers together. It caps decompressed data at 64 MiB.
pub const MAX_CELLS: u64 = 1 << 24;
/// The size of any number of pixels in a file.
pub const MAX_PIXELS: i32 = 10_000_000;
/// The corners of all the shapes that objects and tiles place, before tiles are merged.
pub const MAX_CORNERS: u64 = 1 << 22;
/// The points of a polygon that crosses itself.
pub const MAX_CROSSING_POINTS: usize = 256;
/// How much tiles' shapes may pile up. Each shape costs its corners for each earlier shape that
/// shares a cell with it, and 1 for each cell that it reaches beyond its first.
pub const MAX_PILE_UP: u64 = 1 << 22;
