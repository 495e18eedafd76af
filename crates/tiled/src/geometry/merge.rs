//! Merges the shapes of neighbouring tiles, so that no flat surface has a seam.
//!
//! Polygons are united, and cut into convex pieces only from corner to corner of the union.
//! Segments in one line are joined. It all happens on whole 65,536ths of a pixel, where tiles' edges
//! meet exactly, and only the result is rounded to the level's units.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fixmunk_math::{Fx, Vec2, Wide, WideVec2, round};
use fixmunk_parts::Cause;
use fixmunk_solver::Geometry;
use fixmunk_solver::geometry::convex_decomposition;
use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::IntOverlayOptions;
use i_triangle::i_overlay::core::simplify::Simplify;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::int::triangulatable::IntTriangulatable;

use super::{Form, Transform, narrow};
use crate::budget::Budget;

type Point = IntPoint<i64>;

/// Collects the forms of tiles that share a surface.
pub struct Merger {
    cell: Point,
    /// Anticlockwise, from the least corner.
    polygons: Vec<Vec<Point>>,
    /// Each with its lesser end first.
    lines: Vec<[Point; 2]>,
    round: Vec<([Point; 2], Fx)>,
    /// How many polygons reach into each cell.
    piles: HashMap<(i64, i64), u64>,
}

impl Merger {
    pub fn new(cell: WideVec2) -> Self {
        let (polygons, lines, round, piles) = Default::default();
        Self { cell: to_point(cell), polygons, lines, round, piles }
    }

    /// Adds a form whose points are pixels from `corner`.
    pub fn add(
        &mut self,
        form: &Form,
        corner: WideVec2,
        pile_up: &mut Budget,
    ) -> Result<(), Cause> {
        let corner = to_point(corner);
        let place = |point: &Vec2| {
            Point::new(corner.x + i64::from(point.x.raw()), corner.y + i64::from(point.y.raw()))
        };
        match &form.geometry {
            Geometry::Circle(centre) => self.round.push(([place(centre); 2], form.radius)),
            Geometry::Segment(a, b) => {
                let ends = [place(a).min(place(b)), place(a).max(place(b))];
                if form.radius == Fx::ZERO {
                    self.lines.push(ends);
                } else {
                    self.round.push((ends, form.radius));
                }
            }
            Geometry::Polygon(corners) => {
                let polygon: Vec<_> = corners.iter().map(place).collect();
                self.pile(&polygon, corner, pile_up)?;
                self.add_polygon(polygon);
            }
        }
        Ok(())
    }

    /// Lengthens the last rectangle if this one continues it, which spares the union most corners.
    fn add_polygon(&mut self, polygon: Vec<Point>) {
        if let (Some([a, b, c, d]), &[e, f, g, h]) =
            (self.polygons.last_mut().map(Vec::as_mut_slice), &polygon[..])
            && (*b, *c) == (e, h)
            && (a.y, f.y, d.y, g.y) == (e.y, e.y, h.y, h.y)
        {
            (*b, *c) = (f, g);
        } else {
            self.polygons.push(polygon);
        }
    }

    /// Charges for the edges that may cross this polygon's, since the union's time grows with those.
    fn pile(
        &mut self,
        polygon: &[Point],
        corner: Point,
        pile_up: &mut Budget,
    ) -> Result<(), Cause> {
        let cells = |along: fn(&Point) -> i64| {
            // From the corner, so that a layer's offset does not make each tile straddle four cells.
            let (size, start) = (along(&self.cell), along(&corner).rem_euclid(along(&self.cell)));
            let reach = || polygon.iter().map(|point| along(point) - start);
            reach().min().unwrap_or(0).div_euclid(size)
                ..=(reach().max().unwrap_or(0) - 1).div_euclid(size)
        };
        let (columns, rows) = (cells(|point| point.x), cells(|point| point.y));
        let cells = columns.flat_map(|column| rows.clone().map(move |row| (column, row)));
        for (index, cell) in cells.enumerate() {
            let earlier = self.piles.entry(cell).or_default();
            pile_up.spend(*earlier * polygon.len() as u64 + u64::from(index > 0))?;
            *earlier += 1;
        }
        Ok(())
    }

    /// The merged forms, in an order that depends on their places alone.
    pub fn finish(mut self, to_level: Transform) -> Result<Vec<Form>, Cause> {
        let place = |point: &Point| narrow(to_level.apply(to_pixels(*point)));
        let mut forms = Vec::new();
        for piece in convex_pieces(&self.polygons, FillRule::NonZero) {
            let corners = piece.iter().map(place).collect::<Result<Vec<_>, _>>()?;
            forms.extend(solid_pieces(&corners).map(Geometry::Polygon).map(Form::sharp));
        }
        self.round.extend(join_lines(self.lines).into_iter().map(|ends| (ends, Fx::ZERO)));
        self.round.sort_unstable();
        self.round.dedup();
        for ([a, b], radius) in self.round {
            let radius = to_level.vector(WideVec2::new(radius.into(), Wide::ZERO)).length().to_fx();
            let (a, b) = (place(&a)?, place(&b)?);
            if a != b || radius > Fx::ZERO {
                forms.push(Form::between(a, b, radius));
            }
        }
        Ok(forms)
    }
}

/// The convex pieces of an outline that crosses itself, filled as Tiled fills it.
pub fn untangle(outline: &[Vec2]) -> Vec<Vec<Vec2>> {
    let outline = outline.iter().map(|&point| to_point(point.into())).collect();
    let pieces = convex_pieces(&[outline], FillRule::EvenOdd).into_iter().flat_map(|piece| {
        solid_pieces(&piece.into_iter().map(|point| to_pixels(point).to_vec2()).collect::<Vec<_>>())
    });
    pieces.collect()
}

/// A nearly convex outline as polygons that the solver takes. A sliver without area gives none.
fn solid_pieces(corners: &[Vec2]) -> impl Iterator<Item = Vec<Vec2>> + use<> {
    convex_decomposition(corners).unwrap_or_default().into_iter()
}

/// The union drops points in the middle of an edge. Where a hole touches an edge the triangulation
/// needs one, so it must be the kind that checks its input.
fn convex_pieces(outlines: &[Vec<Point>], fill: FillRule) -> Vec<Vec<Point>> {
    let mut pieces = Vec::new();
    for region in outlines.simplify(fill, IntOverlayOptions::default()) {
        pieces.extend(region.triangulate().into_delaunay().to_convex_polygons());
    }
    pieces.sort_by_cached_key(|piece: &Vec<Point>| piece.iter().copied().collect::<BTreeSet<_>>());
    pieces
}

/// Joins segments that lie in one line and touch or overlap.
fn join_lines(mut lines: Vec<[Point; 2]>) -> Vec<[Point; 2]> {
    lines.sort_unstable();
    let mut runs = BTreeMap::<_, Vec<[Point; 2]>>::new();
    for [a, b] in lines {
        let run = runs.entry(line_through(a, b)).or_default();
        match run.last_mut() {
            Some([_, end]) if a <= *end => *end = b.max(*end),
            _ => run.push([a, b]),
        }
    }
    runs.into_values().flatten().collect()
}

/// The direction in lowest terms, and the offset, which all segments of one line share.
fn line_through(a: Point, b: Point) -> (i64, i64, i128) {
    let (dx, dy) = (b.x - a.x, b.y - a.y);
    let (mut divisor, mut rest) = (dx.abs(), dy.abs());
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    let (dx, dy) = (dx / divisor, dy / divisor);
    (dx, dy, i128::from(dx) * i128::from(a.y) - i128::from(dy) * i128::from(a.x))
}

fn to_point(pixels: WideVec2) -> Point {
    Point::new(round::shift(pixels.x.raw(), 16), round::shift(pixels.y.raw(), 16))
}

fn to_pixels(point: Point) -> WideVec2 {
    let wide = |raw: i64| Wide::saturating_from_raw(i128::from(raw) << 16);
    WideVec2::new(wide(point.x), wide(point.y))
}
