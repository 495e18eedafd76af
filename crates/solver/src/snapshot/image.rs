//! A space as plain data, in key order.

use super::PHYSICS_REVISION;
use crate::body::{GROUND, Motion};
use crate::constraint::Strain;
use crate::contact::{Bearing, Fit, Grip, Mode};
use crate::shape::Rank;
use crate::store::Layout;
use crate::{BodyProperties, Event, JointProperties, Settings, ShapeDef, Space};
use alloc::vec::Vec;
use serde::{Deserialize, Serialize};

/// All the state of a [`Space`], as plain data for `serde`.
///
/// `bodies` and `joints` are in key order, as [`Space::bodies`] and [`Space::joints`] give them.
/// What depends on the order of calls comes last, so the first field in which two images differ
/// names the cause of a desync.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SpaceImage {
    pub(super) physics_revision: u32,
    pub(super) settings: Settings,
    pub(super) tick: u64,
    pub(super) bodies: Vec<BodyImage>,
    pub(super) joints: Vec<JointImage>,
    pub(super) contacts: Vec<ContactImage>,
    pub(super) pending: Vec<Event>,
    pub(super) events: Vec<Event>,
    pub(super) work: u64,
    /// The largest keys ever given to a body and to a joint.
    pub(super) largest_keys: [Option<u64>; 2],
    /// Of bodies, shapes and joints.
    pub(super) handles: [Layout; 3],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct BodyImage {
    pub key: u64,
    /// A static body has only its position and angle here.
    pub motion: Motion,
    pub properties: BodyProperties,
    pub shapes: Vec<ShapeDef>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct JointImage {
    pub key: u64,
    /// Their keys.
    pub bodies: [u64; 2],
    pub properties: JointProperties,
    pub strain: Strain,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct ContactImage {
    /// The keys of each shape's body and of the shape.
    pub shapes: [Rank; 2],
    pub mode: Mode,
    pub fit: Fit,
    pub colour: u8,
    pub first: bool,
    pub skipped: bool,
    pub bearing: Bearing,
    pub grip: Grip,
    pub total: [i32; 2],
}

impl Space {
    /// All its state, as plain data.
    pub fn image(&self) -> SpaceImage {
        let (bodies, joints) =
            (self.bodies.sorted(|body| body.key), self.joints.sorted(|joint| joint.key));
        let shapes: Vec<u32> =
            bodies.iter().flat_map(|&body| &self.bodies[body].shapes).copied().collect();
        let mut pending = self.pending.clone();
        pending.sort_by_key(Event::order);
        SpaceImage {
            physics_revision: PHYSICS_REVISION,
            settings: self.settings,
            tick: self.tick,
            bodies: bodies.iter().map(|&slot| self.body_image(slot)).collect(),
            joints: joints.iter().map(|&slot| self.joint_image(slot)).collect(),
            contacts: self
                .all_contacts()
                .into_iter()
                .map(|slot| self.contact_image(slot))
                .collect(),
            pending,
            events: self.events.clone(),
            work: self.work,
            largest_keys: [self.body_keys.largest, self.joint_keys.largest],
            handles: [
                self.bodies.layout(&bodies),
                self.shapes.layout(&shapes),
                self.joints.layout(&joints),
            ],
        }
    }

    fn body_image(&self, slot: u32) -> BodyImage {
        let body = &self.bodies[slot];
        let motion = match body.mover {
            GROUND => Motion { position: body.position, angle: body.angle, ..Motion::default() },
            mover => self.movers[mover].motion,
        };
        let shapes = body.shapes.iter().map(|&shape| self.shapes[shape].def.clone()).collect();
        BodyImage { key: body.key, motion, properties: body.properties, shapes }
    }

    fn joint_image(&self, slot: u32) -> JointImage {
        let joint = &self.joints[slot];
        let strain = self.joint_states[joint.state].strain;
        JointImage { key: joint.key, bodies: joint.body_keys, properties: joint.properties, strain }
    }

    fn contact_image(&self, slot: u32) -> ContactImage {
        let contact = &self.contacts[slot];
        ContactImage {
            shapes: contact.sites.map(|site| self.shape_at(site).rank),
            mode: contact.mode,
            fit: contact.fit,
            colour: contact.colour,
            first: contact.first,
            skipped: contact.skipped,
            bearing: self.bearing(slot),
            grip: self.grip(slot),
            total: self.totals(slot),
        }
    }
}
