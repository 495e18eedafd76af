//! Keeps a bounded number of a run's ticks, and writes them.

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use fixmunk_level::World;
use fixmunk_math::{Aabb, Fx};

use crate::camera::{Camera, framing};
use crate::scene::{Figure, Scene};
use crate::{Artwork, Error, animation, html, raster, svg};

/// The bytes of scenes past which a film drops frames.
const MAX_WEIGHT: usize = 64 << 20;
const GIF_FRAMES_A_SECOND: u32 = 20;

/// A kind of picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// An animation of the run.
    Gif,
    /// The last tick, in pixels.
    Png,
    /// The last tick, in vectors.
    Svg,
    /// A page that plays the run, and needs no other file.
    Html,
}

impl Format {
    /// The format that a file's extension names, in either case.
    pub fn of(file: &Path) -> Option<Self> {
        match file.extension()?.to_ascii_lowercase().to_str()? {
            "gif" => Some(Self::Gif),
            "png" => Some(Self::Png),
            "svg" => Some(Self::Svg),
            "html" => Some(Self::Html),
            _ => None,
        }
    }

    /// A still picture keeps a few frames too, to choose its view by.
    fn max_frames(self) -> usize {
        match self {
            Self::Gif => 600,
            Self::Png | Self::Svg => 8,
            Self::Html => 3600,
        }
    }
}

/// How to draw.
#[derive(Clone, Debug)]
pub struct Options {
    /// The pixels along the picture's longer side. Default 800.
    pub size: u16,
    /// The part of the world to show. By default, the part where things happen.
    pub view: Option<Aabb>,
    /// Whether contact points are marked. Default false.
    pub contacts: bool,
    /// The title of an SVG or a page.
    pub title: String,
}

impl Options {
    /// The sizes that are allowed.
    pub const SIZES: RangeInclusive<u16> = 16..=4096;
}

impl Default for Options {
    fn default() -> Self {
        Self { size: 800, view: None, contacts: false, title: "fixmunk".into() }
    }
}

/// The frames of a run. Whenever it has too many, or they take too much memory, it drops every
/// other one, so that a run of any length becomes a time-lapse of bounded size.
pub struct Film {
    format: Format,
    options: Options,
    /// Never empty.
    scenes: Vec<Scene>,
    weight: usize,
    /// The ticks from one frame to the next.
    stride: u64,
    /// The seconds for which a frame is shown.
    frame_time: f64,
    metre: Fx,
}

impl Film {
    /// Starts a film, with `world` as its first frame.
    pub fn new(format: Format, options: Options, world: &World) -> Result<Self, Error> {
        if !Options::SIZES.contains(&options.size) {
            return Err(Error::Size(options.size));
        }
        if options.view.is_some_and(|view| view.min.x >= view.max.x || view.min.y >= view.max.y) {
            return Err(Error::EmptyView);
        }
        let settings = world.space().settings();
        let stride = match format {
            Format::Gif => settings.tick_rate.div_ceil(GIF_FRAMES_A_SECOND),
            _ => 1,
        };
        let start = Scene::of(world, options.contacts);
        Ok(Self {
            format,
            options,
            weight: start.weight(),
            scenes: vec![start],
            stride: stride.into(),
            frame_time: f64::from(stride) / f64::from(settings.tick_rate),
            metre: settings.length_unit,
        })
    }

    /// Takes a frame if one is due. Call it after every step.
    pub fn observe(&mut self, world: &World) {
        if world.space().tick().saturating_sub(self.last().tick) < self.stride {
            return;
        }
        self.take(world);
        if self.scenes.len() > self.format.max_frames() + 1 || self.weight > MAX_WEIGHT {
            self.scenes = std::mem::take(&mut self.scenes).into_iter().step_by(2).collect();
            self.weight = self.scenes.iter().map(Scene::weight).sum();
            self.stride = self.stride.saturating_mul(2);
        }
    }

    /// Takes the last frame, whether or not one is due.
    pub fn end(&mut self, world: &World) {
        if world.space().tick() != self.last().tick {
            self.take(world);
        }
    }

    /// The tick of each frame that it holds.
    pub fn ticks(&self) -> impl ExactSizeIterator<Item = u64> {
        self.scenes.iter().map(|scene| scene.tick)
    }

    /// The names of the images that its sprites need.
    pub fn images(&self) -> BTreeSet<&str> {
        let marks = self.scenes.iter().flat_map(|scene| &scene.marks);
        let names = marks.filter_map(|mark| match &mark.figure {
            Figure::Image { name, .. } => Some(name.as_str()),
            Figure::Path(..) => None,
        });
        names.collect()
    }

    /// Writes the picture. A sprite whose image `artwork` lacks is left out.
    pub fn write(&self, artwork: &Artwork, out: &mut impl Write) -> Result<(), Error> {
        let Options { size, view, ref title, .. } = self.options;
        let view = view.unwrap_or_else(|| framing(&self.scenes, self.metre));
        let camera = Camera::showing(view, size);
        match self.format {
            Format::Gif => animation::write(&self.scenes, self.frame_time, camera, artwork, out)?,
            Format::Png => {
                out.write_all(&raster::draw(self.last(), camera, artwork).encode_png()?)?
            }
            Format::Svg => svg::write(self.last(), title, camera, artwork, out)?,
            Format::Html => {
                html::write(&self.scenes, self.frame_time, title, camera, artwork, out)?
            }
        }
        Ok(())
    }

    fn take(&mut self, world: &World) {
        let scene = Scene::of(world, self.options.contacts);
        self.weight += scene.weight();
        self.scenes.push(scene);
    }

    fn last(&self) -> &Scene {
        self.scenes.last().expect("the first frame is never dropped")
    }
}
