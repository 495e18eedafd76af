//! What changes between steps do to contacts.

use super::rows::Rows;
use super::{Bearing, Contact, Fit, Grip, Mode, OVERFLOW};
use crate::{Event, Space};

/// A contact that is set aside while one of its shapes is changed.
pub(crate) struct Lifted {
    shapes: [u32; 2],
    mode: Mode,
    grip: Grip,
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
        self.skip_contact(slot);
        let contact = &mut self.contacts[slot];
        (contact.mode, contact.colour, contact.skipped) = (Mode::Ignored, OVERFLOW, false);
        self.reseat(slot);
    }

    /// Leaves a contact out of this tick. The kernel will not follow its gaps, so they last no longer.
    pub(crate) fn skip_contact(&mut self, slot: u32) {
        let contact = &mut self.contacts[slot];
        (contact.skipped, contact.fit) = (true, Fit::Brief);
        let (batch, lane) = self.batches.at_mut(contact.seat);
        let Rows { first, second, tangent, total: [normal, friction], .. } = &mut batch.lanes.rows;
        for column in [
            &mut first.row.impulse,
            &mut second.row.impulse,
            &mut tangent.impulse,
            normal,
            friction,
        ] {
            column[lane] = 0;
        }
        self.reseat(slot);
    }

    /// Has the manifolds of a body's contacts built again. They must be active.
    pub(crate) fn outdate_contacts(&mut self, body: u32) {
        for index in 0..self.bodies[body].shapes.len() {
            let mut links = self.links_of(self.shapes[self.bodies[body].shapes[index]].site);
            while let Some((slot, _)) = links.next(&self.contacts) {
                self.contacts[slot].fit = Fit::Outdated;
                self.derive_contact(slot);
                self.set_grip(slot, self.bearing(slot), &self.grip(slot));
                self.reseat(slot);
            }
        }
    }

    /// Sets a contact aside, without an event. Both its bodies wake.
    pub(crate) fn lift_contact(&mut self, slot: u32) -> Lifted {
        self.contacts[slot].movers.into_iter().for_each(|mover| self.wake(mover));
        let (Contact { sites, mode, .. }, grip) = (self.contacts[slot], self.grip(slot));
        self.unlink_contact(slot);
        Lifted { shapes: sites.map(|site| self.broad_phase[site].shape), mode, grip }
    }

    /// Puts a contact back, or ends it if its shapes may no longer touch.
    pub(crate) fn lower_contact(&mut self, Lifted { shapes, mode, grip }: Lifted) {
        let old = shapes.map(|shape| self.shapes[shape].site);
        let Some(sites) = self.pairing(old) else {
            let [a, b] = shapes.map(|shape| self.party(shape));
            return self.pending.push(Event::Separate { a, b, removed: true });
        };
        let slot = self.link_contact(sites);
        if mode == Mode::Ignored {
            self.contacts[slot].mode = Mode::Ignored;
        }
        let mut grip = if sites == old { grip } else { self.grip(slot) };
        match self.contacts[slot].mode {
            Mode::Solid => self.choose_colour(slot),
            _ => grip.impulses = [0; 3],
        }
        self.set_grip(slot, Bearing::default(), &grip);
        self.reseat(slot);
    }
}
