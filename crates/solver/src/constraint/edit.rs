//! Adds, removes and changes joints.

use super::{
    End, Ends, Joint, JointDef, JointKind, JointProperties, JointRecord, JointState, Strain,
};
use crate::body::{GROUND, Pose};
use crate::error::within;
use crate::{Body, BodyKind, Error, JointId, Space};
use fixmunk_math::{Angle, Fx};

impl Space {
    /// Adds a joint, and wakes its bodies.
    #[doc(alias("add_constraint"))]
    pub fn add_joint(&mut self, def: JointDef) -> Result<JointId, Error> {
        let bodies = [self.body_slot(def.a)?, self.body_slot(def.b)?];
        if def.a == def.b {
            return Err(Error::JointToItself);
        }
        let (key, slot) = (self.joint_keys.choose(def.key)?, self.joints.vacancy()?);
        let body_keys = bodies.map(|body| self.bodies[body].key);
        let mut record =
            JointRecord { key, body_keys, properties: def.properties, bodies, state: 0 };
        self.resolve_joint(&mut record)?;
        let strain = Strain { notch: self.ends(&record).angle(), ..Strain::default() };
        record.state =
            self.joint_states.insert(JointState { strain, key, joint: slot, movers: [GROUND; 2] });
        let id = JointId(self.joints.insert(record));
        self.joint_keys.insert(key, slot);
        bodies.into_iter().for_each(|body| self.bodies.links(body).joints.push(slot));
        self.rejoin(bodies, !def.properties.collide_bodies);
        self.refresh_joint(slot);
        Ok(id)
    }

    /// Removes a joint, and wakes its bodies.
    pub fn remove_joint(&mut self, id: JointId) -> Result<(), Error> {
        self.discard_joint(self.joint_slot(id)?);
        Ok(())
    }

    /// Changes a joint's parameters or its kind, and wakes its bodies.
    pub fn update_joint(
        &mut self,
        id: JointId,
        change: impl FnOnce(&mut JointProperties),
    ) -> Result<(), Error> {
        let slot = self.joint_slot(id)?;
        let mut record = self.joints[slot];
        let old = record.properties;
        change(&mut record.properties);
        self.resolve_joint(&mut record)?;
        let (JointRecord { bodies, state, properties: new, .. }, notch) =
            (record, self.ends(&record).angle());
        self.joints.edit(slot, |joint| *joint = record);
        self.rejoin(bodies, old.collide_bodies != new.collide_bodies);
        // Its impulses are still a good start, unless its rows mean something else now.
        let turned_round = matches!((old.kind, new.kind), (JointKind::Ratchet(old), JointKind::Ratchet(new)) if old != new);
        if turned_round || core::mem::discriminant(&old.kind) != core::mem::discriminant(&new.kind)
        {
            self.joint_states.set_active(state, true);
            self.joint_states[state].strain = Strain { notch, ..Strain::default() };
        }
        self.refresh_joint(slot);
        Ok(())
    }

    /// A view of a joint.
    pub fn joint(&self, id: JointId) -> Result<Joint<'_>, Error> {
        Ok(Joint::new(self, self.joint_slot(id)?))
    }

    /// The joint with this key.
    pub fn joint_with_key(&self, key: u64) -> Option<Joint<'_>> {
        self.joint_keys.slot(key).map(|slot| Joint::new(self, slot))
    }

    /// Every joint, in key order.
    #[doc(alias("constraints"))]
    pub fn joints(&self) -> impl ExactSizeIterator<Item = Joint<'_>> {
        self.joints.sorted(|joint| joint.key).into_iter().map(|slot| Joint::new(self, slot))
    }

    pub(crate) fn discard_joint(&mut self, slot: u32) {
        let JointRecord { key, bodies, state, properties, .. } = self.joints[slot];
        for body in bodies {
            let joints = &mut self.bodies.links(body).joints;
            if let Some(place) = joints.iter().rposition(|&joint| joint == slot) {
                joints.swap_remove(place);
            }
        }
        self.joint_states.remove(state);
        self.joint_keys.remove(key);
        self.joints.remove(slot);
        self.rejoin(bodies, !properties.collide_bodies);
    }

    /// Whether a joint keeps two bodies from colliding.
    pub(crate) fn joint_forbids(&self, a: u32, b: u32) -> bool {
        let (joints_a, joints_b) = (&self.bodies[a].joints, &self.bodies[b].joints);
        let mut joints = if joints_a.len() < joints_b.len() { joints_a } else { joints_b }
            .iter()
            .map(|&slot| &self.joints[slot]);
        joints.any(|joint| {
            !joint.properties.collide_bodies && (joint.bodies == [a, b] || joint.bodies == [b, a])
        })
    }

    /// The movers at both ends of each of a body's joints.
    pub(crate) fn jointed_movers(&self, body: u32) -> impl Iterator<Item = u32> {
        self.bodies[body]
            .joints
            .iter()
            .flat_map(|&joint| self.joints[joint].bodies)
            .map(|body| self.bodies[body].mover)
    }

    /// Brings a body's joints into line with its kind and with whether it is awake.
    pub(crate) fn refresh_joints_of(&mut self, body: u32) {
        self.note_jointed(body);
        for index in 0..self.bodies[body].joints.len() {
            self.refresh_joint(self.bodies[body].joints[index]);
        }
    }

    /// Where a joint's anchors are. They are measured from the bodies' origins, so that it does
    /// not matter which of the bodies' shapes have been added yet.
    pub(super) fn ends(&self, joint: &JointRecord) -> Ends {
        let anchors = joint.properties.kind.law().anchors();
        let [a, b] = [0, 1].map(|side| {
            let origin = Body::new(self, joint.bodies[side]).position();
            End::new(Pose { centre: origin, ..self.pose(joint.bodies[side]) }, anchors[side])
        });
        Ends { a, b, notch: Angle::ZERO }
    }

    fn joint_slot(&self, id: JointId) -> Result<u32, Error> {
        self.joints.find(id.0).ok_or(Error::StaleJoint(id))
    }

    fn resolve_joint(&self, joint: &mut JointRecord) -> Result<(), Error> {
        joint.properties.validate()?;
        joint
            .bodies
            .into_iter()
            .try_for_each(|body| joint.check_anchor_on(body, self.bodies[body].properties.kind))?;
        let ends = self.ends(joint);
        joint.properties.kind.law_mut().resolve(&ends);
        // A length that was too long to measure has saturated, and is refused here.
        joint.properties.validate()
    }

    fn refresh_joint(&mut self, slot: u32) {
        let JointRecord { bodies, state, .. } = self.joints[slot];
        let movers = bodies.map(|body| self.bodies[body].mover);
        let active = movers
            .iter()
            .any(|&mover| self.movers[mover].is_dynamic() && self.movers.active().contains(mover));
        self.joint_states[state].movers = movers;
        self.joint_states.set_active(state, active);
        self.local.plan_is_current = false;
    }

    fn note_jointed(&mut self, body: u32) {
        let body = &self.bodies[body];
        self.movers[body.mover].jointed = body.mover != GROUND && !body.joints.is_empty();
    }

    /// Follows a change to the joints between two bodies.
    fn rejoin(&mut self, bodies: [u32; 2], filter_changed: bool) {
        self.local.plan_is_current = false;
        for body in bodies {
            self.note_jointed(body);
            if self.movers[self.bodies[body].mover].is_dynamic() {
                self.wake(self.bodies[body].mover);
            }
        }
        // Every pair of the two has a shape of the body that moves and has fewer shapes.
        let moving =
            bodies.into_iter().filter(|&body| filter_changed && self.bodies[body].mover != GROUND);
        let Some(body) = moving.min_by_key(|&body| self.bodies[body].shapes.len()) else { return };
        for slot in self.contacts_of_shapes(&self.bodies[body].shapes) {
            if self.pairing(self.contacts[slot].sites).is_none() {
                self.break_contact(slot);
            }
        }
        for &shape in &self.bodies[body].shapes {
            self.broad_phase.refresh(self.shapes[shape].site);
        }
    }
}

impl JointRecord {
    /// Refuses an anchor on `body` that is too far out for a body of that `kind`.
    pub fn check_anchor_on(&self, body: u32, kind: BodyKind) -> Result<(), Error> {
        let anchor = self.properties.kind.law().anchors()[usize::from(self.bodies[1] == body)];
        within(
            "an anchor's distance from its body's origin",
            anchor.length(),
            Fx::ZERO..=kind.reach(),
        )
    }
}
