//! A leak's jet, and the streaks that show gas flowing through it.

use std::f64::consts::GOLDEN_RATIO;

use fixmunk_leak::{Jet, Leak};
use fixmunk_math::{Fx, Vec2};
use fixmunk_solver::Space;
use tiny_skia::{Path, PathBuilder, Point};

use crate::outline::{self, point};

const STREAKS: u8 = 14;
/// The strips in which a jet with shadows is drawn.
const STRIPS: u8 = 7 * STREAKS;
/// A streak's length, as a share of the jet's.
const LENGTH: f32 = 0.07;
/// How many times a second a streak crosses the jet.
const PACE: f64 = 1.2;

/// Where a leak's gas goes. A *lane* is a line of flow, from 0 at the right-hand edge to 1.
pub struct Spray {
    /// Anticlockwise from the right of the mouth.
    corners: [Point; 4],
    /// For each strip of lanes, the share of the jet's length that the gas crosses.
    reaches: Vec<f32>,
}

impl Spray {
    pub fn of(leak: &Leak, corners: [Vec2; 4], space: &Space) -> Self {
        let reach_of = |jet: Jet, strip: u8| {
            let lane = Fx::from_ratio(2 * i32::from(strip) + 1, STRIPS.into()) - Fx::ONE;
            jet.reach(lane, space).to_f32()
        };
        let reaches = match leak.jet(space).filter(|_| leak.def().shadows) {
            Some(jet) => (0..STRIPS).map(|strip| reach_of(jet, strip)).collect(),
            None => vec![1.0],
        };
        Self { corners: corners.map(point), reaches }
    }

    /// The edge of the gas.
    pub fn outline(&self) -> Option<Path> {
        let (mut edge, mut strips) = (vec![self.at(0.0, 0.0)], 0);
        let lane = |strips: usize| strips as f32 / self.reaches.len() as f32;
        for level in self.reaches.chunk_by(|a, b| a == b) {
            edge.extend([strips, strips + level.len()].map(|side| self.at(lane(side), level[0])));
            strips += level.len();
        }
        outline::polygon(edge.into_iter().chain([self.at(1.0, 0.0)]))
    }

    /// The streaks depend on the time alone, and run towards the mouth as it falls.
    pub fn streaks(&self, seconds: f64) -> Option<Path> {
        let mut path = PathBuilder::new();
        for streak in 0..STREAKS {
            let lane = (f32::from(streak) + 0.5) / f32::from(STREAKS);
            let reach = self.reaches[(lane * self.reaches.len() as f32) as usize];
            // The golden ratio's multiples spread evenly, without forming a pattern.
            let depth = (f64::from(streak) * GOLDEN_RATIO + seconds * PACE).rem_euclid(1.0) as f32;
            if depth < reach {
                let [tail, head] =
                    [depth, reach.min(depth + LENGTH * (1.0 - depth))].map(|at| self.at(lane, at));
                path.move_to(tail.x, tail.y);
                path.line_to(head.x, head.y);
            }
        }
        path.finish()
    }

    fn at(&self, lane: f32, depth: f32) -> Point {
        let [right, far_right, far_left, left] = self.corners;
        between(between(right, left, lane), between(far_right, far_left, lane), depth)
    }
}

fn between(from: Point, to: Point, share: f32) -> Point {
    from + (to - from) * Point::from_xy(share, share)
}
