//! The shapes that another shape overlaps, or would meet.

use super::{Hit, Query};
use crate::broad_phase::Site;
use crate::lanes::PLAIN;
use crate::long::{Length, Long};
use crate::narrow_phase::{Gap, Manifold, Path, first_impact};
use crate::shape::{Hull, Placed};
use crate::{Error, Geometry, Shape, ShapeId, Space, limits};
use alloc::vec::Vec;
use fixmunk_math::{Angle, Fx, Rot, Vec2};

/// How close a cast comes to what it hits, in raw units.
const CAST_TOLERANCE: Length = 2;

/// A shape that is in no space, to ask questions with. Build it once and use it often.
#[derive(Clone, Debug)]
pub struct Probe(pub(crate) Hull);

impl Probe {
    /// A probe of this form, rounded by `radius`.
    pub fn new(geometry: &Geometry, radius: impl Into<Fx>) -> Result<Self, Error> {
        Hull::new(&mut geometry.clone(), radius.into(), limits::STATIC_REACH).map(Self)
    }

    fn at(&self, position: Vec2, angle: impl Into<Angle>) -> Placed<'_> {
        self.0.placed(position, Rot::from_angle(angle))
    }
}

/// How a [`Probe`] overlaps a shape.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overlap {
    /// The shape.
    pub shape: ShapeId,
    /// From the probe to the shape.
    pub normal: Rot,
    /// How far the shape would have to move along the normal to get clear. 0 if they only touch.
    pub depth: Fx,
    /// The deepest point, midway between the two outlines.
    pub point: Vec2,
}

impl Space {
    /// The shapes that a probe overlaps or touches, in key order.
    pub fn shape_query(
        &self,
        probe: &Probe,
        position: Vec2,
        angle: impl Into<Angle>,
        query: Query,
    ) -> Vec<Overlap> {
        let probe = probe.at(position, angle);
        self.collect_sorted(probe.bounds(PLAIN), query, |site| {
            Some(((), self.overlap(&probe, site)?))
        })
    }

    /// The first shape that a probe meets as it moves by `translation`, without turning.
    pub fn shape_cast(
        &self,
        probe: &Probe,
        position: Vec2,
        angle: impl Into<Angle>,
        translation: Vec2,
        query: Query,
    ) -> Option<Hit> {
        let path = Path::straight(probe.at(position, angle), translation);
        let covered = path.step.sweep(PLAIN, path.start.bounds(PLAIN), Fx::ZERO, CAST_TOLERANCE);
        let hits = self.collect_sorted(covered, query, |site| {
            let (shape, gap) = self.gap_from(&path.start, site);
            let (id, normal) = (self.shape_id(site), -gap.normal);
            if gap.separation <= 0 {
                return Some((
                    Fx::ZERO,
                    Hit {
                        shape: id,
                        distance: Fx::ZERO,
                        point: position,
                        normal,
                        started_inside: true,
                    },
                ));
            }
            let impact =
                first_impact(&path, &Path::straight(shape, Vec2::ZERO), gap, 0, CAST_TOLERANCE)?;
            let point = Manifold::new(&path.at(impact.time), &shape, &impact.gap, 0)
                .deepest()
                .position
                .to_vec2();
            let distance =
                Fx::saturating_from_raw(impact.time.of(Long::from(translation).polar().1));
            Some((
                distance,
                Hit {
                    shape: id,
                    distance,
                    point,
                    normal: -impact.gap.normal,
                    started_inside: false,
                },
            ))
        });
        hits.first().copied()
    }

    fn overlap(&self, probe: &Placed, site: Site) -> Option<Overlap> {
        let (shape, gap) = self.gap_from(probe, site);
        (gap.separation <= 0).then(|| Overlap {
            shape: self.shape_id(site),
            normal: gap.normal,
            depth: Fx::saturating_from_raw(-gap.separation),
            point: Manifold::new(probe, &shape, &gap, 0).deepest().position.to_vec2(),
        })
    }

    fn gap_from(&self, probe: &Placed, site: Site) -> (Placed<'_>, Gap) {
        let shape = self.placed(site);
        (shape, Gap::between(probe, &shape, 0))
    }
}

impl Shape<'_> {
    /// How it overlaps another shape, whatever their filters. It takes the part of the probe.
    pub fn shapes_collide(self, other: Shape) -> Option<Overlap> {
        other.space.overlap(&self.space.placed(self.record.site), other.record.site)
    }

    /// A probe of its form, to be placed as its body would be.
    pub fn probe(self) -> Probe {
        Probe(self.record.hull.clone())
    }
}
