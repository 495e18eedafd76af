//! A sprite, as text.

use fixmunk_math::{Angle, Fx, Vec2};

use super::{Given, Num, unless};
use crate::{At, Cause, Fault, Shown, SpriteSpec, record};

record! {
    /// An image that is drawn with a part.
    pub struct SpriteText {
        required {
            /// The name of the image, which the renderer looks up.
            image: String,
            /// Its width and height.
            size: Num<Vec2>,
        }
        optional {
            /// Higher layers are drawn over lower ones. Default 0.
            layer: Option<Num<i32>>,
            /// The body that it follows in position. Default: it stays at the part's origin.
            moves_with: Option<String>,
            /// The body that it follows in rotation. Default: it keeps the part's angle.
            turns_with: Option<String>,
            /// A rope attachment that it follows in position, in place of `moves_with`.
            attachment: Option<String>,
            /// From what it follows to its centre. The offset turns with it.
            offset: Option<Num<Vec2>>,
            /// Its angle against what it turns with.
            angle: Option<Num<Angle>>,
            /// Whether `image` names a frame of a sprite sheet, and not a file.
            in_sheet: bool,
            /// Whether it counts for the part's bounding box. Default true.
            in_bounds: Option<bool>,
            /// Whether it is updated after each tick. If not, it stays as it was placed. Default true.
            after_physics: Option<bool>,
            /// From 0, unseen, to 255, the default.
            opacity: Option<Num<u8>>,
            /// Default `always`.
            shown: Shown,
            /// Whether a saved level keeps changes to its opacity. Default true.
            saved: Option<bool>,
        }
    }
}

impl SpriteText {
    pub(super) fn resolve(&self) -> Result<SpriteSpec, Fault> {
        if self.size.0.x.min(self.size.0.y) <= Fx::ZERO {
            return Err(Cause::invalid("the width and height must be more than 0")).at("size");
        }
        if self.moves_with.is_some() && self.attachment.is_some() {
            Err(Cause::invalid("a sprite follows `moves_with` or `attachment`, not both"))?;
        }
        Ok(SpriteSpec {
            image: self.image.clone(),
            size: self.size.0,
            layer: self.layer.value_or(0),
            moves_with: self.moves_with.clone(),
            turns_with: self.turns_with.clone(),
            attachment: self.attachment.clone(),
            offset: self.offset.value_or(Vec2::ZERO),
            angle: self.angle.value_or(Angle::ZERO),
            in_sheet: self.in_sheet,
            in_bounds: self.in_bounds.unwrap_or(true),
            after_physics: self.after_physics.unwrap_or(true),
            opacity: self.opacity.value_or(u8::MAX),
            shown: self.shown,
            saved: self.saved.unwrap_or(true),
        })
    }

    pub(super) fn of(spec: &SpriteSpec) -> Self {
        Self {
            image: spec.image.clone(),
            size: Num(spec.size),
            layer: unless(spec.layer, 0),
            moves_with: spec.moves_with.clone(),
            turns_with: spec.turns_with.clone(),
            attachment: spec.attachment.clone(),
            offset: unless(spec.offset, Vec2::ZERO),
            angle: unless(spec.angle, Angle::ZERO),
            in_sheet: spec.in_sheet,
            in_bounds: unless(spec.in_bounds, true),
            after_physics: unless(spec.after_physics, true),
            opacity: unless(spec.opacity, u8::MAX),
            shown: spec.shown,
            saved: unless(spec.saved, true),
        }
    }
}
