//! Brings each contact that is awake up to date: keeps its manifold, builds a new one, or ends it.

use super::batches::ASLEEP;
use super::{Arrival, Bearing, Contact, Fit, Grip, MAX_IMPULSE, Mode};
use crate::Space;
use crate::body::GROUND;
use crate::broad_phase::Site;
use crate::lanes::{each_window, with_lanes};
use crate::long::{Length, Long, alignment, raw, round};
use crate::macros::both;
use crate::narrow_phase::{Gap, Manifold, Path, Time, first_impact};
use crate::solve::Scratch;
use fixmunk_math::Fx;

/// The cosines, in Q2.30, past which a normal has turned enough to be checked for a seam, and
/// enough to lose its impulses.
const SAME_NORMAL: i64 = (1 << 30) - 16;
const SIMILAR_NORMAL: i64 = 3 << 28;

/// Where and when two shapes meet.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    pub time: Time,
    /// As the shapes are placed at that time.
    pub manifold: Manifold,
}

impl Space {
    #[inline(never)]
    pub(crate) fn update_contacts(&mut self, scratch: &mut Scratch) {
        self.readdress_contacts();
        let (widest_gap, ahead) = (self.units.gap(self.units.part), &scratch.bodies.ahead[..]);
        with_lanes!(self.backend, lanes => self.batches.each_before(ASLEEP, #[inline(always)] |_, batch| {
            each_window!(lanes, batch.len, at => for lane in batch.restless(at, ahead, widest_gap) {
                scratch.turns.push(batch.lanes.slot[lane] as u32);
            });
        }));
        while let Some(slot) = scratch.turns.pop() {
            let contact = &mut self.contacts[slot];
            let [a, b] = contact.movers.map(|mover| &self.movers[mover]);
            contact.first = false;
            if contact.skipped {
                scratch.skipped.push(slot);
            }
            if a.row == 0 && contact.mode == Mode::Solid && b.is_driving() {
                scratch.to_wake.push(contact.movers[0]);
            }
            let (batch, lane) = self.batches.at(contact.seat);
            let is_watched = batch.lanes.leeway[lane] < 0;
            if !self.still_fits(slot, widest_gap) {
                self.rebuild_contact(slot, scratch);
            } else if is_watched {
                self.reseat(slot);
            }
        }
    }

    /// Whether a contact's manifold will serve for this tick. The kernel keeps the gaps of a solid one true.
    #[inline(always)]
    fn still_fits(&self, slot: u32, widest_gap: i32) -> bool {
        let (contact, gaps) = (&self.contacts[slot], self.grip(slot).gaps);
        let touching = (gaps[0] <= widest_gap) | contact.two_points & (gaps[1] <= widest_gap);
        let [a, b] = both!(side => self.movers[contact.movers[side]].ahead);
        let tolerance = contact.tolerance(&self.units);
        (contact.fit == Fit::Lasting) & touching
            && Bearing::new(a, b).is_near(
                self.bearing(slot),
                self.swings(contact),
                contact.frame,
                tolerance,
            )
    }

    #[inline(always)]
    fn swings(&self, contact: &Contact) -> [Fx; 2] {
        let (batch, lane) = self.batches.at(contact.seat);
        both!(side => Fx::from_raw(batch.lanes.swing[side][lane]))
    }

    #[inline(never)]
    fn rebuild_contact(&mut self, slot: u32, scratch: &mut Scratch) {
        let Contact { sites, normal, mode, .. } = self.contacts[slot];
        let near = self.broad_phase[sites[0]].swept.overlaps(self.broad_phase[sites[1]].swept);
        let Some(meeting) = (if near { self.meet(sites, self.units.part).ok() } else { None })
        else {
            return scratch.parted.push(slot);
        };
        let turned =
            alignment(normal, meeting.manifold.normal) < SAME_NORMAL || meeting.time > Time::START;
        if mode == Mode::Solid && turned && self.may_be_at_seam(sites) {
            scratch.arrivals.push(Arrival { slot: Some(slot), ..self.arrival(sites, meeting) });
        } else {
            self.fit_contact(slot, &meeting);
            self.reseat(slot);
        }
    }

    /// Where two shapes are within `tolerance` now, or else where their predicted steps meet. If they
    /// do not, they are at least so far apart, by a measure that changes no faster than they move.
    #[inline(always)]
    pub(super) fn meet(&self, [a, b]: [Site; 2], tolerance: Length) -> Result<Meeting, Length> {
        let (path_a, path_b, touch) = (self.path(a), self.path(b), self.units.touch);
        let (start_a, start_b) = (&path_a.start, &path_b.start);
        let gap =
            Gap::within(start_a, start_b, touch / 2, tolerance.max(path_a.most_closing(&path_b)))?;
        if gap.separation <= tolerance {
            let manifold = Manifold::new(start_a, start_b, &gap, touch);
            return Ok(Meeting { time: Time::START, manifold });
        }
        let is_round = start_a.corners.is_empty() || start_b.corners.is_empty();
        Meeting::ahead(&path_a, &path_b, gap, touch).ok_or(if is_round {
            gap.separation
        } else {
            0
        })
    }

    /// Builds a contact's rows from a new manifold, and carries its impulses over.
    #[inline(always)]
    pub(super) fn fit_contact(&mut self, slot: u32, Meeting { time, manifold }: &Meeting) {
        let (contact, units) = (&self.contacts[slot], &self.units);
        let movers = contact.movers.map(|mover| &self.movers[mover]);
        let (normal, swept) = (manifold.normal, *time > Time::START);
        let steps =
            if swept { both!(side => movers[side].step.until(*time)) } else { Default::default() };
        let mut grip = Grip {
            normal,
            two_points: manifold.second.is_some(),
            arms: [[0; 2]; 3],
            gaps: [0; 2],
            impulses: [0; 3],
        };
        let reach = |side: usize, point: Long| match contact.movers[side] {
            GROUND => Long::default(),
            _ => point - movers[side].motion.position.into() - steps[side].shift.into(),
        };
        for (index, point) in core::iter::once(manifold.first).chain(manifold.second).enumerate() {
            // The normal of a circle about the centre of gravity passes exactly through it.
            let arms = both!(side => {
                if self.swings(contact)[side] == Fx::ZERO {
                    0
                } else {
                    reach(side, point.position).fine_cross(normal)
                }
            });
            grip.arms[index] = both!(side => movers[side].inertia.arm(arms[side], units));
            let mut separation = point.separation;
            if swept {
                // Go back to the start of the tick along the kernel's own straight line.
                let moved = |side: usize| {
                    Long::from(steps[side].shift).dot(normal)
                        + round(round(arms[side], 30) * raw(steps[side].turn), 16)
                };
                separation = (separation + moved(0) - moved(1)).clamp(0, i32::MAX.into());
            }
            grip.gaps[index] = units.gap(separation);
        }
        let deepest = manifold.deepest().position;
        grip.arms[2] =
            both!(side => movers[side].inertia.arm(reach(side, deepest).fine_dot(normal), units));
        grip.impulses = self.grip(slot).impulses_for(&grip);
        self.set_grip(slot, Bearing::new(movers[0].stance(), movers[1].stance()), &grip);
        self.contacts[slot].fit = if swept { Fit::Brief } else { Fit::Lasting };
    }
}

impl Meeting {
    /// Where two shapes that are `gap` apart will meet.
    #[inline(always)]
    pub fn ahead(a: &Path, b: &Path, gap: Gap, touch: Length) -> Option<Self> {
        let impact = first_impact(a, b, gap, 0, touch)?;
        let manifold = Manifold::new(&a.at(impact.time), &b.at(impact.time), &impact.gap, touch);
        Some(Self { time: impact.time, manifold })
    }
}

impl Grip {
    /// Its impulses, dealt out to the points of a new manifold.
    #[inline(always)]
    fn impulses_for(&self, new: &Self) -> [i32; 3] {
        let [first, second, tangent] = self.impulses;
        match (self.two_points, new.two_points) {
            _ if alignment(self.normal, new.normal) < SIMILAR_NORMAL => [0; 3],
            (true, true) => [first, second, tangent],
            (false, true) if new.gaps[1] < new.gaps[0] => [0, first, tangent],
            _ => [(first + second).min(MAX_IMPULSE), 0, tangent],
        }
    }
}
