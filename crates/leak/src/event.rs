//! What happened to the leaks in a tick.

use serde::{Deserialize, Serialize};

/// Something that happened to a leak. See [`Leaks::events`](crate::Leaks::events).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeakEvent {
    /// The leak's key.
    pub leak: u64,
    /// What happened.
    pub kind: LeakEventKind,
}

/// What happened to a leak. Bodies are named by their keys, which outlive their handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LeakEventKind {
    /// A moving body now overlaps the leak, blowing or not. Exactly one `Leave` follows in time.
    Enter {
        /// The body's key.
        body: u64,
    },
    /// A body no longer overlaps the leak.
    Leave {
        /// The body's key.
        body: u64,
        /// Whether that is because the body, the leak or the leak's own body was removed.
        removed: bool,
    },
    /// It blows again: it was switched on, or a pulse began.
    Start,
    /// It no longer blows.
    Stop,
    /// Its tank gave the last of its gas in this tick.
    Empty,
}
