//! fixmunk, with its default settings.

use std::hint::black_box;

use fixmunk_math::{Fx, Vec2};
use fixmunk_scenes::{Kick, Scene, Stage};
use fixmunk_solver::{Query, Space};
use glam::DAffine2;

use super::{Engine, Rollback};
use crate::accuracy::float;
use crate::options::Options;

pub fn stage(scene: &Scene, options: &Options) -> Stage {
    let mut stage = scene.stage().expect("a scene of the library loads");
    stage.space.set_simd(options.simd());
    stage
}

pub struct Fixmunk {
    stage: Stage,
    saved: Option<Space>,
}

impl Fixmunk {
    pub fn new(stage: Stage) -> Self {
        Self { stage, saved: None }
    }
}

impl Engine for Fixmunk {
    fn kick(&mut self, kick: &Kick) {
        let body = self.stage.space.body_mut(self.stage.bodies[kick.body]);
        body.and_then(|mut body| body.set_velocity(kick.velocity)).expect("a kick is legal");
    }

    fn step(&mut self) {
        self.stage.space.step();
    }

    fn poses(&self) -> Vec<DAffine2> {
        let pose = |&id| {
            let body = self.stage.space.body(id).expect("no body is removed");
            DAffine2::from_angle_translation(body.angle().to_f64(), float(body.position()))
        };
        self.stage.bodies.iter().map(pose).collect()
    }

    fn cast_ray(&self, from: Vec2, to: Vec2) -> bool {
        black_box(self.stage.space.segment_query_first(from, to, Fx::ZERO, Query::default()))
            .is_some()
    }

    fn rollback(&mut self) -> Option<&mut dyn Rollback> {
        Some(self)
    }
}

impl Rollback for Fixmunk {
    fn save(&mut self) {
        match &mut self.saved {
            Some(saved) => saved.clone_from(&self.stage.space),
            None => self.saved = Some(self.stage.space.clone()),
        }
    }

    fn restore(&mut self) {
        self.stage.space.clone_from(self.saved.as_ref().expect("a state was saved"));
    }

    fn saved_bytes(&self) -> Option<usize> {
        self.saved.as_ref().map(|saved| saved.to_bytes().len())
    }
}
