//! The containers that a space is made of. Each can be copied into another without allocating.

mod bit_set;
mod handle;
mod keys;
mod marks;
mod paged;
mod pool;
mod slab;

pub(crate) use bit_set::{BitSet, Cursor, Word};
pub(crate) use handle::Handle;
pub use handle::{BodyId, JointId, ShapeId};
pub(crate) use keys::Keys;
pub(crate) use marks::Marks;
pub(crate) use paged::{Layout, Paged, Record};
pub(crate) use pool::{Digested, Pool};
pub(crate) use slab::Slab;

/// Ends a linked list, or marks an index as absent.
pub(crate) const NONE: u32 = u32::MAX;
