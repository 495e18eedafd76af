//! Decides whether a one-way shape holds what meets it, or lets it through.

use super::Mode;
use crate::Space;
use crate::broad_phase::Site;
use crate::long::alignment;
use crate::narrow_phase::{Gap, Manifold};
use crate::shape::Placed;
use fixmunk_math::{Fx, Rot};

/// The least cosine, in Q2.30, between a normal and the solid side of a one-way shape: 60°.
const SOLID: i64 = 1 << 29;
/// The least cosine at which a normal is that of the solid side itself: about 2.5°.
const SQUARE: i64 = (1 << 30) - (1 << 20);

/// A one-way shape that is met.
struct Gate {
    site: Site,
    rider: Site,
    /// Its solid side, in the world.
    up: Rot,
    /// The cosine between that and the normal, in Q2.30.
    alignment: i64,
}

impl Space {
    /// Whether a contact with this normal comes from the solid side of each one-way shape.
    pub(crate) fn faces_one_way(&self, sites: [Site; 2], normal: Rot) -> bool {
        self.gates(sites, normal).all(|gate| gate.alignment > SOLID)
    }

    /// Whether a rider that is level with the top of a one-way shape has only brushed its side.
    /// That begins no contact, which would let it through: it meets the top a moment later.
    pub(super) fn skims_one_way(&self, sites: [Site; 2], normal: Rot) -> bool {
        self.gates(sites, normal).any(|Gate { site, rider, up, alignment }| {
            let (gate, rider) = (self.placed(site), self.placed(rider));
            let depth = gate.reach(gate.centre, up) + rider.reach(gate.centre, -up);
            alignment <= SOLID && depth.abs() <= self.units.part
        })
    }

    /// Whether a one-way shape lets through a pair that meets at this closing speed.
    pub(super) fn passes_one_way(&self, sites: [Site; 2], manifold: &Manifold, speed: Fx) -> bool {
        let point = manifold.deepest();
        // A body that is part of the way through, and leaving, is let go.
        let leaving = point.separation < -self.units.part && speed < Fx::ZERO;
        self.gates(sites, manifold.normal).any(|gate| {
            let at_seam = || self.is_passing(gate.rider, &Placed::circle(point.position, 0));
            leaving || gate.alignment <= SOLID || gate.alignment < SQUARE && at_seam()
        })
    }

    /// Whether `point` is on a one-way shape that the rider is passing through.
    fn is_passing(&self, rider: Site, point: &Placed) -> bool {
        let mut links = self.links_of(rider);
        core::iter::from_fn(|| links.next(&self.contacts)).any(|(slot, side)| {
            let (mode, other) = (self.contacts[slot].mode, self.contacts[slot].sites[1 - side]);
            mode == Mode::Ignored
                && self.shape_at(other).def.one_way.is_some()
                && Gap::between(&self.placed(other), point, 0).separation <= self.units.part
        })
    }

    fn gates(&self, [a, b]: [Site; 2], normal: Rot) -> impl Iterator<Item = Gate> {
        [(a, b, normal), (b, a, -normal)].into_iter().filter_map(|(site, rider, outward)| {
            let up = self.broad_phase[site].rot * self.shape_at(site).def.one_way?.direction()?;
            Some(Gate { site, rider, up, alignment: alignment(up, outward) })
        })
    }
}
