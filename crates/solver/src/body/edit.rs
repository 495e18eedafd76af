//! Adds, removes and changes bodies.

use super::Drive;
use super::{
    Body, BodyDef, BodyKind, BodyMut, BodyProperties, BodyRecord, GROUND, Inertia, Motion, Mover,
    Pose, inside_world,
};
use crate::shape::Hull;
use crate::{BodyId, Error, Space, limits};
use alloc::vec::Vec;
use fixmunk_math::{Angle, Rot, Vec2};

impl Space {
    /// Adds a body, with no shapes yet.
    pub fn add_body(&mut self, def: BodyDef) -> Result<BodyId, Error> {
        def.validate()?;
        let (key, slot) = (self.body_keys.choose(def.key)?, self.bodies.vacancy()?);
        let (shapes, joints) = Default::default();
        let mut record = BodyRecord {
            key,
            properties: def.properties,
            position: def.position,
            angle: def.angle,
            mover: GROUND,
            shapes,
            joints,
        };
        if def.properties.kind != BodyKind::Static {
            let motion = Motion { velocity: def.velocity, spin: def.spin, ..Motion::default() };
            record.mover = self.movers.insert(record.lift(slot, motion));
        }
        let id = BodyId(self.bodies.insert(record));
        self.body_keys.insert(key, slot);
        self.refresh_body(slot);
        Ok(id)
    }

    /// Removes a body with its shapes and joints. What it touched wakes, and gets a separate event
    /// on the next tick.
    pub fn remove_body(&mut self, id: BodyId) -> Result<(), Error> {
        let slot = self.body_slot(id)?;
        self.wake(self.bodies[slot].mover);
        // In key order, since the order decides the handles of later joints.
        let mut joints = self.bodies[slot].joints.clone();
        joints.sort_unstable_by_key(|&joint| self.joints[joint].key);
        self.bodies.links(slot).joints.clone_from(&joints);
        joints.into_iter().rev().for_each(|joint| self.discard_joint(joint));
        for shape in core::mem::take(&mut self.bodies.links(slot).shapes).into_iter().rev() {
            self.discard_shape(shape);
        }
        let &BodyRecord { key, mover, .. } = &self.bodies[slot];
        if mover != GROUND {
            self.movers.remove(mover);
        }
        self.body_keys.remove(key);
        self.bodies.remove(slot);
        Ok(())
    }

    /// Changes a body's properties, its kind included, and wakes it. Its origin stays where it is.
    ///
    /// As in Chipmunk, a body that is made kinematic or static stops.
    pub fn update_body(
        &mut self,
        id: BodyId,
        change: impl FnOnce(&mut BodyProperties),
    ) -> Result<(), Error> {
        let slot = self.body_slot(id)?;
        let mut properties = self.bodies[slot].properties;
        change(&mut properties);
        properties.validate()?;
        if properties.kind == self.bodies[slot].properties.kind {
            self.bodies.edit(slot, |body| body.properties = properties);
            self.refresh_body(slot);
            return Ok(());
        }
        self.check_fits_kind(slot, properties.kind)?;
        self.disturb(slot);
        let shapes = self.bodies[slot].shapes.to_vec();
        self.relodge(&shapes, |space| space.change_kind(slot, properties));
        self.refresh_body(slot);
        self.refresh_joints_of(slot);
        Ok(())
    }

    /// A view of a body.
    pub fn body(&self, id: BodyId) -> Result<Body<'_>, Error> {
        Ok(Body::new(self, self.body_slot(id)?))
    }

    /// A handle through which to move or push a body.
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>, Error> {
        Ok(BodyMut { slot: self.body_slot(id)?, space: self })
    }

    /// The body with this key.
    pub fn body_with_key(&self, key: u64) -> Option<Body<'_>> {
        self.body_keys.slot(key).map(|slot| Body::new(self, slot))
    }

    /// Whether a body has this key. It is quicker than [`Self::body_with_key`].
    #[inline]
    pub fn has_body_with_key(&self, key: u64) -> bool {
        self.body_keys.slot(key).is_some()
    }

    /// Every body, in key order.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = Body<'_>> {
        self.bodies.sorted(|body| body.key).into_iter().map(|slot| Body::new(self, slot))
    }

    /// Every body that is neither static nor asleep, in key order.
    pub fn awake_bodies(&self) -> impl ExactSizeIterator<Item = Body<'_>> {
        let mut movers: Vec<_> =
            self.movers.active().iter().map(|slot| &self.movers[slot]).collect();
        movers.sort_unstable_by_key(|mover| mover.key);
        movers.into_iter().map(|mover| Body::new(self, mover.body))
    }

    pub(crate) fn body_slot(&self, id: BodyId) -> Result<u32, Error> {
        self.bodies.find(id.0).ok_or(Error::StaleBody(id))
    }

    /// The pose of a body's centre of gravity, which for a static body is its origin.
    pub(crate) fn pose(&self, slot: u32) -> Pose {
        match &self.bodies[slot] {
            &BodyRecord { mover: GROUND, position, angle, .. } => {
                Pose { centre: position, angle, rot: Rot::from_angle(angle) }
            }
            body => self.movers[body.mover].pose(),
        }
    }

    /// Wakes a moving body and works out again all that depends on its properties or its shapes.
    pub(crate) fn refresh_body(&mut self, slot: u32) {
        let index = self.bodies[slot].mover;
        if index == GROUND {
            return;
        }
        self.wake(index);
        let (body, mover) = (&self.bodies[slot], &mut self.movers[index]);
        let origin = mover.origin();
        mover.kind = body.properties.kind;
        mover.inertia = Inertia::new(
            &body.properties,
            body.shapes.iter().map(|&shape| &self.shapes[shape]),
            &self.units,
        );
        mover.drive = Drive::new(&body.properties, mover.inertia.mass, &self.settings, &self.units);
        mover.set_origin(origin);
        mover.compound = body.shapes.len() > 1;
        self.local.plan_is_current &= !mover.jointed;
        self.place_shapes(slot);
    }

    /// Puts a body somewhere else at once.
    pub(super) fn teleport(&mut self, slot: u32, origin: Vec2, angle: Angle) -> Result<(), Error> {
        inside_world(origin)?;
        for index in 0..self.bodies[slot].shapes.len() {
            self.withdraw(self.bodies[slot].shapes[index]);
        }
        self.disturb(slot);
        self.local.plan_is_current &= self.bodies[slot].joints.is_empty();
        match self.bodies[slot].mover {
            GROUND => self.bodies.edit(slot, |body| (body.position, body.angle) = (origin, angle)),
            index => {
                let mover = &mut self.movers[index];
                (mover.motion.angle, mover.rot) = (angle, Rot::from_angle(angle));
                mover.motion.travel_rest = [0; 3];
                mover.set_origin(origin);
            }
        }
        self.place_shapes(slot);
        Ok(())
    }

    fn check_fits_kind(&self, slot: u32, kind: BodyKind) -> Result<(), Error> {
        let body = &self.bodies[slot];
        if kind == BodyKind::Static {
            return inside_world(Body::new(self, slot).position());
        }
        kind.check_shape_count(body.shapes.len())?;
        for shape in body.shapes.iter().map(|&shape| &self.shapes[shape].def) {
            Hull::check_reach(&shape.geometry, shape.radius, kind.reach())?;
        }
        body.joints.iter().try_for_each(|&joint| self.joints[joint].check_anchor_on(slot, kind))
    }

    /// Gives a body a mover, or takes it away, as its new kind needs. Its shapes must be dislodged.
    fn change_kind(&mut self, slot: u32, properties: BodyProperties) {
        self.bodies.edit(slot, |body| {
            body.properties = properties;
            if body.mover == GROUND {
                body.mover = self.movers.insert(body.lift(slot, Motion::default()));
            }
            let mover = &mut self.movers[body.mover];
            mover.kind = properties.kind;
            if properties.kind != BodyKind::Dynamic {
                mover.motion = mover.motion.stopped();
            }
            if properties.kind == BodyKind::Static {
                (body.position, body.angle) = (mover.origin(), mover.motion.angle);
                self.movers.remove(core::mem::replace(&mut body.mover, GROUND));
            }
        });
    }
}

impl BodyRecord {
    /// Moves its pose out of the record, into a new mover.
    fn lift(&mut self, slot: u32, motion: Motion) -> Mover {
        let (position, angle) =
            (core::mem::take(&mut self.position), core::mem::take(&mut self.angle));
        Mover::new(self.key, slot, Motion { position, angle, ..motion })
    }
}

impl Motion {
    /// At rest in the same place.
    pub fn stopped(self) -> Self {
        let Self { position, angle, at_edge, .. } = self;
        Self { position, angle, at_edge, ..Self::default() }
    }
}

impl BodyKind {
    /// How far the shapes and anchors of such a body may be from its origin.
    pub(crate) fn reach(self) -> fixmunk_math::Fx {
        if self == Self::Static { limits::STATIC_REACH } else { limits::MOVING_REACH }
    }

    pub(crate) fn check_shape_count(self, count: usize) -> Result<(), Error> {
        let limit = limits::MAX_SHAPES_ON_MOVING_BODY;
        if self == Self::Static || count <= limit {
            return Ok(());
        }
        Err(Error::TooMany { what: "shapes on a body that is not static", limit: limit as u64 })
    }
}
