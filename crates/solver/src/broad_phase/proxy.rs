//! Where a shape is now.

use crate::body::{GROUND, Pose};
use crate::long::{Long, raw};
use crate::shape::{Corner, Hull, Placed};
use crate::store::NONE;
use crate::units::Units;
use fixmunk_math::{Aabb, Fx, Rot, Vec2};

/// Names a [`Proxy`]: its index, and whether it is in the static layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Site(u32);

impl Site {
    const FIXED: u32 = 1 << 31;
    /// Marks a pair that has gone.
    pub const NONE: Self = Self(NONE);

    #[inline(always)]
    pub fn moving(index: u32) -> Self {
        Self(index)
    }

    #[inline(always)]
    pub fn fixed(index: u32) -> Self {
        Self(index | Self::FIXED)
    }

    #[inline(always)]
    pub fn is_fixed(self) -> bool {
        self.0 & Self::FIXED != 0
    }

    #[inline(always)]
    pub fn index(self) -> u32 {
        self.0 & !Self::FIXED
    }
}

/// A shape's place in the world. What the search for pairs reads comes first.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Proxy {
    /// Covers it for the whole of its predicted step. A pair's exact test starts with these boxes.
    pub swept: Aabb,
    /// Its box in the tree: larger, so that it seldom changes. It never reaches a result.
    pub(super) roomy: Aabb,
    pub awake: bool,
    /// Whether its near pairs are to be forgotten and found again.
    pub(super) fresh: bool,
    pub round: bool,
    /// Its place in the list of proxies whose roomy box has changed.
    pub(super) moved: u32,
    /// `NONE` once it has been removed.
    pub shape: u32,
    pub mover: u32,
    /// Its centroid, in the world.
    pub centre: Vec2,
    pub radius: Fx,
    /// See [`Hull::swing`]. Zero for a static shape.
    pub swing: Fx,
    pub rot: Rot,
    pub bounds: Aabb,
    /// From its body's centre of gravity to its centroid, in the body's frame.
    offset: Vec2,
    /// See [`Hull::inner_radius`]. Never less than the distance at which shapes part.
    pub inner: Fx,
    /// The next proxy of the same moving body.
    pub(super) next: u32,
    /// The first link of a moving shape's contacts.
    pub contacts: u32,
}

impl Proxy {
    /// A proxy that has yet to be [placed](Self::place). `pivot` is its body's centre of gravity.
    pub fn new(shape: u32, mover: u32, hull: &Hull, pivot: Vec2, units: &Units) -> Self {
        let moves = mover != GROUND;
        Self {
            swept: Aabb::EMPTY,
            roomy: Aabb::EMPTY,
            awake: moves,
            fresh: false,
            round: hull.corners.is_empty(),
            moved: NONE,
            shape,
            mover,
            centre: Vec2::ZERO,
            radius: hull.radius,
            swing: if moves { hull.swing(pivot) } else { Fx::ZERO },
            rot: Rot::IDENTITY,
            bounds: Aabb::EMPTY,
            offset: hull.mass.centroid - pivot,
            inner: hull.inner_radius().max(Fx::saturating_from_raw(units.part)),
            next: NONE,
            contacts: NONE,
        }
    }

    /// Follows its body to `pose`.
    #[inline(always)]
    pub fn place(&mut self, pose: &Pose, corners: &[Corner]) {
        let mut centre = Long::from(pose.centre);
        (self.centre, self.rot) = (pose.centre, pose.rot);
        if self.offset != Vec2::ZERO {
            centre = centre + Long::from(self.offset).rotated(pose.rot);
            self.centre = centre.to_vec2();
        }
        self.bounds = Placed { corners, radius: raw(self.radius), centre, rot: pose.rot }.bounds();
    }

    /// The swept box of a shape that is not going anywhere.
    pub(super) fn resting(&self, units: &Units) -> Aabb {
        self.bounds.grown(Fx::saturating_from_raw(units.part))
    }
}
