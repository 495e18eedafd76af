//! The settings of a whole space.

use crate::error::{Error, within, within_if_given};
use crate::limits;
use fixmunk_math::{Fx, Vec2};
use serde::{Deserialize, Serialize};

/// The settings of a [`Space`](crate::Space). The defaults follow Chipmunk: no gravity, no damping
/// and no sleep.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    /// Ticks in a second. Default 60.
    pub tick_rate: u32,
    /// Substeps in a tick. More make contacts and joints stiffer, at a cost in time. Default 4.
    pub substeps: u32,
    /// The acceleration of every dynamic body.
    pub gravity: Vec2,
    /// The share of its velocity and spin that a dynamic body keeps each second. Default 1.
    pub damping: Fx,
    /// How many of the space's units make a metre. It scales every tolerance. Default 1.
    pub length_unit: Fx,
    /// The seconds that a connected group must rest before it sleeps. Default: never.
    pub sleep_after: Option<Fx>,
    /// The speed under which a body counts as resting. Default: what gravity adds in a tick, kept
    /// between 1 and 50 mm/s.
    pub idle_speed: Option<Fx>,
    /// The stiffness of contacts, as a frequency. The default, which is also the most, is a sixth
    /// of the substep rate: 40 Hz.
    pub contact_hertz: Option<Fx>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tick_rate: 60,
            substeps: 4,
            gravity: Vec2::ZERO,
            damping: Fx::ONE,
            length_unit: Fx::ONE,
            sleep_after: None,
            idle_speed: None,
            contact_hertz: None,
        }
    }
}

impl Settings {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        within("tick_rate", self.tick_rate, limits::TICK_RATE)?;
        within("substeps", self.substeps, limits::SUBSTEPS)?;
        within("damping", self.damping, Fx::ZERO..=Fx::ONE)?;
        within("length_unit", self.length_unit, limits::LENGTH_UNIT)?;
        within_if_given("sleep_after", self.sleep_after, Fx::ZERO..=Fx::MAX)?;
        within_if_given("idle_speed", self.idle_speed, Fx::ZERO..=Fx::MAX)?;
        within_if_given("contact_hertz", self.contact_hertz, Fx::HALF..=Fx::MAX)
    }
}
