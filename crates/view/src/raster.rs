//! Paints a scene in pixels.

use tiny_skia::{
    Color, FillRule, FilterQuality, LineCap, LineJoin, Paint, Path, Pattern, Pixmap, Rect,
    SpreadMode, Stroke, Transform,
};

use crate::Artwork;
use crate::artwork::Image;
use crate::camera::Camera;
use crate::ink::{Colour, Ink};
use crate::layer::{Figure, Layer};
use crate::scene::Scene;

/// A picture of each scene. A set that they share is painted once.
pub fn draw<'a>(
    scenes: impl IntoIterator<Item = &'a Scene>,
    camera: Camera,
    artwork: &Artwork,
) -> impl Iterator<Item = Pixmap> {
    let canvas = Pixmap::new(camera.width.into(), camera.height.into());
    let (mut set, mut before) = (canvas.expect("a camera has at least one pixel"), None);
    scenes.into_iter().map(move |scene| {
        if !before.replace(scene).is_some_and(|before| scene.shares_set_with(before)) {
            set.fill(color(Colour::BACKDROP));
            draw_layer(&mut set, &scene.set.layer, camera, artwork);
        }
        let mut canvas = set.clone();
        draw_layer(&mut canvas, &scene.cast, camera, artwork);
        canvas
    })
}

fn draw_layer(canvas: &mut Pixmap, layer: &Layer, camera: Camera, artwork: &Artwork) {
    for mark in &layer.marks {
        let place = camera.to_pixels.pre_concat(mark.place);
        match &mark.figure {
            Figure::Path(path, ink) => {
                if let Some(path) = path.clone().transform(place) {
                    draw_path(canvas, &path, *ink);
                }
            }
            Figure::Image { name, opacity } => {
                if let Some(image) = artwork.get(name) {
                    draw_image(canvas, image, *opacity, place);
                }
            }
        }
    }
}

fn draw_path(canvas: &mut Pixmap, path: &Path, ink: Ink) {
    let mut paint = Paint::default();
    if ink.fill.opacity() > 0.0 {
        paint.set_color(color(ink.fill));
        canvas.fill_path(path, &paint, FillRule::Winding, Transform::identity(), None);
    }
    let (line_cap, line_join) = (LineCap::Round, LineJoin::Round);
    let stroke = Stroke { width: ink.width, line_cap, line_join, ..Stroke::default() };
    paint.set_color(color(ink.line));
    canvas.stroke_path(path, &paint, &stroke, Transform::identity(), None);
}

fn draw_image(canvas: &mut Pixmap, image: &Image, opacity: f32, place: Transform) {
    let pixels = image.at_width(place.sx.hypot(place.ky)).as_ref();
    let fit = Transform::from_scale(1.0 / pixels.width() as f32, 1.0 / pixels.height() as f32);
    let shader = Pattern::new(pixels, SpreadMode::Pad, FilterQuality::Bilinear, opacity, fit);
    let square = Rect::from_xywh(0.0, 0.0, 1.0, 1.0).expect("it has an area");
    canvas.fill_rect(square, &Paint { shader, ..Paint::default() }, place, None);
}

fn color(colour: Colour) -> Color {
    let [red, green, blue, opacity] = colour.bytes();
    Color::from_rgba8(red, green, blue, opacity)
}
