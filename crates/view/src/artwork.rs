//! The images of sprites.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::iter::successors;
use std::sync::OnceLock;

use base64::prelude::{BASE64_STANDARD, Engine};
use fixmunk_parts::Catalogue;
use tiny_skia::{FilterQuality, Pixmap, PixmapPaint, Transform};

use crate::{Error, Sheet};

/// Sprites' images, by name.
#[derive(Default)]
pub struct Artwork {
    images: BTreeMap<String, Image>,
    pixels: u64,
}

pub struct Image {
    png: Vec<u8>,
    full: Pixmap,
    /// Each is half the size of the one before.
    smaller: OnceLock<Vec<Pixmap>>,
}

impl Artwork {
    /// The most pixels that its images may have in all.
    pub const MAX_PIXELS: u64 = 8192 * 8192;

    /// The built-in parts' images among `names`, which may be those of [`Film::images`](crate::Film::images).
    pub fn built_in<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self, Error> {
        let mut artwork = Self::default();
        for name in names {
            Catalogue::artwork(name).map(|png| artwork.add(name, png.into())).transpose()?;
        }
        Ok(artwork)
    }

    /// Adds a PNG file, in place of any image of that name.
    pub fn add(&mut self, name: &str, png: Vec<u8>) -> Result<(), Error> {
        let full = decode(&png, &mut self.pixels)?;
        self.images.insert(name.into(), Image { png, full, smaller: OnceLock::new() });
        Ok(())
    }

    /// Adds those of `names` that are frames of a sheet, whose image is `png`, and returns them.
    pub fn add_frames<'a>(
        &mut self,
        sheet: &Sheet,
        png: &[u8],
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<&'a str>, Error> {
        let (whole, mut added) = (decode(png, &mut 0)?, Vec::new());
        for (name, frame) in names.into_iter().filter_map(|name| Some((name, sheet.frame(name)?))) {
            count(frame.size(), &mut self.pixels)?;
            let full = frame.cut_from(&whole).ok_or_else(|| Error::Frame(name.into()))?;
            let image = Image { png: full.encode_png()?, full, smaller: OnceLock::new() };
            self.images.insert(name.into(), image);
            added.push(name);
        }
        Ok(added)
    }

    /// Whether it has an image of this name.
    pub fn contains(&self, name: &str) -> bool {
        self.images.contains_key(name)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Image> {
        self.images.get(name)
    }

    /// Each name with a `data:` URL of its image.
    pub(crate) fn urls(&self) -> impl Iterator<Item = (&str, String)> {
        self.images.iter().map(|(name, image)| {
            (name.as_str(), format!("data:image/png;base64,{}", BASE64_STANDARD.encode(&image.png)))
        })
    }
}

impl Image {
    /// The smallest copy that is at least this wide, which does not shimmer as it moves.
    pub fn at_width(&self, width: f32) -> &Pixmap {
        let smaller = self.smaller.get_or_init(|| successors(halved(&self.full), halved).collect());
        smaller.iter().rfind(|copy| copy.width() as f32 >= width).unwrap_or(&self.full)
    }
}

fn decode(png: &[u8], pixels: &mut u64) -> Result<Pixmap, Error> {
    count(png::Decoder::new(Cursor::new(png)).read_header_info()?.size(), pixels)?;
    Ok(Pixmap::decode_png(png)?)
}

/// Adds an image's pixels to a total, unless that would pass the limit.
fn count((width, height): (u32, u32), pixels: &mut u64) -> Result<(), Error> {
    let total = *pixels + u64::from(width) * u64::from(height);
    *pixels = (total <= Artwork::MAX_PIXELS).then_some(total).ok_or(Error::TooManyPixels)?;
    Ok(())
}

fn halved(image: &Pixmap) -> Option<Pixmap> {
    let mut half = Pixmap::new(image.width() / 2, image.height() / 2)?;
    let shrink = Transform::from_scale(
        half.width() as f32 / image.width() as f32,
        half.height() as f32 / image.height() as f32,
    );
    let paint = PixmapPaint { quality: FilterQuality::Bilinear, ..PixmapPaint::default() };
    half.draw_pixmap(0, 0, image.as_ref(), &paint, shrink, None);
    Some(half)
}
