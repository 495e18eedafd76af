//! A deterministic 2D rigid-body solver in fixed point.

#![no_std]
#![deny(clippy::float_arithmetic)]

extern crate alloc;

pub mod geometry;
