//! The static bodies, which are drawn once for all the frames in which they stay as they are.

use fixmunk_level::World;
use fixmunk_math::{Angle, Vec2};
use fixmunk_solver::{Body, BodyKind, ShapeDef};

use crate::layer::Layer;

pub struct Set {
    pub layer: Layer,
    /// What it was drawn from: each body's key, position, angle and shapes.
    sources: Vec<(u64, Vec2, Angle, Vec<ShapeDef>)>,
}

impl Set {
    pub fn of(world: &World) -> Self {
        let mut set = Self { layer: Layer::default(), sources: Vec::new() };
        for body in static_bodies(world) {
            set.layer.add_body(world, body);
            let shapes = body.shapes().map(|shape| shape.def().clone()).collect();
            set.sources.push((body.key(), body.position(), body.angle(), shapes));
        }
        set
    }

    /// Whether `world` has the static bodies that it was drawn from.
    pub fn suits(&self, world: &World) -> bool {
        let mut bodies = static_bodies(world);
        let are_all_there = self.sources.iter().all(|(key, position, angle, shapes)| {
            bodies.next().is_some_and(|body| {
                (body.key(), body.position(), body.angle()) == (*key, *position, *angle)
                    && body.shapes().map(|shape| shape.def()).eq(shapes)
            })
        });
        are_all_there && bodies.next().is_none()
    }
}

fn static_bodies(world: &World) -> impl Iterator<Item = Body<'_>> {
    world.space().bodies().filter(|body| body.kind() == BodyKind::Static)
}
