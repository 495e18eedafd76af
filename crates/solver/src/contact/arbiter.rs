//! Reads one contact.

use super::{Contact, Fit, Mode};
use crate::body::Inertia;
use crate::long::{Length, Long, scale};
use crate::narrow_phase::{Gap, Manifold, Time};
use crate::{Body, Party, Settings, Shape, Space};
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
    /// Along the normal. Negative when they overlap.
    pub distance: Fx,
}

impl Manifold {
    /// Its deepest point, and the other too if that is within `tolerance` of touching.
    pub(crate) fn points(self, tolerance: Length) -> impl Iterator<Item = ContactPoint> {
        let widest = self.deepest().separation.max(0) + tolerance;
        let points = core::iter::once(self.first).chain(self.second);
        points.filter(move |point| point.separation <= widest).map(move |point| {
            let half = Long::along(self.normal, point.separation / 2);
            ContactPoint {
                point_a: (point.position - half).to_vec2(),
                point_b: (point.position + half).to_vec2(),
                distance: Fx::saturating_from_raw(point.separation),
            }
        })
    }
}

/// A view of two shapes that touch.
#[derive(Clone, Copy)]
pub struct Arbiter<'a> {
    space: &'a Space,
    parties: [Party; 2],
    /// None once they have parted.
    contact: Option<&'a Contact>,
    /// Where they meet in this tick, if they began it apart. Only handlers are told.
    impact: Option<&'a Manifold>,
    swapped: bool,
    removal: bool,
}

impl Space {
    /// Every pair of shapes that touch, in key order.
    pub fn arbiters(&self) -> impl ExactSizeIterator<Item = Arbiter<'_>> {
        self.all_contacts().into_iter().map(|slot| Arbiter::new(self, slot))
    }

    /// Where the shapes of a contact will meet, if they are still apart. Only before the solve.
    pub(crate) fn impact_ahead(&self, slot: u32) -> Option<Manifold> {
        let contact = Some(&self.contacts[slot]).filter(|contact| contact.fit == Fit::Brief)?;
        let meeting = self.meet(contact.sites, self.units.touch).ok()?;
        (meeting.time > Time::START).then_some(meeting.manifold)
    }
}

impl<'a> Arbiter<'a> {
    pub(crate) fn new(space: &'a Space, slot: u32) -> Self {
        let contact = &space.contacts[slot];
        let parties = contact.sites.map(|site| space.party(space.broad_phase[site].shape));
        Self {
            space,
            parties,
            contact: Some(contact),
            impact: None,
            swapped: false,
            removal: false,
        }
    }

    pub(crate) fn parted(space: &'a Space, parties: [Party; 2], removal: bool) -> Self {
        Self { space, parties, contact: None, impact: None, swapped: false, removal }
    }

    pub(crate) fn meeting_at(self, impact: Option<&'a Manifold>) -> Self {
        Self { impact, ..self }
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
        self.oriented(self.contact.map_or_default(|contact| contact.normal))
    }

    /// The one or two points at which they touch, and none once they have parted.
    ///
    /// In the tick of an impact, every handler gets the place of that impact. Between steps these
    /// are the nearest points, even of shapes that have just bounced apart.
    #[doc(alias("contact_point_set", "count"))]
    pub fn points(&self) -> impl Iterator<Item = ContactPoint> + use<> {
        let (manifold, tolerance) = (self.manifold(), self.space.units.part);
        let turned = manifold.map(|found| if self.swapped { found.reversed() } else { found });
        turned.into_iter().flat_map(move |manifold| manifold.points(tolerance))
    }

    /// The impulse that the first shape's body received over the whole of the last tick, friction
    /// included. That is Chipmunk's sign: it points against the normal.
    pub fn total_impulse(&self) -> WideVec2 {
        let Some(contact) = self.contact else { return WideVec2::ZERO };
        let [normal, tangent] =
            self.totals(contact).map(|speed| speed * self.reduced_mass(contact));
        -self.oriented(contact.normal.rotate_wide(WideVec2::new(normal, tangent)))
    }

    /// The kinetic energy that it took in the last tick, by impact and by sliding.
    ///
    /// It is the work of [`total_impulse`](Self::total_impulse), as if only gravity had also acted on
    /// the two bodies: exact for a lone impact, and an estimate in a pile.
    #[doc(alias = "total_ke")]
    pub fn energy_lost(&self) -> Wide {
        let now = Self { impact: None, ..*self };
        let (Some(contact), Some(first)) = (self.contact, now.points().next()) else {
            return Wide::ZERO;
        };
        let last = now.points().last().unwrap_or(first);
        let points = [(first.point_a, last.point_a), (first.point_b, last.point_b)];
        let impulse = self.total_impulse();
        let work_on = |side: usize, impulse: WideVec2| {
            let body = &self.space.movers[contact.movers[side ^ usize::from(self.swapped)]];
            let point = points[side].0.lerp(points[side].1, Fx::HALF);
            let mut work = dot(impulse, body.velocity_at(point).into());
            if body.is_dynamic() {
                // The impulse acted at the mean of the velocities before and after the tick.
                let Settings { gravity, tick_rate, .. } = self.space.settings;
                let fall = gravity * self.space.bodies[body.body].properties.gravity_scale
                    / tick_rate as i32;
                work -= dot(impulse, impulse / body.inertia.mass + fall.into()) / 2;
                // Two points share the impulse so as not to turn the body.
                let turn = (point - body.motion.position).cross_wide(impulse);
                work -= if first == last {
                    turn * body.inertia.spin_from(turn) / 2
                } else {
                    Wide::ZERO
                };
            }
            work
        };
        let tangent = contact.normal.perp();
        let belt = dot(impulse, tangent.scale(tangent.dot(self.surface_velocity())).into());
        (belt - work_on(0, impulse) - work_on(1, -impulse)).max(Wide::ZERO)
    }

    /// The pair's friction.
    pub fn friction(&self) -> Fx {
        self.contact.map_or_default(|contact| contact.material.friction)
    }

    /// The pair's elasticity.
    #[doc(alias("restitution"))]
    pub fn elasticity(&self) -> Fx {
        self.contact.map_or_default(|contact| contact.material.elasticity)
    }

    /// The surface velocity of the second shape, less that of the first.
    pub fn surface_velocity(&self) -> Vec2 {
        self.oriented(self.contact.map_or_default(|contact| contact.material.surface_velocity))
    }

    pub(crate) fn oriented<T: Neg<Output = T>>(&self, value: T) -> T {
        if self.swapped { -value } else { value }
    }

    fn manifold(&self) -> Option<Manifold> {
        let [a, b] = self.contact?.sites.map(|site| self.space.placed(site));
        let touch = self.space.units.touch;
        let now = || Manifold::new(&a, &b, &Gap::between(&a, &b, touch / 2), touch);
        Some(self.impact.copied().unwrap_or_else(now))
    }

    /// The normal and friction impulses, as speeds in the space's units.
    fn totals(&self, contact: &Contact) -> [Wide; 2] {
        let (batch, lane) = self.space.batches.at(contact.seat);
        let totals = batch.lanes.rows.total.each_ref();
        totals.map(|total| Wide::from_raw(scale(total[lane].into(), 16 + self.space.units.shift)))
    }

    fn reduced_mass(&self, contact: &Contact) -> Wide {
        let [a, b] = contact.movers.map(|mover| &self.space.movers[mover].inertia);
        Inertia::reduced_mass(a, b)
    }
}

fn dot(a: WideVec2, b: WideVec2) -> Wide {
    a.x * b.x + a.y * b.y
}

impl fmt::Debug for Arbiter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Arbiter")
            .field("parties", &self.parties)
            .field("normal", &self.normal())
            .finish_non_exhaustive()
    }
}
