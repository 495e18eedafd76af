//! Dropping the points that a line can do without (Ramer, Douglas and Peucker).

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use fixmunk_math::{Fx, Vec2};

use super::exact::{Ruler, rank};

/// Some of the points, in order, such that every point is within `tolerance` of the line through
/// them. Both ends stay, so a line that ends where it starts stays closed.
///
/// The time is `n log n` for most lines, and `n²` for a tight spiral. The result may cross itself
/// where the line came within twice the tolerance of doing so.
pub fn simplify_polyline(points: &[Vec2], tolerance: Fx) -> Vec<Vec2> {
    let Some(&first) = points.first() else { return Vec::new() };
    let mut kept = vec![first];
    let mut start = 0;
    let mut ends = if points.len() > 1 { vec![points.len() - 1] } else { Vec::new() };
    while let Some(&end) = ends.last() {
        let chord = Ruler::new(points[start], points[end]);
        // Ties go to the middle, so that an even zigzag splits in halves.
        let farthest = (start + 1..end)
            .map(|index| {
                (chord.gap(points[index]), Reverse(index.abs_diff(start.midpoint(end))), index)
            })
            .max();
        match farthest {
            Some((gap, _, index)) if gap > chord.gap_at(tolerance.max(Fx::ZERO)) => {
                ends.push(index)
            }
            _ => {
                keep(&mut kept, points[end]);
                start = end;
                ends.pop();
            }
        }
    }
    kept
}

/// Adds a point. A tie may have kept the one before it in the middle of a straight run.
fn keep(kept: &mut Vec<Vec2>, point: Vec2) {
    if matches!(kept[..], [.., before, last] if Ruler::new(before, point).gap(last) == 0) {
        kept.pop();
    }
    kept.push(point);
}

/// [`simplify_polyline`] for a closed outline, whose last point is joined to its first.
///
/// The result has the same winding, and starts at the point with the least x (and then the least
/// y), without repeating it at the end.
pub fn simplify_outline(outline: &[Vec2], tolerance: Fx) -> Vec<Vec2> {
    let Some(first) = (0..outline.len()).min_by_key(|&index| rank(outline[index])) else {
        return Vec::new();
    };
    let mut kept = simplify_polyline(&[&outline[first..], &outline[..=first]].concat(), tolerance);
    kept.pop();
    kept
}
