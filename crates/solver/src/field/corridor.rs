//! What the broad phase's boxes are held against: a region's bounding box, and its two long sides.

use super::fence::Fence;
use crate::broad_phase::{Bounds, Closeness};
use crate::lanes::{FAN, Lanes, Quad, Sides, Window};
use crate::macros::both;
use crate::shape::Corner;
use fixmunk_math::Aabb;

/// See the module's description.
#[derive(Clone, Copy, Debug)]
pub(super) struct Corridor {
    limits: Quad,
    walls: [Wall; 2],
}

/// A line of a [`Fence`]. A node holds its maxima complemented, so the lowest corner of a box is a
/// sum of two of its columns, with weights that are not negative.
#[derive(Clone, Copy, Debug)]
struct Wall {
    columns: [u8; 2],
    weights: [i32; 2],
    distance: i32,
}

impl Corridor {
    pub fn new(corners: &[Corner], bounds: Aabb, fence: &Fence) -> Self {
        let longest = (0..corners.len()).max_by_key(|&edge| corners[edge].edge_length);
        let walls = both!(side => {
            let (normal, distance) = fence.bound(longest.unwrap_or(0) % 2 + 2 * side);
            let columns = both!(axis => axis as u8 + 2 * u8::from(normal[axis] < 0));
            Wall { columns, weights: normal.map(i32::abs), distance }
        });
        Self { limits: Bounds::from(bounds).limits(), walls }
    }

    /// The boxes of a node that may reach the region, one bit each.
    #[inline(always)]
    pub fn judge<L: Lanes>(&self, lanes: L, boxes: &[Sides; 4], closeness: Closeness) -> u8 {
        let near = lanes.at_most(boxes, self.limits);
        if closeness == Closeness::Rough {
            return near as u8;
        }
        let mut between = 0;
        for at in Window::covering(lanes, FAN) {
            let [a, b] = both!(side => {
                let Wall { columns, weights, distance } = &self.walls[side];
                let [x, y] = both!(axis => {
                    at.get(&boxes[usize::from(columns[axis] % 4)]) * at.constant(weights[axis])
                });
                (x + y).floor(32) - at.constant(*distance)
            });
            between |= at.where_negative(a.max(b)).bits();
        }
        (near & between) as u8
    }
}
