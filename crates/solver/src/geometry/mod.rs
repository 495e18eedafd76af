//! Areas, moments, hulls and outlines, for preparing shapes.
//!
//! Every verdict comes from exact integer arithmetic, anywhere in the range of `Fx`.

mod decomposition;
mod exact;
mod formulas;
mod hull;
mod mass;
mod simplify;
#[cfg(test)]
mod tests;

pub use decomposition::{MAX_OUTLINE_POINTS, MAX_PIECE_CORNERS, convex_decomposition};
use fixmunk_math::Vec2;
pub use formulas::{
    area_for_circle, area_for_polygon, area_for_segment, centroid_for_polygon, moment_for_box,
    moment_for_circle, moment_for_polygon, moment_for_segment,
};
pub use hull::{convex_hull, is_convex};
pub use mass::{MassProperties, mass_properties};
pub use simplify::{simplify_outline, simplify_polyline};

/// Why some points do not make a polygon.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GeometryError {
    /// Fewer than three corners are left once repeated and collinear points are dropped.
    #[error("a polygon needs three corners that are not in one line")]
    TooFewCorners,
    /// The polygon is no more than 2 raw units thick.
    #[error("the polygon is too thin: make it thicker than 0.00003, or use a segment")]
    TooThin,
    /// Two edges of the outline cross or touch.
    #[error(
        "the outline crosses or touches itself: the edges that start at {first} and {second} meet"
    )]
    SelfCrossing {
        /// Where one of the edges starts.
        first: Vec2,
        /// Where the other starts.
        second: Vec2,
    },
    /// The outline has more than [`MAX_OUTLINE_POINTS`] points.
    #[error(
        "the outline has {count} points, and the limit is {MAX_OUTLINE_POINTS}: simplify it first"
    )]
    TooManyPoints {
        /// How many it has.
        count: usize,
    },
}
