//! Turns an object's outline into circles, segments and polygons.

use fixmunk_math::{Fx, Vec2, Wide, WideVec2, wide_vec2};
use fixmunk_parts::Cause;
use fixmunk_solver::Geometry;
use fixmunk_solver::geometry::{GeometryError, convex_decomposition};

use super::Transform;
use super::merge::untangle;
use crate::limits::MAX_CROSSING_POINTS;
use crate::read::Outline;

/// The sides of the polygon that stands for each half of an ellipse. It lies within 0.5% of it.
const SIDES_OF_HALF: i32 = 16;

/// A circle, a segment, a capsule or a convex polygon.
#[derive(Clone, Debug)]
pub struct Form {
    pub geometry: Geometry,
    pub radius: Fx,
}

impl Form {
    /// A segment or, if its ends are one point, a circle.
    pub fn between(a: Vec2, b: Vec2, radius: Fx) -> Self {
        Self {
            geometry: if a == b { Geometry::Circle(a) } else { Geometry::Segment(a, b) },
            radius,
        }
    }

    pub fn sharp(geometry: Geometry) -> Self {
        Self { geometry, radius: Fx::ZERO }
    }
}

/// The forms of an outline whose box, if it has one, runs from the origin to `size`.
pub fn forms_of(
    outline: &Outline,
    size: WideVec2,
    transform: Transform,
) -> Result<Vec<Form>, Cause> {
    let placed = |points: &[WideVec2]| -> Result<Vec<Vec2>, Cause> {
        points.iter().map(|&point| narrow(transform.apply(point))).collect()
    };
    let half = wide_vec2(size.x.abs(), size.y.abs()) / 2;
    let radii = match outline {
        Outline::None => return Ok(Vec::new()),
        Outline::Polyline(points) => return Ok(segments(&placed(points)?)),
        Outline::Polygon(points) => return filled(&placed(points)?),
        Outline::Rectangle => {
            return filled(&placed(&[
                WideVec2::ZERO,
                wide_vec2(size.x, 0),
                size,
                wide_vec2(0, size.y),
            ])?);
        }
        Outline::Ellipse => half,
        Outline::Capsule => wide_vec2(1, 1) * half.x.min(half.y),
    };
    let ends = [size / 2 - (half - radii), size / 2 + (half - radii)];
    match (round_radius(radii, transform), &placed(&ends)?[..]) {
        (Some(radius), &[a, b]) => Ok(vec![Form::between(a, b, radius)]),
        _ => filled(&placed(&oval(ends, radii))?),
    }
}

/// The radius of an ellipse that `transform` makes a circle.
fn round_radius(radii: WideVec2, transform: Transform) -> Option<Fx> {
    let (a, b) = (transform.vector(wide_vec2(radii.x, 0)), transform.vector(wide_vec2(0, radii.y)));
    let skew = (a.perp() - b).length().min((a.perp() + b).length());
    // Tiled saves six digits.
    let is_round = skew <= a.length() / 10_000;
    Some(a.length().to_fx()).filter(|&radius| is_round && radius > Fx::ZERO)
}

/// Half an ellipse round each end.
fn oval([first, last]: [WideVec2; 2], radii: WideVec2) -> Vec<WideVec2> {
    let start = if first.x == last.x { 0 } else { -90 };
    let half = |centre: WideVec2, start: i32| {
        (0..=SIDES_OF_HALF).map(move |side| {
            let degrees = Wide::from(start) + Wide::from(180 * side) / SIDES_OF_HALF;
            let stretch = Transform::turn(degrees).then(Transform::scale(radii.x, radii.y));
            centre + stretch.apply(wide_vec2(1, 0))
        })
    };
    half(last, start).chain(half(first, start + 180)).collect()
}

/// The convex pieces of a closed outline. One without area is a line.
fn filled(outline: &[Vec2]) -> Result<Vec<Form>, Cause> {
    let pieces = match convex_decomposition(outline) {
        Ok(pieces) => pieces,
        Err(GeometryError::TooFewCorners | GeometryError::TooThin) => {
            let by_place = |point: &&Vec2| (point.x, point.y);
            let ends = [outline.iter().min_by_key(by_place), outline.iter().max_by_key(by_place)];
            return Ok(segments(&ends.into_iter().flatten().copied().collect::<Vec<_>>()));
        }
        Err(GeometryError::SelfCrossing { .. }) if outline.len() <= MAX_CROSSING_POINTS => {
            untangle(outline)
        }
        Err(GeometryError::SelfCrossing { .. }) => Err(Cause::invalid(format_args!(
            "a polygon that crosses itself may have at most {MAX_CROSSING_POINTS} points"
        )))?,
        Err(other) => Err(other)?,
    };
    Ok(pieces.into_iter().map(Geometry::Polygon).map(Form::sharp).collect())
}

fn segments(points: &[Vec2]) -> Vec<Form> {
    let distinct = points.windows(2).filter(|pair| pair[0] != pair[1]);
    distinct.map(|pair| Form::sharp(Geometry::Segment(pair[0], pair[1]))).collect()
}

/// The nearest [`Vec2`], unless that is out of range.
pub fn narrow(point: WideVec2) -> Result<Vec2, Cause> {
    if point.x.abs().max(point.y.abs()) >= Wide::from(Fx::MAX) {
        return Err(Cause::invalid(format_args!(
            "it reaches to {point:.0}, beyond the world's edge"
        )));
    }
    Ok(point.to_vec2())
}
