//! Where a shape is now.

use super::tree::Bounds;
use crate::body::{GROUND, Pose};
use crate::lanes::{Four, PLAIN, Simd};
use crate::long::{Length, Long, raw};
use crate::narrow_phase::Step;
use crate::shape::{Corner, Filter, Placed, ShapeDef, ShapeRecord};
use crate::store::NONE;
use crate::units::Units;
use fixmunk_math::{Aabb, Fx, Rot, Vec2};

/// A roomy box has room for this many ticks at the shape's present velocity.
const TICKS_AHEAD: i32 = 4;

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

/// How a shape may hide from queries. It lets most of them pass over its definition.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cover {
    /// It has the default filter, and is no sensor.
    None,
    /// It hides only from queries that have a filter of their own.
    Partial,
    Full,
}

impl Cover {
    fn of(def: &ShapeDef) -> Self {
        match def.filter {
            filter if def.sensor || !filter.accepts(Filter::ALL) => Self::Full,
            Filter::ALL => Self::None,
            _ => Self::Partial,
        }
    }

    /// The most that a query with this filter is sure to see through.
    #[inline(always)]
    pub fn pierced_by(filter: Filter) -> Option<Self> {
        match filter {
            Filter::ALL => Some(Self::Partial),
            _ => filter.accepts(Filter::ALL).then_some(Self::None),
        }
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
    pub cover: Cover,
    /// Its place in the list of proxies whose roomy box has changed.
    pub(super) moved: u32,
    /// `NONE` once it has been removed.
    pub shape: u32,
    pub mover: u32,
    /// Its centroid, in the world.
    pub centre: Vec2,
    /// The radii about its centroid of circles inside it and around it.
    pub core: Fx,
    pub outer: Fx,
    /// The next proxy of the same moving body.
    pub(super) next: u32,
    pub radius: Fx,
    /// See [`Hull::swing`](crate::shape::Hull::swing). Zero for a static shape.
    pub swing: Fx,
    pub rot: Rot,
    pub bounds: Aabb,
    /// From its body's centre of gravity to its centroid, in the body's frame.
    offset: Vec2,
    /// The first link of a moving shape's contacts.
    pub contacts: u32,
}

impl Proxy {
    /// A proxy that has yet to be [placed](Self::place). `pivot` is its body's centre of gravity.
    pub fn new(
        shape: u32,
        mover: u32,
        ShapeRecord { hull, def, .. }: &ShapeRecord,
        pivot: Vec2,
    ) -> Self {
        let moves = mover != GROUND;
        Self {
            swept: Aabb::EMPTY,
            roomy: Aabb::EMPTY,
            awake: moves,
            fresh: false,
            round: hull.corners.is_empty(),
            cover: Cover::of(def),
            moved: NONE,
            shape,
            mover,
            centre: Vec2::ZERO,
            core: hull.inner_radius(),
            outer: hull.swing(hull.mass.centroid) + hull.radius,
            radius: hull.radius,
            swing: if moves { hull.swing(pivot) } else { Fx::ZERO },
            rot: Rot::IDENTITY,
            bounds: Aabb::EMPTY,
            offset: hull.mass.centroid - pivot,
            next: NONE,
            contacts: NONE,
        }
    }

    /// Whether it ends its body's list of proxies.
    #[inline(always)]
    pub fn is_last(&self) -> bool {
        self.next == NONE
    }

    /// Its thickness from the centroid out. Never less than the distance at which shapes part.
    #[inline(always)]
    pub fn inner(&self, units: &Units) -> Length {
        raw(self.core).max(units.part)
    }

    /// Follows its body to `pose`.
    #[inline(always)]
    pub fn place(&mut self, simd: impl Simd, pose: &Pose, corners: &[Corner]) {
        let mut centre = Long::from(pose.centre);
        (self.centre, self.rot) = (pose.centre, pose.rot);
        if self.offset != Vec2::ZERO {
            centre = centre + Long::from(self.offset).rotated(pose.rot);
            self.centre = centre.to_vec2();
        }
        self.bounds =
            Placed { corners, radius: raw(self.radius), centre, rot: pose.rot }.bounds(simd);
    }

    #[inline(always)]
    pub(super) fn has_room_for(&self, simd: impl Simd, needed: Aabb) -> bool {
        Four::from_box(simd, self.roomy).at_most(Four::from_box(simd, needed))
    }

    /// A roomy box for it, given the box that it needs and its latest step.
    #[inline(always)]
    pub(super) fn room_around(
        &self,
        simd: impl Simd,
        needed: Aabb,
        step: Step,
        units: &Units,
    ) -> Aabb {
        // A fast shape would sweep up too many neighbours.
        let fast = Long::from(step.shift).span() > 8 * units.margin;
        let ahead = Step { shift: step.shift * if fast { 0 } else { TICKS_AHEAD }, ..step };
        ahead.sweep(simd, needed, self.swing, units.margin.min(self.inner(units) / 4))
    }

    /// Whether its roomy box is much larger than a new one would be.
    #[inline(never)]
    pub(super) fn is_loose(&self, step: Step, units: &Units) -> bool {
        let new = self.room_around(PLAIN, self.swept, step, units);
        8 * Bounds::from(self.roomy).size() > 9 * Bounds::from(new).size()
    }

    /// Whether their roomy boxes overlap, and whether their swept ones do.
    #[inline(always)]
    pub(super) fn overlaps(&self, simd: impl Simd, other: &Self) -> [bool; 2] {
        [
            Four::from_box(simd, self.roomy).overlaps(Four::from_box(simd, other.roomy)),
            Four::from_box(simd, self.swept).overlaps(Four::from_box(simd, other.swept)),
        ]
    }

    /// The swept box of a shape that is not going anywhere.
    pub(super) fn resting(&self, units: &Units) -> Aabb {
        self.bounds.grown(Fx::saturating_from_raw(units.part))
    }
}
