//! Cutting a concave outline into convex pieces: clip ears, then remove every cut that no corner
//! needs (Hertel and Mehlhorn).

use alloc::vec;
use alloc::vec::Vec;
use core::cmp::Reverse;

use fixmunk_math::{Aabb, Vec2};

use super::exact::{Offset, ROUNDING, doubled_area, edges, turn};
use super::hull::follows_hull;
use super::{GeometryError, convex_hull, simplify_outline};

/// The most points that [`convex_decomposition`] takes. Its time grows with their square.
pub const MAX_OUTLINE_POINTS: usize = 4096;
/// The most corners in a piece from [`convex_decomposition`].
pub const MAX_PIECE_CORNERS: usize = 64;

/// Convex polygons that together cover a closed outline, of either winding, to within 2 raw units.
///
/// Each piece is its own [`convex_hull`]. An outline with `r` inward corners gives at most
/// `2r + 1` pieces, and more only where one would pass [`MAX_PIECE_CORNERS`].
///
/// # Errors
///
/// Any [`GeometryError`].
pub fn convex_decomposition(outline: &[Vec2]) -> Result<Vec<Vec<Vec2>>, GeometryError> {
    if outline.len() > MAX_OUTLINE_POINTS {
        return Err(GeometryError::TooManyPoints { count: outline.len() });
    }
    let hull = convex_hull(outline)?;
    let faces = if follows_hull(outline, &hull) { vec![hull] } else { convex_faces(outline)? };
    let pieces: Vec<_> = faces.iter().flat_map(|face| fan(face)).collect();
    if pieces.is_empty() { Err(GeometryError::TooThin) } else { Ok(pieces) }
}

fn convex_faces(outline: &[Vec2]) -> Result<Vec<Vec<Vec2>>, GeometryError> {
    let mut outline = simplify_outline(outline, ROUNDING);
    refuse_crossings(&outline)?;
    if doubled_area(&outline) < 0 {
        outline.reverse();
    }
    let mut mesh = Mesh::new(&outline);
    let mut cuts = mesh.triangulate();
    cuts.sort_by_key(|&cut| mesh.worth(cut));
    cuts.retain(|&cut| !mesh.remove_if_needless(cut));
    let live = (0..outline.len()).chain(cuts.iter().flat_map(|&cut| [cut, cut + 1]));
    Ok(mesh.faces(live).iter().filter_map(|face| convex_hull(face).ok()).collect())
}

/// A hull as pieces of a legal size that share its first corner.
fn fan(hull: &[Vec2]) -> impl Iterator<Item = Vec<Vec2>> {
    let triangles = hull.len() - 2;
    let each = triangles.div_ceil(triangles.div_ceil(MAX_PIECE_CORNERS - 2));
    (1..=triangles).step_by(each).filter_map(move |first| {
        convex_hull(&[&hull[..1], &hull[first..hull.len().min(first + each + 1)]].concat()).ok()
    })
}

fn refuse_crossings(outline: &[Vec2]) -> Result<(), GeometryError> {
    let edges: Vec<_> = edges(outline).map(|(a, b)| (a, b, Aabb::from_points([a, b]))).collect();
    let straddles = |a, b, c, d| turn(a, b, c).signum() * turn(a, b, d).signum() <= 0;
    for (index, &(a, b, bounds)) in edges.iter().enumerate() {
        let not_adjacent = edges[..edges.len() - usize::from(index == 0)].iter().skip(index + 2);
        for &(c, d, other_bounds) in not_adjacent {
            if bounds.overlaps(other_bounds) && straddles(a, b, c, d) && straddles(c, d, a, b) {
                return Err(GeometryError::SelfCrossing { first: a, second: c });
            }
        }
    }
    Ok(())
}

/// An edge with its face on the left.
#[derive(Clone, Copy)]
struct HalfEdge {
    start: Vec2,
    /// The points before and after `start` on the outline.
    neighbours: [Vec2; 2],
    previous: usize,
    next: usize,
}

/// The outline's edges, followed by two half-edges for each cut, the first of which names the cut.
struct Mesh(Vec<HalfEdge>);

impl Mesh {
    fn new(outline: &[Vec2]) -> Self {
        let count = outline.len();
        let edge = |(index, &start)| {
            let (previous, next) = ((index + count - 1) % count, (index + 1) % count);
            HalfEdge { start, neighbours: [outline[previous], outline[next]], previous, next }
        };
        Self(outline.iter().enumerate().map(edge).collect())
    }

    fn link(&mut self, edge: usize, next: usize) {
        self.0[edge].next = next;
        self.0[next].previous = edge;
    }

    /// The corner at the start of `edge`, between its two neighbours.
    fn corner(&self, edge: usize) -> [Vec2; 3] {
        let HalfEdge { start, previous, next, .. } = self.0[edge];
        [self.0[previous].start, start, self.0[next].start]
    }

    /// Ranks a cut by how many inward corners it cures on its own, and then by its shortness.
    fn worth(&self, cut: usize) -> (u8, Reverse<i128>) {
        let cures = |edge: usize| {
            let ([_, corner, far], [before, after]) = (self.corner(edge), self.0[edge].neighbours);
            let inward = turn(before, corner, after) < 0;
            u8::from(inward && turn(before, corner, far) >= 0 && turn(far, corner, after) >= 0)
        };
        let [_, start, end] = self.corner(cut);
        (cures(cut) + cures(cut + 1), Reverse(Offset::between(start, end).squared()))
    }

    /// The squared length of the cut that clips the corner at the start of `edge`, if it is an ear.
    fn ear(&self, edge: usize, points: &[Vec2]) -> Option<i128> {
        let triangle @ [a, b, c] = self.corner(edge);
        let bounds = Aabb::from_points(triangle);
        let blocks = |&point: &Vec2| {
            bounds.contains_point(point)
                && !triangle.contains(&point)
                && edges(&triangle).all(|(start, end)| turn(start, end, point) >= 0)
        };
        (turn(a, b, c) > 0 && !points.iter().any(blocks)).then(|| Offset::between(a, c).squared())
    }

    /// Cuts the outline into triangles, with the shortest cut first, and returns the cuts.
    fn triangulate(&mut self) -> Vec<usize> {
        let points: Vec<_> = self.0.iter().map(|edge| edge.start).collect();
        let mut ears: Vec<_> = (0..points.len()).map(|edge| self.ear(edge, &points)).collect();
        let mut cuts = Vec::new();
        while cuts.len() + 3 < points.len() {
            let candidates = ears.iter().enumerate().filter_map(|(edge, &ear)| Some((ear?, edge)));
            let Some((_, leaving)) = candidates.min() else { break };
            let HalfEdge { previous: arriving, next: after, .. } = self.0[leaving];
            let before = self.0[arriving].previous;
            let (inner, outer) = (self.0.len(), self.0.len() + 1);
            self.0.extend([self.0[after], self.0[arriving]]);
            for (edge, next) in
                [(leaving, inner), (inner, arriving), (before, outer), (outer, after)]
            {
                self.link(edge, next);
            }
            ears.extend([None, self.ear(outer, &points)]);
            (ears[arriving], ears[leaving], ears[after]) = (None, None, self.ear(after, &points));
            cuts.push(inner);
        }
        cuts
    }

    /// Joins the faces on both sides of a cut, if both of its ends stay convex.
    fn remove_if_needless(&mut self, cut: usize) -> bool {
        let joins = [(cut, cut + 1), (cut + 1, cut)]
            .map(|(edge, twin)| (self.0[edge].previous, self.0[twin].next));
        let needless = joins.iter().all(|&(arriving, leaving)| {
            let [_, start, end] = self.corner(leaving);
            turn(self.0[arriving].start, start, end) >= 0
        });
        if needless {
            joins.into_iter().for_each(|(arriving, leaving)| self.link(arriving, leaving));
        }
        needless
    }

    /// The corners of each face that one of `edges` borders.
    fn faces(&self, edges: impl Iterator<Item = usize>) -> Vec<Vec<Vec2>> {
        let mut visited = vec![false; self.0.len()];
        let walk = |mut edge: usize| {
            let mut face = Vec::new();
            while !core::mem::replace(&mut visited[edge], true) {
                face.push(self.0[edge].start);
                edge = self.0[edge].next;
            }
            face
        };
        edges.map(walk).filter(|face| !face.is_empty()).collect()
    }
}
