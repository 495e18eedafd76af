//! Reads one contact.

use super::rows::BITS;
use super::{Contact, Fit, Mode};
use crate::body::Inertia;
use crate::long::{Long, scale};
use crate::{Body, Party, Shape, Space};
use core::fmt;
use core::ops::Neg;
use fixmunk_math::{Fx, Rot, Vec2, Wide, WideVec2};

/// A point at which two shapes touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContactPoint {
    /// On the first shape, in the world.
    pub point_a: Vec2,
    /// On the second shape.
    pub point_b: Vec2,
    /// Along the normal. Negative when they overlap, and positive if they have yet to touch.
    pub distance: Fx,
}

/// A view of two shapes that touch.
#[derive(Clone, Copy)]
pub struct Arbiter<'a> {
    space: &'a Space,
    parties: [Party; 2],
    /// None once they have parted.
    contact: Option<&'a Contact>,
    swapped: bool,
    removal: bool,
}

impl Space {
    /// Every pair of shapes that touch, in key order.
    pub fn arbiters(&self) -> impl ExactSizeIterator<Item = Arbiter<'_>> {
        self.all_contacts().into_iter().map(|slot| Arbiter::new(self, slot))
    }
}

impl<'a> Arbiter<'a> {
    pub(crate) fn new(space: &'a Space, slot: u32) -> Self {
        let contact = &space.contacts[slot];
        let parties = contact.sites.map(|site| space.party(space.broad_phase[site].shape));
        Self { space, parties, contact: Some(contact), swapped: false, removal: false }
    }

    pub(crate) fn parted(space: &'a Space, parties: [Party; 2], removal: bool) -> Self {
        Self { space, parties, contact: None, swapped: false, removal }
    }

    /// The same contact, with its shapes the other way round.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self { parties: [self.parties[1], self.parties[0]], swapped: !self.swapped, ..self }
    }

    /// The space that it is in.
    pub fn space(&self) -> &'a Space {
        self.space
    }

    /// The handles, keys and types of its two shapes and their bodies.
    pub fn parties(&self) -> [Party; 2] {
        self.parties
    }

    /// Its two shapes, unless one has been removed.
    pub fn shapes(&self) -> Option<[Shape<'a>; 2]> {
        let [a, b] = self.parties.map(|party| self.space.shape(party.shape).ok());
        Some([a?, b?])
    }

    /// Its two bodies, unless one has been removed.
    pub fn bodies(&self) -> Option<[Body<'a>; 2]> {
        let [a, b] = self.parties.map(|party| self.space.body(party.body).ok());
        Some([a?, b?])
    }

    /// Whether it began in this tick.
    pub fn is_first_contact(&self) -> bool {
        self.contact.is_some_and(|contact| contact.first)
    }

    /// Whether it ends because of a removal or another change, and not through motion.
    pub fn is_removal(&self) -> bool {
        self.removal
    }

    /// Whether either shape is a sensor.
    pub fn is_sensor(&self) -> bool {
        self.parties.iter().any(|party| party.sensor)
    }

    /// Whether it holds its bodies apart: it is no sensor's, and nothing has refused it.
    pub fn is_solid(&self) -> bool {
        self.contact.is_some_and(|contact| contact.mode == Mode::Solid && !contact.skipped)
    }

    /// The direction from the first shape to the second. It means nothing once they have parted.
    pub fn normal(&self) -> Rot {
        self.oriented(self.contact.map(|contact| contact.normal).unwrap_or_default())
    }

    /// The one or two points at which they touch, or will within this tick.
    pub fn points(&self) -> impl Iterator<Item = ContactPoint> + use<'a> {
        let Self { space, swapped, .. } = *self;
        self.contact.into_iter().flat_map(move |contact| {
            let (grip, mover, units) =
                (contact.grip(), &space.movers[contact.movers[0]], &space.units);
            let gaps = grip.gaps.map(|gap| units.separation(gap));
            let count = 1 + usize::from(grip.two_points);
            let least = gaps[..count].iter().copied().fold(i64::MAX, i64::min);
            (0..count).filter(move |&index| gaps[index] <= least.max(0) + units.part).map(
                move |index| {
                    let [along, beside] =
                        [2, index].map(|row| mover.inertia.distance(grip.arms[row][0], units));
                    // The arms of a contact that lies ahead reach to the outline, and not to mid-gap.
                    let along =
                        if contact.fit == Fit::Brief { along } else { along - gaps[index] / 2 };
                    let point = |x| {
                        (Long::from(mover.motion.position)
                            + Long { x, y: -beside }.rotated(grip.normal))
                        .to_vec2()
                    };
                    let (a, b) = (point(along), point(along + gaps[index]));
                    let (point_a, point_b) = if swapped { (b, a) } else { (a, b) };
                    ContactPoint {
                        point_a,
                        point_b,
                        distance: Fx::saturating_from_raw(gaps[index]),
                    }
                },
            )
        })
    }

    /// The impulse that the first shape's body received over the whole of the last tick, friction
    /// included. That is Chipmunk's sign: it points against the normal.
    pub fn total_impulse(&self) -> WideVec2 {
        let Some(contact) = self.contact else { return WideVec2::ZERO };
        let [normal, tangent] =
            self.totals(contact).map(|speed| speed * self.reduced_mass(contact));
        -self
            .oriented(contact.normal.scale_wide(normal) + contact.normal.perp().scale_wide(tangent))
    }

    /// An estimate of the kinetic energy that it took in the last tick, from its impulses. It is
    /// exact for a lone, frictionless impact at one point.
    pub fn energy_lost(&self) -> Wide {
        let Some(contact) = self.contact else { return Wide::ZERO };
        let ([normal, tangent], rows) = (self.totals(contact), &contact.rows);
        let mass = |mass: i32| Wide::from_raw(i64::from(mass.max(1)) << (32 - BITS)).min(Wide::ONE);
        // Two points share the impulse, and so turn the bodies less than either would alone.
        let normal_mass = if contact.two_points { Wide::ONE } else { mass(rows.first.row.mass) };
        let elasticity = Wide::from(contact.material.elasticity);
        let lost = (Wide::ONE - elasticity) / (Wide::ONE + elasticity);
        (normal * normal / normal_mass * lost + tangent * tangent / mass(rows.tangent.mass)) / 2
            * self.reduced_mass(contact)
    }

    /// The pair's friction.
    pub fn friction(&self) -> Fx {
        self.contact.map(|contact| contact.material.friction).unwrap_or_default()
    }

    /// The pair's elasticity.
    pub fn elasticity(&self) -> Fx {
        self.contact.map(|contact| contact.material.elasticity).unwrap_or_default()
    }

    /// The surface velocity of the second shape, less that of the first.
    pub fn surface_velocity(&self) -> Vec2 {
        self.oriented(
            self.contact.map(|contact| contact.material.surface_velocity).unwrap_or_default(),
        )
    }

    pub(crate) fn oriented<T: Neg<Output = T>>(&self, value: T) -> T {
        if self.swapped { -value } else { value }
    }

    /// The normal and friction impulses, as speeds in the space's units.
    fn totals(&self, contact: &Contact) -> [Wide; 2] {
        contact
            .rows
            .total
            .map(|total| Wide::from_raw(scale(total.into(), 16 + self.space.units.shift)))
    }

    fn reduced_mass(&self, contact: &Contact) -> Wide {
        let [a, b] = contact.movers.map(|mover| &self.space.movers[mover].inertia);
        Inertia::reduced_mass(a, b)
    }
}

impl fmt::Debug for Arbiter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Arbiter")
            .field("parties", &self.parties)
            .field("normal", &self.normal())
            .finish_non_exhaustive()
    }
}
