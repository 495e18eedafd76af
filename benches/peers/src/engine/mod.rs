//! One interface to the four engines. Each runs with its own defaults, except as its file says.

mod box2d;
mod chipmunk;
mod fixmunk;
mod rapier;

use std::fmt;
use std::ops::Range;

use clap::ValueEnum;
use fixmunk_math::Vec2;
use fixmunk_scenes::{Kick, Scene};
use glam::DAffine2;

pub use self::fixmunk::stage;
use crate::options::Options;

const STEP_SECONDS: f64 = 1.0 / Scene::TICK_RATE as f64;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum EngineKind {
    Fixmunk,
    Box2d,
    Rapier,
    Chipmunk,
}

impl EngineKind {
    pub fn load(self, scene: &Scene, options: &Options) -> Box<dyn Engine> {
        match self {
            Self::Fixmunk => Box::new(fixmunk::Fixmunk::new(stage(scene, options))),
            Self::Box2d => Box::new(box2d::Box2d::new(scene)),
            Self::Rapier => Box::new(rapier::Rapier::new(scene)),
            Self::Chipmunk => Box::new(chipmunk::Chipmunk::new(scene)),
        }
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

/// A scene that is loaded into an engine.
pub trait Engine {
    fn kick(&mut self, kick: &Kick);

    fn step(&mut self);

    /// The pose of each of the scene's bodies.
    fn poses(&self) -> Vec<DAffine2>;

    /// Whether a closest-hit query, with its normal, finds anything.
    fn cast_ray(&self, from: Vec2, to: Vec2) -> bool;

    /// The engine's way of going back, if it has one.
    fn rollback(&mut self) -> Option<&mut dyn Rollback>;

    /// Runs these ticks of the scene, with their kicks.
    fn run(&mut self, scene: &Scene, ticks: Range<u64>) {
        for tick in ticks {
            scene.kicks_at(tick).for_each(|kick| self.kick(kick));
            self.step();
        }
    }
}

/// Saving and restoring in memory, with one slot.
pub trait Rollback {
    fn save(&mut self);

    fn restore(&mut self);

    /// The size of the saved state as bytes, if the engine has a format of its own.
    fn saved_bytes(&self) -> Option<usize>;
}
