//! The types that mirror JSON files. Parts and levels share them.
//!
//! They are forgiving: nearly every field may be left out. Each resolves to a type that is
//! simulated, hashed and stored, and can be made from one again. Their field comments are the
//! descriptions in the JSON Schemas.

mod body;
mod joint;
mod leak;
mod named;
mod number;
mod part;
mod placement;
mod pretty;
mod rope;
mod scope;
mod shape;
mod source;
mod sprite;
mod tables;

pub use body::{BodyKindText, BodyText};
pub use joint::{JointKindText, JointText};
pub use leak::{DrainText, FalloffText, LeakText, PulseText, TankText, TurbulenceText};
pub use named::Named;
pub use number::{Given, Literal, Num, unless};
pub use part::{AttachmentText, HookText, PartFile, ThrusterText};
pub use placement::{MotionText, PlacementText, StateText, SurfaceText};
pub use pretty::to_json;
pub use rope::RopeText;
pub use scope::Scope;
pub use shape::ShapeText;
pub use source::Source;
pub use sprite::SpriteText;
pub use tables::{Label, Layers, MaterialText, SoundMaterialText, Tables};

use crate::{At, Cause, Fault};

/// The `format` of the part and level files that this build reads and writes.
pub const FORMAT: u32 = 1;

/// Refuses a file of another format.
pub fn check_format(format: Num<u32>) -> Result<(), Fault> {
    if format.0 == FORMAT { Ok(()) } else { Err(Cause::OtherFormat(format.0)).at("format") }
}

#[doc(hidden)]
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a JSON object that refuses unknown fields, and omits optional ones at their defaults.
#[doc(hidden)]
#[macro_export]
macro_rules! record {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $(required { $($(#[$needed_meta:meta])* $needed:ident: $needed_type:ty,)* })?
            $(optional { $($(#[$field_meta:meta])* $field:ident: $field_type:ty,)* })?
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, expecting = "an object")]
        pub struct $name {
            $($($(#[$needed_meta])* pub $needed: $needed_type,)*)?
            $($(
                $(#[$field_meta])*
                #[serde(default, skip_serializing_if = "fixmunk_parts::text::is_default")]
                pub $field: $field_type,
            )*)?
        }
    };
}
