//! Builds a space from an image, trusting none of it.
//!
//! Definitions go through the same calls that users make, and so meet the same checks. Hidden state
//! is checked against the bounds that the kernels rely on.

use super::image::{BodyImage, ContactImage, JointImage, SpaceImage};
use crate::body::{GROUND, Motion};
use crate::broad_phase::Site;
use crate::constraint::MAX_JOINT_IMPULSE;
use crate::contact::{COLOURS, Fit, MAX_ARM, MAX_IMPULSE, Mode, OVERFLOW, Order};
use crate::limits::{MOVING_REACH, WORLD_EDGE};
use crate::long::{Long, raw};
use crate::shape::Rank;
use crate::store::Paged;
use crate::units::MAX_GAP;
use crate::{BodyDef, BodyKind, Error, Event, JointDef, Space};
use alloc::vec::Vec;
use fixmunk_math::{Fx, Vec2, Wide};

/// Why saved state was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The bytes do not begin as a saved space does.
    #[error("these bytes are not a saved space")]
    NotASpace,
    /// The bytes have been cut short or changed.
    #[error("the saved space is damaged or cut short")]
    Damaged,
    /// A later release wrote the bytes.
    #[error("the saved space has format version {0}, which this release cannot read")]
    Format(u8),
    /// A body, shape, joint or setting is one that a space would refuse.
    #[error("the saved space holds something that is refused: {0}")]
    Refused(#[from] Error),
    /// Some hidden state is not what any space could have had.
    #[error("the saved space has an invalid {0}")]
    Invalid(&'static str),
}

fn require(valid: bool, what: &'static str) -> Result<(), LoadError> {
    valid.ok_or(LoadError::Invalid(what))
}

fn within(values: &[i32], limit: i32) -> bool {
    values.iter().all(|value| (-limit..=limit).contains(value))
}

impl Space {
    /// The space that [`image`](Self::image) saved. The image need not be trusted.
    pub fn from_image(image: SpaceImage) -> Result<Self, LoadError> {
        let SpaceImage { bodies, joints, contacts, handles, .. } = image;
        let counts =
            [bodies.len(), bodies.iter().map(|body| body.shapes.len()).sum(), joints.len()];
        let whole = handles
            .iter()
            .zip(counts)
            .all(|(layout, count)| layout.is_whole() && layout.live.len() == count);
        require(whole, "table of handles")?;
        require(
            bodies.is_sorted_by_key(|body| body.key) && joints.is_sorted_by_key(|joint| joint.key),
            "order",
        )?;
        require(
            image.pending.iter().all(|event| matches!(event, Event::Separate { .. })),
            "pending event",
        )?;

        let mut space = Self::new(image.settings)?;
        space.bodies = Paged::with_layout(&handles[0]);
        space.shapes = Paged::with_layout(&handles[1]);
        space.joints = Paged::with_layout(&handles[2]);
        let mut idle = Vec::with_capacity(bodies.len());
        for body in bodies {
            idle.push((body.motion.idle_ticks, space.load_body(body)?));
        }
        joints.iter().try_for_each(|joint| space.load_joint(joint))?;
        let mut last = None;
        for contact in &contacts {
            let order = Some(space.load_contact(contact)?);
            require(core::mem::replace(&mut last, order) < order, "order")?;
        }
        idle.into_iter().for_each(|(ticks, mover)| space.load_sleep(ticks, mover));
        space.settle_activity()?;

        let [body_key, joint_key] = image.largest_keys;
        require(
            body_key >= space.body_keys.largest && joint_key >= space.joint_keys.largest,
            "key counter",
        )?;
        (space.body_keys.largest, space.joint_keys.largest) = (body_key, joint_key);
        (space.tick, space.work, space.events, space.pending) =
            (image.tick, image.work, image.events, image.pending);
        Ok(space)
    }

    /// Adds a body, awake for now, and returns its mover.
    fn load_body(
        &mut self,
        BodyImage { key, motion, properties, shapes }: BodyImage,
    ) -> Result<u32, LoadError> {
        let Motion { position, angle, idle_ticks, .. } = motion;
        let reach =
            if properties.kind == BodyKind::Static { Fx::ZERO } else { MOVING_REACH + Fx::ONE };
        let rests = [motion.travel_rest, motion.push_rest];
        require(Long::from(position).span() <= raw(WORLD_EDGE + reach * 2), "position")?;
        require(
            rests.as_flattened().iter().all(|&rest| i64::from(rest).abs() <= self.units.rate.value),
            "remainder",
        )?;
        require(
            idle_ticks == Motion::ASLEEP || idle_ticks <= self.units.sleep_ticks.unwrap_or(0),
            "idle time",
        )?;
        require(shapes.is_sorted_by_key(|shape| shape.key), "order")?;

        // Each shape may move the centre of gravity, so the true position goes in last. Until then
        // the body waits nearby, which keeps the trees in good order.
        let edge = Vec2::new(WORLD_EDGE, WORLD_EDGE);
        let position = position.min(edge).max(-edge);
        let def = BodyDef { key: Some(key), position, angle, properties, ..BodyDef::default() };
        let id = self.add_body_with(def, shapes)?;
        let mover = self.bodies[id.0.slot].mover;
        if mover != GROUND {
            self.movers[mover].motion = motion;
            self.place_shapes(id.0.slot);
        }
        Ok(mover)
    }

    fn load_joint(
        &mut self,
        JointImage { key, bodies, properties, strain }: &JointImage,
    ) -> Result<(), LoadError> {
        let [a, b] = bodies.map(|key| {
            self.body_with_key(key).map(|body| body.id()).ok_or(LoadError::Invalid("joint"))
        });
        let id =
            self.add_joint(JointDef { key: Some(*key), a: a?, b: b?, properties: *properties })?;
        let impulses_fit = strain.impulses.iter().all(|impulse| impulse.abs() <= MAX_JOINT_IMPULSE);
        let drift_fits =
            strain.drift.iter().all(|&drift| Wide::from(drift).abs() <= MAX_JOINT_IMPULSE / 16);
        require(impulses_fit && drift_fits, "joint impulse")?;
        let state = self.joints[id.0.slot].state;
        self.joint_states.set_active(state, true);
        self.joint_states[state].strain = *strain;
        Ok(())
    }

    /// Adds a contact, and returns its place in key order.
    fn load_contact(&mut self, saved: &ContactImage) -> Result<Order, LoadError> {
        let [a, b] =
            saved.shapes.map(|rank| self.site_of(rank).ok_or(LoadError::Invalid("contact")));
        let (sites, grip) = ([a?, b?], &saved.grip);
        require(self.pairing(sites) == Some(sites), "contact")?;
        let second_is_clear =
            grip.two_points || (grip.arms[1], grip.gaps[1], grip.impulses[1]) == ([0; 2], 0, 0);
        let arms_fit = grip.normal.is_unit() && within(grip.arms.as_flattened(), MAX_ARM);
        require(second_is_clear && arms_fit && within(&grip.gaps, MAX_GAP), "manifold")?;
        require(
            within(&grip.impulses, MAX_IMPULSE) && grip.impulses[0].min(grip.impulses[1]) >= 0,
            "contact impulse",
        )?;

        let slot = self.link_contact(sites);
        let contact = &mut self.contacts[slot];
        // A spent manifold may come from a larger shape, and is never solved.
        let arms_are_on_bodies = grip.arms.iter().all(|arms| {
            arms.iter()
                .zip(contact.movers)
                .all(|(arm, mover)| arm.abs() <= self.movers[mover].inertia.max_arm)
        });
        let is_spent = saved.fit == Fit::Outdated || saved.fit == Fit::Brief && saved.skipped;
        require(arms_are_on_bodies || is_spent, "manifold")?;
        let taken =
            contact.movers.iter().fold(0, |taken, &mover| taken | self.movers[mover].colours);
        let colour_is_free =
            saved.colour < COLOURS && taken >> saved.colour & 1 == 0 && saved.mode == Mode::Solid;
        require(saved.mode == contact.mode || saved.mode == Mode::Ignored, "contact")?;
        require(saved.colour == OVERFLOW || colour_is_free, "contact colour")?;
        (contact.mode, contact.fit, contact.colour) = (saved.mode, saved.fit, saved.colour);
        (contact.first, contact.skipped) = (saved.first, saved.skipped);
        self.toggle_colour(slot);
        self.set_totals(slot, saved.total);
        self.set_grip(slot, saved.bearing, grip);
        Ok(self.order(sites))
    }

    /// Restores the idle time that adding joints has reset, or puts the body back to sleep.
    fn load_sleep(&mut self, idle_ticks: u32, mover: u32) {
        match (mover, idle_ticks) {
            (GROUND, _) => {}
            (_, Motion::ASLEEP) => self.set_awake(mover, false),
            _ => self.movers[mover].motion.idle_ticks = idle_ticks,
        }
    }

    /// Makes contacts and joints active or not, and checks that each group sleeps as a whole.
    fn settle_activity(&mut self) -> Result<(), LoadError> {
        let contacts: Vec<u32> = self.contacts.live().collect();
        contacts.iter().for_each(|&slot| self.reseat(slot));
        self.bodies
            .live()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|body| self.refresh_joints_of(body));
        let solid = contacts
            .iter()
            .map(|&slot| &self.contacts[slot])
            .filter(|contact| contact.mode == Mode::Solid);
        let joints = self.joint_states.live().map(|slot| self.joint_states[slot].movers);
        let mut links = solid.map(|contact| contact.movers).chain(joints);
        let awake = |mover: u32| {
            self.movers[mover].is_dynamic().then(|| self.movers.active().contains(mover))
        };
        require(
            links.all(|[a, b]| awake(a).zip(awake(b)).is_none_or(|(a, b)| a == b)),
            "sleeping group",
        )
    }

    fn site_of(&self, (body, shape): Rank) -> Option<Site> {
        let body = self.body_keys.slot(body)?;
        let place = self.place_among_siblings(body, shape).ok()?;
        Some(self.shapes[self.bodies[body].shapes[place]].site)
    }
}
