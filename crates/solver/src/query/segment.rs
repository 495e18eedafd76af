//! The shapes along a segment, which may have a radius.

use super::{Hit, Query, sorted};
use crate::broad_phase::{Beam, Site};
use crate::lanes::with_lanes;
use crate::limits::STATIC_REACH;
use crate::long::{Length, Long, parts, raw};
use crate::shape::Placed;
use crate::{Shape, Space};
use alloc::vec::Vec;
use fixmunk_math::{Fx, Rot, Vec2};

/// Where a beam enters a shape.
#[derive(Clone, Copy)]
struct Entry {
    /// Zero if it began inside.
    distance: Length,
    /// The direction of the normal there, in the beam's frame.
    outward: Long,
}

impl Space {
    /// Every shape that a circle of `radius` meets on its way from `from` to `to`, nearest first.
    pub fn segment_query(
        &self,
        from: Vec2,
        to: Vec2,
        radius: impl Into<Fx>,
        query: Query,
    ) -> Vec<Hit> {
        let (whole, mut found) = (beam(from, to, radius.into()), Vec::new());
        self.cast(whole, query, |site, entry, _| {
            found.push(((entry.distance, self.rank(site)), self.hit(site, &whole, entry)))
        });
        sorted(found)
    }

    /// The first of [`segment_query`](Self::segment_query).
    pub fn segment_query_first(
        &self,
        from: Vec2,
        to: Vec2,
        radius: impl Into<Fx>,
        query: Query,
    ) -> Option<Hit> {
        self.first_hit(beam(from, to, radius.into()), query)
    }

    fn first_hit(&self, whole: Beam, query: Query) -> Option<Hit> {
        let mut best = None::<(Site, Entry)>;
        self.cast(whole, query, |site, entry, beam| {
            // No entry is further than the best so far, since that is where the beam ends.
            if best.is_none_or(|(other, first)| {
                entry.distance < first.distance || self.rank(site) < self.rank(other)
            }) {
                (best, beam.length) = (Some((site, entry)), entry.distance);
            }
        });
        best.map(|(site, entry)| self.hit(site, &whole, entry))
    }

    /// Visits each shape that the beam enters, in no defined order. `visit` may shorten the beam.
    #[inline(always)]
    fn cast(&self, mut beam: Beam, query: Query, mut visit: impl FnMut(Site, Entry, &mut Beam)) {
        let mut consider = |site: Site, beam: &mut Beam| {
            if let Some(entry) = enter(&self.placed(site), beam).filter(|_| self.sees(query, site))
            {
                visit(site, entry, beam);
            }
        };
        with_lanes!(self.backend, lanes => {
            self.broad_phase.moving.tree.cast(lanes, &mut beam, |index, beam| consider(Site::moving(index), beam));
            self.broad_phase.fixed.tree.cast(lanes, &mut beam, |index, beam| consider(Site::fixed(index), beam));
        });
    }

    fn hit(&self, site: Site, beam: &Beam, Entry { distance, outward }: Entry) -> Hit {
        let started_inside = distance == 0;
        let (point, normal) = if started_inside {
            (beam.start, self.nearest_point(site, beam.start).gradient)
        } else {
            let normal = beam.direction * outward.polar().0;
            ((beam.at(distance) - Long::along(normal, beam.radius)).to_vec2(), normal)
        };
        Hit {
            shape: self.shape_id(site),
            distance: Fx::saturating_from_raw(distance),
            point,
            normal,
            started_inside,
        }
    }
}

impl Shape<'_> {
    /// Where a circle of `radius` first meets it on its way from `from` to `to`.
    pub fn segment_query(self, from: Vec2, to: Vec2, radius: impl Into<Fx>) -> Option<Hit> {
        let (beam, site) = (beam(from, to, radius.into()), self.record.site);
        enter(&self.space.placed(site), &beam).map(|entry| self.space.hit(site, &beam, entry))
    }
}

/// A negative radius counts as none, and a large one is clamped to keep products in range.
fn beam(from: Vec2, to: Vec2, radius: Fx) -> Beam {
    let (direction, length) = (Long::from(to) - from.into()).polar();
    Beam { start: from, direction, length, radius: raw(radius.clamp(Fx::ZERO, STATIC_REACH)) }
}

/// The part of the x axis that lies inside a shape, and the way that the shape faces where it starts.
struct Chord {
    near: Length,
    far: Length,
    outward: Long,
}

/// Where the beam's centre enters the shape grown by the beam's radius.
#[inline(always)]
fn enter(shape: &Placed, beam: &Beam) -> Option<Entry> {
    // In the beam's frame, where it runs along x from the origin.
    let (centre, radius) =
        ((shape.centre - beam.start.into()).unrotated(beam.direction), shape.radius + beam.radius);
    let chord = if shape.corners.is_empty() {
        through_circle(centre, radius)
    } else {
        through_hull(shape, centre, radius, beam.direction)
    }?;
    (chord.far >= 0 && chord.near <= beam.length)
        .then_some(Entry { distance: chord.near.max(0), outward: chord.outward })
}

#[inline(always)]
fn through_circle(centre: Long, radius: Length) -> Option<Chord> {
    let half = (centre.y.abs() <= radius)
        .then(|| ((radius * radius - centre.y * centre.y) as u64).isqrt() as i64)?;
    Some(Chord {
        near: centre.x - half,
        far: centre.x + half,
        outward: Long { x: -half.max(1), y: -centre.y },
    })
}

/// A rounded hull's outline is its edges moved outward, and a circle at each corner.
fn through_hull(shape: &Placed, centre: Long, radius: Length, direction: Rot) -> Option<Chord> {
    let turn = direction.inverse() * shape.rot;
    let mut whole = Chord { near: Length::MAX, far: Length::MIN, outward: Long::default() };
    let mut include = |part: Chord| {
        whole.outward = if part.near < whole.near { part.outward } else { whole.outward };
        (whole.near, whole.far) = (whole.near.min(part.near), whole.far.max(part.far));
    };
    let mut start = centre + Long::from(shape.corners[0].point).rotated(turn);
    for (index, corner) in shape.corners.iter().enumerate() {
        let end = centre + Long::from(shape.next(index).point).rotated(turn);
        let offset =
            if radius == 0 { Long::default() } else { Long::along(turn * corner.normal, radius) };
        let (a, b) = (start + offset, end + offset);
        if (a.y != b.y) & (a.y.min(b.y) <= 0) & (a.y.max(b.y) >= 0) {
            let (crossing, (x, y)) =
                (a.x + (b.x - a.x) * a.y / (a.y - b.y), parts(turn * corner.normal));
            // An edge that runs downward faces the beam.
            include(Chord {
                near: if a.y > b.y { crossing } else { Length::MAX },
                far: crossing,
                outward: Long { x, y },
            });
        }
        if (radius > 0 || shape.corners.len() == 2)
            && let Some(chord) = through_circle(start, radius)
        {
            include(chord);
        }
        start = end;
    }
    (whole.near <= whole.far).then_some(whole)
}
