//! Fixed-point numbers, vectors and rotations that give the same bits on every machine.
//!
//! Operators round to nearest, with ties away from zero, and saturate in every build profile.
//! Division by zero saturates towards the sign of the dividend, and `0 / 0` is 0.
//!
//! ```
//! use fixmunk_math::{Fx, Rot, fx, vec2};
//!
//! assert_eq!(vec2(300, 400).length(), fx!(500));
//! assert_eq!(fx!(200) * fx!(200), Fx::MAX);
//! assert_eq!(Rot::from_angle(Fx::FRAC_PI_2).rotate(vec2(1, 0)), vec2(0, 1));
//! assert_eq!("1e-3".parse(), Ok(fx!(0.001)));
//! ```

#![no_std]
#![deny(clippy::float_arithmetic)]

mod aabb;
mod angle;
mod digest;
mod exponential;
mod fx;
#[cfg(feature = "glam")]
mod glam;
mod normalize;
mod operators;
mod parse;
mod rng;
mod rot;
pub mod round;
mod text;
mod trigonometry;
mod vec2;
mod wide;
mod wide_vec2;

pub use aabb::Aabb;
pub use angle::Angle;
pub use digest::Digest;
pub use fx::Fx;
pub use parse::ParseNumberError;
pub use rng::Rng;
pub use rot::Rot;
pub use vec2::{Vec2, vec2};
pub use wide::Wide;
pub use wide_vec2::{WideVec2, wide_vec2};
