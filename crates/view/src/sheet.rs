//! Sprite sheets, in the JSON of TexturePacker, Aseprite and their kin.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tiny_skia::{IntRect, Pixmap, PixmapPaint, Transform};

use crate::Error;

/// Where the frames of a sprite sheet lie in its image.
#[derive(Debug)]
pub struct Sheet {
    image: String,
    frames: BTreeMap<String, Frame>,
}

#[derive(Deserialize)]
struct File<Frames> {
    frames: Frames,
    meta: Meta,
}

#[derive(Deserialize)]
struct Meta {
    image: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Frame {
    /// Its name, in the "array" form.
    #[serde(default)]
    filename: String,
    /// Its corner in the sheet, and its size when it is upright.
    frame: Area,
    /// Whether it lies turned by a quarter, clockwise.
    #[serde(default)]
    rotated: bool,
    /// Where it lay before its clear margins were trimmed.
    sprite_source_size: Option<Area>,
    source_size: Option<Area>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
struct Area {
    #[serde(default)]
    x: u16,
    #[serde(default)]
    y: u16,
    w: u16,
    h: u16,
}

impl Sheet {
    /// Reads the "hash" form or the "array" form.
    pub fn from_json(text: &str) -> Result<Self, Error> {
        fn parse<Frames: DeserializeOwned>(text: &str) -> Result<File<Frames>, Error> {
            serde_json::from_str(text).map_err(Error::Sheet)
        }
        // The form is settled first, so that an error can give its line.
        let File { frames, meta } = parse::<Value>(text)?;
        let named = |frame: Frame| (frame.filename.clone(), frame);
        let frames = match frames.is_array() {
            true => parse::<Vec<_>>(text)?.frames.into_iter().map(named).collect(),
            false => parse(text)?.frames,
        };
        Ok(Self { image: meta.image, frames })
    }

    /// The file of its image, from its own folder.
    pub fn image(&self) -> &str {
        &self.image
    }

    /// The frame of this name, with or without `.png`.
    pub(crate) fn frame(&self, name: &str) -> Option<&Frame> {
        let other = name.strip_suffix(".png").map_or_else(|| format!("{name}.png"), String::from);
        self.frames.get(name).or_else(|| self.frames.get(&other))
    }
}

impl Frame {
    /// Its width and height, with its margins.
    pub fn size(&self) -> (u32, u32) {
        let Area { w, h, .. } = self.source_size.unwrap_or(self.frame);
        (w.into(), h.into())
    }

    /// Its own image, unless it is empty or passes the edge of the sheet.
    pub fn cut_from(&self, sheet: &Pixmap) -> Option<Pixmap> {
        let Area { x, y, w, h } = self.frame;
        let (across, down) = if self.rotated { (h, w) } else { (w, h) };
        let area = IntRect::from_xywh(x.into(), y.into(), across.into(), down.into())?;
        let packed = sheet
            .clone_rect(area)
            .filter(|cut| (cut.width(), cut.height()) == area.size().dimensions())?;
        let upright = match self.rotated {
            true => Transform::from_row(0.0, -1.0, 1.0, 0.0, 0.0, h.into()),
            false => Transform::identity(),
        };
        let margin = self.sprite_source_size.unwrap_or_default();
        let place = upright.post_translate(margin.x.into(), margin.y.into());
        let mut image = Pixmap::new(self.size().0, self.size().1)?;
        image.draw_pixmap(0, 0, packed.as_ref(), &PixmapPaint::default(), place, None);
        Some(image)
    }
}
