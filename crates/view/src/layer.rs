//! Marks, and the bodies that they show. Every format draws these, and knows nothing of physics.

use std::collections::BTreeMap;

use fixmunk_level::World;
use fixmunk_math::{Aabb, Angle, Fx, Rot, Vec2, Wide};
use fixmunk_solver::{Body, BodyKind};
use tiny_skia::{Path, Transform};

use crate::ink::Ink;
use crate::outline::{self, point};

#[derive(Default)]
pub struct Layer {
    /// From the back to the front.
    pub marks: Vec<Mark>,
    /// By key.
    pub bodies: BTreeMap<u64, Reading>,
    /// The box around everything.
    pub bounds: Aabb,
}

pub struct Mark {
    pub figure: Figure,
    /// From the figure's frame to the world.
    pub place: Transform,
    /// The key of the body whose shape it is.
    pub body: Option<u64>,
}

pub enum Figure {
    Path(Path, Ink),
    /// An image that fills the unit square, with its first pixel at the origin.
    Image {
        name: String,
        opacity: f32,
    },
}

/// A body's name and values.
pub struct Reading {
    pub name: String,
    pub kind: BodyKind,
    pub mass: Wide,
    pub position: Vec2,
    pub angle: Angle,
    pub velocity: Vec2,
    pub spin: Fx,
    pub is_sleeping: bool,
}

impl Layer {
    /// Adds a body with its shapes.
    pub fn add_body(&mut self, world: &World, body: Body<'_>) {
        let place = pose(body.position(), body.angle());
        for shape in body.shapes() {
            self.bounds = self.bounds.union(shape.bounds());
            let mark = Mark::inked(outline::of_shape(shape.def()), Ink::of(shape), place);
            self.marks.extend(mark.map(|mark| Mark { body: Some(body.key()), ..mark }));
        }
        self.bodies.insert(body.key(), Reading::of(world.body_name(body.key()), body));
    }

    /// The body that a mark shows.
    pub fn body_of(&self, mark: &Mark) -> Option<&Reading> {
        self.bodies.get(&mark.body?)
    }

    /// Roughly the memory that it holds, in bytes.
    pub fn weight(&self) -> usize {
        let marks = self.marks.iter().map(|mark| match &mark.figure {
            Figure::Path(path, _) => size_of::<Mark>() + size_of_val(path.points()) + path.len(),
            Figure::Image { name, .. } => size_of::<Mark>() + name.len(),
        });
        marks.chain(self.bodies.values().map(|body| size_of::<Reading>() + body.name.len())).sum()
    }
}

impl Mark {
    pub fn inked(path: Option<Path>, ink: Ink, place: Transform) -> Option<Self> {
        Some(Self { figure: Figure::Path(path?, ink), place, body: None })
    }
}

impl Reading {
    fn of(name: impl ToString, body: Body<'_>) -> Self {
        Self {
            name: name.to_string(),
            kind: body.kind(),
            mass: body.mass(),
            position: body.position(),
            angle: body.angle(),
            velocity: body.velocity(),
            spin: body.spin(),
            is_sleeping: body.is_sleeping(),
        }
    }
}

pub fn pose(position: Vec2, angle: Angle) -> Transform {
    let (at, axis) = (point(position), point(Rot::from_angle(angle).to_vec2()));
    Transform::from_row(axis.x, axis.y, -axis.y, axis.x, at.x, at.y)
}
