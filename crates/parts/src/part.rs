//! A part's definition.

use std::collections::BTreeSet;

use fixmunk_leak::Leaks;
use fixmunk_math::{Vec2, Wide};
use fixmunk_solver::{Error, Settings, Space};
use serde::{Deserialize, Serialize};

use crate::{
    At, BodySpec, Cause, Fault, Frame, JointSpec, LeakSpec, Ranked, ShapeSpec, SpriteSpec,
};

/// The definition of a part, in metres and kilograms. Its elements are known by their ids.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// Its bodies.
    pub bodies: Ranked<BodySpec>,
    /// Its joints.
    pub joints: Ranked<JointSpec>,
    /// The points to which ropes can be tied.
    pub attachments: Ranked<Attachment>,
    /// The leaks that it carries.
    pub leaks: Ranked<LeakSpec>,
    /// Its images.
    pub sprites: Ranked<SpriteSpec>,
    /// What lets a player fly it.
    pub thruster: Option<Thruster>,
    /// Behaviour that is written in Rust.
    pub hook: Option<HookSpec>,
}

/// A point to which ropes can be tied, or over which they can run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    /// The id of its body.
    pub body: String,
    /// Where it is, in that body's frame.
    pub offset: Vec2,
    /// Whether a saved level keeps the tying and cutting of ropes here.
    pub saved: bool,
}

/// What a player's inputs do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thruster {
    /// The id of the body that is pushed.
    pub body: String,
    /// The force at a thrust of 1.
    pub force: Wide,
    /// The torque at a turn of 1, anticlockwise.
    pub torque: Wide,
    /// The direction of the force, in the body's frame.
    pub direction: Vec2,
}

/// A part's reference to a [`Hook`](crate::Hook).
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HookSpec {
    /// The name under which the hook is registered.
    pub name: String,
    /// Its variables, with their values at the start.
    pub variables: Ranked<Wide>,
    /// The links that a level may give it to other copies.
    pub links: Vec<String>,
    /// Whether a saved level keeps its variables.
    pub saved: bool,
}

impl Part {
    /// The group of the shapes that name none.
    pub(crate) const GROUP: u64 = 1;

    /// What a copy of it costs: its bodies, shapes, joints, leaks and sprites, with a large polygon
    /// counted as several.
    pub fn size(&self) -> u64 {
        let shapes: usize = self.shapes().map(|(.., shape)| shape.size()).sum();
        let others = self.joints.len() + self.leaks.len() + self.sprites.len();
        (self.bodies.len() + shapes + others) as u64
    }

    /// Each shape, with its body's rank and its own index there.
    pub(crate) fn shapes(&self) -> impl Iterator<Item = (u32, u32, &ShapeSpec)> {
        self.bodies.iter().flat_map(|(rank, _, body)| {
            (0..).zip(&body.shapes).map(move |(index, shape)| (rank, index, shape))
        })
    }

    /// The rank of the body of the shape with this id, and the shape's index there.
    pub(crate) fn find_shape(&self, id: &str) -> Result<(u32, u32), Cause> {
        let ids = self.shapes().filter_map(|(.., shape)| shape.id.as_deref());
        (self.shapes().find(|(.., shape)| shape.id.as_deref() == Some(id)))
            .map(|(body, index, _)| (body, index))
            .ok_or_else(|| Cause::unknown("shape", id, ids))
    }

    /// Checks its ids, and that the solver accepts it.
    pub(crate) fn try_out(&self) -> Result<(), Fault> {
        self.check_ids()?;
        let mut space = Space::new(Settings::default())?;
        Frame::level(Wide::ZERO).add_part(&mut space, &mut Leaks::new(), self)
    }

    /// Checks the ids that the solver never sees.
    pub(crate) fn check_ids(&self) -> Result<(), Fault> {
        let body = |id: &str| self.bodies.find("body", id).map(drop);
        let mut shape_ids = BTreeSet::new();
        for (_, id, spec) in self.bodies.iter() {
            check_id(id).at_item("bodies", id)?;
            for (index, shape) in spec.shapes.iter().enumerate() {
                if let Some(repeated) = shape.id.as_ref().filter(|&id| !shape_ids.insert(id)) {
                    let repeated = Err(Cause::Repeated(repeated.clone()));
                    return repeated.at("id").at_item("shapes", index).at_item("bodies", id);
                }
            }
        }
        for (_, id, attachment) in self.attachments.iter() {
            check_id(id).at_item("attachments", id)?;
            body(&attachment.body).at("body").at_item("attachments", id)?;
        }
        for (_, id, sprite) in self.sprites.iter() {
            sprite.check_ids(self).at_item("sprites", id)?;
        }
        if let Some(thruster) = &self.thruster {
            body(&thruster.body).at_item("thruster", "body")?;
            thruster.direction.direction().ok_or(Error::Zero("direction")).at("thruster")?;
        }
        Ok(())
    }
}

fn check_id(id: &str) -> Result<(), Cause> {
    if id.contains('/') {
        return Err(Cause::invalid("an id may not hold a `/`, which joins it to a copy's name"));
    }
    Ok(())
}
