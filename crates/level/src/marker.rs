//! Named places, which a level keeps for the game and the simulation leaves alone.

use fixmunk_math::{Angle, Vec2};
use fixmunk_parts::text::{Given, Named, Num, unless};
use fixmunk_parts::{Ranked, record};
use serde::{Deserialize, Serialize};

/// A named place, such as an exit or a spawn point.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marker {
    /// What the game calls this kind of thing.
    pub kind: Option<String>,
    /// Its middle.
    pub position: Vec2,
    /// Its angle.
    pub angle: Angle,
    /// Its full width and height.
    pub size: Vec2,
    /// Whatever else the game wants to know.
    pub properties: Ranked<String>,
}

record! {
    /// A named place for the game to use. The simulation leaves it alone.
    pub struct MarkerText {
        optional {
            /// What the game calls this kind of thing.
            kind: Option<String>,
            /// Its middle.
            position: Option<Num<Vec2>>,
            /// Radians, anticlockwise.
            angle: Option<Num<Angle>>,
            /// Its full width and height.
            size: Option<Num<Vec2>>,
            /// Whatever else the game wants to know, as text.
            properties: Named<String>,
        }
    }
}

impl MarkerText {
    pub(crate) fn resolve(&self) -> Marker {
        Marker {
            kind: self.kind.clone(),
            position: self.position.value_or(Vec2::ZERO),
            angle: self.angle.value_or(Angle::ZERO),
            size: self.size.value_or(Vec2::ZERO),
            properties: self.properties.rank(String::clone),
        }
    }

    pub(crate) fn of(marker: &Marker) -> Self {
        Self {
            kind: marker.kind.clone(),
            position: unless(marker.position, Vec2::ZERO),
            angle: unless(marker.angle, Angle::ZERO),
            size: unless(marker.size, Vec2::ZERO),
            properties: marker.properties.to_named(String::clone),
        }
    }
}
