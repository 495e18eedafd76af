//! The sounds of impacts.

use std::cmp::Reverse;
use std::sync::Arc;

use fixmunk_math::Fx;
use fixmunk_solver::{BodyKind, Event, Party, Space};
use serde::{Deserialize, Serialize};

/// What an impact on a shape sounds like.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sound {
    /// The name of its sound material.
    pub material: Arc<str>,
    /// The slowest impact that is heard, in metres a second.
    pub min_speed: Fx,
}

/// Two bodies have hit each other hard enough to be heard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Impact {
    /// The keys of the two bodies.
    pub bodies: [u64; 2],
    /// The sound materials of the two shapes that hit. At least one has one.
    pub materials: [Option<Arc<str>>; 2],
    /// How fast they were closing, in metres a second.
    pub strength: Fx,
}

/// Fills `heard` with the impacts of the last step, in the order of their bodies' keys.
///
/// Two bodies make one sound in a tick, their strongest, however many of their shapes meet. All
/// static bodies count as one for this, so a floor of tiles sounds as a floor does.
pub fn impacts<'a>(
    space: &Space,
    sound_of: impl Fn(&Party) -> Option<&'a Sound>,
    heard: &mut Vec<Impact>,
) {
    heard.clear();
    let length_unit = space.settings().length_unit;
    for event in space.events() {
        let Event::Begin { a, b, speed } = event else { continue };
        if a.sensor || b.sensor {
            continue;
        }
        let (sounds, strength) = ([sound_of(a), sound_of(b)], *speed / length_unit);
        if sounds.iter().flatten().any(|sound| strength >= sound.min_speed) {
            let materials = sounds.map(|sound| sound.map(|sound| sound.material.clone()));
            heard.push(Impact { bodies: [a.body_key, b.body_key], materials, strength });
        }
    }
    let pair = |impact: &Impact| {
        let [a, b] = impact.bodies;
        (a, space.body_with_key(b).filter(|body| body.kind() != BodyKind::Static).map(|_| b))
    };
    heard.sort_by_key(|impact| (pair(impact), Reverse(impact.strength)));
    heard.dedup_by_key(|impact| pair(impact));
}
