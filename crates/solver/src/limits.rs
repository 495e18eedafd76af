//! The limits of a [`Space`](crate::Space). Past each comes a typed error or the clamp named here.
//!
//! No clamp is global: each depends on one body or one pair, so bystanders never matter.

use core::ops::RangeInclusive;
use fixmunk_math::{Fx, Wide, fx, wide};

/// The largest coordinate of a body. A moving body is held at this edge, and raises an event.
pub const WORLD_EDGE: Fx = fx!(16384);
/// How far a static body's shapes and anchors may reach from its origin.
pub const STATIC_REACH: Fx = fx!(16383);
/// How far a moving body's shapes, anchors and centre of gravity may reach from its origin.
pub const MOVING_REACH: Fx = fx!(4096);
/// The smallest radius of a circle, in the level's units.
pub const MIN_RADIUS: Fx = fx!(0.001);
/// The most corners of one polygon.
pub const MAX_CORNERS: usize = 256;
/// The most shapes on one moving body. A static body may have any number.
pub const MAX_SHAPES_ON_MOVING_BODY: usize = 4096;
/// The most bodies in a space, and likewise the most shapes and the most joints.
pub const MAX_OBJECTS: u32 = 1 << 22;
/// The mass of a dynamic body. A total derived from shapes is clamped to this range.
pub const MASS: RangeInclusive<Wide> = wide!(0.00000001)..=wide!(1000000000);
/// A body's radius of gyration is raised, if need be, to its extent divided by this.
pub const MAX_EXTENT_OVER_GYRATION: i32 = 100;
/// The friction of a shape.
pub const FRICTION: RangeInclusive<Fx> = Fx::ZERO..=fx!(1000);
/// The elasticity of a shape. The product for a pair is clamped to the same range.
pub const ELASTICITY: RangeInclusive<Fx> = Fx::ZERO..=fx!(4);
/// The size of a gear's or a pulley's ratio.
pub const RATIO: RangeInclusive<Fx> = fx!(0.001)..=fx!(1000);
/// Ticks in a second.
pub const TICK_RATE: RangeInclusive<u32> = 1..=1000;
/// Substeps in a tick.
pub const SUBSTEPS: RangeInclusive<u32> = 1..=32;
/// The level's units in a metre.
pub const LENGTH_UNIT: RangeInclusive<Fx> = fx!(0.1)..=fx!(1000);
/// Each component of a velocity is clamped to this many metres a second, and so is the speed of
/// a spinning body's rim.
pub const MAX_SPEED: i32 = 400;
/// The speed clamp never exceeds this, in the level's units, however large `length_unit` is.
pub const MAX_SPEED_IN_UNITS: i32 = 30_000;
/// The spin of a body that is not round is clamped to this many radians a substep.
pub const MAX_TURN_PER_SUBSTEP: Fx = fx!(0.5);
/// A moving shape that newly overlaps the boxes of more than this many larger moving shapes starts
/// no contact with them on that tick. A crowd at one point therefore peels apart from its top keys.
pub const CROWD: usize = 128;
