//! Keeps a shape from catching on the seams between flush shapes, or hitting what is behind a wall.
//!
//! Say a *rider* has a solid contact with one shape of the *ground*: anything static, or one body.
//! That contact keeps it out of a half-plane for this tick. If another shape of the same ground lies
//! wholly in that half-plane, the rider can meet it only on the plane itself. Any other normal there
//! is a ghost, such as the side of the next tile. Nothing has to be merged or linked in advance.

use super::{Contact, Fit, Meeting, Mode};
use crate::Space;
use crate::body::Inertia;
use crate::broad_phase::Site;
use crate::long::{Length, Long};
use crate::narrow_phase::{Manifold, Path, ROUNDING, Time};
use fixmunk_math::Rot;

/// A shape that a rider meets.
#[derive(Clone, Copy)]
struct Encounter {
    rider: Site,
    other: Site,
    /// Towards the rider.
    normal: Rot,
    time: Time,
}

/// A contact's plane that hides another shape.
#[derive(Clone, Copy)]
struct Cover {
    /// From the ground to the rider.
    up: Rot,
    /// How far the hidden shape stands above the plane: at most a hair.
    height: Length,
}

impl Space {
    /// Whether either shape is static or has siblings, as a shape at a seam does.
    #[inline]
    pub(super) fn may_be_at_seam(&self, sites: [Site; 2]) -> bool {
        sites.into_iter().any(|site| self.is_ground(site))
    }

    /// The meeting as it really is, or none if it is a ghost.
    pub(super) fn across_seams(&self, sites: [Site; 2], meeting: &Meeting) -> Option<Meeting> {
        for side in 0..2 {
            let (rider, other, time) = (sites[side], sites[1 - side], meeting.time);
            if rider.is_fixed() || time == Time::START && !self.is_ground(other) {
                continue;
            }
            let normal = if side == 0 { -meeting.manifold.normal } else { meeting.manifold.normal };
            let Some(cover) = self.cover(Encounter { rider, other, normal, time }) else {
                continue;
            };
            let manifold = Manifold::on_edge(
                &self.placed(other),
                &self.placed(rider),
                cover.up,
                self.units.touch,
            )?;
            let manifold = if side == 0 { manifold.reversed() } else { manifold };
            // The rider may be above the plane, on its way down to it.
            let reached = cover.height >= -self.units.part
                || manifold.deepest().separation <= self.units.part;
            return reached.then_some(Meeting { time: Time::START, manifold });
        }
        Some(*meeting)
    }

    #[inline(always)]
    fn is_ground(&self, site: Site) -> bool {
        site.is_fixed() || self.movers[self.broad_phase[site].mover].compound
    }

    /// The plane, among the rider's contacts, that hides the other shape most deeply. A contact
    /// that is itself waiting to be checked still has the plane of the last tick.
    fn cover(&self, encounter: Encounter) -> Option<Cover> {
        let mut links = self.links_of(encounter.rider);
        let covers =
            core::iter::from_fn(|| links.next(&self.contacts)).filter_map(|(slot, side)| {
                let contact @ Contact { mode: Mode::Solid, skipped: false, .. } =
                    &self.contacts[slot]
                else {
                    return None;
                };
                let up = if side == 0 { -contact.normal } else { contact.normal };
                let support = contact.sites[1 - side];
                if contact.fit == Fit::Outdated || support == encounter.other {
                    return None;
                }
                self.cover_by(encounter, support, up)
            });
        covers.min_by_key(|cover| (cover.height, cover.up.cos_raw(), cover.up.sin_raw()))
    }

    /// The plane of `support`, if it hides the other shape.
    fn cover_by(
        &self,
        Encounter { rider, other, normal, time }: Encounter,
        support: Site,
        up: Rot,
    ) -> Option<Cover> {
        let (ground, mover) = (self.broad_phase[support].mover, self.broad_phase[other].mover);
        // A dynamic support gives way. Struck off centre and elastically, it may take eight times its
        // share of the rider's approach, so only a much heavier one hides anything.
        let (rider_mover, support_mover) =
            (&self.movers[self.broad_phase[rider].mover], &self.movers[ground]);
        let is_firm = !support_mover.is_dynamic()
            || support_mover.inertia.mass > rider_mover.inertia.mass * 8;
        let may_be_behind = is_firm && time > Time::START;
        let may_be_flush = ground == mover && up != normal && !self.shape_at(other).def.sensor;
        if !may_be_behind && !may_be_flush {
            return None;
        }
        let Path { step, swing, .. } = self.path(support);

        let [_, share] = Inertia::shares(&rider_mover.inertia, &support_mover.inertia);
        let approach = (Long::from(step.shift) - rider_mover.step.shift.into()).dot(up).max(0);
        let sink = Long::from(-step.shift).dot(up).max(0)
            + step.arc(swing)
            + ((approach * i64::from(share)) >> 27);
        let (origin, support, other) =
            (self.placed(rider).centre, self.placed(support), self.path(other));
        // A rider that is tilted a little lends the contact its own normal. The plane is the support's.
        let up =
            support.edge_facing(up).map_or(up, |edge| support.rot * support.corners[edge].normal);
        let height = other.start.reach(origin, up) - support.reach(origin, up);
        let rise = Long::from(other.step.shift).dot(up).max(0) + other.step.arc(other.swing);
        let behind = may_be_behind && height + rise + sink < -self.units.part;
        // The true plane hides the ghost's shape, but the ghost's plane cuts through the support.
        let cuts = || {
            support.reach(origin, normal) - other.start.reach(origin, normal)
                > height.max(0) + ROUNDING
        };
        (behind || may_be_flush && height <= self.units.touch && cuts())
            .then_some(Cover { up, height })
    }
}
