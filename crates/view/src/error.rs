//! Why a picture could not be made.

use crate::Options;

/// Why a picture could not be made.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// [`Options::size`] is out of range.
    #[error("the size is {0} pixels, and must be from {min} to {max}", min = Options::SIZES.start(), max = Options::SIZES.end())]
    Size(u16),
    /// [`Options::view`] has no area.
    #[error("the view's right must be past its left, and its top above its bottom")]
    EmptyView,
    /// A sprite's file is damaged, or is no PNG.
    #[error("the image is not a readable PNG: {0}")]
    Image(#[from] png::DecodingError),
    /// A sprite sheet's JSON is not of a form that is read.
    #[error("it is not a sprite sheet in TexturePacker's JSON: {0}")]
    Sheet(serde_json::Error),
    /// The frame of this name is not in its sheet's image.
    #[error("the frame {0:?} is empty, or passes the edge of the sheet")]
    Frame(String),
    /// The sprites' images pass [`Artwork::MAX_PIXELS`](crate::Artwork::MAX_PIXELS).
    #[error("the images have over {} pixels in all", crate::Artwork::MAX_PIXELS)]
    TooManyPixels,
    /// The PNG could not be encoded.
    #[error(transparent)]
    Png(#[from] png::EncodingError),
    /// The GIF could not be written.
    #[error(transparent)]
    Gif(#[from] gif::EncodingError),
    /// The output could not be written.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
