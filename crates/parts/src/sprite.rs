//! Where to draw a part's images.

use fixmunk_math::{Angle, Rot, Vec2, vec2};
use fixmunk_solver::Space;
use serde::{Deserialize, Serialize};

use crate::{At, Fault, Instance, Key, Part};

/// When a sprite is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum Shown {
    /// In every copy, and mirrored in a flipped one.
    #[default]
    Always,
    /// Only in copies that are not flipped.
    Unflipped,
    /// Only in flipped copies. Its place is mirrored and its image is not, so lettering reads forwards.
    Flipped,
}

/// The definition of a sprite. [`SpriteText`](crate::text::SpriteText) describes the fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "they are those of `SpriteText`")]
pub struct SpriteSpec {
    pub image: String,
    pub size: Vec2,
    pub layer: i32,
    pub moves_with: Option<String>,
    pub turns_with: Option<String>,
    pub attachment: Option<String>,
    pub offset: Vec2,
    pub angle: Angle,
    pub in_sheet: bool,
    pub in_bounds: bool,
    pub after_physics: bool,
    pub opacity: u8,
    pub shown: Shown,
    pub saved: bool,
}

impl SpriteSpec {
    pub(crate) fn check_ids(&self, part: &Part) -> Result<(), Fault> {
        for (field, id) in [("moves_with", &self.moves_with), ("turns_with", &self.turns_with)] {
            id.as_ref().map(|id| part.bodies.find("body", id)).transpose().at(field)?;
        }
        let attachment = self.attachment.as_ref().map(|id| part.attachments.find("attachment", id));
        attachment.transpose().map(drop).at("attachment")
    }
}

/// An image to draw now: mirror it if need be, stretch it to `size`, turn it, and centre it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sprite<'a> {
    /// The name of the copy that it belongs to.
    pub copy: &'a str,
    /// Its id.
    pub id: &'a str,
    /// Its definition, which has the image's name and the layer.
    pub spec: &'a SpriteSpec,
    /// Where its centre is.
    pub position: Vec2,
    /// Its angle, anticlockwise.
    pub angle: Angle,
    /// Its width and height, in the space's units.
    pub size: Vec2,
    /// Whether the image is mirrored, left to right.
    pub mirrored: bool,
    /// From 0, unseen, to 255.
    pub opacity: u8,
}

impl<'a> Sprite<'a> {
    /// The sprite, unless this copy does not show it or a body that it follows has been removed.
    pub(crate) fn of(
        copy: Instance<'a>,
        space: &Space,
        rank: u32,
        id: &'a str,
        spec: &'a SpriteSpec,
    ) -> Option<Self> {
        let (part, placement, frame) = (copy.part(), copy.placement(), copy.frame());
        if spec.shown == if placement.flip { Shown::Unflipped } else { Shown::Flipped } {
            return None;
        }
        let pose = |body: &str| {
            if spec.after_physics {
                copy.body(space, body).map(|body| (body.position(), body.angle()))
            } else {
                let placed = frame.body(part.bodies.get(body)?.1);
                Some((placed.position, placed.angle))
            }
        };
        let origin = match (&spec.attachment, &spec.moves_with) {
            (Some(attachment), _) => {
                let (_, attachment) = part.attachments.get(attachment)?;
                let (position, angle) = pose(&attachment.body)?;
                position + Rot::from_angle(angle).rotate(frame.local(attachment.offset))
            }
            (None, Some(body)) => pose(body)?.0,
            (None, None) => placement.position,
        };
        let turn =
            spec.turns_with.as_ref().map_or(Some(placement.angle), |id| Some(pose(id)?.1))?;
        let opacity = copy.memory.opacities.get(Key::join(copy.number(), rank));
        Some(Self {
            copy: copy.name(),
            id,
            spec,
            position: origin + Rot::from_angle(turn).rotate(frame.local(spec.offset)),
            angle: turn + frame.signed(spec.angle),
            size: frame.local(spec.size).abs(),
            mirrored: placement.flip && spec.shown == Shown::Always,
            opacity: opacity.unwrap_or(spec.opacity),
        })
    }

    /// Its corners, anticlockwise.
    pub fn corners(&self) -> [Vec2; 4] {
        let (Vec2 { x, y }, rotation) = (self.size / 2, Rot::from_angle(self.angle));
        [vec2(-x, -y), vec2(x, -y), vec2(x, y), vec2(-x, y)]
            .map(|corner| self.position + rotation.rotate(corner))
    }
}
