//! The forces that a jet puts on bodies in one tick.

use fixmunk_math::{Fx, Rot, Vec2, Wide, WideVec2};
use fixmunk_solver::{BodyId, Space};

use crate::Jet;
use crate::shadow::Exposure;

/// A jet and its thrust. A body that gets no force is left alone, and so may sleep.
pub(crate) struct Blast<'a> {
    jet: Jet<'a>,
    thrust: Wide,
    /// The direction of the push on the axis.
    heading: Rot,
}

impl<'a> Blast<'a> {
    pub fn new(jet: Jet<'a>, thrust: Wide, veer: Fx) -> Self {
        let heading = if veer == Fx::ZERO { jet.axis } else { jet.axis * Rot::from_angle(veer) };
        Self { jet, thrust, heading }
    }

    /// The force on a body whose centre of mass is here.
    #[inline]
    pub fn force_at(&self, centre: Vec2) -> WideVec2 {
        let heading = match self.jet.def.end_width {
            Some(_) => self.heading_of(self.jet.lane_through(self.jet.to_local(centre))),
            None => self.heading,
        };
        heading.scale_wide(self.thrust * self.jet.share_at(centre))
    }

    /// Pushes a body along the middle lane of the gas that strikes it.
    pub fn push_exposed(&self, lit: Exposure, space: &mut Space) {
        let Ok(centre) = space.body(lit.body).map(|body| body.world_center()) else { return };
        let strength = self.thrust * self.jet.share_at(centre) * lit.share;
        let point = self.jet.point_on(lit.lane, self.jet.to_local(centre).x);
        push_at(self.heading_of(lit.lane).scale_wide(strength), point, lit.body, space);
    }

    /// Pushes back the body that carries the leak, at the mouth.
    pub fn recoil(&self, space: &mut Space) {
        let carrier = self.jet.def.body.and_then(|key| space.body_with_key(key));
        if let Some(id) = carrier.map(|body| body.id()) {
            let force = self.heading.scale_wide(-self.thrust * self.jet.def.recoil);
            push_at(force, self.jet.origin, id, space);
        }
    }

    fn heading_of(&self, lane: Wide) -> Rot {
        self.heading * self.jet.slant_of(lane)
    }
}

fn push_at(force: WideVec2, point: Vec2, id: BodyId, space: &mut Space) {
    if force != WideVec2::ZERO
        && let Ok(mut body) = space.body_mut(id)
    {
        body.apply_force_at(force, point);
    }
}
