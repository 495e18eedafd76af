//! The forces that a jet puts on bodies in one tick.

use fixmunk_math::{Fx, Rot, Vec2, Wide, WideVec2};
use fixmunk_solver::{BodyId, Space};

use crate::falloff::Ruler;
use crate::jet::Mouth;
use crate::shadow::Exposure;
use crate::{Falloff, Jet, LeakDef};

/// A jet's place and thrust. A body that gets no force is left alone, and so may sleep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Blast {
    pub mouth: Mouth,
    ruler: Ruler,
    /// The force at the middle of the mouth.
    force: WideVec2,
    /// Whether it is a rectangle with the linear falloff and no shadows.
    pub is_plain: bool,
}

impl Blast {
    pub fn new(jet: &Jet<'_>, thrust: Wide, veer: Fx) -> Self {
        let (def, axis) = (jet.def, jet.axis);
        let heading = if veer == Fx::ZERO { axis } else { axis * Rot::from_angle(veer) };
        let is_plain = def.falloff == Falloff::Linear && def.end_width.is_none() && !def.shadows;
        Self { mouth: jet.mouth(), ruler: jet.ruler, force: heading.scale_wide(thrust), is_plain }
    }

    /// The force on a body with this centre of mass. A leak with shadows pushes elsewhere instead.
    #[inline]
    pub fn force_at(&self, jet: &Jet<'_>, centre: Vec2) -> WideVec2 {
        let force = match jet.def.end_width {
            _ if jet.def.shadows => return WideVec2::ZERO,
            Some(_) => self.force_on_lane(jet, jet.lane_through(jet.to_local(centre))),
            None => self.force,
        };
        faded(force, jet.share_at(centre))
    }

    /// The same for a plain leak, with nothing left to choose.
    #[inline(always)]
    pub fn plain_force_at(&self, centre: Vec2) -> WideVec2 {
        faded(self.force, Falloff::Linear.share(self.mouth.depth_of(centre), self.ruler))
    }

    /// Pushes a body along the middle lane of the gas that strikes it.
    pub fn push_exposed(&self, jet: &Jet<'_>, lit: Exposure, space: &mut Space) {
        let Ok(centre) = space.body(lit.body).map(|body| body.world_center()) else { return };
        let force = self.force_on_lane(jet, lit.lane) * jet.share_at(centre) * lit.share;
        push_at(force, jet.point_on(lit.lane, jet.to_local(centre).x), lit.body, space);
    }

    /// Pushes back the body that carries the leak, at the mouth.
    pub fn recoil(&self, def: &LeakDef, space: &mut Space) {
        let carrier = def.body.and_then(|key| space.body_with_key(key));
        if let Some(id) = carrier.map(|body| body.id()) {
            push_at(self.force * -Wide::from(def.recoil), self.mouth.origin, id, space);
        }
    }

    fn force_on_lane(&self, jet: &Jet<'_>, lane: Wide) -> WideVec2 {
        jet.slant_of(lane).rotate_wide(self.force)
    }
}

/// A share of a force, from −1 to 1, rounded towards zero. Unlike `*`, it need not saturate.
#[inline(always)]
fn faded(force: WideVec2, share: Wide) -> WideVec2 {
    let part = |whole: Wide| {
        let (whole, share) = (whole.raw(), share.raw());
        let product =
            u128::from(whole.unsigned_abs() << 1) * u128::from(share.unsigned_abs() << 31);
        let (size, sign) = ((product >> 64) as i64, (whole ^ share) >> 63);
        Wide::from_raw((size ^ sign) - sign)
    };
    WideVec2::new(part(force.x), part(force.y))
}

fn push_at(force: WideVec2, point: Vec2, id: BodyId, space: &mut Space) {
    if force != WideVec2::ZERO
        && let Ok(mut body) = space.body_mut(id)
    {
        body.apply_force_at(force, point);
    }
}
