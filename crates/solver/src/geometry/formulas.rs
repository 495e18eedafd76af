//! Chipmunk's helpers for areas and moments of inertia, with its order of arguments.
//!
//! Moments are about the origin of the coordinates given. Rounded ends and corners are counted
//! exactly, where Chipmunk approximates or ignores them.

use fixmunk_math::{Fx, Vec2, Wide};

use super::mass_properties;

/// The area of a ring. A disc has an inner radius of 0.
pub fn area_for_circle(inner_radius: Fx, outer_radius: Fx) -> Wide {
    (square(outer_radius) - square(inner_radius)).abs() * Wide::PI
}

/// The area of a capsule.
pub fn area_for_segment(a: Vec2, b: Vec2, radius: Fx) -> Wide {
    mass_properties(&[a, b], radius).area
}

/// The area of a polygon in either winding. With a radius, it must be convex.
pub fn area_for_polygon(corners: &[Vec2], radius: Fx) -> Wide {
    mass_properties(corners, radius).area
}

/// The centre of mass of a polygon in either winding.
pub fn centroid_for_polygon(corners: &[Vec2]) -> Vec2 {
    mass_properties(corners, Fx::ZERO).centroid
}

/// The moment of a ring whose centre is at `offset`. A disc has an inner radius of 0.
pub fn moment_for_circle(mass: Wide, inner_radius: Fx, outer_radius: Fx, offset: Vec2) -> Wide {
    mass * ((square(inner_radius) + square(outer_radius)) / 2 + offset.length_squared())
}

/// The moment of a capsule.
pub fn moment_for_segment(mass: Wide, a: Vec2, b: Vec2, radius: Fx) -> Wide {
    moment_for_polygon(mass, &[a, b], Vec2::ZERO, radius)
}

/// The moment of a box about its centre.
pub fn moment_for_box(mass: Wide, width: Fx, height: Fx) -> Wide {
    mass.mul_div(square(width) + square(height), Wide::from_int(12))
}

/// The moment of a polygon in either winding, moved by `offset`. With a radius, it must be convex.
pub fn moment_for_polygon(mass: Wide, corners: &[Vec2], offset: Vec2, radius: Fx) -> Wide {
    let shape = mass_properties(corners, radius);
    mass * (shape.gyration_squared + (shape.centroid + offset).length_squared())
}

fn square(length: Fx) -> Wide {
    Wide::product(length, length)
}
