//! Strategies whose values are valid by construction, and stay valid as they shrink.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

use fixmunk_leak::LeakDef;
use fixmunk_level::{Input, Level, World};
use fixmunk_math::{Fx, Vec2, fx};
use fixmunk_parts::{Catalogue, Placement};
use fixmunk_replay::{Action, Command, Player, Simulation};
use fixmunk_solver::Command::{SetSpin, SetVelocity};
use fixmunk_solver::{BodyDef, JointProperties, Settings, ShapeDef, Space};
use proptest::collection::vec;
use proptest::num::u64::BinarySearch;
use proptest::prelude::{Strategy, any};
use proptest::strategy::NewTree;
use proptest::test_runner::TestRunner;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::generate::Dice;
use crate::shrink::Shrinking;
use crate::{Change, Edit, Recipe, Run, Sandbox, Scene, SceneBody, SceneJoint};

/// How many seats the commands of a [`run`] are for.
const SEATS: u8 = 4;

/// The values of `source`, shrunk by their `serde` structure: items of lists and maps are dropped,
/// options are cleared, and fixed-point numbers are rounded, as far as `is_valid` allows.
pub fn shrinking<T: Clone + Debug + Serialize + DeserializeOwned>(
    source: impl Strategy<Value = T>,
    is_valid: impl Fn(&T) -> bool + 'static,
) -> impl Strategy<Value = T> {
    Shrinking { source, is_valid: Arc::new(is_valid) }
}

fn drawn<T: Clone + Debug + Serialize + DeserializeOwned>(
    recipe: Recipe,
    draw: impl Fn(&mut Dice) -> T,
    is_valid: impl Fn(&T) -> bool + 'static,
) -> impl Strategy<Value = T> {
    shrinking(any::<u64>().prop_map(move |seed| draw(&mut Dice::new(seed, &recipe))), is_valid)
}

/// Numbers in `range`. Half are spread evenly, and the rest are its ends or of any magnitude.
pub fn number(range: RangeInclusive<Fx>) -> impl Strategy<Value = Fx> {
    let (recipe, valid) = (Recipe { extremes: Fx::HALF, ..Recipe::default() }, range.clone());
    drawn(
        recipe,
        move |dice| dice.fx(range.clone(), range.clone()),
        move |number| valid.contains(number),
    )
}

/// Vectors whose components are each a [`number`] in `range`.
pub fn vector(range: RangeInclusive<Fx>) -> impl Strategy<Value = Vec2> {
    (number(range.clone()), number(range)).prop_map(|(x, y)| Vec2::new(x, y))
}

/// Circles, boxes, capsules and polygons.
pub fn shape(recipe: Recipe) -> impl Strategy<Value = ShapeDef> {
    let alone =
        |shape: &ShapeDef| SceneBody { def: BodyDef::dynamic(), shapes: vec![shape.clone()] };
    drawn(recipe, |dice| dice.shape(), move |shape| builds(vec![alone(shape)], Vec::new()))
}

/// Bodies at the origin, with one to four shapes.
pub fn body(recipe: Recipe) -> impl Strategy<Value = SceneBody> {
    drawn(recipe, |dice| dice.body(), |body| builds(vec![body.clone()], Vec::new()))
}

/// Joints of every kind, which suit two bodies that stand as `a` and `b` do.
pub fn joint(recipe: Recipe, a: BodyDef, b: BodyDef) -> impl Strategy<Value = JointProperties> {
    let is_valid = move |&properties: &JointProperties| {
        let bodies = [a.key(0), b.key(1)].map(|def| SceneBody { def, shapes: Vec::new() });
        builds(bodies.into(), vec![SceneJoint { key: 0, bodies: [0, 1], properties }])
    };
    drawn(
        recipe,
        move |dice| dice.until(|dice| Some(dice.joint(&a, &b)).filter(is_valid)),
        is_valid,
    )
}

/// Bodies and joints on their ground, all with keys.
pub fn scene(recipe: Recipe) -> impl Strategy<Value = Scene> {
    let is_keyed = |body: &SceneBody| {
        body.def.key.is_some() && body.shapes.iter().all(|shape| shape.key.is_some())
    };
    let powered = recipe.powered;
    let is_valid = move |scene: &Scene| {
        scene.bodies.iter().all(is_keyed)
            && scene.build().is_ok_and(|space| powered || is_relaxed(space))
    };
    drawn(recipe, |dice| dice.scene(), is_valid)
}

/// Leaks of every kind, which stand in the recipe's room.
pub fn leak(recipe: Recipe) -> impl Strategy<Value = LeakDef> {
    drawn(recipe, |dice| dice.leak(), |leak| leak.validate().is_ok())
}

/// Copies of the built-in parts, which stand in the recipe's room.
pub fn part(recipe: Recipe) -> impl Strategy<Value = Placement> {
    drawn(
        recipe,
        |dice| dice.placement(),
        |copy| Catalogue::built_in().any(|name| name == copy.part),
    )
}

/// A [`scene`] with names, parts, ropes, leaks and players. Its JSON opens too.
pub fn level(recipe: Recipe) -> impl Strategy<Value = Level> {
    let powered = recipe.powered;
    let opens = move |level: &Level| {
        World::new(level.clone(), 0).is_ok_and(|world| powered || is_relaxed(world.space().clone()))
            && Level::from_json(&level.to_json()).is_ok()
    };
    drawn(recipe, |dice| dice.level(), opens)
}

/// The legal controls of a player in a [`World`].
pub fn input() -> impl Strategy<Value = Input> {
    vector(-Fx::ONE..=Fx::ONE).prop_map(|Vec2 { x, y }| Input { thrust: x, turn: y })
}

/// Changes to a [`scene`] of the same recipe.
pub fn edit(recipe: Recipe) -> impl Strategy<Value = Edit> {
    let spawns_keyed =
        |edit: &Edit| !matches!(&edit.change, Change::Spawn(body) if body.def.key.is_none());
    drawn(recipe, |dice| dice.edit(), spawns_keyed)
}

/// Joins, leaves and `inputs` of four players within `ticks`: up to one for every two ticks.
pub fn commands<I: Clone + Debug>(
    inputs: impl Strategy<Value = I>,
    ticks: u64,
) -> impl Strategy<Value = Vec<(u64, Command<I>)>> {
    let some_input = (0..10, inputs).prop_map(|(roll, input)| match roll {
        8 => Action::Join,
        9 => Action::Leave,
        _ => Action::Input(input),
    });
    let command =
        (0..SEATS, some_input).prop_map(|(seat, action)| Command { player: Player(seat), action });
    vec((0..ticks.max(1), command), 0..=(ticks / 2) as usize)
}

/// Matches of any game, which last `ticks` and shrink to fewer. For a game with no commands but
/// joins and leaves, `inputs` is `Just(Default::default())`.
pub fn run<S: Simulation<Level: Debug>>(
    levels: impl Strategy<Value = S::Level>,
    inputs: impl Strategy<Value = S::Input>,
    ticks: u64,
) -> impl Strategy<Value = Run<S>> {
    (Longest(ticks), commands(inputs, ticks), levels, any::<u64>().no_shrink())
        .prop_map(|(ticks, commands, level, seed)| Run { level, seed, ticks, commands })
}

/// Matches in a [`World`].
pub fn world_run(recipe: Recipe, ticks: u64) -> impl Strategy<Value = Run<World>> {
    run(level(recipe), input(), ticks)
}

/// Matches in a bare space, with edits between ticks if the recipe is powered.
pub fn sandbox_run(recipe: Recipe, ticks: u64) -> impl Strategy<Value = Run<Sandbox>> {
    let powered = recipe.powered;
    run(scene(recipe.clone()), edit(recipe), ticks).prop_map(move |run| Run {
        commands: if powered { run.commands } else { Vec::new() },
        ..run
    })
}

/// Whether nothing would move if it were all at rest and weightless. Shrinking must not power an
/// unpowered scene by making shapes overlap or putting joints out of place.
fn is_relaxed(mut space: Space) -> bool {
    let start: Vec<_> =
        space.bodies().map(|body| (body.id(), body.position(), body.angle())).collect();
    let mut changes =
        start.iter().flat_map(|&(id, ..)| [SetVelocity(id, Vec2::ZERO), SetSpin(id, Fx::ZERO)]);
    let weightless = Settings { gravity: Vec2::ZERO, ..*space.settings() };
    if space.set_settings(weightless).is_err() || changes.any(|change| space.apply(change).is_err())
    {
        return false;
    }
    space.step();
    space.bodies().zip(start).all(|(body, (_, position, angle))| {
        let moved = body.position().distance(position) / weightless.length_unit;
        moved.max((body.angle() - angle).to_fx().abs()) < fx!(0.001)
    })
}

fn builds(bodies: Vec<SceneBody>, joints: Vec<SceneJoint>) -> bool {
    Scene { bodies, joints, ..Scene::default() }.build().is_ok()
}

/// Always this number, which shrinks towards zero.
#[derive(Debug)]
struct Longest(u64);

impl Strategy for Longest {
    type Tree = BinarySearch;
    type Value = u64;

    fn new_tree(&self, _: &mut TestRunner) -> NewTree<Self> {
        Ok(BinarySearch::new(self.0))
    }
}
