//! The named tables: materials, sound materials, collision types and layers.

use fixmunk_math::{Digest, Fx};
use serde::{Deserialize, Serialize};

use super::{Named, Num};
use crate::{Sound, record};

record! {
    /// Names that shapes can use. An entry replaces one of the same name from further out: the
    /// built-in tables, then a folder's `tables.json`, then the level's, then the part's.
    pub struct Tables {
        optional {
            /// What a surface is like.
            materials: Named<MaterialText>,
            /// What an impact sounds like.
            sound_materials: Named<SoundMaterialText>,
            /// The number that selects a shape's collision handlers.
            collision_types: Named<Num<u32>>,
            /// The bit, from 0 to 31, of each collision layer.
            layers: Named<Num<u32>>,
        }
    }
}

record! {
    /// What a surface is like. A pair of shapes multiplies its two values.
    pub struct MaterialText {
        optional {
            /// Default 0.
            friction: Option<Num<Fx>>,
            /// Default 0.
            elasticity: Option<Num<Fx>>,
        }
    }
}

record! {
    /// What an impact sounds like.
    pub struct SoundMaterialText {
        optional {
            /// The slowest impact that is heard, in metres a second. Default 0.3.
            min_speed: Option<Num<Fx>>,
        }
    }
}

/// A whole number, or a name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a name, or a whole number that is not negative")]
pub enum Label {
    /// The number itself.
    Number(u64),
    /// A name that stands for one.
    Name(String),
}

impl From<u64> for Label {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl Label {
    /// The collision group. Those of names lie above any number that people type, and below those
    /// that copies of parts are given.
    pub(super) fn group(&self) -> u64 {
        match self {
            Self::Number(number) => *number,
            Self::Name(name) => Digest::default().bytes(name.as_bytes()).finish() >> 2 | 1 << 62,
        }
    }
}

/// A set of collision layers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a list of layers' names, or a 32-bit mask")]
pub enum Layers {
    /// One bit for each layer.
    Bits(u32),
    /// The layers' names.
    Names(Vec<String>),
}

impl From<u32> for Layers {
    fn from(bits: u32) -> Self {
        Self::Bits(bits)
    }
}

impl Tables {
    /// These tables, with the entries of `nearer` added or replaced.
    #[must_use]
    pub fn with(mut self, nearer: &Self) -> Self {
        self.materials.extend(nearer.materials.0.clone());
        self.sound_materials.extend(nearer.sound_materials.0.clone());
        self.collision_types.extend(nearer.collision_types.0.clone());
        self.layers.extend(nearer.layers.0.clone());
        self
    }

    /// The tables that shapes need once they have been written back as text.
    pub fn for_sounds<'a>(sounds: impl IntoIterator<Item = &'a Sound>) -> Self {
        let entry = |sound: &'a Sound| {
            (&*sound.material, SoundMaterialText { min_speed: Some(Num(sound.min_speed)) })
        };
        Self { sound_materials: sounds.into_iter().map(entry).collect(), ..Self::default() }
    }
}
