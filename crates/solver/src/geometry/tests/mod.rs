mod mass;
mod outlines;

use alloc::vec::Vec;

use fixmunk_math::{Fx, Rng, Rot, Vec2, vec2};

fn points(coordinates: &[(i32, i32)]) -> Vec<Vec2> {
    coordinates.iter().map(|&(x, y)| vec2(x, y)).collect()
}

fn reversed(outline: &[Vec2]) -> Vec<Vec2> {
    outline.iter().rev().copied().collect()
}

/// An anticlockwise outline with evenly spaced corners, each at the distance that `radius` gives.
fn star(count: i32, mut radius: impl FnMut(i32) -> Fx) -> Vec<Vec2> {
    let direction = |index| Rot::from_angle(Fx::TAU.mul_div(Fx::from(index), Fx::from(count)));
    (0..count).map(|index| direction(index).scale(radius(index))).collect()
}

/// A few points whose coordinates are within `size` of 0.
fn cloud(rng: &mut Rng, size: Fx) -> Vec<Vec2> {
    let count = rng.int_in(1..12);
    (0..count).map(|_| vec2(rng.fx_in(-size..=size), rng.fx_in(-size..=size))).collect()
}
