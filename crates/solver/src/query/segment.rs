//! The shapes along a segment, which may have a radius.

use super::{Hit, Query, sorted};
use crate::broad_phase::{Beam, Site};
use crate::lanes::with_lanes;
use crate::limits::STATIC_REACH;
use crate::long::{Length, Long, Turn, raw};
use crate::shape::Placed;
use crate::{Shape, Space};
use alloc::vec::Vec;
use core::hint::select_unpredictable;
use fixmunk_math::{Fx, Rot, Vec2};

/// The direction of a normal, in the beam's frame.
#[derive(Clone, Copy)]
enum Outward {
    Edge(Rot),
    /// From the centre of a circle, and not yet of unit length.
    Round(Long),
}

/// Where a beam enters a shape.
#[derive(Clone, Copy)]
struct Entry {
    /// Zero if it began inside.
    distance: Length,
    outward: Outward,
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
    fn cast(&self, beam: Beam, query: Query, mut visit: impl FnMut(Site, Entry, &mut Beam)) {
        let mut consider = |site: Site, beam: &mut Beam| {
            if let Some(entry) = enter(&self.placed(site), beam).filter(|_| self.sees(query, site))
            {
                visit(site, entry, beam);
            }
        };
        let (broad, beam) = (&self.broad_phase, &mut { beam });
        with_lanes!(self.backend, lanes => {
            broad.moving.tree.cast(lanes, beam, |index, beam| consider(Site::moving(index), beam));
            broad.fixed.tree.cast(lanes, beam, |index, beam| consider(Site::fixed(index), beam));
        });
    }

    fn hit(&self, site: Site, beam: &Beam, Entry { distance, outward }: Entry) -> Hit {
        let started_inside = distance == 0;
        let (point, normal) = if started_inside {
            (beam.start, self.nearest_point(site, beam.start).gradient)
        } else {
            let outward = match outward {
                Outward::Edge(normal) => normal,
                Outward::Round(way) => way.polar().0,
            };
            let normal = outward.turned(beam.direction);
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
    outward: Outward,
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
        outward: Outward::Round(Long { x: -half.max(1), y: -centre.y }),
    })
}

/// A rounded hull's outline is its edges moved outward, and a circle at each corner.
fn through_hull(shape: &Placed, centre: Long, radius: Length, direction: Rot) -> Option<Chord> {
    let turn = shape.rot.unturned(direction);
    let mut whole = Chord { near: Length::MAX, far: Length::MIN, outward: Outward::Edge(turn) };
    // The edge that crosses the axis downward faces the beam, and the one that crosses upward is behind.
    let (mut facing, mut behind) = (None, None);
    let mut start = centre + Long::from(shape.corners[0].point).rotated(turn);
    for (index, corner) in shape.corners.iter().enumerate() {
        let end = centre + Long::from(shape.next(index).point).rotated(turn);
        let offset = if radius == 0 {
            Long::default()
        } else {
            Long::along(corner.normal.turned(turn), radius)
        };
        let (a, b) = (start + offset, end + offset);
        facing = select_unpredictable(
            (a.y >= 0) & (b.y <= 0) & (a.y != b.y),
            Some((a, b, index)),
            facing,
        );
        behind = select_unpredictable((a.y <= 0) & (b.y >= 0) & (a.y != b.y), Some((a, b)), behind);
        if (radius > 0 || shape.corners.len() == 2)
            && let Some(chord) = through_circle(start, radius)
        {
            whole.include(chord);
        }
        start = end;
    }
    let crossing = |a: Long, b: Long| a.x + (b.x - a.x) * a.y / (a.y - b.y);
    if let Some((a, b, edge)) = facing {
        let (near, outward) =
            (crossing(a, b), Outward::Edge(shape.corners[edge].normal.turned(turn)));
        whole.include(Chord { near, far: near, outward });
    }
    // How far it reaches matters only if it may be behind the start.
    if let Some((a, b)) = behind.filter(|_| whole.far < 0) {
        whole.far = whole.far.max(crossing(a, b));
    }
    (whole.near <= whole.far).then_some(whole)
}

impl Chord {
    #[inline(always)]
    fn include(&mut self, part: Self) {
        self.outward = if part.near < self.near { part.outward } else { self.outward };
        (self.near, self.far) = (self.near.min(part.near), self.far.max(part.far));
    }
}
