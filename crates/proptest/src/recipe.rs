//! What generated things are like.

use std::ops::RangeInclusive;

use fixmunk_math::{Aabb, Fx, fx, vec2};

/// The static surroundings of a generated scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// Nothing acts from outside: no static body, gravity, damping or sleep.
    None,
    /// A very wide floor whose top is at y = 0, sometimes with tiles on it.
    Floor,
    /// That floor, with two walls and a ceiling. See [`Recipe::room`].
    Room,
}

/// Adjusts the [strategies](crate::strategy). Lengths are in metres, whatever `length_unit` is drawn.
///
/// The default is a small, crowded room that uses every feature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recipe {
    /// How many bodies there are, besides the ground.
    pub bodies: RangeInclusive<u32>,
    /// How many joints there are, if there are two bodies to join.
    pub joints: RangeInclusive<u32>,
    /// How many leaks a level has.
    pub leaks: RangeInclusive<u32>,
    /// How many copies of built-in parts a level has.
    pub parts: RangeInclusive<u32>,
    /// How many players a level has.
    pub players: RangeInclusive<u32>,
    /// How far a shape reaches from its middle.
    pub size: RangeInclusive<Fx>,
    /// The most that each component of a body's first velocity is.
    pub speed: Fx,
    /// The same for a fast body, which one in eight is.
    pub fast_speed: Fx,
    /// The surroundings.
    pub ground: Ground,
    /// Whether anything may add energy: kinematic bodies, motors, springs, conveyors, collision
    /// handlers, and shapes and joints that start out of place.
    pub powered: bool,
    /// Whether shapes may pass through each other: sensors, one-way shapes and filters.
    pub ghosts: bool,
    /// Whether the tick rate, the substeps and `length_unit` vary.
    pub any_units: bool,
    /// The chance that a number comes from anywhere within its [limits](fixmunk_solver::limits),
    /// and often from their very ends, in place of its usual range.
    pub extremes: Fx,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            bodies: 1..=16,
            joints: 0..=6,
            leaks: 0..=2,
            parts: 0..=3,
            players: 0..=2,
            size: fx!(0.15)..=fx!(0.6),
            speed: fx!(4),
            fast_speed: fx!(120),
            ground: Ground::Room,
            powered: true,
            ghosts: true,
            any_units: true,
            extremes: Fx::ZERO,
        }
    }
}

impl Recipe {
    /// Solid bodies in a room, which start apart and which only gravity drives.
    pub fn passive() -> Self {
        Self {
            leaks: 0..=0,
            parts: 0..=0,
            players: 0..=0,
            fast_speed: fx!(10),
            powered: false,
            ghosts: false,
            any_units: false,
            ..Self::default()
        }
    }

    /// Passive bodies in empty space, which keep their momentum.
    pub fn adrift() -> Self {
        Self { ground: Ground::None, ..Self::passive() }
    }

    /// Everything, with one number in eight at or near its limits.
    pub fn extreme() -> Self {
        Self { extremes: fx!(0.125), ..Self::default() }
    }

    /// The inside of [`Ground::Room`], in metres. Bodies start on a grid within it.
    pub fn room(&self) -> Aabb {
        let side = self.pitch() * (self.columns() + 1);
        Aabb::new(vec2(-side / 2, 0), vec2(side / 2, side))
    }

    pub(crate) fn columns(&self) -> i32 {
        self.bodies.end().saturating_sub(1).isqrt() as i32 + 1
    }

    /// The distance between neighbours on the grid, at which only powered bodies can overlap.
    pub(crate) fn pitch(&self) -> Fx {
        *self.size.end() * if self.powered { fx!(1.75) } else { fx!(3.75) }
    }
}
