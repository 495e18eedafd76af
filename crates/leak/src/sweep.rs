//! Cuts a jet into strips, within each of which the obstacles in front lie in one order.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use fixmunk_math::{Fx, Wide};

use crate::lineup::Obstacle;
use crate::silhouette::Span;

/// The buffers for passing over a jet from right to left.
#[derive(Debug, Default)]
pub(crate) struct Sweep {
    /// Both edges of each obstacle, with its index.
    edges: Vec<(Wide, usize)>,
    /// The depths and indices of the obstacles that it has come to, nearest first.
    queue: BinaryHeap<Reverse<(Fx, Fx, usize)>>,
}

impl Sweep {
    /// Visits each strip that has an obstacle, with the first one if their depths tell which it is.
    ///
    /// An edge that lies behind the nearest obstacle cuts nothing. The order of `obstacles`, and so
    /// that of edges on the same lane, does not matter.
    pub fn run(&mut self, obstacles: &[Obstacle], mut visit: impl FnMut(Span, Option<&Obstacle>)) {
        self.queue.clear();
        self.edges.clear();
        for (index, Obstacle { lanes, .. }) in obstacles.iter().enumerate() {
            self.edges.extend([(lanes.right, index), (lanes.left, index)]);
        }
        self.edges.sort_unstable_by_key(|&(lane, _)| lane);
        let mut right = Span::JET.right;
        for edge in 0..self.edges.len() {
            let (lane, index) = self.edges[edge];
            let obstacle = &obstacles[index];
            match self.nearest(obstacles, right) {
                None => right = lane,
                Some(nearest) if lane == right || nearest.hides(obstacle) => {}
                Some(nearest) => {
                    let is_first = self.second(obstacles, right).is_none_or(|it| nearest.hides(it));
                    visit(Span { right, left: lane }, is_first.then_some(nearest));
                    right = lane;
                }
            }
            if lane == obstacle.lanes.right {
                self.queue.push(Reverse((obstacle.near, obstacle.far, index)));
            }
        }
    }

    /// The nearest obstacle that reaches further left than a lane. Nearer ones are dropped.
    fn nearest<'a>(&mut self, obstacles: &'a [Obstacle], lane: Wide) -> Option<&'a Obstacle> {
        while let Some(&Reverse((.., index))) = self.queue.peek() {
            if obstacles[index].lanes.left > lane {
                return Some(&obstacles[index]);
            }
            self.queue.pop();
        }
        None
    }

    /// The one after the [nearest](Self::nearest), once that is found.
    fn second<'a>(&mut self, obstacles: &'a [Obstacle], lane: Wide) -> Option<&'a Obstacle> {
        let nearest = self.queue.pop()?;
        let second = self.nearest(obstacles, lane);
        self.queue.push(nearest);
        second
    }
}
