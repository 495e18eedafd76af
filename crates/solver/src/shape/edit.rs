//! Adds, removes and changes shapes.

use super::{Shape, ShapeDef, ShapeRecord};
use crate::broad_phase::{Proxy, Site};
use crate::lanes::PLAIN;
use crate::limits::MAX_OBJECTS;
use crate::narrow_phase::Gap;
use crate::store::{NONE, Record};
use crate::{BodyDef, BodyId, BodyKind, Error, ShapeId, Space};
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

impl Space {
    /// Adds a shape to a body, whose mass, moment and centre of gravity follow.
    pub fn add_shape(&mut self, body: BodyId, def: ShapeDef) -> Result<ShapeId, Error> {
        let owner = self.body_slot(body)?;
        let siblings = &self.bodies[owner].shapes;
        self.bodies[owner].properties.kind.check_shape_count(siblings.len() + 1)?;
        let largest = siblings.last().map(|&shape| self.shapes[shape].rank.1);
        let key = def.key_after(largest)?;
        let place = self.place_among_siblings(owner, key).err().ok_or(Error::RepeatedKey(key))?;
        let (record, slot) = (self.shape_record(body, key, def)?, self.shapes.vacancy()?);
        let id = ShapeId(self.shapes.insert(record));
        self.bodies.links(owner).shapes.insert(place, slot);
        self.lodge(slot);
        self.refresh_body(owner);
        Ok(id)
    }

    /// Adds a body with its shapes. If any of them is refused, nothing is added.
    pub fn add_body_with(
        &mut self,
        def: BodyDef,
        shapes: impl IntoIterator<Item = ShapeDef>,
    ) -> Result<BodyId, Error> {
        let (mut shapes, kind): (Vec<_>, _) = (shapes.into_iter().collect(), def.properties.kind);
        kind.check_shape_count(shapes.len())?;
        if self.shapes.len() + shapes.len() > MAX_OBJECTS as usize {
            return Err(Error::TooMany { what: ShapeRecord::NAME, limit: MAX_OBJECTS.into() });
        }
        let mut keys = BTreeSet::new();
        for shape in &mut shapes {
            shape.hull(kind)?;
            let key = shape.key_after(keys.last().copied())?;
            keys.insert(key).then_some(()).ok_or(Error::RepeatedKey(key))?;
        }
        let body = self.add_body(def)?;
        shapes.into_iter().try_for_each(|shape| self.add_shape(body, shape).map(drop))?;
        Ok(body)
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
        let record = self.shape_record(body, key, def)?;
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

    /// Checks a definition, and makes a record of it that is not yet seated.
    fn shape_record(
        &self,
        body: BodyId,
        key: u64,
        mut def: ShapeDef,
    ) -> Result<ShapeRecord, Error> {
        def.key = Some(key);
        let owner = &self.bodies[body.0.slot];
        let hull = def.hull(owner.properties.kind)?;
        Ok(ShapeRecord { rank: (owner.key, key), body, site: Site::moving(NONE), hull, def })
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
        let mut proxy =
            Proxy::new(slot, mover, &shape.hull, self.movers[mover].inertia.centre, &self.units);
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
