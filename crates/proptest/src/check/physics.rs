//! Checks against the laws of physics. Each suits only matches that obey its law, such as those
//! of [`Recipe::passive`](crate::Recipe::passive).

use std::collections::BTreeSet;

use fixmunk_math::{Aabb, Fx, Vec2, Wide, WideVec2};
use fixmunk_solver::{Body, BodyKind, Joint, JointKind, Space};

use crate::{Happening, Physical, Run, Violation};

/// Kinetic and gravitational energy together never pass their first value by more than `share` of
/// the energy in play: the most that has been kinetic so far, and a metre's fall. So that
/// rounding cannot fail a scene at rest, it is at least that of every body at 0.1 m/s.
pub fn energy_does_not_grow<S: Physical>(run: &Run<S>, share: Fx) -> Result<(), Violation> {
    let (mut first, mut peak) = (None, Wide::ZERO);
    run.watch(|state| {
        let (space, settings) = (state.space(), state.space().settings());
        let gravity = |body: Body| settings.gravity * body.properties().gravity_scale;
        let kinetic: Wide = dynamic(space).map(Body::kinetic_energy).sum();
        let fallen: Wide =
            dynamic(space).map(|body| body.mass() * gravity(body).dot(body.world_center())).sum();
        let weight: Wide = dynamic(space).map(|body| body.mass() * gravity(body).length()).sum();
        peak = peak.max(kinetic);
        let gain = kinetic - fallen - *first.get_or_insert(kinetic - fallen);
        let (mass, crawl) =
            (dynamic(space).map(Body::mass).sum::<Wide>(), settings.length_unit / 10);
        let in_play = (peak + weight * settings.length_unit).max(mass * crawl * crawl / 2);
        (gain <= in_play * share)
            .ok_or_else(|| format!("the energy has grown by {gain}, of {in_play} in play"))
    })
}

/// The total momentum never moves from its first value by more than `share` of the momentum in
/// play: that of every body at its greatest total speed so far and a metre a second more.
pub fn momentum_is_kept<S: Physical>(run: &Run<S>, share: Fx) -> Result<(), Violation> {
    let (mut first, mut in_play) = (None, Wide::ZERO);
    run.watch(|state| {
        let (space, metre) = (state.space(), state.space().settings().length_unit);
        let total: WideVec2 =
            dynamic(space).map(|body| WideVec2::from(body.velocity()) * body.mass()).sum();
        in_play = in_play
            .max(dynamic(space).map(|body| body.mass() * (body.velocity().length() + metre)).sum());
        let change = (total - *first.get_or_insert(total)).length();
        (change <= in_play * share)
            .ok_or_else(|| format!("the momentum has changed by {change}, of {in_play} in play"))
    })
}

/// No two solid shapes overlap by more than `depth`.
pub fn overlap_is_bounded<S: Physical>(run: &Run<S>, depth: Fx) -> Result<(), Violation> {
    run.watch(|state| {
        state.space().arbiters().filter(|arbiter| arbiter.is_solid()).try_for_each(|arbiter| {
            let found = arbiter.points().map(|point| -point.distance).max().unwrap_or_default();
            let [a, b] = arbiter.parties().map(|party| party.body_key);
            (found <= depth).ok_or_else(|| {
                format!("{} and {} overlap by {found}", state.body_name(a), state.body_name(b))
            })
        })
    })
}

/// No anchor of a pin, slide, pivot, groove, weld or prismatic joint is further than `distance`
/// from where it belongs. Joints with a `max_force` or a `max_bias` may give, and are left out.
pub fn joint_error_is_bounded<S: Physical>(run: &Run<S>, distance: Fx) -> Result<(), Violation> {
    run.watch(|state| {
        let is_firm = |joint: &Joint| {
            joint.properties().max_force.is_none() && joint.properties().max_bias.is_none()
        };
        state.space().joints().filter(is_firm).try_for_each(|joint| {
            let (error, [a, b]) = (joint_error(joint), [joint.a().key(), joint.b().key()]);
            (error <= distance).ok_or_else(|| {
                format!(
                    "the joint of {} and {} is out by {error}",
                    state.body_name(a),
                    state.body_name(b)
                )
            })
        })
    })
}

/// The centre of every dynamic body stays within `room`.
pub fn nothing_leaves<S: Physical>(run: &Run<S>, room: Aabb) -> Result<(), Violation> {
    run.watch(|state| {
        dynamic(state.space()).try_for_each(|body| {
            let centre = body.world_center();
            room.contains_point(centre)
                .ok_or_else(|| format!("{} is outside, at {centre}", state.body_name(body.key())))
        })
    })
}

/// For each pair of shapes, begins and separates take turns, and the pairs that have begun are
/// just those that have an arbiter.
pub fn events_pair_up<S: Physical>(run: &Run<S>) -> Result<(), Violation> {
    let unordered = |[a, b]: [(u64, u64); 2]| [a.min(b), a.max(b)];
    let mut open = BTreeSet::new();
    run.watch(|state| {
        for event in Happening::all_in(state.space()) {
            let in_turn = match event {
                Happening::Begin(pair, _) => open.insert(unordered(pair)),
                Happening::Separate(pair, _) => open.remove(&unordered(pair)),
                _ => true,
            };
            in_turn.ok_or_else(|| format!("{event:?} is out of turn"))?;
        }
        let pairs = state.space().arbiters().map(|arbiter| arbiter.parties());
        let touching = pairs
            .map(|pair| unordered(pair.map(|party| (party.body_key, party.shape_key))))
            .collect();
        open.symmetric_difference(&touching).next().map_or(Ok(()), |pair| {
            Err(format!("the events and the arbiters disagree about {pair:?}"))
        })
    })
}

fn dynamic(space: &Space) -> impl Iterator<Item = Body<'_>> {
    space.bodies().filter(|body| body.kind() == BodyKind::Dynamic)
}

fn joint_error(joint: Joint) -> Fx {
    let [a, b] = joint.world_anchors();
    let outside = |value: Fx, min: Fx, max: Fx| (value - value.clamp(min, max)).abs();
    let off_track = |track: Vec2, min: Fx, max: Fx| {
        let along = joint.a().rotation() * track.direction().unwrap_or_default();
        Vec2::new(outside(along.dot(b - a), min, max), along.cross(b - a)).length()
    };
    match joint.properties().kind {
        JointKind::Pivot(_) | JointKind::Weld(_) => a.distance(b),
        JointKind::Pin(pin) => (a.distance(b) - pin.distance.unwrap_or_default()).abs(),
        JointKind::Slide(slide) => outside(a.distance(b), slide.min, slide.max),
        JointKind::Groove(groove) => {
            let track = groove.groove_b - groove.groove_a;
            off_track(track, Fx::ZERO, track.length())
        }
        JointKind::Prismatic(slider) => {
            off_track(slider.axis, slider.min.unwrap_or(Fx::MIN), slider.max.unwrap_or(Fx::MAX))
        }
        _ => Fx::ZERO,
    }
}
