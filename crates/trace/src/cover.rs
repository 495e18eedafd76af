//! Covers pixels with few convex polygons.
//!
//! An island's outline is simplified, checked against its pixels, and split. An island that has a
//! hole, or whose outline will not split, is cut in two first. That ends, since a pixel is convex.

use fixmunk_math::{Fx, Vec2, Wide, wide};
use fixmunk_solver::geometry::{
    MAX_OUTLINE_POINTS, area_for_polygon, convex_decomposition, simplify_outline,
};
use fixmunk_solver::limits::MAX_SHAPES_ON_MOVING_BODY;

use crate::region::Region;
use crate::{TraceError, outline};

type Polygon = Vec<Vec2>;

/// The share of an island's pixels that an outline may put in the wrong place.
const MISPLACED: Wide = wide!(0.025);
/// The share by which an outline's area may differ from the island's.
const MISCOUNTED: Wide = wide!(0.015);
/// Islands and holes of up to this many pixels are dirt, while they add up to under 0.5%.
const SPECK: i32 = 8;

fn is_dirt(pixels: i32, of_area: i32) -> bool {
    pixels < of_area / 200
}

/// Convex polygons that cover `opaque`, in pixels.
pub fn with_convex_pieces(opaque: &Region, tolerance: Fx) -> Result<Vec<Polygon>, TraceError> {
    let mut islands = opaque.islands();
    let specks = islands.iter().map(Region::area).filter(|&area| area <= SPECK).sum();
    if is_dirt(specks, opaque.area()) {
        islands.retain(|island| island.area() > SPECK);
    }
    let mut pieces = Vec::new();
    while let Some(island) = islands.pop() {
        match cover(&island, tolerance) {
            Ok(found) => pieces.extend(found),
            Err(halves) => islands.extend(halves.iter().flat_map(Region::islands)),
        }
        if pieces.len() + islands.len() > MAX_SHAPES_ON_MOVING_BODY {
            return Err(TraceError::TooIntricate);
        }
    }
    Ok(pieces)
}

/// The pieces of an island, or else two regions to cover in its place.
fn cover(island: &Region, tolerance: Fx) -> Result<Vec<Polygon>, [Region; 2]> {
    let staircase = outline::staircase(island);
    let holes = island.mismatches(&staircase);
    let hollow = holes.area();
    if hollow > 0 && !(hollow <= SPECK && is_dirt(hollow, island.area())) {
        let mut middles: Vec<_> =
            holes.runs.iter().map(|run| run.start.midpoint(run.end)).collect();
        middles.sort_unstable();
        return Err(island.cut_at_column(middles[middles.len() / 2]));
    }
    if staircase.len() > 4 * MAX_OUTLINE_POINTS {
        return Err(island.halves());
    }
    let smooth = outline::smoothed(&staircase);
    let simplified =
        [1, 2, 3, 4, 8].into_iter().map(|share| simplify_outline(&smooth, tolerance / share));
    (simplified.chain([staircase]).filter(|outline| fits(outline, island)))
        .find_map(|outline| convex_decomposition(&outline).ok())
        .ok_or_else(|| island.halves())
}

fn fits(outline: &[Vec2], island: &Region) -> bool {
    let area = Wide::from(island.area());
    (area_for_polygon(outline, Fx::ZERO) - area).abs() <= area * MISCOUNTED
        && Wide::from(island.mismatches(outline).area()) <= area * MISPLACED
}
