//! A rope, as text.

use fixmunk_math::{Fx, Vec2, Wide};

use super::{Given, Num, unless};
use crate::{RopeSpec, record};

record! {
    /// A rope. Its ends and pulleys are attachments, as in `cooler/grip`, or bodies' origins.
    pub struct RopeText {
        required {
            /// Where it starts.
            from: String,
            /// Where it ends.
            to: String,
        }
        optional {
            /// The fixed points over which it runs, in order.
            over: Vec<String>,
            /// Moves the start within its body's frame.
            from_offset: Option<Num<Vec2>>,
            /// Moves the end within its body's frame.
            to_offset: Option<Num<Vec2>>,
            /// Its length. Default: just taut at the start.
            length: Option<Num<Fx>>,
            /// Is added to the length.
            slack: Option<Num<Fx>>,
            /// The share of its swing that a `damps_rope` body keeps each second. Default 0.25.
            damping: Option<Num<Fx>>,
            /// The tension past which it snaps.
            break_force: Option<Num<Wide>>,
            /// The tick at which it is cut.
            cut_at: Option<Num<u64>>,
        }
    }
}

impl RopeText {
    /// The rope. Its names are looked up when it is tied.
    pub fn resolve(&self) -> RopeSpec {
        RopeSpec {
            from: self.from.clone(),
            to: self.to.clone(),
            over: self.over.clone(),
            from_offset: self.from_offset.value_or(Vec2::ZERO),
            to_offset: self.to_offset.value_or(Vec2::ZERO),
            length: self.length.value(),
            slack: self.slack.value_or(Fx::ZERO),
            damping: self.damping.value_or(RopeSpec::DAMPING),
            break_force: self.break_force.value(),
            cut_at: self.cut_at.value(),
        }
    }

    /// The text that resolves to `spec`.
    pub fn of(spec: &RopeSpec) -> Self {
        Self {
            from: spec.from.clone(),
            to: spec.to.clone(),
            over: spec.over.clone(),
            from_offset: unless(spec.from_offset, Vec2::ZERO),
            to_offset: unless(spec.to_offset, Vec2::ZERO),
            length: spec.length.map(Num),
            slack: unless(spec.slack, Fx::ZERO),
            damping: unless(spec.damping, RopeSpec::DAMPING),
            break_force: spec.break_force.map(Num),
            cut_at: spec.cut_at.map(Num),
        }
    }
}
