use fixmunk_math::{Aabb, Fx, Vec2, WideVec2, fx, vec2, wide, wide_vec2};
use proptest::prelude::*;

use crate::{any_vec2, clamped_wide, raw_error, seeded};

#[test]
fn lengths_are_exact_at_both_ends_of_the_range() {
    assert_eq!(vec2(300, 400).length(), fx!(500));
    assert_eq!(Vec2::from_raw(3, 4).length(), Fx::from_raw(5));
    assert_eq!(Vec2::splat(Fx::MIN).length(), Fx::MAX);
    assert_eq!(wide_vec2(300_000_000, -400_000_000).length(), wide!(5e8));
}

#[test]
fn only_long_vectors_are_clamped() {
    assert_eq!(vec2(300, -400).clamp_length(fx!(5)), vec2(3, -4));
    assert_eq!(vec2(3, -4).clamp_length(fx!(6)), vec2(3, -4));
    assert_eq!(vec2(3, -4).clamp_length(fx!(-1)), Vec2::ZERO);
}

#[test]
fn boxes_include_their_edges() {
    let square = Aabb::new(vec2(0, 0), vec2(2, 2));
    let beside = square.translated(vec2(2, 0));
    assert!(square.overlaps(beside) && square.contains_point(vec2(2, 2)));
    assert!(!square.overlaps(beside.translated(vec2(Fx::EPSILON, 0))));
    assert!(square.grown(fx!(2)).contains(beside) && !square.grown(fx!(1)).contains(beside));
    assert_eq!((beside.centre(), beside.size()), (vec2(3, 1), vec2(2, 2)));
}

#[test]
fn the_empty_box_overlaps_nothing_and_vanishes_in_a_union() {
    let everything = Aabb::new(Vec2::splat(Fx::MIN), Vec2::splat(Fx::MAX));
    assert!(!Aabb::EMPTY.overlaps(everything) && !everything.overlaps(Aabb::EMPTY));
    assert_eq!(Aabb::EMPTY.union(Aabb::around(vec2(1, 2))), Aabb::around(vec2(1, 2)));
}

#[cfg(feature = "glam")]
#[test]
fn glam_turns_a_vector_as_the_rotation_does() {
    let (rotation, vector) = (fixmunk_math::Rot::from_angle(1), vec2(3, fx!(-0.5)));
    let turned = Vec2::from(glam::Mat2::from(rotation) * glam::Vec2::from(vector));
    assert!(turned.distance(rotation.rotate(vector)) <= Fx::EPSILON);
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn products_are_exact(a in any_vec2(), b in any_vec2()) {
        let [ax, ay, bx, by] = [a.x, a.y, b.x, b.y].map(|value| i128::from(value.raw()));
        prop_assert_eq!(a.dot(b), clamped_wide(ax * bx + ay * by));
        prop_assert_eq!(a.cross(b), clamped_wide(ax * by - ay * bx));
        prop_assert_eq!(a.cross_wide(WideVec2::from(b)), a.cross(b));
    }

    #[test]
    fn distances_are_the_nearest_values(a in any_vec2(), b in any_vec2()) {
        let exact = (a.x.to_f64() - b.x.to_f64()).hypot(a.y.to_f64() - b.y.to_f64());
        prop_assert!(raw_error(a.distance(b), exact) < 0.501);
    }
}
