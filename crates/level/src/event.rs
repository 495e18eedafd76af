//! What happened in a world's tick.

use fixmunk_leak::LeakEvent;
use fixmunk_math::Fx;
use fixmunk_parts::Impact;
use fixmunk_replay::Player;

/// Something that happened in a tick.
///
/// Things are given by their keys, which [`World::body_name`](crate::World::body_name) and its kin
/// turn into names. The [space's own events](fixmunk_solver::Space::events) also give the shapes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A player has taken a seat.
    Join(Player),
    /// A player has given one up.
    Leave(Player),
    /// Something happened to a leak.
    Leak(LeakEvent),
    /// A shape of `a` and one of `b` have begun to touch.
    Begin {
        /// The first body.
        a: u64,
        /// The second body.
        b: u64,
        /// How fast they were closing.
        speed: Fx,
    },
    /// A shape of `a` and one of `b` have parted.
    Separate {
        /// The first body.
        a: u64,
        /// The second body.
        b: u64,
        /// Whether a removal parted them, and not their motion.
        removed: bool,
    },
    /// The joint with this key passed its `break_force`.
    JointBroke(u64),
    /// The rope whose joint had this key has snapped, or reached its `cut_at`.
    RopeCut(u64),
    /// The body with this key has reached the world's edge, where it is held.
    ReachedEdge(u64),
    /// Two bodies have hit each other hard enough to be heard.
    Sound(Impact),
}

impl Event {
    /// Whether the two differ in no more than a speed, which a rollback may shift.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Begin { a, b, .. }, Self::Begin { a: c, b: d, .. }) => (a, b) == (c, d),
            (Self::Sound(one), Self::Sound(other)) => one.bodies == other.bodies,
            _ => self == other,
        }
    }
}
