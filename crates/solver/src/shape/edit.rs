//! Adds, removes and changes shapes.

use super::{Hull, Shape, ShapeDef, ShapeRecord};
use crate::broad_phase::{Proxy, Site};
use crate::lanes::PLAIN;
use crate::limits::MAX_OBJECTS;
use crate::narrow_phase::Gap;
use crate::store::{NONE, Record};
use crate::{BodyDef, BodyId, BodyKind, Error, RefusedShape, ShapeId, Space};
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

impl Space {
    /// Adds a shape to a body, whose mass, moment and centre of gravity follow.
    pub fn add_shape(&mut self, body: BodyId, def: ShapeDef) -> Result<ShapeId, Error> {
        let added = self.add_shapes(body, [def]).map_err(|refused| refused.cause)?;
        Ok(added[0])
    }

    /// Adds shapes to a body. If any of them is refused, none is added.
    ///
    /// A moving body's mass is worked out once, so this is far quicker than adding many one by one.
    pub fn add_shapes(
        &mut self,
        body: BodyId,
        shapes: impl IntoIterator<Item = ShapeDef>,
    ) -> Result<Vec<ShapeId>, RefusedShape> {
        let owner = self.body_slot(body).map_err(|cause| RefusedShape { index: 0, cause })?;
        let shapes = self.check_shapes(
            self.bodies[owner].properties.kind,
            &self.bodies[owner].shapes,
            shapes,
        )?;
        Ok(self.attach(body, shapes))
    }

    /// Adds a body with its shapes. If any of them is refused, nothing is added.
    pub fn add_body_with(
        &mut self,
        def: BodyDef,
        shapes: impl IntoIterator<Item = ShapeDef>,
    ) -> Result<BodyId, Error> {
        let shapes =
            self.check_shapes(def.properties.kind, &[], shapes).map_err(|refused| refused.cause)?;
        let body = self.add_body(def)?;
        self.attach(body, shapes);
        Ok(body)
    }

    /// Gives new shapes their keys and their hulls, if they suit a body that has these `siblings`.
    fn check_shapes(
        &self,
        kind: BodyKind,
        siblings: &[u32],
        shapes: impl IntoIterator<Item = ShapeDef>,
    ) -> Result<Vec<(u64, ShapeDef, Hull)>, RefusedShape> {
        let key_of = |&shape: &u32| self.shapes[shape].rank.1;
        let mut keys = BTreeSet::new();
        let mut check = |mut def: ShapeDef| {
            kind.check_shape_count(siblings.len() + keys.len() + 1)?;
            if self.shapes.len() + keys.len() >= MAX_OBJECTS as usize {
                return Err(Error::TooMany { what: ShapeRecord::NAME, limit: MAX_OBJECTS.into() });
            }
            let key = def.key_after(keys.last().copied().max(siblings.last().map(key_of)))?;
            if !keys.insert(key) || siblings.binary_search_by_key(&key, key_of).is_ok() {
                return Err(Error::RepeatedKey(key));
            }
            let hull = def.hull(kind)?;
            Ok((key, def.key(key), hull))
        };
        let shapes = shapes.into_iter().enumerate();
        shapes
            .map(|(index, def)| check(def).map_err(|cause| RefusedShape { index, cause }))
            .collect()
    }

    fn attach(&mut self, body: BodyId, shapes: Vec<(u64, ShapeDef, Hull)>) -> Vec<ShapeId> {
        let owner = body.0.slot;
        let attach = |(key, def, hull)| {
            let (Ok(place) | Err(place)) = self.place_among_siblings(owner, key);
            let (rank, site) = ((self.bodies[owner].key, key), Site::moving(NONE));
            let handle = self.shapes.insert(ShapeRecord { rank, body, site, hull, def });
            self.bodies.links(owner).shapes.insert(place, handle.slot);
            self.lodge(handle.slot);
            ShapeId(handle)
        };
        let added = shapes.into_iter().map(attach).collect();
        self.refresh_body(owner);
        added
    }

    /// Removes a shape. What it touched wakes, and gets a separate event on the next tick.
    pub fn remove_shape(&mut self, id: ShapeId) -> Result<(), Error> {
        let slot = self.shape_slot(id)?;
        let (owner, key) = (self.shapes[slot].body.0.slot, self.shapes[slot].rank.1);
        self.wake(self.bodies[owner].mover);
        if let Ok(place) = self.place_among_siblings(owner, key) {
            self.bodies.links(owner).shapes.remove(place);
        }
        self.discard_shape(slot);
        self.refresh_body(owner);
        Ok(())
    }

    /// Changes anything about a shape but its key. Its contacts go on where they still can.
    ///
    /// A change of `collision_type`, `sensor` or `one_way` ends them, and they begin afresh. So
    /// the handler that was told of a begin is always the one that is told of its separate.
    pub fn update_shape(
        &mut self,
        id: ShapeId,
        change: impl FnOnce(&mut ShapeDef),
    ) -> Result<(), Error> {
        let slot = self.shape_slot(id)?;
        let ShapeRecord { rank: (_, key), body, ref def, .. } = self.shapes[slot];
        let mut def = def.clone();
        change(&mut def);
        let hull = def.hull(self.bodies[body.0.slot].properties.kind)?;
        let record = ShapeRecord { hull, def: def.key(key), ..self.shapes[slot] };
        self.wake(self.bodies[body.0.slot].mover);
        let role = |def: &ShapeDef| (def.collision_type, def.sensor, def.one_way);
        if role(&record.def) != role(&self.shapes[slot].def) {
            self.break_contacts_of(slot);
        }
        self.relodge(&[slot], |space| space.shapes.edit(slot, |shape| *shape = record));
        self.refresh_body(body.0.slot);
        Ok(())
    }

    /// A view of a shape.
    pub fn shape(&self, id: ShapeId) -> Result<Shape<'_>, Error> {
        Ok(Shape::new(self, self.shape_slot(id)?))
    }

    /// Every shape, in the order of its body's key and then its own.
    pub fn shapes(&self) -> impl Iterator<Item = Shape<'_>> {
        self.bodies().flat_map(|body| body.shapes())
    }

    fn shape_slot(&self, id: ShapeId) -> Result<u32, Error> {
        self.shapes.find(id.0).ok_or(Error::StaleShape(id))
    }

    pub(crate) fn place_among_siblings(&self, owner: u32, key: u64) -> Result<usize, usize> {
        self.bodies[owner].shapes.binary_search_by_key(&key, |&shape| self.shapes[shape].rank.1)
    }

    /// Removes a shape that its body no longer lists.
    pub(crate) fn discard_shape(&mut self, slot: u32) {
        self.break_contacts_of(slot);
        self.dislodge(slot);
        self.shapes.remove(slot);
    }

    fn break_contacts_of(&mut self, slot: u32) {
        for contact in self.contacts_of_shapes(&[slot]) {
            self.break_contact(contact);
        }
    }

    /// Takes shapes out of the broad phase while `change` alters them, then puts them back with
    /// their contacts.
    pub(crate) fn relodge(&mut self, shapes: &[u32], change: impl FnOnce(&mut Self)) {
        let lifted: Vec<_> = self
            .contacts_of_shapes(shapes)
            .into_iter()
            .map(|slot| self.lift_contact(slot))
            .collect();
        shapes.iter().rev().for_each(|&slot| self.dislodge(slot));
        change(self);
        shapes.iter().for_each(|&slot| self.lodge(slot));
        lifted.into_iter().for_each(|contact| self.lower_contact(contact));
    }

    /// Brings a body's proxies and contacts up to date after a change between steps.
    pub(crate) fn place_shapes(&mut self, body: u32) {
        for index in 0..self.bodies[body].shapes.len() {
            let slot = self.bodies[body].shapes[index];
            let site = self.shapes[slot].site;
            self.broad_phase.replace(site, self.proxy(slot), &self.units);
            self.wake_around(site);
        }
        self.outdate_contacts(body);
    }

    fn lodge(&mut self, slot: u32) {
        let proxy = self.proxy(slot);
        let site = self.broad_phase.insert(proxy, &mut self.movers[proxy.mover], &self.units);
        self.shapes.links(slot).site = site;
        self.wake_around(site);
    }

    fn dislodge(&mut self, slot: u32) {
        self.withdraw(slot);
        let site = self.shapes[slot].site;
        let mover = self.broad_phase[site].mover;
        self.broad_phase.remove(site, &mut self.movers[mover]);
    }

    fn proxy(&self, slot: u32) -> Proxy {
        let shape = &self.shapes[slot];
        let mover = self.bodies[shape.body.0.slot].mover;
        let mut proxy = Proxy::new(slot, mover, shape, self.movers[mover].inertia.centre);
        proxy.place(PLAIN, &self.pose(shape.body.0.slot), &shape.hull.corners);
        proxy
    }

    /// Wakes the sleepers that a shape has been put against, where the next step would not: a
    /// static shape finds no pairs of its own, and a kinematic one at rest wakes nothing.
    fn wake_around(&mut self, site: Site) {
        let disturbs = match self.bodies[self.shape_at(site).body.0.slot].properties.kind {
            BodyKind::Dynamic => false,
            BodyKind::Kinematic => !self.shape_at(site).def.sensor,
            BodyKind::Static => true,
        };
        if disturbs {
            self.wake_touching(site);
        }
    }

    /// Wakes the sleepers that may rest on a shape that is about to go. One that was put to sleep
    /// before its first step has no contact to follow.
    pub(crate) fn withdraw(&mut self, slot: u32) {
        if !self.shapes[slot].def.sensor {
            self.wake_touching(self.shapes[slot].site);
        }
    }

    fn wake_touching(&mut self, site: Site) {
        if self.movers.active().len() + 1 == self.movers.len() {
            return;
        }
        let mut touched = Vec::new();
        self.broad_phase.moving.each_near(self.backend, self.broad_phase[site].swept, |index| {
            let other = Site::moving(index);
            let touches = || {
                Gap::between(&self.placed(other), &self.placed(site), 0).separation
                    <= self.units.touch
            };
            let near = self.broad_phase[other].bounds.overlaps(self.broad_phase[site].swept);
            if near
                && !self.broad_phase[other].awake
                && self.pairing([other, site]).is_some()
                && touches()
            {
                touched.push(self.broad_phase[other].mover);
            }
        });
        touched.into_iter().for_each(|mover| self.wake(mover));
    }
}
