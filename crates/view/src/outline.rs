//! Turns the solver's geometry into paths.

use std::f32::consts::{FRAC_PI_4, PI};

use fixmunk_math::Vec2;
use fixmunk_solver::{Geometry, ShapeDef};
use tiny_skia::{Path, PathBuilder, Point};

pub fn point(vector: Vec2) -> Point {
    Point::from_xy(vector.x.to_f32(), vector.y.to_f32())
}

/// The edge of a shape, in its body's frame. A circle has a spoke, to show how it turns.
pub fn of_shape(shape: &ShapeDef) -> Option<Path> {
    let radius = shape.radius.to_f32();
    let corners: Vec<_> = shape.geometry.points().map(point).collect();
    let mut path = PathBuilder::new();
    match shape.geometry {
        Geometry::Circle(_) => {
            let Point { x, y } = corners[0];
            path.push_circle(x, y, radius);
            path.move_to(x, y);
            path.line_to(x + radius, y);
        }
        _ if radius == 0.0 => return polygon(corners),
        _ => round(&mut path, &corners, radius),
    }
    path.finish()
}

pub fn line(points: impl IntoIterator<Item = Point>) -> Option<Path> {
    through(points).finish()
}

pub fn polygon(corners: impl IntoIterator<Item = Point>) -> Option<Path> {
    let mut path = through(corners);
    path.close();
    path.finish()
}

/// A line so short that only its round ends show.
pub fn dot() -> Option<Path> {
    line([Point::zero(), Point::from_xy(1e-3, 0.0)])
}

fn through(points: impl IntoIterator<Item = Point>) -> PathBuilder {
    let mut path = PathBuilder::new();
    points.into_iter().for_each(|point| extend(&mut path, point));
    path
}

fn extend(path: &mut PathBuilder, Point { x, y }: Point) {
    if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
}

/// Goes round anticlockwise `corners` at a distance, with an arc at each.
fn round(path: &mut PathBuilder, corners: &[Point], radius: f32) {
    let count = corners.len();
    for (index, &corner) in corners.iter().enumerate() {
        let before = corner - corners[(index + count - 1) % count];
        let after = corners[(index + 1) % count] - corner;
        let start = (-before.x).atan2(before.y);
        let turn = if count == 2 { PI } else { before.cross(after).abs().atan2(before.dot(after)) };
        let start = if count == 2 && before.is_zero() { PI * index as f32 } else { start };
        let at = |angle: f32, reach: f32| {
            corner + Point::from_xy(reach * angle.cos(), reach * angle.sin())
        };
        extend(path, at(start, radius));
        let pieces = (turn / FRAC_PI_4).ceil();
        let half = turn / pieces / 2.0;
        for piece in 0..pieces as u8 {
            let middle = start + half * f32::from(2 * piece + 1);
            let (control, end) = (at(middle, radius / half.cos()), at(middle + half, radius));
            path.quad_to(control.x, control.y, end.x, end.y);
        }
    }
    path.close();
}
