//! Writes scenes as a page that plays them. `player.js` declares the same data types.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;
use std::io::{self, Write};

use fixmunk_solver::BodyKind;
use serde::Serialize;
use tiny_skia::Transform;

use crate::Artwork;
use crate::camera::Camera;
use crate::ink::Colour;
use crate::layer::{Figure, Layer, Reading};
use crate::scene::Scene;
use crate::svg::PathData;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Show<'a> {
    title: &'a str,
    backdrop: String,
    frame_time: f64,
    size: [u16; 2],
    camera: [f32; 6],
    images: Vec<String>,
    figures: Vec<Drawing>,
    names: Vec<&'a str>,
    values: Vec<String>,
    sets: Vec<Content>,
    frames: Vec<Frame>,
}

#[derive(Serialize, PartialEq, Eq, Hash)]
#[serde(untagged)]
enum Drawing {
    Path { path: String, fill: String, line: String, width: String },
    Image { image: usize, opacity: String },
}

#[derive(Serialize)]
struct Frame {
    tick: String,
    /// The place in `sets` of what lies behind it.
    set: usize,
    #[serde(flatten)]
    cast: Content,
}

#[derive(Serialize)]
struct Content {
    /// A figure, its place, and the name of its body.
    marks: Vec<(usize, [f32; 6], Option<usize>)>,
    /// The name and the values of each body.
    bodies: Vec<[usize; 2]>,
}

pub fn write<'a>(
    scenes: &'a [Scene],
    frame_time: f64,
    title: &str,
    camera: Camera,
    artwork: &Artwork,
    out: &mut impl Write,
) -> io::Result<()> {
    let (image_numbers, images): (BTreeMap<_, _>, _) =
        artwork.urls().enumerate().map(|(number, (name, url))| ((name, number), url)).unzip();
    let (mut figures, mut names, mut values) = (Table::new(), Table::new(), Table::new());
    let mut content = |layer: &'a Layer| {
        let bodies = layer.bodies.values();
        let bodies = bodies.map(|body| [names.number(&*body.name), values.number(lines(body))]);
        let bodies = bodies.collect();
        let marks = layer.marks.iter().filter_map(|mark| {
            let figure = figures.number(Drawing::of(&mark.figure, &image_numbers)?);
            let name = layer.body_of(mark).map(|body| names.number(&*body.name));
            Some((figure, matrix(mark.place), name))
        });
        Content { marks: marks.collect(), bodies }
    };
    let (mut sets, mut frames) = (Vec::new(), Vec::new());
    for act in scenes.chunk_by(Scene::shares_set_with) {
        let set = sets.len();
        sets.push(content(&act[0].set.layer));
        let frame = |scene: &'a Scene| Frame {
            tick: scene.tick.to_string(),
            set,
            cast: content(&scene.cast),
        };
        frames.extend(act.iter().map(frame));
    }
    let show = Show {
        title,
        backdrop: css(Colour::BACKDROP),
        frame_time,
        size: [camera.width, camera.height],
        camera: matrix(camera.to_pixels),
        images,
        figures: figures.into_list(),
        names: names.into_list(),
        values: values.into_list(),
        sets,
        frames,
    };
    // Without a `<`, no name can end the element that holds the data.
    let data = serde_json::to_string(&show)?.replace('<', "\\u003c");
    out.write_all(include_bytes!("page.html"))?;
    writeln!(out, r#"<script id="show" type="application/json">{data}</script>"#)?;
    writeln!(out, "<script type=\"module\">\n{}</script>", include_str!("player.js"))
}

impl Drawing {
    fn of(figure: &Figure, images: &BTreeMap<&str, usize>) -> Option<Self> {
        Some(match figure {
            Figure::Path(path, ink) => Self::Path {
                path: PathData(path).to_string(),
                fill: css(ink.fill),
                line: css(ink.line),
                width: ink.width.to_string(),
            },
            Figure::Image { name, opacity } => {
                Self::Image { image: *images.get(name.as_str())?, opacity: opacity.to_string() }
            }
        })
    }
}

/// A body's exact values, in the order of the page's labels.
fn lines(body: &Reading) -> String {
    let Reading { position, angle, velocity, spin, .. } = body;
    let (state, mass) = match body.kind {
        BodyKind::Static => ("static", "infinite".into()),
        BodyKind::Kinematic => ("kinematic", "infinite".into()),
        BodyKind::Dynamic if body.is_sleeping => ("asleep", body.mass.to_string()),
        BodyKind::Dynamic => ("awake", body.mass.to_string()),
    };
    format!("{state}\n{mass}\n{position}\n{angle}\n{velocity}\n{spin}")
}

fn css(colour: Colour) -> String {
    format!("{colour}{:02x}", colour.bytes()[3])
}

fn matrix(Transform { sx, ky, kx, sy, tx, ty }: Transform) -> [f32; 6] {
    [sx, ky, kx, sy, tx, ty]
}

/// Numbers things as they come, so that the page holds each once.
struct Table<T>(HashMap<T, usize>);

impl<T: Eq + Hash> Table<T> {
    fn new() -> Self {
        Self(HashMap::new())
    }

    fn number(&mut self, item: T) -> usize {
        let next = self.0.len();
        *self.0.entry(item).or_insert(next)
    }

    fn into_list(self) -> Vec<T> {
        let by_number: BTreeMap<_, _> = self.0.into_iter().map(|(item, at)| (at, item)).collect();
        by_number.into_values().collect()
    }
}
