//! What the checks need to know of a game, beyond its being a [`Simulation`].

use fixmunk_math::{Fx, Rng, Vec2};
use fixmunk_replay::Simulation;
use fixmunk_solver::{Event, Party, Space};
use serde::Serialize;

use crate::Scene;

/// Starts the name of each body of a pasted copy.
pub(crate) const COPY: &str = "copy-";

/// A game that is played in a [`Space`]. It unlocks the checks of physics, and that of bystanders.
pub trait Physical: Simulation {
    /// Its space.
    fn space(&self) -> &Space;

    /// Its space, to add bystanders to or to choose an instruction set.
    fn space_mut(&mut self) -> &mut Space;

    /// What to call the body with this key.
    fn body_name(&self, key: u64) -> String {
        key.to_string()
    }
}

/// A game whose levels can be laid out in other ways. It unlocks the checks of shift, paste and order.
pub trait Arranged: Physical {
    /// The level with everything moved by `offset`.
    fn shifted(level: &Self::Level, offset: Vec2) -> Self::Level;

    /// The level, with a copy of it at `offset` whose bodies' names start with `copy-`.
    fn pasted(level: &Self::Level, offset: Vec2) -> Self::Level;

    /// Builds the state at tick 0 again, with the same keys, by calls in a random order.
    fn rebuild(&mut self, rng: &mut Rng);
}

/// A space that has not been stepped, built again by shuffled calls in slots that have been used.
pub(crate) fn rebuilt(space: &Space, rng: &mut Rng) -> Space {
    let (scene, mut space) = (Scene::of(space), space.clone());
    let mut bodies: Vec<_> = space.bodies().map(|body| body.id()).collect();
    rng.shuffle(&mut bodies);
    bodies.into_iter().for_each(|body| space.remove_body(body).expect("the body was just listed"));
    scene.add_shuffled_to(&mut space, rng).expect("a space has accepted all of it before");
    space
}

/// A space's [`Event`] without its handles, which depend on the order of calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Happening {
    /// Two shapes, each as its body's key and its own, have begun to touch at this speed.
    Begin([(u64, u64); 2], Fx),
    /// Two shapes have parted, and whether that was through a removal.
    Separate([(u64, u64); 2], bool),
    /// The joint with this key has broken.
    JointBroke(u64),
    /// The body with this key has reached the world's edge.
    ReachedEdge(u64),
}

impl Happening {
    /// Those of a space's last tick.
    pub fn all_in(space: &Space) -> Vec<Self> {
        let keys = |pair: [Party; 2]| pair.map(|party| (party.body_key, party.shape_key));
        let happening = |event: &Event| match *event {
            Event::Begin { a, b, speed } => Self::Begin(keys([a, b]), speed),
            Event::Separate { a, b, removed } => Self::Separate(keys([a, b]), removed),
            Event::JointBroke { key, .. } => Self::JointBroke(key),
            Event::ReachedEdge { key, .. } => Self::ReachedEdge(key),
        };
        space.events().iter().map(happening).collect()
    }
}
