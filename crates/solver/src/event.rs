//! What happened in a tick.

use crate::{BodyId, JointId, ShapeId};
use fixmunk_math::Fx;
use serde::{Deserialize, Serialize};

/// One of the two shapes in an event. The keys still name it after its handles have gone stale.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Party {
    /// The shape's body.
    pub body: BodyId,
    /// The body's key.
    pub body_key: u64,
    /// The shape.
    pub shape: ShapeId,
    /// The shape's key within its body.
    pub shape_key: u64,
    /// The shape's collision type.
    pub collision_type: u32,
    /// Whether the shape is a sensor.
    pub sensor: bool,
}

/// Something that happened in a tick. See [`Space::events`](crate::Space::events).
///
/// In a pair, `a` is the dynamic body before a kinematic one before a static one, and otherwise
/// the body with the lower key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Event {
    /// Two shapes touch, or will within this tick. Exactly one `Separate` follows in time.
    Begin {
        /// The first shape.
        a: Party,
        /// The second shape.
        b: Party,
        /// How fast they were closing, along the normal.
        speed: Fx,
    },
    /// Two shapes have parted.
    Separate {
        /// The first shape.
        a: Party,
        /// The second shape.
        b: Party,
        /// Whether a removal or another change parted them, and not their motion.
        removed: bool,
    },
    /// A joint passed its `break_force`, and has been removed.
    JointBroke {
        /// Its handle, now stale.
        joint: JointId,
        /// Its key.
        key: u64,
    },
    /// A body reached the world's edge, where it is held.
    ReachedEdge {
        /// The body.
        body: BodyId,
        /// Its key.
        key: u64,
    },
}

impl Event {
    /// Sorts events of one kind by key.
    pub(crate) fn order(&self) -> [u64; 4] {
        match *self {
            Self::Begin { a, b, .. } | Self::Separate { a, b, .. } => {
                [a.body_key, a.shape_key, b.body_key, b.shape_key]
            }
            Self::JointBroke { key, .. } | Self::ReachedEdge { key, .. } => [key, 0, 0, 0],
        }
    }
}
