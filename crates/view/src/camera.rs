//! Chooses what a picture shows.

use fixmunk_math::{Aabb, Fx};
use fixmunk_solver::{BodyKind, Space};
use tiny_skia::Transform;

use crate::outline::point;
use crate::scene::Scene;

/// A picture's size in pixels, and the map from the world to them.
#[derive(Clone, Copy)]
pub struct Camera {
    pub width: u16,
    pub height: u16,
    pub to_pixels: Transform,
}

impl Camera {
    /// Shows `view`, with `size` pixels along its longer side.
    pub fn showing(view: Aabb, size: u16) -> Self {
        let (min, max) = (view.min, view.max);
        let sides = [max.x.to_f64() - min.x.to_f64(), max.y.to_f64() - min.y.to_f64()];
        let scale = f64::from(size) / sides[0].max(sides[1]);
        let [width, height] = sides.map(|side| ((side * scale).round() as u16).max(1));
        let (scale, min, max) = (scale as f32, point(min), point(max));
        let to_pixels = Transform::from_scale(scale, -scale).pre_translate(-min.x, -max.y);
        Self { width, height, to_pixels }
    }
}

/// The box around the shapes that can move.
pub fn action(space: &Space) -> Aabb {
    let movers = space.bodies().filter(|body| body.kind() != BodyKind::Static);
    movers.flat_map(|body| body.shapes()).fold(Aabb::EMPTY, |all, shape| all.union(shape.bounds()))
}

/// The part of the world that is worth watching. It leaves out the far ends of a long floor, and
/// does not chase a body that falls out of the level.
pub fn framing(start: &Scene, action: Aabb, metre: Fx) -> Aabb {
    let longer_side = |area: Aabb| area.size().x.max(area.size().y);
    let set = match start.set.layer.bounds.union(start.cast.bounds) {
        set if set.is_empty() => Aabb::around(Default::default()).grown(metre),
        set => set,
    };
    let reach = set.grown((longer_side(set) / 8).max(metre * 2));
    let action = action.intersection(reach);
    let view = match action.is_empty() {
        true => set,
        false => set.union(action).intersection(action.grown(longer_side(action).max(metre * 10))),
    };
    view.grown((longer_side(view) / 40).max(metre / 10).max(Fx::EPSILON))
}
