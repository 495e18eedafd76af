//! Force fields: finds the moving bodies in many regions and pushes them, in one call.
//!
//! Each stage runs over a whole group of fields before the next starts. One field holds few bodies,
//! so a loop over only those would mostly wait for memory.

mod corridor;
mod fence;
mod haul;
mod jury;
mod leaf;
mod pushes;
mod ramp;
mod region;
mod roll;
mod survey;

pub use ramp::Ramp;
pub use region::Region;

use crate::Space;
use fixmunk_math::{Vec2, WideVec2};
use pushes::Pushes;
use roll::Changes;
use survey::{Group, Survey};

/// A group is smaller where its fields could visit more nodes than this, which bounds its buffers.
const VISITS: usize = 1 << 16;

/// Something that pushes the moving bodies in a [`Region`]. See [`Space::apply_fields`].
pub trait Field {
    /// Where it acts.
    fn region(&self) -> &Region;

    /// The same region, whose bodies are to be brought up to date.
    fn region_mut(&mut self) -> &mut Region;

    /// The force on a body in the region that has its centre of gravity here. Bodies are asked
    /// about in no defined order.
    fn force_at(&self, centre: Vec2) -> WideVec2;

    /// Its force, if that is a [`Ramp`]. This is then used in place of [`Self::force_at`], and is
    /// several times as quick.
    fn ramp(&self) -> Option<&Ramp> {
        None
    }
}

/// A change in the bodies of a [`Region`], with the body's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// The body no longer overlaps the region, or is no longer in the space.
    Leave(u64),
    /// The body now overlaps it.
    Enter(u64),
}

/// The buffers of [`Space::apply_fields`].
#[derive(Default)]
pub(crate) struct FieldBuffers {
    survey: Survey,
    changes: Changes,
    pushes: Pushes,
}

impl Space {
    /// Has each field push, once and at the centre of gravity, each body that its region overlaps
    /// or touches. Static bodies are left out. A body that gets no force is not woken.
    ///
    /// For each field in turn, `crossed` hears of the bodies that have left since the last call
    /// and then of those that have entered, in key order. Later fields may have pushed by then.
    pub fn apply_fields<F: Field>(
        &mut self,
        fields: &mut [F],
        mut crossed: impl FnMut(&F, Crossing),
    ) {
        if fields.is_empty() {
            return;
        }
        let mut buffers = self.local.fields.take().unwrap_or_default();
        let FieldBuffers { survey, changes, pushes } = &mut *buffers;
        survey.start();
        let nodes = self.broad_phase.moving.tree.node_count();
        for fields in fields.chunks_mut((VISITS / nodes.max(1)).clamp(1, Group::MOST)) {
            let Some(group) = Group::new(fields.iter().map(F::region)) else { break };
            let haul = survey.run(self, &group);
            pushes.read_bodies(haul, self);
            pushes.find_forces(fields, haul, self);
            pushes.apply(haul, self);
            for (field, own) in fields.iter_mut().zip(haul.shares()) {
                if field.region_mut().bodies.call(pushes.keys(own), changes) {
                    changes.crossings().for_each(|crossing| crossed(field, crossing));
                }
            }
        }
        self.local.fields = Some(buffers);
    }
}
