//! The last sweep: stops a body that was kicked during the tick from passing through static shapes.
//!
//! Contacts are found from each body's predicted step. One that strays far from it may have no
//! contact with what it now meets, so its real step is swept, and cut short if need be. It keeps
//! its velocity, and meets the obstacle properly on the next tick.

use crate::Space;
use crate::broad_phase::Site;
use crate::contact::{Arrival, Meeting, Mode};
use crate::lanes::{PLAIN, with_lanes};
use crate::long::{Long, raw};
use crate::narrow_phase::{Gap, Path, Step, Time, first_impact};
use alloc::vec::Vec;
use core::ops::ControlFlow;

impl Space {
    /// A body's `step` cut short, if a static shape is in its way.
    /// Static sensors that the body crosses are added to `crossings`.
    #[inline(always)]
    pub(super) fn catch(
        &self,
        slot: u32,
        step: Step,
        crossings: &mut Vec<Arrival>,
    ) -> Option<Step> {
        let mover = &self.movers[slot];
        let turn = (raw(step.turn) - raw(mover.step.turn)).abs();
        let strayed = (Long::from(step.shift) - mover.step.shift.into()).span()
            + ((turn * raw(mover.inertia.extent)) >> 16);
        if strayed > raw(mover.inertia.inner) >> 2 && mover.is_dynamic() {
            self.sweep_static(slot, step, crossings)
        } else {
            None
        }
    }

    #[inline(never)]
    fn sweep_static(&self, slot: u32, step: Step, crossings: &mut Vec<Arrival>) -> Option<Step> {
        let (mut end, first_crossing) = (Time::END, crossings.len());
        for (site, proxy) in self.broad_phase.proxies_of(&self.movers[slot]) {
            let path = Path { step, ..self.path(site) };
            let covered = step.sweep(PLAIN, proxy.bounds, proxy.swing, 0);
            with_lanes!(self.backend, lanes => self.broad_phase.fixed.tree.search(lanes, covered, |index| {
                if let Some(time) = self.obstacle([site, Site::fixed(index)], &path, crossings) {
                    end = end.min(time);
                }
                ControlFlow::Continue(())
            }));
        }

        crossings
            .extract_if(first_crossing.., |crossing| crossing.meeting.time > end)
            .for_each(drop);
        (end < Time::END).then(|| step.until(end))
    }

    /// When the moving shape on `path` would sink too far into the static one.
    #[inline(never)]
    fn obstacle(
        &self,
        sites: [Site; 2],
        path: &Path,
        crossings: &mut Vec<Arrival>,
    ) -> Option<Time> {
        let [moving, fixed] = sites.map(|site| &self.broad_phase[site]);
        if !path.step.sweep(PLAIN, moving.bounds, moving.swing, 0).overlaps(fixed.bounds) {
            return None;
        }
        let contact = self.contact_between(sites).map(|slot| &self.contacts[slot]);
        if contact.is_some_and(|contact| contact.mode != Mode::Solid || contact.skipped) {
            return None;
        }
        self.pairing(sites)?;
        let (wall, touch) = (self.path(sites[1]), self.units.touch);
        let gap = Gap::between(&path.start, &wall.start, 0);
        if sites.iter().any(|&site| self.shape_at(site).def.sensor) {
            crossings.extend(
                Meeting::ahead(path, &wall, gap, touch).map(|meeting| self.arrival(sites, meeting)),
            );
            return None;
        }
        // It may sink by half its thickness, so that sliding and resting are never cut short.
        let depth = (-moving.inner(&self.units) / 2).min(gap.separation - 2 * touch);
        let impact = first_impact(path, &wall, gap, depth, touch)?;
        (contact.is_some() || self.faces_one_way(sites, impact.gap.normal)).then_some(impact.time)
    }
}
