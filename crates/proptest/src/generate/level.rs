//! Leaks, parts, ropes and whole levels.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, LazyLock};

use fixmunk_leak::limits::{DURATION, FORCE, IMPULSE, SIZE};
use fixmunk_leak::{Falloff, LeakDef, Pulse, Tank, Turbulence};
use fixmunk_level::{Level, World};
use fixmunk_math::{Fx, Vec2, fx, vec2};
use fixmunk_parts::{
    BodySpec, Catalogue, JointSpec, LeakSpec, Part, Parts, Placement, Ranked, RopeSpec, ShapeSpec,
};
use fixmunk_solver::limits::WORLD_EDGE;
use fixmunk_solver::{BodyDef, ShapeDef};

use super::scene::KEY_STEP;
use super::{Dice, POSITIVE, POSITIVE_WIDE, SHARE};
use crate::{SceneBody, SceneJoint};

const PLAYER_PART: &str = "astronaut";

static BUILT_IN: LazyLock<BTreeMap<&str, Arc<Part>>> = LazyLock::new(|| {
    let catalogue = Catalogue::new();
    let part = |name| (name, catalogue.part(name).expect("built-in parts are valid"));
    Catalogue::built_in().map(part).collect()
});

impl Dice<'_> {
    /// A level that a world accepts. Only extremes can make a draw fail.
    pub fn level(&mut self) -> Level {
        self.until(|dice| {
            Some(dice.any_level()).filter(|level| World::new(level.clone(), 0).is_ok())
        })
    }

    /// A leak that stands in the room.
    pub fn leak(&mut self) -> LeakDef {
        let (length, width) =
            (self.length(fx!(1)..=fx!(8), SIZE), self.length(fx!(0.2)..=fx!(3), SIZE));
        let force =
            (self.wide(fx!(-10)..=fx!(60), FORCE) * self.unit).clamp(*FORCE.start(), *FORCE.end());
        let curve = Falloff::Curve((0..3).map(|_| self.rng.fx_in(-Fx::ONE..=Fx::ONE)).collect());
        let falloffs = [
            Falloff::Linear,
            Falloff::Constant,
            Falloff::Smooth,
            Falloff::InverseSquare(width),
            curve,
        ];
        let seconds = |dice: &mut Self| dice.fx(fx!(0.02)..=fx!(0.3), DURATION);
        LeakDef {
            end_width: self.sometimes(3, |dice| dice.length(fx!(0.2)..=fx!(5), SIZE)),
            falloff: self.pick(&falloffs),
            shadows: self.one_in(3),
            tank: self.sometimes(4, |dice| Tank::new(dice.wide(fx!(1)..=fx!(20), IMPULSE))),
            pulse: self.sometimes(4, |dice| Pulse::new(seconds(dice), seconds(dice))),
            turbulence: self
                .sometimes(4, |dice| Turbulence { period: seconds(dice), ..Turbulence::default() }),
            ..LeakDef::new(self.place(), self.angle(), length, width, force)
        }
    }

    /// A copy of a built-in part, in the room.
    pub fn placement(&mut self) -> Placement {
        let part = self.pick(&Vec::from_iter(BUILT_IN.keys()));
        let angle = self.sometimes(2, Self::angle).unwrap_or_default();
        Placement { flip: self.one_in(2), ..Placement::of(*part).at(self.place()).turned(angle) }
    }

    fn place(&mut self) -> Vec2 {
        let room = self.recipe.room();
        let within = |dice: &mut Self, min: Fx, max: Fx| {
            dice.length(min..=max, -WORLD_EDGE..=WORLD_EDGE).clamp(-WORLD_EDGE, WORLD_EDGE)
        };
        vec2(within(self, room.min.x, room.max.x), within(self, room.min.y, room.max.y))
    }

    fn any_level(&mut self) -> Level {
        let (scene, recipe) = (self.scene(), self.recipe);
        let bodies: Ranked<BodySpec> = scene.bodies.into_iter().map(body_spec).collect();
        let parts = self.named("part", &recipe.parts, Self::placement);
        let player = |dice: &mut Self| Placement::of(PLAYER_PART).at(dice.place());
        let players = self.named("player", &recipe.players, player);
        let definitions: Ranked<Arc<Part>> = (parts.values().chain(players.values()))
            .map(|copy| (copy.part.clone(), BUILT_IN[&*copy.part].clone()))
            .collect();

        let mut ends: Vec<String> = bodies.names().map(String::from).collect();
        for (_, name, copy) in parts.iter().chain(players.iter()) {
            ends.extend(
                BUILT_IN[&*copy.part].bodies.names().take(1).map(|body| format!("{name}/{body}")),
            );
        }
        let leak = |dice: &mut Self| {
            let body = (!ends.is_empty() && dice.one_in(3)).then(|| dice.pick(&ends));
            let def = dice.leak();
            let origin = if body.is_some() { dice.vector(Fx::HALF, fx!(2896)) } else { def.origin };
            LeakSpec { body, def: LeakDef { origin, ..def }, saved: true }
        };
        let leaks = self.named("leak", &recipe.leaks, leak);
        let ropes = if ends.len() > 1 { 0..=recipe.parts.end().div_ceil(2) } else { 0..=0 };
        Level {
            settings: scene.settings,
            air_density: Parts::AIR_DENSITY,
            // Without a player to copy, a guest appears at the origin, wherever the level stands.
            guests: if players.is_empty() { 0 } else { 2 },
            ropes: self.named("rope", &ropes, |dice| dice.rope(&mut ends)),
            markers: Ranked::default(),
            joints: scene.joints.into_iter().map(joint_spec).collect(),
            bodies,
            leaks,
            definitions,
            parts,
            players,
        }
    }

    fn rope(&mut self, ends: &mut [String]) -> RopeSpec {
        self.rng.shuffle(ends);
        RopeSpec {
            slack: self.length(SHARE, POSITIVE),
            break_force: self.sometimes(4, |dice| dice.wide(fx!(5)..=fx!(200), POSITIVE_WIDE)),
            cut_at: self.sometimes(4, |dice| dice.rng.below(40)),
            ..RopeSpec::between(&ends[0], &ends[1])
        }
    }

    fn named<T>(
        &mut self,
        stem: &str,
        count: &RangeInclusive<u32>,
        mut draw: impl FnMut(&mut Self) -> T,
    ) -> Ranked<T> {
        (0..self.count(count)).map(|index| (format!("{stem}-{index}"), draw(self))).collect()
    }
}

fn body_name(key: u64) -> String {
    format!("body-{}", key / KEY_STEP)
}

fn body_spec(SceneBody { def, shapes }: SceneBody) -> (String, BodySpec) {
    let shape = |def| ShapeSpec {
        id: None,
        def: ShapeDef { key: None, ..def },
        pieces: Vec::new(),
        sound: None,
        saved: true,
    };
    let spec = BodySpec {
        def: BodyDef { key: None, ..def },
        buoyant_density: None,
        damps_rope: false,
        saved: true,
        shapes: shapes.into_iter().map(shape).collect(),
    };
    (body_name(def.key.unwrap_or(0)), spec)
}

fn joint_spec(SceneJoint { key, bodies, properties }: SceneJoint) -> (String, JointSpec) {
    let [a, b] = bodies.map(body_name);
    (format!("joint-{}", key / KEY_STEP), JointSpec { a, b, properties, saved: true })
}
