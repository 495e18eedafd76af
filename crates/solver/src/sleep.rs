//! Sleep, by group: the dynamic bodies that solid contacts and joints connect.
//!
//! Groups are not stored. A sleeping body keeps its contacts, and waking follows them.

use crate::Space;
use crate::body::{GROUND, Motion};
use crate::contact::Mode;
use crate::handler::Listener;
use crate::lanes::PLAIN;
use crate::narrow_phase::Step;
use crate::solve::Scratch;
use alloc::vec::Vec;

impl Space {
    /// Wakes a moving body with its group, and restarts its idle time.
    #[inline]
    pub(crate) fn wake(&mut self, mover: u32) {
        if self.movers.active().contains(mover) {
            self.movers[mover].motion.idle_ticks = 0;
        } else if mover != GROUND {
            self.set_group_awake(mover, true);
        }
    }

    /// Wakes a body and, if it is not dynamic, whatever touches it or is joined to it.
    pub(crate) fn disturb(&mut self, body: u32) {
        let mover = self.bodies[body].mover;
        self.wake(mover);
        if !self.movers[mover].is_dynamic() {
            let contacts = self.contacts_of_shapes(&self.bodies[body].shapes);
            let touching = contacts.into_iter().flat_map(|slot| self.contacts[slot].movers);
            let neighbours: Vec<u32> = touching.chain(self.jointed_movers(body)).collect();
            neighbours.into_iter().for_each(|mover| self.wake(mover));
        }
    }

    /// Stops a moving body and its group, and puts them to sleep.
    pub(crate) fn sleep_group(&mut self, mover: u32) {
        if self.movers.active().contains(mover) {
            self.set_group_awake(mover, false);
        }
    }

    /// Wakes the groups that this tick has disturbed, and gives their bodies rows in the solver.
    pub(crate) fn wake_disturbed(&mut self, listener: &mut Listener, scratch: &mut Scratch) {
        while let Some(mover) = scratch.to_wake.pop() {
            if self.movers[mover].is_dynamic() && !self.movers.active().contains(mover) {
                self.set_group_awake(mover, true);
                scratch.turns.append(&mut self.local.group);
            }
        }
        scratch.turns.sort_unstable_by_key(|&mover| self.movers[mover].key);
        for index in 0..scratch.turns.len() {
            let steered = self.steer(listener, scratch.turns[index]);
            self.enlist(scratch.turns[index], steered, scratch);
        }
        scratch.turns.clear();
    }

    /// Puts to sleep each group whose bodies have all been idle for long enough.
    pub(crate) fn sleep_idle_groups(&mut self, scratch: &mut Scratch) {
        if !core::mem::take(&mut scratch.drowsy) {
            return;
        }
        // A union-find over the solver's rows. Row 0 stands for "not idle".
        let parents = &mut scratch.parents;
        parents.clear();
        parents.resize(scratch.bodies.len(), 0);
        for mover in scratch.bodies.movers().iter().map(|&slot| &self.movers[slot]) {
            let idle = Some(mover.motion.idle_ticks) == self.units.sleep_ticks;
            parents[mover.row as usize] = if idle { mover.row } else { 0 };
        }
        let solid = self
            .batches
            .awake()
            .map(|slot| &self.contacts[slot])
            .filter(|contact| contact.mode == Mode::Solid);
        let joints = self.joint_states.active().iter().map(|slot| self.joint_states[slot].movers);
        for ends in solid.map(|contact| contact.movers).chain(joints) {
            let [a, b] = ends.map(|slot| &self.movers[slot]);
            if (a.is_dynamic() || a.is_driving()) && (b.is_dynamic() || b.is_driving()) {
                let [a, b] = [a.row, b.row].map(|row| root(parents, row));
                parents[a.max(b) as usize] = a.min(b);
            }
        }
        for &slot in scratch.bodies.movers() {
            if root(parents, self.movers[slot].row) != 0 {
                self.sleep_group(slot);
            }
        }
    }

    /// Wakes or stops a group that is in the other state, and leaves its movers in `self.local.group`.
    fn set_group_awake(&mut self, first: u32, awake: bool) {
        let mut group = core::mem::take(&mut self.local.group);
        group.clear();
        self.set_awake(first, awake);
        group.push(first);
        let mut next = 0;
        while let Some(&slot) = group.get(next) {
            next += 1;
            let first_new = group.len();
            self.pass_on(slot, &mut group);
            let mut kept = first_new;
            for index in first_new..group.len() {
                let other = group[index];
                let connected = self.movers[slot].is_dynamic() && self.movers[other].is_dynamic();
                if connected && self.movers.active().contains(other) != awake {
                    self.set_awake(other, awake);
                    group[kept] = other;
                    kept += 1;
                }
            }
            group.truncate(kept);
        }
        self.local.group = group;
    }

    /// Brings a body's contacts and joints into line with it, and lists the bodies that they hold.
    fn pass_on(&mut self, slot: u32, held: &mut Vec<u32>) {
        let body = self.movers[slot].body;
        for index in 0..self.bodies[body].shapes.len() {
            let mut links = self.links_of(self.shapes[self.bodies[body].shapes[index]].site);
            while let Some((contact, _)) = links.next(&self.contacts) {
                self.pass_to_contact(contact);
                if self.contacts[contact].mode == Mode::Solid {
                    held.extend(self.contacts[contact].movers);
                }
            }
        }
        self.refresh_joints_of(body);
        held.extend(self.jointed_movers(body));
    }

    /// A contact that wakes forgets the tick in which it fell asleep.
    fn pass_to_contact(&mut self, slot: u32) {
        let was_asleep = self.contact_is_asleep(slot);
        self.reseat(slot);
        if was_asleep && !self.contact_is_asleep(slot) {
            let contact = &mut self.contacts[slot];
            (contact.first, contact.skipped) = (false, false);
            self.reseat(slot);
        }
    }

    /// Wakes or stops one body alone.
    pub(crate) fn set_awake(&mut self, slot: u32, awake: bool) {
        if awake {
            self.movers.set_active(slot, true);
            self.movers[slot].motion.idle_ticks = 0;
        } else {
            let mover = &mut self.movers[slot];
            mover.motion = Motion { idle_ticks: Motion::ASLEEP, ..mover.motion.stopped() };
            mover.row = 0;
            mover.predict(PLAIN, Step::default());
            self.movers.set_active(slot, false);
        }
        self.broad_phase.set_awake(&self.movers[slot], awake, &self.units);
    }
}

fn root(parents: &mut [u32], mut row: u32) -> u32 {
    while parents[row as usize] != row {
        parents[row as usize] = parents[parents[row as usize] as usize];
        row = parents[row as usize];
    }
    row
}
