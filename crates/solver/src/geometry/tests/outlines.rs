use std::assert_matches;

use alloc::vec::Vec;

use fixmunk_math::{Fx, Rng, Rot, Vec2, fx, vec2};

use super::{cloud, points, reversed, star};
use crate::geometry::exact::{Ruler, doubled_area, edges, turn};
use crate::geometry::*;

const SQUARE: [(i32, i32); 4] = [(0, 0), (2, 0), (2, 2), (0, 2)];

#[test]
fn collinear_points_and_slivers_are_refused() {
    for flat in [&[][..], &[(1, 1); 5], &[(0, 0), (1, 1), (2, 2)]] {
        assert_eq!(convex_hull(&points(flat)), Err(GeometryError::TooFewCorners));
    }
    let of_height = |raw| convex_hull(&[vec2(0, 0), vec2(2, 0), vec2(1, Fx::from_raw(raw))]).err();
    assert_eq!(
        [1, 2, 3].map(of_height),
        [Some(GeometryError::TooThin), Some(GeometryError::TooThin), None]
    );
}

#[test]
fn repeated_corners_and_edge_midpoints_are_dropped_in_both_windings() {
    let untidy = points(&[(2, 2), (2, 2), (0, 2), (0, 0), (1, 0), (2, 0), (2, 2)]);
    for outline in [reversed(&untidy), untidy] {
        assert_eq!(convex_hull(&outline), Ok(points(&SQUARE)));
        assert!(is_convex(&outline));
    }
}

#[test]
fn a_hull_turns_left_at_every_corner_and_holds_every_point() {
    for case in 0..500 {
        let cloud = cloud(&mut Rng::new(3, 0, case), [Fx::from_raw(6), Fx::MAX][case as usize % 2]);
        let Ok(hull) = convex_hull(&cloud) else {
            assert!(cloud.len() < 3 || case % 2 == 0);
            continue;
        };
        for (a, b) in edges(&hull) {
            assert!(cloud.contains(&a) && cloud.iter().all(|&point| turn(a, b, point) >= 0));
            assert_eq!(hull.iter().filter(|&&corner| turn(a, b, corner) == 0).count(), 2);
        }
        assert!(is_convex(&hull) && is_convex(&reversed(&hull)));
    }
}

#[test]
fn a_dent_counts_only_when_it_is_deeper_than_rounding() {
    let dented = |raw| [vec2(0, 0), vec2(1, Fx::from_raw(raw)), vec2(2, 0), vec2(1, 2)];
    assert!(is_convex(&dented(2)) && !is_convex(&dented(3)));
    assert!(is_convex(&star(500, |_| fx!(0.01))));
}

#[test]
fn outlines_that_cross_or_retrace_themselves_are_not_convex() {
    let pentagon = star(5, |_| Fx::ONE);
    let pentagram = [0, 2, 4, 1, 3].map(|index| pentagon[index]).to_vec();
    let bow_tie = points(&[(0, 0), (2, 2), (2, 0), (0, 2)]);
    let doubling_back = points(&[(0, 0), (2, 0), (1, 0), (2, 2), (0, 2)]);
    for outline in [pentagram, bow_tie, doubling_back, points(&SQUARE).repeat(2)] {
        assert!(!is_convex(&outline) && !is_convex(&reversed(&outline)));
        assert_matches!(convex_decomposition(&outline), Err(GeometryError::SelfCrossing { .. }));
    }
}

/// Checks that legal pieces have the outline's area, and returns them.
fn pieces_of(outline: &[Vec2]) -> Vec<Vec<Vec2>> {
    let pieces = convex_decomposition(outline).unwrap();
    for piece in &pieces {
        assert!(piece.len() <= MAX_PIECE_CORNERS);
        assert_eq!(convex_hull(piece).as_ref(), Ok(piece));
    }
    let area: i128 = pieces.iter().map(|piece| doubled_area(piece)).sum();
    let perimeter: i128 = edges(outline).map(|(a, b)| i128::from(a.distance(b).raw())).sum();
    assert!((area - doubled_area(outline).abs()).abs() <= 4 * perimeter);
    pieces
}

/// Whether a ray to the right from `point` crosses the outline an odd number of times.
fn encloses(outline: &[Vec2], point: Vec2) -> bool {
    let crosses = |&(a, b): &(Vec2, Vec2)| {
        (a.y > point.y) != (b.y > point.y) && (turn(a, b, point) > 0) == (b.y > a.y)
    };
    edges(outline).filter(crosses).count() % 2 == 1
}

#[test]
fn simple_shapes_get_the_fewest_pieces_at_any_rotation() {
    let ell = points(&[(0, 0), (1, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)]);
    let cup = points(&[(0, 0), (5, 0), (5, 4), (4, 4), (4, 1), (1, 1), (1, 4), (0, 4)]);
    for (outline, count) in [(points(&SQUARE), 1), (ell, 2), (cup, 3)] {
        for rotation in (0..20).map(Rot::from_angle) {
            let turned: Vec<_> = outline.iter().map(|&point| rotation.rotate(point)).collect();
            assert_eq!([pieces_of(&turned).len(), pieces_of(&reversed(&turned)).len()], [count; 2]);
        }
    }
    assert_eq!(pieces_of(&star(200, |_| fx!(10))).len(), 4);
}

#[test]
fn each_inner_point_of_an_outline_is_in_exactly_one_piece() {
    for case in 0..300 {
        let mut rng = Rng::new(4, 0, case);
        let (count, size) = (rng.int_in(4..40), [fx!(8), Fx::MAX][case as usize % 2]);
        let outline = if case % 4 == 0 {
            // Whole-numbered steps put many corners in one line.
            let heights: Vec<_> = (-8..8).map(|x| (x, rng.int_in(1..5))).collect();
            let skyline = heights.iter().flat_map(|&(x, y)| [vec2(x, y), vec2(x + 1, y)]);
            skyline.chain([vec2(8, 0), vec2(-8, 0)]).collect()
        } else {
            star(count, |_| rng.fx_in(size / 8..size))
        };
        let pieces = pieces_of(&outline);
        for probe in (0..10).flat_map(|_| cloud(&mut rng, size)) {
            let covering = pieces.iter().filter(|piece| encloses(piece, probe)).count();
            assert_eq!(covering, usize::from(encloses(&outline, probe)), "{case}");
        }
    }
}

#[test]
fn the_longest_outline_is_cut_and_a_longer_one_refused() {
    let gear = |count| star(count, |index| Fx::from(1000 + 100 * (index % 2)));
    let limit = MAX_OUTLINE_POINTS as i32;
    assert!(pieces_of(&gear(limit)).len() <= MAX_OUTLINE_POINTS + 1);
    let too_many = GeometryError::TooManyPoints { count: MAX_OUTLINE_POINTS + 1 };
    assert_eq!(convex_decomposition(&gear(limit + 1)), Err(too_many));
}

#[test]
fn simplifying_keeps_corners_and_ends() {
    let line = points(&[(0, 0), (10, 1), (20, 0), (20, 10), (20, 20)]);
    assert_eq!(simplify_polyline(&line, fx!(1)), points(&[(0, 0), (20, 0), (20, 20)]));
    assert_eq!(simplify_polyline(&line, fx!(0.9)).len(), 4);
    assert_eq!(simplify_polyline(&line[..1], fx!(1)), line[..1]);

    let from_mid_edge = points(&[(1, 0), (2, 0), (2, 1), (2, 2), (0, 2), (0, 0), (1, 0)]);
    assert_eq!(simplify_polyline(&from_mid_edge, Fx::ZERO).len(), 6);
    assert_eq!(simplify_outline(&from_mid_edge, Fx::ZERO), points(&SQUARE));
}

#[test]
fn no_point_is_farther_than_the_tolerance_from_a_simplified_outline() {
    for case in 0..100 {
        let mut rng = Rng::new(5, 0, case);
        let (outline, tolerance) = (star(100, |_| rng.fx_in(fx!(9)..fx!(10))), fx!(0.5));
        let simple = simplify_outline(&outline, tolerance);
        assert!(simple.len() < 50);
        let sides: Vec<_> = edges(&simple).map(|(a, b)| Ruler::new(a, b)).collect();
        let is_near =
            |&point: &Vec2| sides.iter().any(|side| side.gap(point) <= side.gap_at(tolerance));
        assert!(outline.iter().all(is_near));
    }
}
