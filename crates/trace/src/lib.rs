//! Turns artwork into a part, so that nobody copies vertices from an image editor.
//!
//! The opaque pixels of a PNG become the convex shapes of one body, islands and holes included,
//! and the image becomes its sprite.
//!
//! ```
//! use fixmunk_parts::Catalogue;
//! use fixmunk_trace::{Options, trace};
//!
//! let png = Catalogue::artwork("gear").expect("it is built in");
//! let traced = trace(png, "gear.png", &Options::default())?;
//! println!("{}", traced.part.to_json());
//! # Ok::<(), fixmunk_trace::TraceError>(())
//! ```

#![deny(clippy::float_arithmetic)]

mod cover;
mod image;
mod outline;
mod region;

use fixmunk_math::{Fx, Vec2, Wide, fx, vec2};
use fixmunk_parts::text::{BodyText, FORMAT, Num, PartFile, ShapeText, SpriteText};
use fixmunk_solver::geometry::{area_for_polygon, convex_hull};
use fixmunk_solver::limits::MAX_SHAPES_ON_MOVING_BODY;

pub use image::MAX_SIDE;

/// How to trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// How large the part is. Default: 100 pixels a metre.
    pub scale: Scale,
    /// The least alpha that counts as opaque. Default 128.
    pub threshold: u8,
    /// How many pixels an edge may stray. It is tightened where the shapes would otherwise miss
    /// more than 2.5% of the area. Default 1.5.
    pub tolerance: Fx,
    /// The shapes' material, from the tables. Default `wood`.
    pub material: String,
    /// The body's mass. Default: a kilogram for each square metre.
    pub mass: Option<Wide>,
}

/// How large a traced part is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// So many pixels make a metre.
    PixelsPerMetre(Fx),
    /// The whole image is so many metres wide.
    Width(Fx),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            scale: Scale::PixelsPerMetre(fx!(100)),
            threshold: 128,
            tolerance: fx!(1.5),
            material: "wood".into(),
            mass: None,
        }
    }
}

/// A traced part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Traced {
    /// The part. Its one body, `body`, has its origin at the middle of the image.
    pub part: PartFile,
    /// The image's width and height, in metres.
    pub size: Vec2,
    /// The area of the shapes over that of the opaque pixels.
    pub coverage: Fx,
}

/// Why an image could not be traced.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TraceError {
    /// The bytes are not a PNG.
    #[error("it cannot be read as a PNG: {0}")]
    Png(#[from] png::DecodingError),
    /// A side is longer than [`MAX_SIDE`].
    #[error("it is {0} by {1} pixels, and a side may be at most {MAX_SIDE}")]
    TooLarge(u32, u32),
    /// No pixel reaches the threshold.
    #[error("no pixel has an alpha of {0} or more")]
    Transparent(u8),
    /// It would take more shapes than a body may have.
    #[error(
        "it needs over {MAX_SHAPES_ON_MOVING_BODY} shapes: clean up its specks and fine detail"
    )]
    TooIntricate,
    /// A pixel would be too small, or the part too large.
    #[error("at this scale a pixel is under 0.2 mm, or the image is over 4 km")]
    Scale,
}

/// Traces the bytes of a PNG. The part's sprite calls the image `image`.
pub fn trace(png: &[u8], image: &str, options: &Options) -> Result<Traced, TraceError> {
    let (opaque, pixels) = image::opaque_pixels(png, options.threshold)?;
    if opaque.area() == 0 {
        return Err(TraceError::Transparent(options.threshold));
    }
    let (metres, span) = match options.scale {
        Scale::PixelsPerMetre(pixels) => (Fx::ONE, pixels),
        Scale::Width(metres) => (metres, pixels.x),
    };
    let scaled = |point: Vec2| vec2(point.x.mul_div(metres, span), point.y.mul_div(metres, span));
    let size = scaled(pixels);
    if scaled(Vec2::X).x < fx!(0.0002) || size.x.max(size.y) > fx!(4000) {
        return Err(TraceError::Scale);
    }
    let pieces = cover::with_convex_pieces(&opaque, options.tolerance)?;
    let area: Wide = pieces.iter().map(|piece| area_for_polygon(piece, Fx::ZERO)).sum();
    let centred = |point: &Vec2| scaled(vec2(point.x - pixels.x / 2, pixels.y / 2 - point.y));
    let hulls = (pieces.iter())
        .filter_map(|piece| convex_hull(&piece.iter().map(centred).collect::<Vec<_>>()).ok());
    let part = part_of(hulls, image, size, options);
    Ok(Traced { part, size, coverage: (area / opaque.area()).to_fx() })
}

fn part_of(
    hulls: impl Iterator<Item = Vec<Vec2>>,
    image: &str,
    size: Vec2,
    options: &Options,
) -> PartFile {
    const BODY: &str = "body";
    let shape = |hull: Vec<Vec2>| ShapeText {
        polygon: Some(hull.into_iter().map(Num).collect()),
        material: Some(options.material.clone()),
        ..ShapeText::default()
    };
    let shapes = hulls.map(shape).collect();
    let body = BodyText { mass: options.mass.map(Num), shapes, ..BodyText::default() };
    let sprite = SpriteText {
        image: image.into(),
        size: Num(size),
        moves_with: Some(BODY.into()),
        turns_with: Some(BODY.into()),
        ..SpriteText::default()
    };
    PartFile {
        format: Num(FORMAT),
        bodies: [(BODY, body)].into_iter().collect(),
        sprites: [(BODY, sprite)].into_iter().collect(),
        ..PartFile::default()
    }
}
