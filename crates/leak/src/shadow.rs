//! Which body the gas strikes first, across the width of a jet.
//!
//! The edges of the shapes' silhouettes cut the jet into strips. Within a strip the same shapes lie
//! in the same order, so one ray finds the first. No body is too small to be found, and one that
//! sits squarely in the jet is pushed through its middle.

use alloc::vec::Vec;

use fixmunk_math::{Fx, Wide, round};
use fixmunk_solver::{Body, BodyId, BodyKind, Hit, Probe, Space};

use crate::Jet;
use crate::silhouette::{Silhouette, Span};

/// A wall this close to the mouth is the one that the gas comes out of.
const FLUSH: Fx = Fx::from_raw(64);

/// How much of the gas strikes a dynamic body, and where.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exposure {
    pub body: BodyId,
    /// The struck width over the body's own, or over the jet's if that is less.
    pub share: Wide,
    /// The middle of the struck lanes.
    pub lane: Wide,
}

/// A strip of lanes that ends on a dynamic body.
#[derive(Clone, Copy, Debug)]
struct Strip {
    key: u64,
    body: BodyId,
    lanes: Span,
}

/// The buffers for casting one jet's shadows, and the result.
#[derive(Debug, Default)]
pub(crate) struct Shadows {
    edges: Vec<Wide>,
    strips: Vec<Strip>,
    exposures: Vec<Exposure>,
}

impl Shadows {
    /// Finds the [`Self::exposures`] in a jet, and returns the work done.
    pub fn cast(&mut self, jet: &Jet<'_>, probe: &Probe, space: &Space) -> u64 {
        let mut work = self.find_edges(jet, probe, space);
        self.strips.clear();
        for pair in self.edges.windows(2) {
            let lanes = Span { right: pair[0], left: pair[1] };
            let struck = first_struck(jet, (lanes.right + lanes.left) / 2, space, &mut work);
            if let Some((body, _)) = struck.filter(|(body, _)| body.kind() == BodyKind::Dynamic) {
                self.strips.push(Strip { key: body.key(), body: body.id(), lanes });
            }
        }
        self.strips.sort_unstable_by_key(|strip| (strip.key, strip.lanes.right));
        self.exposures.clear();
        for strips in self.strips.chunk_by(|a, b| a.key == b.key) {
            let Ok(body) = space.body(strips[0].body) else { continue };
            work += body.shapes().count() as u64;
            self.exposures.push(exposure(body, strips, jet));
        }
        work
    }

    /// The bodies that the gas strikes, in key order.
    pub fn exposures(&self) -> impl Iterator<Item = Exposure> {
        self.exposures.iter().copied()
    }

    fn find_edges(&mut self, jet: &Jet<'_>, probe: &Probe, space: &Space) -> u64 {
        self.edges.clear();
        let overlaps = space.shape_query(probe, jet.origin, jet.angle, jet.query());
        for shape in overlaps.iter().filter_map(|overlap| space.shape(overlap.shape).ok()) {
            let Silhouette { span, at_mouth } = Silhouette::of(shape, jet);
            let edges = [span.right, span.left, at_mouth.right, at_mouth.left];
            self.edges.extend(edges.into_iter().filter(|edge| edge.abs() < Wide::ONE));
        }
        self.edges.extend([-Wide::ONE, Wide::ONE]);
        self.edges.sort_unstable();
        self.edges.dedup();
        overlaps.len() as u64
    }
}

/// The first body on a lane, other than the leak's own and a wall that the lane starts in, and how
/// far along it is.
pub(crate) fn first_struck<'a>(
    jet: &Jet<'_>,
    lane: Wide,
    space: &'a Space,
    work: &mut u64,
) -> Option<(Body<'a>, Fx)> {
    let obstacle = |hit: &Hit| {
        let body = space.shape(hit.shape).ok()?.body();
        let is_source = body.kind() != BodyKind::Dynamic && hit.distance <= FLUSH;
        (!is_source && Some(body.key()) != jet.def.body).then_some((body, hit.distance))
    };
    let (mouth, end) = (jet.point_on(lane, Fx::ZERO), jet.point_on(lane, jet.def.length));
    *work += 1;
    obstacle(&space.segment_query_first(mouth, end, Fx::ZERO, jet.query())?).or_else(|| {
        let hits = space.segment_query(mouth, end, Fx::ZERO, jet.query());
        *work += hits.len() as u64;
        hits.iter().find_map(obstacle)
    })
}

/// Sums a body's strips. Neighbours are joined first, so hidden shapes' edges change no bit.
fn exposure(body: Body<'_>, strips: &[Strip], jet: &Jet<'_>) -> Exposure {
    let (mut struck, mut moment) = (Wide::ZERO, 0);
    for run in strips.chunk_by(|a, b| a.lanes.left == b.lanes.right) {
        let (right, left) = (run[0].lanes.right, run[run.len() - 1].lanes.left);
        struck += left - right;
        moment +=
            i128::from((left - right).raw()) * i128::from(jet.lane_between(right, left).raw());
    }
    let whole = body
        .shapes()
        .filter(|shape| !shape.def().sensor && shape.def().filter.accepts(jet.def.filter))
        .fold(Span::EMPTY, |whole, shape| whole.union(Silhouette::of(shape, jet).span));
    let width = (whole.left - whole.right).clamp(struck, Wide::from(2));
    let lane = round::divide_wide(moment, struck.raw().into());
    Exposure { body: body.id(), share: struck / width, lane: Wide::saturating_from_raw(lane) }
}
