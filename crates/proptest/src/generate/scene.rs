//! Settings and whole scenes.

use fixmunk_math::{Aabb, Fx, Vec2, fx, vec2};
use fixmunk_solver::limits::{LENGTH_UNIT, SUBSTEPS, TICK_RATE, WORLD_EDGE};
use fixmunk_solver::{BodyDef, Settings, ShapeDef, Space};

use super::{Dice, POSITIVE, SHARE};
use crate::{Ground, Scene, SceneBody, SceneJoint};

/// The keys of a scene's bodies and joints are multiples of this, so that others fit between.
pub(crate) const KEY_STEP: u64 = 1 << 16;
/// Half the floor's width, in units.
const FLOOR: Fx = fx!(12000);

impl Dice<'_> {
    /// Settings, whose `length_unit` scales all that is drawn afterwards.
    pub(super) fn settings(&mut self) -> Settings {
        let mut settings = Settings::default();
        if self.recipe.any_units {
            let unit = self.pick(&[fx!(1), fx!(1), fx!(1), fx!(0.5), fx!(20)]);
            self.unit = self.fx(unit..=unit, LENGTH_UNIT);
            settings.length_unit = self.unit;
            settings.tick_rate = self.whole(&[60, 60, 60, 30, 50, 144], TICK_RATE);
            settings.substeps = self.whole(&[4, 4, 4, 1, 3, 8], SUBSTEPS);
            let hertz = |dice: &mut Self| dice.fx(fx!(10)..=fx!(40), Fx::HALF..=Fx::MAX);
            settings.contact_hertz = self.sometimes(8, hertz);
        }
        if self.recipe.ground != Ground::None {
            settings.gravity = self.vector(Fx::ZERO, Fx::MAX) + vec2(0, self.unit * -10);
            settings.damping = self.sometimes(5, |dice| dice.fx(SHARE, SHARE)).unwrap_or(Fx::ONE);
            // Short runs would see no sleep at the usual thresholds.
            settings.sleep_after = self.sometimes(2, |dice| dice.fx(Fx::ZERO..=fx!(0.2), POSITIVE));
            settings.idle_speed =
                self.sometimes(2, |dice| dice.length(Fx::ZERO..=fx!(2), POSITIVE));
        }
        settings
    }

    /// A scene that a space accepts.
    pub fn scene(&mut self) -> Scene {
        let settings = self.settings();
        let mut bodies = self.crowd();
        bodies.extend(self.ground());
        let mut keys: Vec<u64> = (0..bodies.len() as u64).map(|rank| rank * KEY_STEP).collect();
        self.rng.shuffle(&mut keys);
        bodies.iter_mut().zip(keys).for_each(|(body, key)| body.def.key = Some(key));
        let mut scene = Scene { settings, bodies, joints: Vec::new() };
        let mut space = scene.build().expect("each body was drawn within the limits");
        if scene.bodies.len() > 1 {
            for rank in 0..self.count(&self.recipe.joints) {
                let joint =
                    self.accepted_joint(u64::from(rank) * KEY_STEP, &scene.bodies, &mut space);
                scene.joints.extend(joint);
            }
        }
        scene
    }

    /// Bodies on a grid, from the bottom row up.
    fn crowd(&mut self) -> Vec<SceneBody> {
        let (columns, pitch) = (self.recipe.columns(), self.recipe.pitch());
        let corner = self.recipe.room().min + vec2(pitch, pitch / 2);
        let (count, edge) = (self.count(&self.recipe.bodies), Vec2::splat(WORLD_EDGE));
        let body = |index: i32| {
            let mut body = self.body();
            let place = (corner + vec2(index % columns, index / columns) * pitch) * self.unit;
            body.def.position = (place + self.vector(pitch / 64, WORLD_EDGE)).min(edge).max(-edge);
            body
        };
        (0..count as i32).map(body).collect()
    }

    fn ground(&mut self) -> Option<SceneBody> {
        let Aabb { min, max } = self.recipe.room();
        let (unit, most) = (self.unit, Vec2::splat(fx!(10000)));
        let [min, max] = [min, max].map(|corner| (corner * unit).min(most).max(-most));
        let slab = |min: Vec2, max: Vec2| {
            ShapeDef::polygon([min, vec2(max.x, min.y), max, vec2(min.x, max.y)])
        };
        let mut shapes = vec![slab(vec2(-FLOOR, -unit), vec2(FLOOR, 0))];
        match self.recipe.ground {
            Ground::None => return None,
            Ground::Floor => {}
            Ground::Room => shapes.extend([
                slab(min - vec2(unit, unit), vec2(min.x, max.y + unit)),
                slab(vec2(max.x, -unit), max + vec2(unit, unit)),
                ShapeDef::segment(vec2(min.x - unit, max.y), vec2(max.x + unit, max.y)),
            ]),
        }
        if self.one_in(3) {
            // Flush with the floor and with each other, so that bodies meet seams.
            let edge = |tile: i32| min.x + (max.x - min.x) / 6 * tile;
            shapes
                .extend((0..6).map(|tile| slab(vec2(edge(tile), -unit), vec2(edge(tile + 1), 0))));
        }
        let (friction, elasticity) = (self.rng.fx_in(SHARE), self.rng.fx_in(SHARE));
        let finish = |(key, shape): (u64, ShapeDef)| {
            shape.key(key).friction(friction).elasticity(elasticity)
        };
        Some(SceneBody { def: BodyDef::fixed(), shapes: (0..).zip(shapes).map(finish).collect() })
    }

    /// Extreme bodies may stand too far apart for any joint that is tried.
    fn accepted_joint(
        &mut self,
        key: u64,
        bodies: &[SceneBody],
        space: &mut Space,
    ) -> Option<SceneJoint> {
        (0..8).find_map(|_| {
            let first = self.rng.below(bodies.len() as u64) as usize;
            let step = if self.one_in(4) { 1 + self.rng.below(bodies.len() as u64 - 1) } else { 1 };
            let (a, b) = (&bodies[first].def, &bodies[(first + step as usize) % bodies.len()].def);
            let joint = SceneJoint { key, bodies: [a.key?, b.key?], properties: self.joint(a, b) };
            joint.add_to(space).is_ok().then_some(joint)
        })
    }
}
