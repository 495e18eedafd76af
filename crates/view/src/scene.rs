//! One tick of a world, as two layers.

use std::sync::Arc;

use fixmunk_leak::Leak;
use fixmunk_level::World;
use fixmunk_math::{Aabb, Angle, Rot, Vec2};
use fixmunk_parts::Sprite;
use fixmunk_solver::{BodyKind, DebugDraw, Joint};
use tiny_skia::Transform;

use crate::ink::Ink;
use crate::layer::{Figure, Layer, Mark, pose};
use crate::outline::{self, point};
use crate::set::Set;
use crate::spray::Spray;

pub struct Scene {
    pub tick: u64,
    /// The static bodies, at the back.
    pub set: Arc<Set>,
    /// All else.
    pub cast: Layer,
}

impl Scene {
    /// It shares the set of the scene `before`, if that still suits.
    pub fn of(world: &World, contacts: bool, before: Option<&Self>) -> Self {
        let space = world.space();
        let mut sketch = Sketch { world, contacts, cast: Layer::default(), overlay: Vec::new() };
        world.leaks().iter().for_each(|leak| sketch.leak(leak));
        for rope in world.ropes().iter() {
            sketch.line(&rope.points(space), Ink::ROPE);
        }
        for body in space.bodies().filter(|body| body.kind() != BodyKind::Static) {
            sketch.cast.add_body(world, body);
        }
        space.debug_draw(&mut sketch);
        world.sprites().iter().for_each(|sprite| sketch.sprite(sprite));

        let Sketch { mut cast, overlay, .. } = sketch;
        cast.marks.extend(overlay);
        let kept = before.map(|before| before.set.clone()).filter(|set| set.suits(world));
        Self { tick: space.tick(), set: kept.unwrap_or_else(|| Set::of(world).into()), cast }
    }

    /// From the back to the front.
    pub fn layers(&self) -> [&Layer; 2] {
        [&self.set.layer, &self.cast]
    }

    pub fn shares_set_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.set, &other.set)
    }

    /// Roughly the memory that it adds to the scene `before`, in bytes.
    pub fn weight_after(&self, before: &Self) -> usize {
        self.cast.weight() + if self.shares_set_with(before) { 0 } else { self.set.layer.weight() }
    }
}

/// A scene in the making.
struct Sketch<'a> {
    world: &'a World,
    contacts: bool,
    cast: Layer,
    /// What goes in front of the sprites.
    overlay: Vec<Mark>,
}

impl Sketch<'_> {
    fn line(&mut self, points: &[Vec2], ink: Ink) {
        self.include(points);
        let path = outline::line(points.iter().copied().map(point));
        self.overlay.extend(Mark::inked(path, ink, Transform::identity()));
    }

    fn dot(&mut self, at: Vec2, ink: Ink) {
        self.overlay.extend(Mark::inked(outline::dot(), ink, pose(at, Angle::default())));
    }

    fn include(&mut self, points: &[Vec2]) {
        self.cast.bounds = self.cast.bounds.union(Aabb::from_points(points.iter().copied()));
    }

    fn leak(&mut self, leak: &Leak) {
        let space = self.world.space();
        let Some(corners) = leak.jet(space).map(|jet| jet.outline()) else { return };
        self.line(&[corners[0], corners[3]], Ink::MOUTH);
        if leak.is_blowing() {
            self.include(&corners);
            let spray = Spray::of(leak, corners, space);
            let seconds = space.tick() as f64 / f64::from(space.settings().tick_rate);
            let streaks = spray.streaks(seconds.copysign(leak.def().force.to_f64()));
            for (path, ink) in [(spray.outline(), Ink::JET), (streaks, Ink::STREAK)] {
                self.cast.marks.extend(Mark::inked(path, ink, Transform::identity()));
            }
        }
    }

    fn sprite(&mut self, sprite: &Sprite<'_>) {
        self.include(&[sprite.position]);
        let size = point(sprite.size);
        let place = pose(sprite.position, sprite.angle)
            .pre_scale(if sprite.mirrored { -size.x } else { size.x }, -size.y)
            .pre_translate(-0.5, -0.5);
        let (name, opacity) = (sprite.spec.image.clone(), f32::from(sprite.opacity) / 255.0);
        self.cast.marks.push(Mark { figure: Figure::Image { name, opacity }, place, body: None });
    }

    fn is_rope(&self, joint: Joint<'_>) -> bool {
        self.world.ropes().with_joint_key(joint.key()).is_some()
    }
}

impl DebugDraw for Sketch<'_> {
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
