//! One tick of a world as a list of marks. Every format draws this, and knows nothing of physics.

use std::collections::BTreeMap;

use fixmunk_leak::Leak;
use fixmunk_level::World;
use fixmunk_math::{Aabb, Angle, Fx, Rot, Vec2, Wide};
use fixmunk_parts::Sprite;
use fixmunk_solver::{Body, BodyKind, DebugDraw, Joint, Shape};
use tiny_skia::{Path, Transform};

use crate::ink::Ink;
use crate::outline::{self, point};
use crate::spray;

pub struct Scene {
    pub tick: u64,
    /// From the back to the front.
    pub marks: Vec<Mark>,
    /// By key.
    pub bodies: BTreeMap<u64, Reading>,
    /// The box around everything.
    pub bounds: Aabb,
    /// The box around the shapes that can move.
    pub action: Aabb,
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

impl Scene {
    pub fn of(world: &World, contacts: bool) -> Self {
        let space = world.space();
        let mut sketch = Sketch {
            world,
            contacts,
            marks: Vec::new(),
            overlay: Vec::new(),
            bounds: Aabb::default(),
            action: Aabb::default(),
        };
        world.leaks().iter().for_each(|leak| sketch.leak(leak));
        for rope in world.ropes().iter() {
            sketch.line(&rope.points(space), Ink::ROPE);
        }
        space.debug_draw(&mut sketch);
        world.sprites().iter().for_each(|sprite| sketch.sprite(sprite));

        let Sketch { mut marks, overlay, bounds, action, .. } = sketch;
        marks.extend(overlay);
        let bodies = world.bodies().map(|(name, body)| (body.key(), Reading::of(name, body)));
        Self { tick: space.tick(), marks, bodies: bodies.collect(), bounds, action }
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

/// A scene in the making.
struct Sketch<'a> {
    world: &'a World,
    contacts: bool,
    marks: Vec<Mark>,
    /// What goes in front of the sprites.
    overlay: Vec<Mark>,
    bounds: Aabb,
    action: Aabb,
}

impl Sketch<'_> {
    fn line(&mut self, points: &[Vec2], ink: Ink) {
        self.include(points);
        let path = outline::line(points.iter().copied().map(point));
        self.overlay.extend(inked(path, ink, Transform::identity()));
    }

    fn dot(&mut self, at: Vec2, ink: Ink) {
        self.overlay.extend(inked(outline::dot(), ink, pose(at, Angle::default())));
    }

    fn include(&mut self, points: &[Vec2]) {
        self.bounds = self.bounds.union(Aabb::from_points(points.iter().copied()));
    }

    fn leak(&mut self, leak: &Leak) {
        let space = self.world.space();
        let Some(corners) = leak.jet(space).map(|jet| jet.outline()) else { return };
        self.line(&[corners[0], corners[3]], Ink::MOUTH);
        if leak.is_blowing() {
            self.include(&corners);
            let corners = corners.map(point);
            let seconds = space.tick() as f64 / f64::from(space.settings().tick_rate);
            let streaks = spray::streaks(corners, seconds.copysign(leak.def().force.to_f64()));
            self.marks.extend(inked(outline::polygon(corners), Ink::JET, Transform::identity()));
            self.marks.extend(inked(streaks, Ink::STREAK, Transform::identity()));
        }
    }

    fn sprite(&mut self, sprite: &Sprite<'_>) {
        self.include(&[sprite.position]);
        let size = point(sprite.size);
        let place = pose(sprite.position, sprite.angle)
            .pre_scale(if sprite.mirrored { -size.x } else { size.x }, -size.y)
            .pre_translate(-0.5, -0.5);
        let (name, opacity) = (sprite.spec.image.clone(), f32::from(sprite.opacity) / 255.0);
        self.marks.push(Mark { figure: Figure::Image { name, opacity }, place, body: None });
    }

    fn is_rope(&self, joint: Joint<'_>) -> bool {
        self.world.ropes().with_joint_key(joint.key()).is_some()
    }
}

impl DebugDraw for Sketch<'_> {
    fn shape(&mut self, shape: Shape<'_>) {
        let body = shape.body();
        self.bounds = self.bounds.union(shape.bounds());
        if body.kind() != BodyKind::Static {
            self.action = self.action.union(shape.bounds());
        }
        let place = pose(body.position(), body.angle());
        let mark = inked(outline::of_shape(shape.def()), Ink::of(shape), place);
        self.marks.extend(mark.map(|mark| Mark { body: Some(body.key()), ..mark }));
    }

    fn joint_line(&mut self, joint: Joint<'_>, points: &[Vec2]) {
        if !self.is_rope(joint) {
            self.line(points, Ink::JOINT);
        }
    }

    fn joint_anchor(&mut self, joint: Joint<'_>, point: Vec2) {
        if !self.is_rope(joint) {
            self.dot(point, Ink::ANCHOR);
        }
    }

    fn contact(&mut self, point: Vec2, _: Rot) {
        if self.contacts {
            self.dot(point, Ink::CONTACT);
        }
    }
}

fn inked(path: Option<Path>, ink: Ink, place: Transform) -> Option<Mark> {
    Some(Mark { figure: Figure::Path(path?, ink), place, body: None })
}

fn pose(position: Vec2, angle: Angle) -> Transform {
    let (at, axis) = (point(position), point(Rot::from_angle(angle).to_vec2()));
    Transform::from_row(axis.x, axis.y, -axis.y, axis.x, at.x, at.y)
}
