//! The checksum: the sum of a strong mix of each object's state.
//!
//! A sum needs no order, and lets each container keep the part that is at rest.

use crate::snapshot::encode;
use crate::{Event, Party, Space};
use fixmunk_math::Digest;
use serde::Serialize;

/// Keeps equal values of different kinds apart.
#[derive(Clone, Copy)]
pub(crate) enum Domain {
    Settings,
    Body,
    Motion,
    Shape,
    Joint,
    JointState,
    Pair,
    Pending,
}

impl Domain {
    #[inline(always)]
    pub fn start(self) -> Digest {
        Digest::new(self as u64)
    }

    /// The digest of a definition, through its portable bytes.
    pub fn of(self, value: &impl Serialize) -> u64 {
        self.start().bytes(&encode(value)).finish()
    }
}

/// Two values in one word.
#[inline(always)]
pub(crate) fn word(low: i32, high: i32) -> u64 {
    u64::from(low as u32) | u64::from(high as u32) << 32
}

impl Space {
    /// A mix of all the state that can affect a later tick. Static and sleeping things add nothing
    /// to its cost.
    ///
    /// It covers keys, and leaves out handles, the tick number and whatever is only a report of
    /// the last tick. It detects accidents, and is not meant to resist forgery.
    pub fn checksum(&self) -> u64 {
        let keys = |party: &Party| (party.body_key, party.shape_key, party.collision_type);
        let pending = self.pending.iter().map(|event| match event {
            Event::Separate { a, b, .. } => Domain::Pending.of(&(keys(a), keys(b))),
            _ => 0,
        });
        let definitions =
            [self.units.digest, self.bodies.digest(), self.shapes.digest(), self.joints.digest()];
        let state =
            [self.movers.digest(), self.batches.digest(self.backend), self.joint_states.digest()];
        pending.chain(definitions).chain(state).fold(0, u64::wrapping_add)
    }
}
