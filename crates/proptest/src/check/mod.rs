//! Ready-made checks. Each plays a [`Run`](crate::Run), and names the first tick that goes wrong.

mod invariance;
mod physics;
mod repeat;
mod sight;

pub use invariance::{
    backends_agree, bystanders_do_not_matter, order_does_not_matter, pasted_copy_runs_alike,
    runs_alike, shift_does_not_matter,
};
pub use physics::{
    energy_does_not_grow, events_pair_up, joint_error_is_bounded, momentum_is_kept, nothing_leaves,
    overlap_is_bounded,
};
pub use repeat::{repeatable, rollback_is_invisible, saving_is_invisible};

use std::fmt::Display;

/// What a check found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("at tick {tick}: {what}")]
pub struct Violation {
    /// The first tick at which it was seen.
    pub tick: u64,
    /// What was wrong.
    pub what: String,
}

impl Violation {
    /// Turns any error into a violation at `tick`, for `map_err`.
    pub fn at<E: Display>(tick: u64) -> impl Fn(E) -> Self {
        move |what| Self { tick, what: what.to_string() }
    }
}
