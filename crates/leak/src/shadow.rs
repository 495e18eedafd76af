//! Which body the gas strikes first, across the width of a jet.
//!
//! The edges of the obstacles cut the jet into strips, within which those in front lie in one
//! order. Their depths mostly tell which is first, and where they do not, one ray does. No body is
//! too small to be found, and one that sits squarely in the jet is pushed through its middle.

use alloc::vec::Vec;

use fixmunk_math::{Fx, Wide, round};
use fixmunk_solver::{Body, BodyId, BodyKind, Hit, Space};

use crate::Jet;
use crate::lineup::{FLUSH, Lineup};
use crate::silhouette::{Silhouette, Span};
use crate::sweep::Sweep;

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
    lineup: Lineup,
    sweep: Sweep,
    strips: Vec<Strip>,
    exposures: Vec<Exposure>,
}

impl Shadows {
    /// Finds the [`Self::exposures`] in a jet, and returns the work done.
    pub fn cast(&mut self, jet: &Jet<'_>, space: &Space) -> u64 {
        let mut work = self.lineup.gather(jet, space);
        self.strips.clear();
        self.sweep.run(self.lineup.obstacles(), |lanes, first| {
            let struck = match first {
                Some(obstacle) => space.body(obstacle.body).ok(),
                None => first_struck(jet, (lanes.right + lanes.left) / 2, space, &mut work)
                    .map(|(body, _)| body),
            };
            if let Some(body) = struck.filter(|body| body.kind() == BodyKind::Dynamic) {
                self.strips.push(Strip { key: body.key(), body: body.id(), lanes });
            }
        });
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
        let is_source = body.kind() != BodyKind::Dynamic && jet.to_local(hit.point).x <= FLUSH;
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
        .fold(Span::EMPTY, |whole, shape| {
            whole.union(Silhouette::of(shape, jet, jet.def.length).span)
        });
    let width = (whole.left - whole.right).clamp(struck, Wide::from(2));
    let lane = round::divide_wide(moment, struck.raw().into());
    Exposure { body: body.id(), share: struck / width, lane: Wide::saturating_from_raw(lane) }
}
