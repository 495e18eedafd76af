//! Walks a [`Tree`] along a ray, nearest boxes first.

use super::tree::{DEPTH, Node, Tree};
use crate::lanes::FAN;
use crate::long::{Length, Long, limit, raw};
use crate::macros::both;
use fearless_simd::{i32x8, prelude::*};
use fixmunk_math::{Rot, Vec2};

/// The bits that the lanes keep of the way along an axis.
const BITS: u32 = 15;
/// The key of the beam's end, and that of a child that it misses or has been to.
const END: i32 = 1 << 30;
const MISSED: i32 = i32::MAX;

/// A circle that travels in a straight line.
#[derive(Clone, Copy)]
pub(crate) struct Beam {
    pub start: Vec2,
    pub end: Vec2,
    pub radius: Length,
    pub direction: Rot,
    pub length: Length,
    /// The furthest that is still of interest, as a distance and as a key.
    reach: (Length, i32),
}

impl Beam {
    #[inline(always)]
    pub fn new(start: Vec2, end: Vec2, radius: Length) -> Self {
        let (direction, length) = (Long::from(end) - start.into()).polar();
        Self { start, end, radius, direction, length, reach: (length, END + FAN as i32) }
    }

    /// Where its centre is after `distance`.
    #[inline(always)]
    pub fn at(&self, distance: Length) -> Long {
        Long::from(self.start) + Long::along(self.direction, distance)
    }

    #[inline(always)]
    pub fn reach(&self) -> Length {
        self.reach.0
    }

    /// Loses interest in what lies past `distance`.
    #[inline(always)]
    pub fn shorten(&mut self, distance: Length) {
        let share = (distance << 30) as u64 / self.length.max(1) as u64;
        self.reach = (distance, share as i32 + FAN as i32);
    }
}

/// How much of its way a beam has gone when it passes a line across one axis.
#[derive(Clone, Copy)]
struct Slab {
    /// The side of a box that the beam comes to first. The opposite one is two columns away.
    near: usize,
    /// Where that side and the opposite one are when they touch the beam's start, and its end.
    start: [i32; 2],
    end: [i32; 2],
    /// The bits to drop from the way along this axis, and the share for each step of what is left.
    shift: u32,
    slope: i32,
    /// More than rounding can take from a share.
    doubt: i32,
}

impl Slab {
    #[inline(always)]
    fn new(axis: usize, [start, end]: [Length; 2], radius: Length) -> Self {
        // A box holds its maxima complemented, so going backwards is going forwards to a maximum.
        let back = (end - start) >> 63;
        let (start, end) = (start ^ back, end ^ back);
        let sides = |at: Length| [limit(at + radius, MISSED - 1), limit(at - radius, MISSED - 1)];
        let shift = ((end - start) as u64).bit_width().saturating_sub(BITS);
        let slope = ((END - (2 << BITS)) as u32 / (((end - start) >> shift) as u32 + 1)) as i32;
        // A beam that reaches past every box's range is tested against its own box alone.
        let fits = (end + radius).max(radius - start) < i64::from(MISSED);
        let (slope, doubt) = if fits { (slope, 2 * slope + (2 << BITS)) } else { (0, END) };
        Self {
            near: axis + (back & 2) as usize,
            start: sides(start),
            end: sides(end),
            shift,
            slope,
            doubt,
        }
    }
}

impl Tree {
    /// Visits each item whose box the beam may meet. `visit` may shorten the beam.
    #[inline(always)]
    pub fn cast<S: Simd>(
        &self,
        simd: S,
        sight: &Sight,
        beam: &mut Beam,
        mut visit: impl FnMut(u32, &mut Beam),
    ) {
        let Some(mut node) = self.nodes.get(self.root as usize) else { return };
        let (mut keys, mut above, mut depth) =
            (sight.keys(simd, node), [(node, [0; FAN]); DEPTH], 0);
        loop {
            let nearest = keys.reduce_min();
            if nearest > beam.reach.1 {
                let Some(up) = usize::checked_sub(depth, 1) else { return };
                (node, keys, depth) = (above[up].0, above[up].1.simd_into(simd), up);
                continue;
            }
            keys = keys.simd_eq(nearest).select(i32x8::splat(simd, MISSED), keys);
            let child = node.children[nearest as usize % FAN];
            if node.leaf {
                visit(child, beam);
            } else {
                above[depth] = (node, keys.into());
                (node, depth) = (&self.nodes[child as usize], depth + 1);
                keys = sight.keys(simd, node);
            }
        }
    }
}

/// A beam in the form that tests eight boxes at once, in 32 bits. It errs towards a hit.
pub(crate) struct Sight([Slab; 2]);

impl Sight {
    #[inline(always)]
    pub fn new(&Beam { start, end, radius, .. }: &Beam) -> Self {
        let ends = [[raw(start.x), raw(end.x)], [raw(start.y), raw(end.y)]];
        Self(both!(axis => Slab::new(axis, ends[axis], radius)))
    }

    /// For each child, the share of its way at which the beam enters it, with its place in the low bits.
    #[inline(always)]
    fn keys<S: Simd>(&self, simd: S, node: &Node) -> i32x8<S> {
        let [x, y] = both!(axis => {
            let Slab { near, start, end, shift, slope, doubt } = self.0[axis];
            let (near, far) = (i32x8::simd_from(simd, node.bounds[near % 4]), !i32x8::simd_from(simd, node.bounds[(near + 2) % 4]));
            let is_beside = near.simd_gt(end[0]) | far.simd_lt(start[1]);
            let steps = both!(side => (([near, far][side].min(end[side]).max(start[side]) - start[side]).cast_unsigned() >> shift).cast_signed());
            (is_beside, steps[0] * slope, steps[1] * slope + doubt)
        });
        let (enters, leaves) = (x.1.max(y.1), x.2.min(y.2));
        let places = i32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]);
        (x.0 | y.0 | enters.simd_gt(leaves))
            .select(i32x8::splat(simd, MISSED), enters & -(FAN as i32) | places)
    }
}
