//! Writes a scene as SVG.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::{self, Write};

use tiny_skia::{Path, PathSegment, Point, Transform};

use crate::Artwork;
use crate::camera::Camera;
use crate::ink::{Colour, Ink};
use crate::layer::Figure;
use crate::scene::Scene;

pub fn write(
    scene: &Scene,
    title: &str,
    Camera { width, height, to_pixels }: Camera,
    artwork: &Artwork,
    out: &mut impl Write,
) -> io::Result<()> {
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" stroke-linecap="round" stroke-linejoin="round">"#
    )?;
    writeln!(out, "{}\n<defs>", tooltip(title))?;
    let mut ids = BTreeMap::new();
    for (id, (name, url)) in artwork.urls().enumerate() {
        ids.insert(name, id);
        writeln!(
            out,
            r#"<image id="i{id}" width="1" height="1" preserveAspectRatio="none" href="{url}"/>"#
        )?;
    }
    writeln!(out, r#"</defs><rect width="100%" height="100%" fill="{}"/>"#, Colour::BACKDROP)?;
    let marks =
        scene.layers().map(|layer| layer.marks.iter().map(|mark| (mark, layer.body_of(mark))));
    for (mark, body) in marks.into_iter().flatten() {
        let place = to_pixels.pre_concat(mark.place);
        match &mark.figure {
            Figure::Path(path, Ink { fill, line, width }) => {
                let Some(path) = path.clone().transform(place) else { continue };
                writeln!(
                    out,
                    r#"<path d="{:.2}" fill="{fill}" fill-opacity="{:.2}" stroke="{line}" stroke-opacity="{:.2}" stroke-width="{width}">{}</path>"#,
                    PathData(&path),
                    fill.opacity(),
                    line.opacity(),
                    body.map_or_default(|body| tooltip(&body.name)),
                )?;
            }
            Figure::Image { name, opacity } => {
                let Some(id) = ids.get(name.as_str()) else { continue };
                let Transform { sx, ky, kx, sy, tx, ty } = place;
                writeln!(
                    out,
                    r##"<use href="#i{id}" opacity="{opacity}" transform="matrix({sx} {ky} {kx} {sy} {tx} {ty})" pointer-events="none"/>"##
                )?;
            }
        }
    }
    writeln!(out, "</svg>")
}

/// A `title` element. Characters that XML cannot hold become U+FFFD.
fn tooltip(text: &str) -> String {
    let is_unfit = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    format!("<title>{}</title>", html_escape::encode_text(&text.replace(is_unfit, "\u{fffd}")))
}

/// Shows a path in SVG's notation, with the formatter's precision.
pub struct PathData<'a>(pub &'a Path);

impl Display for PathData<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The shortest digits of a rounded number are fewer than fixed ones, and quicker to find.
        let scale = 10f64.powi(f.precision().unwrap_or(4) as i32);
        let short = |value: f32| (f64::from(value) * scale).round() / scale + 0.0;
        for segment in self.0.segments() {
            let (verb, points): (_, &[Point]) = match segment {
                PathSegment::MoveTo(to) => ("M", &[to]),
                PathSegment::LineTo(to) => ("L", &[to]),
                PathSegment::QuadTo(control, to) => ("Q", &[control, to]),
                PathSegment::CubicTo(first, second, to) => ("C", &[first, second, to]),
                PathSegment::Close => ("Z", &[]),
            };
            f.write_str(verb)?;
            points
                .iter()
                .try_for_each(|&Point { x, y }| write!(f, "{} {} ", short(x), short(y)))?;
        }
        Ok(())
    }
}
