//! Keeps each contact's seat true to it. Whatever changes a contact ends with [`Space::reseat`].

use super::batch::{Columns, Seated};
use super::batches::{ASLEEP, IDLE, SERIAL, lists_of, resting_address};
use super::{Contact, Fit, Mode, OVERFLOW};
use crate::Space;
use crate::body::GROUND;
use crate::lanes::{Addresses, BATCH};
use crate::macros::both;
use alloc::vec::Vec;
use fixmunk_math::Digest;

impl Space {
    /// Moves a contact to the list that it now belongs in, and renews what its lane says of it.
    pub(crate) fn reseat(&mut self, slot: u32) {
        let (old, new) = (self.list_of(slot), self.list_for(&self.contacts[slot]));
        if old != new {
            let contact = self.unseat(slot);
            self.contacts[slot].seat = self.batches.insert(new, contact);
        } else if new == ASLEEP {
            return;
        }
        let contact = &self.contacts[slot];
        let rows = both!(side => self.movers[contact.movers[side]].row);
        // The stance of a body that has no row is not among those that the lanes read.
        let has_rows = (rows[0] != 0) & ((rows[1] != 0) | (contact.movers[1] == GROUND));
        let is_plain = has_rows & (contact.fit == Fit::Lasting) & !contact.first & !contact.skipped;
        let flags = [contact.mode as u8, contact.fit as u8, contact.colour, contact.skipped.into()];
        let digest =
            Digest::resume(contact.manifold_digest).stir(u32::from_le_bytes(flags).into()).finish();

        let resting = resting_address(contact.seat / BATCH as u32);
        let (batch, lane) = self.batches.at_mut(contact.seat);
        batch.lanes.leeway[lane] =
            if is_plain { contact.tolerance(&self.units) as i32 } else { -1 };
        batch.lanes.bodies.set(lane, both!(side => Addresses::of(rows[side]).max(resting)));
        batch.lanes.digest.set(lane, [digest as i32, (digest >> 32) as i32]);
        batch.two_points |= contact.two_points;
        if new == ASLEEP {
            let digest = batch.digest(lane);
            self.batches.asleep_digest = self.batches.asleep_digest.wrapping_add(digest);
        }
    }

    pub(crate) fn contact_is_asleep(&self, slot: u32) -> bool {
        self.list_of(slot) == ASLEEP
    }

    /// Takes a contact out of its batch.
    pub(super) fn unseat(&mut self, slot: u32) -> Seated<i32> {
        let seat = self.contacts[slot].seat;
        let (batch, lane) = self.batches.at(seat);
        if batch.list == ASLEEP {
            self.batches.asleep_digest =
                self.batches.asleep_digest.wrapping_sub(batch.digest(lane));
        }
        let (contact, moved) = self.batches.remove(seat);
        self.contacts[moved].seat = seat;
        let has_two = self.contacts[moved].two_points;
        self.batches.at_mut(seat).0.two_points |= has_two;
        contact
    }

    /// Looks up each contact's bodies again, if any body has a new row.
    pub(super) fn readdress_contacts(&mut self) {
        if !core::mem::take(&mut self.rows_changed) {
            return;
        }
        self.batches.each_before_mut(ASLEEP, |index, batch| {
            for (addresses, movers) in batch.lanes.bodies.iter_mut().zip(&batch.lanes.movers) {
                for (address, &mover) in addresses.iter_mut().zip(movers) {
                    *address =
                        Addresses::of(self.movers[mover as u32].row).max(resting_address(index));
                }
            }
        });
    }

    /// Puts the contacts that are to be solved in their order. `slots` is only a buffer.
    pub(crate) fn line_up_contacts(&mut self, slots: &mut Vec<u32>) {
        self.readdress_contacts();
        self.batches.each_before(SERIAL + 1, |_, batch| slots.extend(batch.slots()));
        self.sort_contacts(slots);
        self.batches.line_up();
        for (turn, slot) in (0..).zip(slots.drain(..)) {
            self.swap_seats(self.contacts[slot].seat, self.batches.seat_of(turn));
        }
    }

    /// Swaps two contacts of a list that is lined up.
    fn swap_seats(&mut self, first: u32, second: u32) {
        if first == second {
            return;
        }
        let mut carried = Seated::default();
        for (seat, is_final) in [(first, false), (second, true), (first, true)] {
            let (batch, lane) = self.batches.at_mut(seat);
            if is_final {
                let contact = &mut self.contacts[carried.slot as u32];
                contact.seat = seat;
                batch.two_points |= contact.two_points;
                batch.elastic |= carried.elasticity != 0;
            }
            batch.lanes.swap(lane, &mut carried);
        }
    }

    fn list_of(&self, slot: u32) -> usize {
        self.batches.at(self.contacts[slot].seat).0.list
    }

    fn list_for(&self, contact: &Contact) -> usize {
        let [a, b] = both!(side => self.movers.active().contains(contact.movers[side]));
        // Two dynamic bodies wake together, but one may sleep on a kinematic body that is at rest.
        let is_moving = a || b && self.movers[contact.movers[1]].is_dynamic();
        if !(a | b) {
            ASLEEP
        } else if contact.mode != Mode::Solid
            || contact.skipped
            || contact.fit == Fit::Outdated
            || !is_moving
        {
            IDLE
        } else if contact.long_armed || contact.colour == OVERFLOW {
            SERIAL
        } else {
            // A small colour stays in one batch, whatever its contacts are.
            let [any, lean] = lists_of(contact.colour);
            let (old, counts) = (self.batches.at(contact.seat).0.list, &self.batches.counts);
            let fits = counts[any] + u32::from(old != any) <= BATCH as u32;
            let is_small = fits & (old != lean || counts[lean] < BATCH as u32 / 2);
            if contact.two_points | is_small { any } else { lean }
        }
    }
}
