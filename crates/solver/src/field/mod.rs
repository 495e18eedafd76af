//! Force fields: finds the moving bodies in many regions and pushes them, in one call.
//!
//! Each stage runs over a whole group of fields before the next starts. One field holds few bodies,
//! so a loop over only those would mostly wait for memory.

mod fence;
mod leaf;
mod region;
mod roll;
mod survey;

pub use region::Region;

use crate::Space;
use alloc::vec::Vec;
use fixmunk_math::{Vec2, WideVec2};
use roll::Changes;
use survey::Survey;

/// The most fields in a group.
const GROUP: usize = 64;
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
    /// These three have a place for each body in each field of a group.
    keys: Vec<u64>,
    centres: Vec<Vec2>,
    forces: Vec<WideVec2>,
}

impl Space {
    /// Has each field push, once and at the centre of gravity, each body that its region overlaps
    /// or touches. Static bodies are left out. A body that gets no force is not woken.
    ///
    /// For each field in turn, `crossed` hears of the bodies that have left since the last call
    /// and then of those that have entered, in key order.
    pub fn apply_fields<F: Field>(
        &mut self,
        fields: &mut [F],
        mut crossed: impl FnMut(&F, Crossing),
    ) {
        if fields.is_empty() {
            return;
        }
        let mut buffers = self.local.fields.take().unwrap_or_default();
        let FieldBuffers { survey, changes, keys, centres, forces } = &mut *buffers;
        survey.start();
        let nodes = self.broad_phase.moving.tree.node_count();
        for group in fields.chunks_mut((VISITS / nodes.max(1)).clamp(1, GROUP)) {
            let mut regions = [group[0].region(); GROUP];
            regions.iter_mut().zip(&*group).for_each(|(region, field)| *region = field.region());
            let (slots, shares) = survey.run(self, &regions[..group.len()]);
            self.read_movers(slots, keys, centres);
            forces.resize(keys.len(), WideVec2::ZERO);
            for (field, own) in group.iter_mut().zip(shares) {
                find_forces(field, &centres[own.clone()], &mut forces[own.clone()]);
                if field.region_mut().bodies.call(&keys[own], changes) {
                    changes.crossings().for_each(|crossing| crossed(field, crossing));
                }
            }
            self.push_movers(slots, forces);
        }
        self.local.fields = Some(buffers);
    }

    fn read_movers(&self, slots: &[u32], keys: &mut Vec<u64>, centres: &mut Vec<Vec2>) {
        keys.resize(keys.len().max(slots.len()), 0);
        centres.resize(keys.len(), Vec2::ZERO);
        for ((&slot, key), centre) in slots.iter().zip(keys).zip(centres) {
            (*key, *centre) = (self.movers[slot].key, self.movers[slot].motion.position);
        }
    }

    fn push_movers(&mut self, slots: &[u32], forces: &[WideVec2]) {
        for (&slot, &force) in slots.iter().zip(forces) {
            let mover = &mut self.movers[slot];
            // Whether a force is zero is hard to predict, and matters only to a body at rest.
            if mover.is_dynamic() && mover.motion.idle_ticks == 0 {
                mover.motion.force += force;
            } else if force != WideVec2::ZERO {
                self.push(slot, |mover| mover.motion.force += force);
            }
        }
    }
}

/// Apart from its caller, so that the compiler knows that no force overwrites the field.
#[inline(never)]
fn find_forces(field: &impl Field, centres: &[Vec2], forces: &mut [WideVec2]) {
    for (&centre, force) in centres.iter().zip(forces) {
        *force = field.force_at(centre);
    }
}
