//! A level, as it is simulated, hashed and stored.

use std::sync::Arc;

use fixmunk_math::Wide;
use fixmunk_parts::{BodySpec, JointSpec, LeakSpec, Part, Placement, Ranked, RopeSpec};
use fixmunk_solver::Settings;
use serde::{Deserialize, Serialize};

use crate::Marker;

/// Everything that a [`World`](crate::World) starts from, the definitions of its parts included.
///
/// Make one from text with [`Level::load`] or [`Level::from_json`], or in code by filling in a
/// [`LevelFile`](crate::LevelFile).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Level {
    /// The settings of its space.
    pub settings: Settings,
    /// What buoyant bodies float in.
    pub air_density: Wide,
    /// How many players may join besides its own.
    pub guests: u8,
    /// Its own bodies.
    pub bodies: Ranked<BodySpec>,
    /// Its own joints.
    pub joints: Ranked<JointSpec>,
    /// Its own leaks.
    pub leaks: Ranked<LeakSpec>,
    /// The parts that it uses, by their names.
    pub definitions: Ranked<Arc<Part>>,
    /// Its copies of parts.
    pub parts: Ranked<Placement>,
    /// The copies that players fly. A copy's rank is its seat.
    pub players: Ranked<Placement>,
    /// Its ropes.
    pub ropes: Ranked<RopeSpec>,
    /// Its named places, for the game to use.
    pub markers: Ranked<Marker>,
}

impl Level {
    /// The part that guests fly in a level that has no players for them to copy.
    pub(crate) const GUEST_PART: &str = "astronaut";

    /// Whether any of its own shapes has a sound material.
    pub(crate) fn has_sounds(&self) -> bool {
        self.bodies.values().flat_map(|body| &body.shapes).any(|shape| shape.sound.is_some())
    }
}
