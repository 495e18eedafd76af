//! What changes between steps do to contacts.

use super::{Contact, Fit, Mode, OVERFLOW};
use crate::{Event, Space};

/// A contact that is set aside while one of its shapes is changed.
pub(crate) struct Lifted {
    shapes: [u32; 2],
    contact: Contact,
}

impl Space {
    /// Ends a contact between steps. What it held wakes.
    pub(crate) fn break_contact(&mut self, slot: u32) {
        let Contact { mode, movers, .. } = self.contacts[slot];
        for mover in movers {
            if mode == Mode::Solid && self.movers[mover].is_dynamic() {
                self.wake(mover);
            }
        }
        let event = self.end_contact(slot, true);
        self.pending.push(event);
    }

    /// Makes an active contact push nothing until it parts.
    pub(crate) fn ignore_contact(&mut self, slot: u32) {
        self.toggle_colour(slot);
        let contact = &mut self.contacts[slot];
        contact.skip();
        (contact.mode, contact.colour, contact.skipped) = (Mode::Ignored, OVERFLOW, false);
    }

    /// Has the manifolds of a body's contacts built again. They must be active.
    pub(crate) fn outdate_contacts(&mut self, body: u32) {
        for index in 0..self.bodies[body].shapes.len() {
            let mut links = self.links_of(self.shapes[self.bodies[body].shapes[index]].site);
            while let Some((slot, _)) = links.next(&self.contacts) {
                self.contacts[slot].fit = Fit::Outdated;
                self.derive_contact(slot);
                self.set_grip(slot, &self.contacts[slot].grip());
            }
        }
    }

    /// Sets a contact aside, without an event. Both its bodies wake.
    pub(crate) fn lift_contact(&mut self, slot: u32) -> Lifted {
        self.contacts[slot].movers.into_iter().for_each(|mover| self.wake(mover));
        let contact = self.contacts[slot];
        self.unlink_contact(slot);
        Lifted { shapes: contact.sites.map(|site| self.broad_phase[site].shape), contact }
    }

    /// Puts a contact back, or ends it if its shapes may no longer touch.
    pub(crate) fn lower_contact(&mut self, Lifted { shapes, contact }: Lifted) {
        let old = shapes.map(|shape| self.shapes[shape].site);
        let Some(sites) = self.pairing(old) else {
            let [a, b] = shapes.map(|shape| self.party(shape));
            return self.pending.push(Event::Separate { a, b, removed: true });
        };
        let slot = self.link_contact(sites);
        if contact.mode == Mode::Ignored {
            self.contacts[slot].mode = Mode::Ignored;
        }
        let mut grip = if sites == old { contact.grip() } else { self.contacts[slot].grip() };
        match self.contacts[slot].mode {
            Mode::Solid => self.choose_colour(slot),
            _ => grip.impulses = [0; 3],
        }
        self.set_grip(slot, &grip);
    }
}
