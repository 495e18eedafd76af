//! The forces that a jet puts on bodies in one tick.

use fixmunk_math::{Fx, Rot, Vec2, Wide, WideVec2};
use fixmunk_solver::{BodyId, Ramp, Space};

use crate::jet::Mouth;
use crate::shadow::Exposure;
use crate::{Falloff, Jet, LeakDef};

/// A jet's place and thrust. A body that gets no force is left alone, and so may sleep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blast {
    pub mouth: Mouth,
    /// Its force with the linear falloff.
    pub ramp: Ramp,
    /// Whether it is a rectangle with the linear falloff and no shadows.
    pub is_plain: bool,
}

impl Blast {
    pub fn new(jet: &Jet<'_>, thrust: Wide, veer: Fx) -> Self {
        let (def, axis) = (jet.def, jet.axis);
        let heading = if veer == Fx::ZERO { axis } else { axis * Rot::from_angle(veer) };
        let is_plain = def.falloff == Falloff::Linear && def.end_width.is_none() && !def.shadows;
        let ramp = Ramp::new(heading.scale_wide(thrust), jet.origin, axis, def.length);
        Self { mouth: jet.mouth(), ramp, is_plain }
    }

    /// The force on a body with this centre of mass. A leak with shadows pushes elsewhere instead.
    #[inline]
    pub fn force_at(&self, jet: &Jet<'_>, centre: Vec2) -> WideVec2 {
        let force = match jet.def.end_width {
            _ if jet.def.shadows => return WideVec2::ZERO,
            Some(_) => jet.slant_at(jet.to_local(centre)).rotate_wide(self.ramp.force()),
            None => self.ramp.force(),
        };
        force * self.share_at(jet.def, centre)
    }

    /// Pushes a body along the middle lane of the gas that strikes it.
    pub fn push_exposed(&self, jet: &Jet<'_>, lit: Exposure, space: &mut Space) {
        let Ok(centre) = space.body(lit.body).map(|body| body.world_center()) else { return };
        let whole = jet.slant_of(lit.lane).rotate_wide(self.ramp.force());
        let force = whole * self.share_at(jet.def, centre) * lit.share;
        push_at(force, jet.point_on(lit.lane, jet.to_local(centre).x), lit.body, space);
    }

    /// Pushes back the body that carries the leak, at the mouth.
    pub fn recoil(&self, def: &LeakDef, space: &mut Space) {
        let carrier = def.body.and_then(|key| space.body_with_key(key));
        if let Some(id) = carrier.map(|body| body.id()) {
            push_at(self.ramp.force() * -Wide::from(def.recoil), self.mouth.origin, id, space);
        }
    }

    #[inline]
    fn share_at(&self, def: &LeakDef, centre: Vec2) -> Wide {
        def.falloff.share(self.ramp.share_at(centre), self.ramp.depth_of(centre), def.length)
    }
}

fn push_at(force: WideVec2, point: Vec2, id: BodyId, space: &mut Space) {
    if force != WideVec2::ZERO
        && let Ok(mut body) = space.body_mut(id)
    {
        body.apply_force_at(force, point);
    }
}
