//! Keeps a bounded number of a run's ticks, and writes them.

use std::collections::BTreeSet;
use std::io::Write;
use std::ops::RangeInclusive;
use std::path::Path;

use fixmunk_level::World;
use fixmunk_math::{Aabb, Fx};

use crate::camera::{Camera, action, framing};
use crate::layer::Figure;
use crate::scene::Scene;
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

    /// The most frames between the first and the last. A still picture needs none.
    fn max_frames(self) -> Option<usize> {
        match self {
            Self::Gif => Some(600),
            Self::Png | Self::Svg => None,
            Self::Html => Some(3600),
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
    /// The bytes of those after the first.
    weight: usize,
    /// The box around all that has moved.
    action: Aabb,
    /// The tick from which the stride counts.
    seen: u64,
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
        let start = Scene::of(world, options.contacts, None);
        Ok(Self {
            format,
            options,
            weight: 0,
            action: action(world.space()),
            seen: start.tick,
            scenes: vec![start],
            stride: stride.into(),
            frame_time: f64::from(stride) / f64::from(settings.tick_rate),
            metre: settings.length_unit,
        })
    }

    /// Takes a frame if one is due. Call it after every step.
    pub fn observe(&mut self, world: &World) {
        if world.space().tick().saturating_sub(self.seen) < self.stride {
            return;
        }
        let Some(max_frames) = self.format.max_frames() else {
            // It only glances, ever more seldom, to choose its view.
            self.stride = self.stride.saturating_add(1 + self.stride / 8);
            return self.glance(world);
        };
        self.take(world);
        if self.scenes.len() > max_frames + 1 || self.weight > MAX_WEIGHT {
            self.scenes = std::mem::take(&mut self.scenes).into_iter().step_by(2).collect();
            self.weight = self.scenes.windows(2).map(|two| two[1].weight_after(&two[0])).sum();
            (self.stride, self.seen) = (self.stride.saturating_mul(2), self.last().tick);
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
        let marks = self.scenes.iter().flat_map(|scene| &scene.cast.marks);
        let names = marks.filter_map(|mark| match &mark.figure {
            Figure::Image { name, .. } => Some(name.as_str()),
            Figure::Path(..) => None,
        });
        names.collect()
    }

    /// Writes the picture. A sprite whose image `artwork` lacks is left out.
    pub fn write(&self, artwork: &Artwork, out: &mut impl Write) -> Result<(), Error> {
        let Options { size, view, ref title, .. } = self.options;
        let view = view.unwrap_or_else(|| framing(&self.scenes[0], self.action, self.metre));
        let camera = Camera::showing(view, size);
        match self.format {
            Format::Gif => animation::write(&self.scenes, self.frame_time, camera, artwork, out)?,
            Format::Png => {
                for picture in raster::draw([self.last()], camera, artwork) {
                    out.write_all(&picture.encode_png()?)?;
                }
            }
            Format::Svg => svg::write(self.last(), title, camera, artwork, out)?,
            Format::Html => {
                html::write(&self.scenes, self.frame_time, title, camera, artwork, out)?
            }
        }
        Ok(())
    }

    fn take(&mut self, world: &World) {
        let scene = Scene::of(world, self.options.contacts, Some(self.last()));
        self.weight += scene.weight_after(self.last());
        self.scenes.push(scene);
        self.glance(world);
    }

    fn glance(&mut self, world: &World) {
        self.action = self.action.union(action(world.space()));
        self.seen = world.space().tick();
    }

    fn last(&self) -> &Scene {
        self.scenes.last().expect("the first frame is never dropped")
    }
}
