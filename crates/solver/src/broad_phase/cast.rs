//! Walks a [`Tree`] along a ray, nearest boxes first.

use super::tree::{Bounds, STACK, Tree};
use crate::lanes::{FAN, Lanes};
use crate::long::{Length, Long, parts};
use fixmunk_math::{Aabb, Fx, Rot, Vec2};

/// A circle that travels in a straight line.
#[derive(Clone, Copy)]
pub(crate) struct Beam {
    pub start: Vec2,
    pub direction: Rot,
    pub length: Length,
    pub radius: Length,
}

impl Beam {
    /// Where its centre is after `distance`.
    #[inline(always)]
    pub fn at(&self, distance: Length) -> Long {
        Long::from(self.start) + Long::along(self.direction, distance)
    }

    #[inline(always)]
    fn bounds(&self) -> Bounds {
        let path = Aabb::around(self.start).union(Aabb::around(self.at(self.length).to_vec2()));
        path.grown(Fx::saturating_from_raw(self.radius)).into()
    }
}

/// Which sides of a box are least far along a direction, and how much each counts.
struct Support {
    columns: [usize; 2],
    weights: [i64; 2],
    /// The beam's start, and its radius, measured in the same way.
    origin: i64,
}

impl Support {
    #[inline(always)]
    fn new(direction: Rot, beam: &Beam) -> Self {
        let (x, y) = parts(direction);
        // A box holds its maxima complemented, so a negative weight becomes a positive one.
        let columns = [if x < 0 { 2 } else { 0 }, if y < 0 { 3 } else { 1 }];
        let origin = Long::from(beam.start).fine_dot(direction) + (beam.radius << 30);
        Self { columns, weights: [x.abs(), y.abs()], origin }
    }

    /// How far the beam must go in this direction to reach the box, with 30 more fractional bits.
    #[inline(always)]
    fn distance(&self, bounds: &[[i32; FAN]; 4], child: usize) -> i64 {
        let term =
            |axis: usize| i64::from(bounds[self.columns[axis] % 4][child]) * self.weights[axis];
        term(0) + term(1) - self.origin
    }
}

impl Tree {
    /// Visits each item whose box the beam may meet. `visit` may shorten the beam.
    #[inline(always)]
    pub fn cast<L: Lanes>(&self, lanes: L, beam: &mut Beam, mut visit: impl FnMut(u32, &mut Beam)) {
        let Some(mut node) = self.nodes.get(self.root as usize) else { return };
        let side = beam.direction.perp();
        let [ahead, left, right] = [beam.direction, side, -side].map(|way| Support::new(way, beam));
        let mut limits = beam.bounds().limits();
        // The distance in steps of 16 raw, then a node or an item, then whether it is an item.
        let (mut waiting, mut count) = ([0_i64; STACK], 0);
        loop {
            let (mut hits, first) = (lanes.at_most(&node.bounds, limits), count);
            while hits != 0 {
                let child = hits.trailing_zeros() as usize % FAN;
                hits &= hits - 1;
                let aside =
                    left.distance(&node.bounds, child).max(right.distance(&node.bounds, child));
                let distance = ahead.distance(&node.bounds, child) >> 34;
                waiting[count] =
                    distance << 32 | i64::from(node.children[child]) << 1 | i64::from(node.leaf);
                count += usize::from(aside <= 0);
            }
            nearest_last(&mut waiting[first..count]);
            node = loop {
                let Some(last) = count.checked_sub(1) else { return };
                count = last;
                let (distance, id) = (waiting[last] >> 32 << 4, waiting[last] as u32 >> 1);
                if distance > beam.length {
                    continue;
                }
                if waiting[last] & 1 == 0 {
                    break &self.nodes[id as usize];
                }
                visit(id, beam);
                limits = beam.bounds().limits();
            };
        }
    }
}

/// One pass of a bubble sort, without branches: the nearest is all that matters much.
#[inline(always)]
fn nearest_last(entries: &mut [i64]) {
    for index in 1..entries.len() {
        let (a, b) = (entries[index - 1], entries[index]);
        (entries[index - 1], entries[index]) = (a.max(b), a.min(b));
    }
}
