//! Keeps the contacts: each shape's list of them, and their colours.

use super::batch::{Columns, Seated};
use super::batches::IDLE;
use super::{COLOURS, Contact, Fit, Frame, Material, Mode, OVERFLOW};
use crate::body::{GROUND, Inertia};
use crate::broad_phase::Site;
use crate::checksum::Domain;
use crate::limits::ELASTICITY;
use crate::shape::Rank;
use crate::store::{NONE, Slab};
use crate::{BodyKind, Event, Space};
use alloc::vec::Vec;
use fixmunk_math::{Fx, Rot};

/// A manifold is kept while its shapes shift by less than their thickness divided by this.
const THICKNESS_OVER_TOLERANCE: i64 = 4;

/// A [`max_arm`](Inertia::max_arm) that no body passes whose moment is that of one convex shape.
const LONGEST_SAFE_ARM: i32 = 9 << (super::ARM_BITS - 1);

/// See [`Space::order`].
pub(crate) type Order = (Rank, BodyKind, Rank);

/// A place in a shape's list of contacts that does not borrow it. The order must reach no result.
pub(crate) struct Links(u32);

impl Links {
    /// The next contact's slot, and which of its sides the shape is.
    #[inline(always)]
    pub fn next(&mut self, contacts: &Slab<Contact>) -> Option<(u32, usize)> {
        let (slot, side) = (self.0 != NONE).then_some((self.0 / 2, self.0 as usize % 2))?;
        self.0 = contacts[slot].next[side];
        Some((slot, side))
    }
}

impl Space {
    #[inline(always)]
    pub(crate) fn links_of(&self, site: Site) -> Links {
        match site.is_fixed() {
            true => Links(self.fixed_contacts.get(&site.index()).copied().unwrap_or(NONE)),
            false => Links(self.broad_phase[site].contacts),
        }
    }

    /// The contact of two shapes, of which the first moves. It takes as long as the shorter list.
    #[inline]
    pub(crate) fn contact_between(&self, [a, b]: [Site; 2]) -> Option<u32> {
        let mut of_a = self.links_of(a);
        let mut of_b = (!b.is_fixed()).then(|| self.links_of(b));
        loop {
            let (slot, side) = of_a.next(&self.contacts)?;
            if self.contacts[slot].sites[1 - side] == b {
                return Some(slot);
            }
            if let Some(of_b) = &mut of_b {
                let (slot, side) = of_b.next(&self.contacts)?;
                if self.contacts[slot].sites[1 - side] == a {
                    return Some(slot);
                }
            }
        }
    }

    /// The contacts of some shapes, each once, in key order.
    pub(crate) fn contacts_of_shapes(&self, shapes: &[u32]) -> Vec<u32> {
        let mut slots = Vec::new();
        for &shape in shapes {
            let mut links = self.links_of(self.shapes[shape].site);
            slots.extend(core::iter::from_fn(|| links.next(&self.contacts)).map(|(slot, _)| slot));
        }
        self.sort_contacts(&mut slots);
        slots.dedup();
        slots
    }

    /// Every contact, in key order.
    pub(crate) fn all_contacts(&self) -> Vec<u32> {
        let mut slots: Vec<u32> = self.contacts.live().collect();
        slots.sort_by_cached_key(|&slot| self.order(self.contacts[slot].sites));
        slots
    }

    pub(crate) fn sort_contacts(&self, slots: &mut [u32]) {
        slots.sort_unstable_by_key(|&slot| self.order(self.contacts[slot].sites));
    }

    /// A pair's place in key order. A shape's static partners come after its moving ones, so that
    /// it does not matter how the keys of a shared floor fall among those of a group.
    #[inline]
    pub(crate) fn order(&self, [a, b]: [Site; 2]) -> Order {
        (self.shape_at(a).rank, self.movers[self.broad_phase[b].mover].kind, self.shape_at(b).rank)
    }

    /// Makes a contact, with no manifold and no colour yet. It is solid if it can be.
    pub(crate) fn link_contact(&mut self, sites: [Site; 2]) -> u32 {
        let [a, b] = sites.map(|site| self.shape_at(site));
        let movers = sites.map(|site| self.broad_phase[site].mover);
        let solid = self.movers[movers[0]].is_dynamic() && !a.def.sensor && !b.def.sensor;

        let contact = Contact {
            movers,
            seat: NONE,
            tolerance: Fx::ZERO,
            frame: Frame::World,
            mode: if solid { Mode::Solid } else { Mode::Passive },
            fit: Fit::Outdated,
            colour: OVERFLOW,
            long_armed: false,
            two_points: false,
            first: false,
            skipped: false,
            manifold_digest: 0,
            material: Material::default(),
            normal: Rot::IDENTITY,
            sites,
            name: Domain::Pair.start().pair(a.rank.0, a.rank.1).pair(b.rank.0, b.rank.1).finish(),
            previous: [NONE; 2],
            next: [NONE; 2],
        };
        let slot = self.contacts.insert(contact);
        self.push_links(slot);
        let movers = movers.map(|mover| mover as i32);
        self.contacts[slot].seat =
            self.batches.insert(IDLE, Seated { slot: slot as i32, movers, ..Seated::default() });
        self.derive_contact(slot);
        slot
    }

    /// Puts a contact at the head of both its shapes' lists.
    fn push_links(&mut self, slot: u32) {
        for (side, site) in self.contacts[slot].sites.into_iter().enumerate() {
            let (link, next) = (2 * slot + side as u32, self.links_of(site).0);
            (self.contacts[slot].previous[side], self.contacts[slot].next[side]) = (NONE, next);
            self.set_previous(next, link);
            self.set_first_link(site, link);
        }
    }

    /// Works out all that a contact takes from its shapes and bodies, short of its rows.
    pub(super) fn derive_contact(&mut self, slot: u32) {
        let Contact { sites, movers, .. } = self.contacts[slot];
        let (material, proxies) = (self.material(sites), sites.map(|site| &self.broad_phase[site]));
        let moving = proxies.iter().filter(|proxy| proxy.mover != GROUND);
        let tolerance = moving
            .map(|proxy| proxy.inner(&self.units) / THICKNESS_OVER_TOLERANCE)
            .fold(self.units.recycle, i64::min);
        let (contact, swing) = (&mut self.contacts[slot], proxies.map(|proxy| proxy.swing));
        contact.tolerance = Fx::saturating_from_raw(tolerance);
        contact.frame = match swing {
            [a, b] if movers[1] == GROUND || a.max(b) == Fx::ZERO => Frame::World,
            [a, b] if a > b => Frame::A,
            _ => Frame::B,
        };
        let [a, b] = movers.map(|mover| &self.movers[mover].inertia);
        contact.long_armed = a.max_arm.max(b.max_arm) > LONGEST_SAFE_ARM;
        contact.material = material;
        let (batch, lane) = self.batches.at_mut(contact.seat);
        batch.lanes.swing.set(lane, swing.map(Fx::raw));
        batch.lanes.rows.share.set(lane, Inertia::shares(a, b));
    }

    pub(crate) fn material(&self, sites: [Site; 2]) -> Material {
        let [a, b] = sites.map(|site| &self.shape_at(site).def);
        Material {
            friction: a.friction * b.friction,
            elasticity: (a.elasticity * b.elasticity).min(*ELASTICITY.end()),
            surface_velocity: b.surface_velocity - a.surface_velocity,
        }
    }

    /// Gives a solid contact the first colour that its dynamic bodies have free. Contacts with
    /// other bodies count down from the last, so that they are solved last and have the last word.
    pub(super) fn choose_colour(&mut self, slot: u32) {
        let [a, b] = self.contacts[slot].movers.map(|mover| &self.movers[mover]);
        let free = !(a.colours | b.colours);
        let colour = if b.is_dynamic() { free.lowest_one() } else { free.highest_one() };
        self.contacts[slot].colour = colour.map_or(OVERFLOW, |colour| colour as u8);
        self.toggle_colour(slot);
    }

    /// Takes or gives back a contact's colour.
    pub(crate) fn toggle_colour(&mut self, slot: u32) {
        let Contact { movers, colour, .. } = self.contacts[slot];
        for mover in movers {
            if colour < COLOURS && self.movers[mover].is_dynamic() {
                self.movers[mover].colours ^= 1 << colour;
            }
        }
    }

    /// Removes a contact, and returns its separate event.
    pub(super) fn end_contact(&mut self, slot: u32, removed: bool) -> Event {
        let [a, b] = self.contacts[slot].sites.map(|site| self.party(self.broad_phase[site].shape));
        self.unlink_contact(slot);
        Event::Separate { a, b, removed }
    }

    pub(super) fn unlink_contact(&mut self, slot: u32) {
        self.toggle_colour(slot);
        let Contact { sites, previous, next, .. } = self.contacts[slot];
        for side in 0..2 {
            self.set_previous(next[side], previous[side]);
            match previous[side] {
                NONE => self.set_first_link(sites[side], next[side]),
                link => self.contacts[link / 2].next[link as usize % 2] = next[side],
            }
        }
        self.unseat(slot);
        self.contacts[slot].skipped = false;
        self.contacts.remove(slot);
    }

    fn set_previous(&mut self, link: u32, previous: u32) {
        if link != NONE {
            self.contacts[link / 2].previous[link as usize % 2] = previous;
        }
    }

    fn set_first_link(&mut self, site: Site, link: u32) {
        match (site.is_fixed(), link) {
            (false, _) => self.broad_phase.moving.proxies[site.index()].contacts = link,
            (true, NONE) => _ = self.fixed_contacts.remove(&site.index()),
            (true, _) => _ = self.fixed_contacts.insert(site.index(), link),
        }
    }
}
