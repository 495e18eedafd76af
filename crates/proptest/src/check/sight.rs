//! All that a user can see of a group of bodies, in a form that does not depend on where it stands.

use std::collections::BTreeMap;

use fixmunk_math::{Aabb, Angle, Fx, Rot, Vec2, Wide, WideVec2, vec2};
use fixmunk_replay::first_difference;
use fixmunk_solver::{Body, Query, ShapeId, Space};
use serde::Serialize;

use crate::{Happening, Physical};

/// Picks a group out of a space, and maps it onto the original.
pub(super) struct Lens<'a> {
    /// How far the group is from the original.
    pub offset: Vec2,
    /// The original's key for a body of the group.
    pub key: &'a dyn Fn(u64) -> Option<u64>,
}

#[derive(PartialEq, Serialize)]
struct Sight<Name: Ord> {
    bodies: BTreeMap<Name, BodySight>,
    events: Vec<Happening>,
    /// Of a ray and a box through one of the bodies.
    queries: Vec<((u64, u64), Fx)>,
}

#[derive(PartialEq, Serialize)]
struct BodySight {
    position: Vec2,
    angle: Angle,
    velocity: Vec2,
    spin: Fx,
    sleeping: bool,
    contacts: Vec<(u64, Rot, WideVec2)>,
    joints: Vec<(WideVec2, Wide)>,
}

impl Lens<'_> {
    /// Sees the whole space as it is.
    pub const PLAIN: Lens<'static> = Lens { offset: Vec2::ZERO, key: &Some };

    /// Whether the group that it sees in `twin` is just as `original` is.
    pub fn compare<S: Physical>(&self, original: &S, twin: &S) -> Result<(), String> {
        let sights = [Lens::PLAIN.look(original.space()), self.look(twin.space())];
        if sights[0] == sights[1] {
            return Ok(());
        }
        let [a, b] = sights.map(|Sight { bodies, events, queries }| {
            let bodies = bodies.into_iter().map(|(key, body)| (original.body_name(key), body));
            Sight { bodies: bodies.collect(), events, queries }
        });
        Err(first_difference(&a, &b)
            .map_or("two bodies share a name".into(), |field| field.to_string()))
    }

    fn look(&self, space: &Space) -> Sight<u64> {
        let group = space.bodies().filter_map(|body| Some(((self.key)(body.key())?, body)));
        let group: BTreeMap<u64, Body> = group.collect();
        let events = Happening::all_in(space).into_iter().filter_map(|event| self.event(event));
        let middle = group.values().nth(group.len() / 2);
        Sight {
            bodies: group.iter().map(|(&key, &body)| (key, self.body(body))).collect(),
            events: events.collect(),
            queries: middle.map_or_default(|body| self.queries(space, body.position())),
        }
    }

    fn body(&self, body: Body) -> BodySight {
        let contacts = body.arbiters().filter_map(|arbiter| {
            Some((
                (self.key)(arbiter.parties()[1].body_key)?,
                arbiter.normal(),
                arbiter.total_impulse(),
            ))
        });
        let joints = body.joints().filter(|joint| {
            [joint.a(), joint.b()].iter().all(|end| (self.key)(end.key()).is_some())
        });
        BodySight {
            position: body.position() - self.offset,
            angle: body.angle(),
            velocity: body.velocity(),
            spin: body.spin(),
            sleeping: body.is_sleeping(),
            contacts: contacts.collect(),
            joints: joints.map(|joint| (joint.impulse().linear, joint.impulse().angular)).collect(),
        }
    }

    /// A joint that breaks is seen to be missing from its bodies.
    fn event(&self, event: Happening) -> Option<Happening> {
        let pair =
            |[a, b]: [(u64, u64); 2]| Some([((self.key)(a.0)?, a.1), ((self.key)(b.0)?, b.1)]);
        match event {
            Happening::Begin(shapes, speed) => Some(Happening::Begin(pair(shapes)?, speed)),
            Happening::Separate(shapes, removed) => {
                Some(Happening::Separate(pair(shapes)?, removed))
            }
            Happening::ReachedEdge(key) => (self.key)(key).map(Happening::ReachedEdge),
            Happening::JointBroke(_) => None,
        }
    }

    fn queries(&self, space: &Space, centre: Vec2) -> Vec<((u64, u64), Fx)> {
        let reach = vec2(3, 2) * space.settings().length_unit;
        let (from, to) = (centre - reach, centre + reach);
        let ray = space
            .segment_query(from, to, 0, Query::ALL)
            .into_iter()
            .map(|hit| (hit.shape, hit.distance));
        let near = space
            .point_query(centre, reach.y, Query::ALL)
            .into_iter()
            .map(|hit| (hit.shape, hit.distance));
        let boxed = space
            .box_query(Aabb::new(from, to), Query::ALL)
            .into_iter()
            .map(|shape| (shape, Fx::ZERO));
        let keys = |(id, distance): (ShapeId, Fx)| {
            let shape = space.shape(id).ok()?;
            Some((((self.key)(shape.body().key())?, shape.key()), distance))
        };
        ray.chain(near).chain(boxed).filter_map(keys).collect()
    }
}
