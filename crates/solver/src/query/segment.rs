//! The shapes along a segment, which may have a radius.

use super::{Hit, Query, sorted};
use crate::broad_phase::{Beam, Sight, Site};
use crate::lanes::{Lanes, with_lanes};
use crate::limits::STATIC_REACH;
use crate::long::{Length, Long, Turn, raw};
use crate::shape::{Corner, Placed};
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
        self.all_hits(beam(from, to, radius.into()), query)
    }

    fn all_hits(&self, whole: Beam, query: Query) -> Vec<Hit> {
        let mut found = Vec::new();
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
        self.first_hit(from, to, radius.into(), query)
    }

    fn first_hit(&self, from: Vec2, to: Vec2, radius: Fx, query: Query) -> Option<Hit> {
        let (whole, mut best) = (beam(from, to, radius), None::<(Site, Entry)>);
        self.cast(
            whole,
            query,
            #[inline(always)]
            |site, entry, beam| {
                // No entry is further than the best so far, since that is where the beam ends.
                if best.is_none_or(|(other, first)| {
                    entry.distance < first.distance || self.rank(site) < self.rank(other)
                }) {
                    best = Some((site, entry));
                    beam.shorten(entry.distance);
                }
            },
        );
        best.map(|(site, entry)| self.hit(site, &whole, entry))
    }

    /// Visits each shape that the beam enters, in no defined order. `visit` may shorten the beam.
    #[inline(always)]
    fn cast(&self, beam: Beam, query: Query, mut visit: impl FnMut(Site, Entry, &mut Beam)) {
        let (broad, sight, beam) = (&self.broad_phase, Sight::new(&beam), &mut { beam });
        with_lanes!(self.backend, lanes => {
            for (layer, site) in [(&broad.moving, Site::moving as fn(_) -> _), (&*broad.fixed, Site::fixed)] {
                layer.tree.cast(lanes.simd(), &sight, beam, #[inline(always)] |index, beam| {
                    let site = site(index);
                    if let Some(entry) = enter(&self.placed(site), beam).filter(|_| self.sees(query, site)) {
                        visit(site, entry, beam);
                    }
                });
            }
        });
    }

    #[inline(always)]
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
#[inline(always)]
fn beam(from: Vec2, to: Vec2, radius: Fx) -> Beam {
    Beam::new(from, to, raw(radius.clamp(Fx::ZERO, STATIC_REACH)))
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
    (chord.far >= 0 && chord.near <= beam.reach())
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
#[inline(always)]
fn through_hull(shape: &Placed, centre: Long, radius: Length, direction: Rot) -> Option<Chord> {
    let turn = shape.rot.unturned(direction);
    let mut whole = Chord { near: Length::MAX, far: Length::MIN, outward: Outward::Edge(turn) };
    let point = |corner: &Corner| centre + Long::from(corner.point).rotated(turn);
    let offset = |corner: &Corner| match radius {
        0 => Long::default(),
        _ => Long::along(corner.normal.turned(turn), radius),
    };
    // The edge that crosses the axis downward faces the beam, and the one that crosses upward is behind.
    let (none, last) = (usize::MAX, shape.corners.len() - 1);
    let (mut facing, mut behind, mut edge, mut start) =
        (none, none, last, point(&shape.corners[last]).y);
    for (next, corner) in shape.corners.iter().enumerate() {
        let (end, rise) = (point(corner).y, offset(&shape.corners[edge]).y);
        let (a, b) = (start + rise, end + rise);
        facing = select_unpredictable((a >= 0) & (b <= 0) & (a != b), edge, facing);
        behind = select_unpredictable((a <= 0) & (b >= 0) & (a != b), edge, behind);
        (edge, start) = (next, end);
    }
    if radius > 0 || shape.corners.len() == 2 {
        let chords =
            shape.corners.iter().filter_map(|corner| through_circle(point(corner), radius));
        chords.for_each(|chord| whole.include(chord));
    }
    let crossing = |edge: usize| {
        let corner = shape.corners.get(edge)?;
        let (a, b) = (point(corner) + offset(corner), point(shape.next(edge)) + offset(corner));
        Some((a.x + (b.x - a.x) * a.y / (a.y - b.y), corner.normal.turned(turn)))
    };
    if let Some((near, normal)) = crossing(facing) {
        whole.include(Chord { near, far: near, outward: Outward::Edge(normal) });
    }
    // How far it reaches matters only if it may be behind the start.
    if whole.far < 0
        && let Some((far, _)) = crossing(behind)
    {
        whole.far = whole.far.max(far);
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
