//! Convex hulls, and the test of whether an outline is one.

use alloc::vec::Vec;

use fixmunk_math::Vec2;

use super::GeometryError;
use super::exact::{Offset, ROUNDING, Ruler, doubled_area, edges, rank, turn};

/// The corners of the least convex polygon that holds all the points, anticlockwise from the one
/// with the least x (and then the least y). Repeated and collinear points are dropped.
///
/// # Errors
///
/// [`GeometryError::TooFewCorners`] or [`GeometryError::TooThin`].
pub fn convex_hull(points: &[Vec2]) -> Result<Vec<Vec2>, GeometryError> {
    let mut sorted = points.to_vec();
    sorted.sort_unstable_by_key(|&point| rank(point));
    let mut hull = Vec::with_capacity(sorted.len() + 1);
    push_chain(&mut hull, sorted.iter());
    push_chain(&mut hull, sorted.iter().rev());
    if hull.len() < 3 {
        Err(GeometryError::TooFewCorners)
    } else if is_sliver(&hull) {
        Err(GeometryError::TooThin)
    } else {
        Ok(hull)
    }
}

/// Adds one side of the hull, without its last corner (Andrew's monotone chain).
fn push_chain<'a>(hull: &mut Vec<Vec2>, sorted: impl Iterator<Item = &'a Vec2>) {
    let start = hull.len();
    for &point in sorted {
        while matches!(hull[start..], [.., a, b] if turn(a, b, point) <= 0) {
            hull.pop();
        }
        hull.push(point);
    }
    hull.pop();
}

/// Whether some edge has the whole hull within rounding of it (rotating calipers).
fn is_sliver(hull: &[Vec2]) -> bool {
    let corner = |index: usize| hull[index % hull.len()];
    let mut farthest = 1;
    edges(hull).any(|(start, end)| {
        while turn(start, end, corner(farthest + 1)) > turn(start, end, corner(farthest)) {
            farthest += 1;
        }
        let ruler = Ruler::new(start, end);
        ruler.line_gap(corner(farthest)) <= ruler.gap_at(ROUNDING)
    })
}

/// Whether a closed outline, in either winding, goes once round its own [`convex_hull`].
///
/// Points may be repeated, collinear, or up to 2 raw units inside the hull. An outline that has
/// no hull is not convex.
pub fn is_convex(outline: &[Vec2]) -> bool {
    convex_hull(outline).is_ok_and(|hull| follows_hull(outline, &hull))
}

/// [`is_convex`] for an outline whose hull is known.
pub(super) fn follows_hull(outline: &[Vec2], hull: &[Vec2]) -> bool {
    let area = doubled_area(outline);
    let first = outline.iter().position(|&point| point == hull[0]).unwrap_or(0);
    let path = outline[first..].iter().chain(&outline[..=first]);
    let in_order =
        if area > 0 { visits_in_order(path, hull) } else { visits_in_order(path.rev(), hull) };

    // A path that doubles back along a side and then cuts a corner is in order, but loses area.
    let sides = edges(hull).map(|(start, end)| Offset::between(start, end));
    let perimeter_bound: i64 = sides.map(|side| side.x.abs() + side.y.abs()).sum();
    let slack = 2 * i128::from(ROUNDING.raw()) * i128::from(perimeter_bound);
    in_order && (doubled_area(hull) - area.abs()).abs() <= slack
}

/// Whether each point lies on the same side of the hull as the one before it, or on a later side.
fn visits_in_order<'a>(mut path: impl Iterator<Item = &'a Vec2>, hull: &[Vec2]) -> bool {
    let mut sides = edges(hull).map(|(start, end)| Ruler::new(start, end)).peekable();
    path.all(|&point| {
        while sides.next_if(|side| side.gap(point) > side.gap_at(ROUNDING)).is_some() {}
        sides.peek().is_some()
    })
}
