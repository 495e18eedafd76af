//! The shapes that stand in a jet, as far as its gas gets.
//!
//! The jet is searched in stretches, each twice as long as the last, until no lane is left open.
//! So most of a heap that a long jet blows at is never looked at.

use alloc::vec::Vec;

use fixmunk_math::{Aabb, Fx, vec2};
use fixmunk_solver::{BodyId, BodyKind, Shape, Space};

use crate::Jet;
use crate::silhouette::{Silhouette, Span};

/// A wall this close to the mouth is the one that the gas comes out of.
pub(crate) const FLUSH: Fx = Fx::from_raw(64);
/// More than rounding can move a point between the jet's frame and the world's.
const ROUNDING: Fx = Fx::from_raw(8);

/// A shape that stops some lanes, each at a depth from `near` to `far`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Obstacle {
    pub lanes: Span,
    pub near: Fx,
    pub far: Fx,
    pub body: BodyId,
}

impl Obstacle {
    /// Whether its depths alone put it in front of another, on the lanes that they share.
    pub fn hides(&self, other: &Self) -> bool {
        self.far < other.near
    }
}

/// The obstacles in one jet. None that the gas strikes is missing, and some may be hidden.
#[derive(Debug, Default)]
pub(crate) struct Lineup {
    /// From right to left.
    obstacles: Vec<Obstacle>,
}

impl Lineup {
    /// Finds the obstacles in a jet, and returns the work done.
    pub fn gather(&mut self, jet: &Jet<'_>, space: &Space) -> u64 {
        self.obstacles.clear();
        let (length, [mouth, end]) = (jet.def.length, jet.def.half_widths());
        let (mut reached, mut stretch) = (Fx::ZERO, mouth.max(end));
        let (mut searched, mut work) = (Aabb::EMPTY, 0);
        while reached < length && !self.is_blocked_before(reached) {
            let next = length.min(reached + stretch);
            let bounds = jet.bounds_between(reached, next).grown(ROUNDING);
            let found = space.box_query(bounds, jet.query());
            for shape in found.iter().filter_map(|&id| space.shape(id).ok()) {
                if !shape.bounds().overlaps(searched) && !is_beside(shape.bounds(), jet) {
                    self.add(shape, jet);
                }
            }
            self.obstacles.sort_unstable_by_key(|obstacle| obstacle.lanes.right);
            work += 1 + found.len() as u64;
            (reached, stretch, searched) = (next, stretch * 2, bounds);
        }
        work
    }

    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    fn add(&mut self, shape: Shape<'_>, jet: &Jet<'_>) {
        let body = shape.body();
        if Some(body.key()) == jet.def.body {
            return;
        }
        let whole = Silhouette::of(shape, jet, jet.def.length);
        let mut stop = |lanes: Span| {
            let lanes = lanes.intersection(whole.span).intersection(Span::JET);
            if !lanes.is_empty() {
                let (near, far) = (whole.near, whole.far());
                self.obstacles.push(Obstacle { lanes, near, far, body: body.id() });
            }
        };
        let may_be_source = body.kind() != BodyKind::Dynamic && whole.near <= FLUSH;
        let source = may_be_source.then(|| Silhouette::of(shape, jet, FLUSH).span);
        match source.filter(|source| !source.is_empty()) {
            None => stop(Span::JET),
            Some(source) => {
                stop(Span { left: source.right, ..Span::JET });
                stop(Span { right: source.left, ..Span::JET });
            }
        }
    }

    /// Whether every lane ends before a depth.
    fn is_blocked_before(&self, depth: Fx) -> bool {
        let mut open_from = Span::JET.right;
        for Obstacle { lanes, .. } in self.obstacles.iter().filter(|obstacle| obstacle.far < depth)
        {
            if lanes.right <= open_from {
                open_from = open_from.max(lanes.left);
            }
        }
        open_from == Span::JET.left
    }
}

/// Whether a box lies wholly to one side of a jet, as most around a diagonal one do.
fn is_beside(Aabb { min, max }: Aabb, jet: &Jet<'_>) -> bool {
    let [mouth, end] = jet.def.half_widths();
    let reach = mouth.max(end) + ROUNDING;
    let sides = [min, max, vec2(min.x, max.y), vec2(max.x, min.y)]
        .map(|corner| jet.axis.cross(corner - jet.origin));
    sides.iter().all(|&side| side > reach) || sides.iter().all(|&side| side < -reach)
}
