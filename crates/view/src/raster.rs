//! Paints a scene in pixels.

use tiny_skia::{
    Color, FillRule, FilterQuality, LineCap, LineJoin, Paint, Path, Pattern, Pixmap, Rect,
    SpreadMode, Stroke, Transform,
};

use crate::Artwork;
use crate::artwork::Image;
use crate::camera::Camera;
use crate::ink::{Colour, Ink};
use crate::scene::{Figure, Scene};

pub fn draw(scene: &Scene, camera: Camera, artwork: &Artwork) -> Pixmap {
    let canvas = Pixmap::new(camera.width.into(), camera.height.into());
    let mut canvas = canvas.expect("a camera has at least one pixel");
    canvas.fill(color(Colour::BACKDROP));
    for mark in &scene.marks {
        let place = camera.to_pixels.pre_concat(mark.place);
        match &mark.figure {
            Figure::Path(path, ink) => {
                if let Some(path) = path.clone().transform(place) {
                    draw_path(&mut canvas, &path, *ink);
                }
            }
            Figure::Image { name, opacity } => {
                if let Some(image) = artwork.get(name) {
                    draw_image(&mut canvas, image, *opacity, place);
                }
            }
        }
    }
    canvas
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
