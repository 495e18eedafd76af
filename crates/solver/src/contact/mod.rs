//! Contacts: the pairs of shapes that touch, from the tick they begin to the tick they part.

mod admit;
mod arbiter;
mod batch;
mod batches;
mod bounce;
mod clearance;
mod edit;
mod graph;
mod impact;
mod kernel;
mod one_way;
mod rows;
mod seam;
mod seating;
mod update;

pub(crate) use admit::Arrival;
pub use arbiter::{Arbiter, ContactPoint};
pub(crate) use batches::Batches;
pub(crate) use bounce::Bounces;
pub(crate) use clearance::Clearance;
pub(crate) use graph::Order;
pub(crate) use kernel::{Push, Relax, WarmStart};
pub(crate) use rows::{BITS as ARM_BITS, Grip, MAX_ARM, MAX_IMPULSE};
pub(crate) use update::Meeting;

use crate::body::Stance;
use crate::broad_phase::Site;
use crate::long::{Length, raw};
use crate::units::Units;
use fixmunk_math::{Fx, Rot, Vec2};
use serde::{Deserialize, Serialize};

/// Contacts of one colour share no dynamic body, so they can be solved side by side.
pub(crate) const COLOURS: u8 = 32;
/// The colour of a contact for which none was free. These are solved one by one, in key order.
pub(crate) const OVERFLOW: u8 = COLOURS;

/// What a contact does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Mode {
    /// Holds its bodies apart.
    Solid,
    /// Only raises events: one shape is a sensor, or neither body is dynamic.
    Passive,
    /// A begin handler or a one-way shape has refused it, until it parts.
    Ignored,
}

/// How far a contact's manifold can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Fit {
    /// While its bodies stay near the stances that it was built from.
    Lasting,
    /// For this tick only.
    Brief,
    /// Not at all: a body has been changed since it was built.
    Outdated,
}

/// The surface of a pair.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Material {
    pub friction: Fx,
    pub elasticity: Fx,
    /// That of `b`, less that of `a`.
    pub surface_velocity: Vec2,
}

/// How two bodies stood when their manifold was built: the offset from `a` to `b`, and both angles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bearing([i32; 4]);

impl Bearing {
    #[inline(always)]
    fn new(Stance(a): Stance, Stance(b): Stance) -> Self {
        Self([b[0].wrapping_sub(a[0]), b[1].wrapping_sub(a[1]), a[2], b[2]])
    }

    /// Whether no point of one shape has moved by more than about `tolerance` against the other.
    ///
    /// It is measured in the frame of the body with the longer swing, so a pair that turns as one
    /// hardly shifts. That turn counts only by its square, as the kernel's error in the gap does.
    #[inline(always)]
    fn is_near(self, earlier: Self, swing: [Fx; 2], frame: Frame, tolerance: Length) -> bool {
        let change = |i: usize| i64::from(self.0[i].wrapping_sub(earlier.0[i]));
        // Most resting pairs have hardly moved in any frame.
        let turning = (change(2).abs() * raw(swing[0]) + change(3).abs() * raw(swing[1])) >> 16;
        if change(0).abs().max(change(1).abs()) + turning <= tolerance {
            return true;
        }
        let (long, short) = (raw(swing[0].max(swing[1])), raw(swing[0].min(swing[1])));
        let (turn, other) = (
            [0, change(2), change(3)][frame as usize],
            [change(2), change(3), change(2)][frame as usize],
        );
        let other_swing = [long, short, short][frame as usize];
        let (turn, [x, y]) =
            (turn.clamp(-1 << 16, 1 << 16), [earlier.0[0], earlier.0[1]].map(i64::from));
        let slide =
            (change(0) + ((turn * y) >> 16)).abs().max((change(1) - ((turn * x) >> 16)).abs());
        let curve = ((turn * turn) >> 14) * (x.abs() + y.abs() + long);
        slide + (((other - turn).abs() * other_swing + curve) >> 16) <= tolerance
    }
}

/// Whose frame a pair's shift is measured in.
#[derive(Clone, Copy)]
enum Frame {
    /// Body `b` is static, or both shapes are circles about their centres of gravity.
    World,
    A,
    B,
}

/// Two shapes that touch. Shape `a` always moves, and is dynamic if either is.
///
/// What the kernel works on is in its seat. A tick does not read the rest while it rests.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    pub movers: [u32; 2],
    pub sites: [Site; 2],
    seat: batches::Seat,
    /// The shift within which a solid contact keeps its manifold. This is Box2D's contact recycling.
    tolerance: Fx,
    frame: Frame,
    pub mode: Mode,
    pub fit: Fit,
    /// `OVERFLOW` unless it is solid.
    pub colour: u8,
    /// Whether a body's moment is so small for its size that the vector kernel could overflow. It is
    /// then solved with the overflow colour, on a lane that clamps.
    long_armed: bool,
    pub two_points: bool,
    /// Whether it began in the last tick.
    pub first: bool,
    /// Whether its last pre-solve handler refused it.
    pub skipped: bool,
    /// From `a` to `b`.
    pub normal: Rot,
    pub material: Material,
    /// A digest of the keys of its shapes, and one of that with its bearing, normal and arms.
    name: u64,
    manifold_digest: u64,
    /// Its neighbours in each shape's list of contacts: a slot times two, plus the side.
    previous: [u32; 2],
    next: [u32; 2],
}

impl Contact {
    /// The shift within which its manifold is kept. Only a solid contact has its gaps followed.
    #[inline(always)]
    fn tolerance(&self, units: &Units) -> Length {
        if self.mode == Mode::Solid { raw(self.tolerance) } else { units.touch }
    }
}
