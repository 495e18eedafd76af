//! Writes scenes as a GIF. The frames share one palette, and each holds only what changed.

use std::io::Write;

use color_quant::NeuQuant;
use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};
use tiny_skia::Pixmap;

use crate::camera::Camera;
use crate::ink::Colour;
use crate::scene::Scene;
use crate::{Artwork, raster};

/// The colours that are learnt from the frames. The backdrop's index and the clear one follow.
const LEARNT: u8 = 126;
const BACKDROP: u8 = LEARNT;
const UNCHANGED: u8 = LEARNT + 1;
/// About how many pixels the palette is learnt from.
const SAMPLES: usize = 60_000;

pub fn write(
    scenes: &[Scene],
    frame_time: f64,
    camera: Camera,
    artwork: &Artwork,
    out: impl Write,
) -> Result<(), EncodingError> {
    let few = scenes.iter().step_by(scenes.len().div_ceil(4));
    let mut palette = Palette::learn(raster::draw(few, camera, artwork));
    let Camera { width, height, .. } = camera;
    let mut encoder = Encoder::new(out, width, height, &palette.colours())?;
    encoder.set_repeat(Repeat::Infinite)?;
    let mut shown = vec![UNCHANGED; usize::from(width) * usize::from(height)];
    for picture in raster::draw(scenes, camera, artwork) {
        let changes = pixels(&picture).iter().zip(&mut shown).map(|(&pixel, shown)| {
            let index = palette.index_of(pixel);
            if std::mem::replace(shown, index) == index { UNCHANGED } else { index }
        });
        encoder.write_frame(&Frame {
            width,
            height,
            buffer: changes.collect(),
            delay: (frame_time * 100.0).round() as u16,
            dispose: DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            ..Frame::default()
        })?;
    }
    encoder.into_inner().map(drop)
}

fn pixels(picture: &Pixmap) -> &[[u8; 4]] {
    picture.data().as_chunks().0
}

struct Palette {
    learnt: NeuQuant,
    /// The index of each colour met so far, by the top six bits of its channels.
    known: Vec<Option<u8>>,
}

impl Palette {
    /// A run of one colour counts once, so that small sprites get their share.
    fn learn(pictures: impl Iterator<Item = Pixmap>) -> Self {
        let mut runs = Vec::new();
        for picture in pictures {
            runs.extend(pixels(&picture).chunk_by(|a, b| a == b).map(|run| run[0]));
        }
        let spread = runs.iter().step_by(runs.len().div_ceil(SAMPLES));
        let samples: Vec<u8> = spread.cycle().take(SAMPLES).flatten().copied().collect();
        Self { learnt: NeuQuant::new(1, LEARNT.into(), &samples), known: vec![None; 1 << 18] }
    }

    fn colours(&self) -> Vec<u8> {
        let backdrop = &Colour::BACKDROP.bytes()[..3];
        [&self.learnt.color_map_rgb(), backdrop, backdrop].concat()
    }

    fn index_of(&mut self, pixel: [u8; 4]) -> u8 {
        if pixel == Colour::BACKDROP.bytes() {
            return BACKDROP;
        }
        let cell = pixel[..3].iter().fold(0, |cell, channel| cell << 6 | usize::from(channel >> 2));
        *self.known[cell].get_or_insert_with(|| self.learnt.index_of(&pixel) as u8)
    }
}
