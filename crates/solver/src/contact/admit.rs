//! Ends the contacts that have parted and begins those that have arrived, in a defined order.

use super::{Contact, Fit, Meeting, Mode, Order};
use crate::broad_phase::Site;
use crate::handler::Listener;
use crate::long::{Length, Long};
use crate::solve::Scratch;
use crate::store::NONE;
use crate::{Event, Space};

/// A pair that has met, waiting its turn.
#[derive(Clone, Copy)]
pub(crate) struct Arrival {
    pub(super) sites: [Site; 2],
    pub meeting: Meeting,
    /// Its contact, if it has one already and is only to be checked for a seam.
    pub(super) slot: Option<u32>,
    /// Its place in the near list.
    pub(super) place: u32,
    pub(super) order: (Length, Order),
}

impl Space {
    pub(crate) fn arrival(&self, sites: [Site; 2], meeting: Meeting) -> Arrival {
        // At a seam the true contact is the wider or deeper one, and it must be in place first.
        let manifold = &meeting.manifold;
        let width =
            manifold.second.map_or(0, |second| (second.position - manifold.first.position).span());
        let depth = if self.may_be_at_seam(sites) {
            manifold.deepest().separation - width
        } else {
            Length::MIN
        };
        Arrival { sites, meeting, slot: None, place: NONE, order: (depth, self.order(sites)) }
    }

    /// Separations come first, in key order. Then pairs begin in the order in which they meet.
    #[inline(never)]
    pub(crate) fn admit_contacts(&mut self, listener: &mut Listener, scratch: &mut Scratch) {
        for candidate in &scratch.search.candidates {
            if let Some(meeting) = self.meet_candidate(candidate) {
                scratch.arrivals.push(Arrival {
                    place: candidate.place,
                    ..self.arrival(candidate.sites, meeting)
                });
            }
        }
        let first_event = self.events.len();
        while let Some(slot) = scratch.parted.pop() {
            self.part(slot);
        }
        self.events[first_event..].sort_unstable_by_key(Event::order);
        self.tell_separations(listener, first_event);
        self.admit_arrivals(listener, scratch);
    }

    /// Gives each arrival its turn. It leaves the pairs that another contact hides in `hidden`.
    pub(crate) fn admit_arrivals(&mut self, listener: &mut Listener, scratch: &mut Scratch) {
        let Scratch { arrivals, turns, to_wake, hidden, .. } = scratch;
        hidden.clear();
        turns.extend(0..arrivals.len() as u32);
        turns.sort_unstable_by_key(|&index| {
            (arrivals[index as usize].meeting.time, &arrivals[index as usize].order)
        });
        for index in turns.drain(..) {
            let arrival = &arrivals[index as usize];
            match (self.across_seams(arrival.sites, &arrival.meeting), arrival.slot) {
                (None, None) => hidden.push(*arrival),
                (Some(met), None) if self.skims_one_way(arrival.sites, met.manifold.normal) => {}
                (None, Some(slot)) => {
                    self.part(slot);
                    self.tell_separations(listener, self.events.len() - 1);
                }
                (Some(meeting), Some(slot)) => {
                    self.fit_contact(slot, &meeting);
                    self.reseat(slot);
                }
                (Some(meeting), None) => {
                    self.broad_phase.unlist(arrival.place);
                    let slot = self.begin_contact(arrival.sites, &meeting, listener);
                    self.reseat(slot);
                    let Contact { mode, movers, .. } = self.contacts[slot];
                    // A kinematic body at rest is no more reason to wake than a static one.
                    let b = &self.movers[movers[1]];
                    if mode == Mode::Solid && (b.is_dynamic() || b.is_driving()) {
                        to_wake.extend(
                            movers.into_iter().filter(|&mover| self.movers[mover].row == 0),
                        );
                    }
                }
            }
        }
        arrivals.clear();
    }

    /// Begins a contact with each static sensor that the last sweep found.
    pub(crate) fn admit_crossings(&mut self, listener: &mut Listener, scratch: &mut Scratch) {
        scratch.crossings.sort_unstable_by_key(|crossing| (crossing.meeting.time, crossing.order));
        for Arrival { sites, meeting, .. } in scratch.crossings.drain(..) {
            let slot = self.begin_contact(sites, &meeting, listener);
            self.contacts[slot].fit = Fit::Outdated;
            self.reseat(slot);
            self.broad_phase.refresh(sites[0]);
        }
    }

    fn part(&mut self, slot: u32) {
        self.broad_phase.relist(self.contacts[slot].sites);
        let event = self.end_contact(slot, false);
        self.events.push(event);
    }

    fn begin_contact(
        &mut self,
        sites: [Site; 2],
        meeting: &Meeting,
        listener: &mut Listener,
    ) -> u32 {
        let slot = self.link_contact(sites);
        self.fit_contact(slot, meeting);
        self.contacts[slot].first = true;
        let (normal, point) = (meeting.manifold.normal, meeting.manifold.deepest());
        let velocities = self.contacts[slot].movers.map(|mover| {
            let mover = &self.movers[mover];
            mover.velocity_at(
                (point.position - Long::from(mover.step.until(meeting.time).shift)).to_vec2(),
            )
        });
        let speed = normal.dot(velocities[0] - velocities[1]);
        let [a, b] = sites.map(|site| self.party(self.broad_phase[site].shape));
        self.events.push(Event::Begin { a, b, speed });

        if self.passes_one_way(sites, &meeting.manifold, speed) {
            self.contacts[slot].mode = Mode::Ignored;
        }
        if !self.tell_begin(listener, slot) {
            self.contacts[slot].mode = Mode::Ignored;
        }
        if self.contacts[slot].mode == Mode::Solid {
            self.choose_colour(slot);
        }
        slot
    }
}
