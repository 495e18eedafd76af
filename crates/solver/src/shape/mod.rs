//! Shapes. Each has a [`ShapeRecord`], and a proxy in the broad phase that says where it is now.

mod def;
mod edit;
mod hull;
mod view;

pub use def::{Filter, Geometry, ShapeDef};
pub(crate) use hull::{Corner, Hull, Placed};
pub use view::Shape;

use crate::broad_phase::Site;
use crate::checksum::Domain;
use crate::narrow_phase::Path;
use crate::store::{Digested, Record};
use crate::{BodyId, Party, ShapeId, Space};

/// The definition of a shape, and its links.
#[derive(Clone)]
pub(crate) struct ShapeRecord {
    pub rank: Rank,
    pub body: BodyId,
    pub site: Site,
    pub hull: Hull,
    /// With its key filled in and its polygon tidied.
    pub def: ShapeDef,
}

/// A shape's place in key order: its body's key, then its own.
pub(crate) type Rank = (u64, u64);

impl Digested for ShapeRecord {
    fn digest(&self) -> u64 {
        Domain::Shape.of(&(self.rank, &self.def))
    }
}

impl Record for ShapeRecord {
    const NAME: &str = "shapes";
}

impl Space {
    #[inline(always)]
    pub(crate) fn shape_at(&self, site: Site) -> &ShapeRecord {
        &self.shapes[self.broad_phase[site].shape]
    }

    /// A shape where it is now.
    #[inline(always)]
    pub(crate) fn placed(&self, site: Site) -> Placed<'_> {
        let proxy = &self.broad_phase[site];
        let corners = if proxy.round { &[][..] } else { &self.shapes[proxy.shape].hull.corners };
        Placed {
            corners,
            radius: proxy.radius.raw().into(),
            centre: proxy.centre.into(),
            rot: proxy.rot,
        }
    }

    /// A shape on its predicted way through this tick.
    #[inline(always)]
    pub(crate) fn path(&self, site: Site) -> Path<'_> {
        let proxy = &self.broad_phase[site];
        let mover = &self.movers[proxy.mover];
        Path {
            start: self.placed(site),
            pivot: mover.motion.position,
            step: mover.step,
            swing: proxy.swing,
        }
    }

    pub(crate) fn party(&self, slot: u32) -> Party {
        let ShapeRecord { rank: (body_key, shape_key), body, def, .. } = &self.shapes[slot];
        Party {
            body: *body,
            body_key: *body_key,
            shape: ShapeId(self.shapes.handle(slot)),
            shape_key: *shape_key,
            collision_type: def.collision_type,
            sensor: def.sensor,
        }
    }
}
