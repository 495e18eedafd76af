//! A part's file.

use fixmunk_math::{Vec2, Wide};

use super::{
    BodyText, FORMAT, Given, JointText, LeakText, Named, Num, Scope, SpriteText, Tables,
    check_format, to_json, unless,
};
use crate::{Attachment, Fault, HookSpec, Part, Thruster, record};

record! {
    /// A fixmunk part. Its units are metres and kilograms, whatever the level's are.
    pub struct PartFile {
        required {
            /// The version of this format: 1.
            format: Num<u32>,
        }
        optional {
            /// Where an editor finds the JSON Schema.
            #[serde(rename = "$schema")]
            schema: Option<String>,
            /// For people.
            description: Option<String>,
            /// Names for its shapes to use, besides the level's and the built-in ones.
            tables: Tables,
            /// Its bodies, by id.
            bodies: Named<BodyText>,
            /// Its joints, by id.
            joints: Named<JointText>,
            /// The points to which ropes can be tied, by id.
            attachments: Named<AttachmentText>,
            /// The leaks that it carries, by id.
            leaks: Named<LeakText>,
            /// Its images, by id.
            sprites: Named<SpriteText>,
            /// What lets a player fly it.
            thruster: Option<ThrusterText>,
            /// Behaviour that is written in Rust.
            hook: Option<HookText>,
        }
    }
}

record! {
    /// A point to which ropes can be tied, or over which they can run.
    pub struct AttachmentText {
        required {
            /// The id of its body.
            body: String,
        }
        optional {
            /// Where it is, in that body's frame.
            offset: Option<Num<Vec2>>,
            /// Whether a saved level keeps the tying and cutting of ropes here. Default true.
            saved: Option<bool>,
        }
    }
}

record! {
    /// What a player's inputs do.
    pub struct ThrusterText {
        required {
            /// The id of the body that is pushed.
            body: String,
            /// The force at a thrust of 1.
            force: Num<Wide>,
            /// The torque at a turn of 1, anticlockwise.
            torque: Num<Wide>,
        }
        optional {
            /// The direction of the force, in the body's frame. Default: up.
            direction: Option<Num<Vec2>>,
        }
    }
}

record! {
    /// Behaviour that is written in Rust, and runs before each tick.
    pub struct HookText {
        required {
            /// The name under which it is registered.
            name: String,
        }
        optional {
            /// Its variables, with their values at the start.
            variables: Named<Num<Wide>>,
            /// The links that a level may give it to other copies.
            links: Vec<String>,
            /// Whether a saved level keeps its variables. Default true.
            saved: Option<bool>,
        }
    }
}

impl PartFile {
    /// The part, checked in full.
    pub fn resolve(&self, tables: &Tables) -> Result<Part, Fault> {
        check_format(self.format)?;
        let tables = Scope { near: &self.tables, far: tables };
        let part = Part {
            bodies: self.bodies.resolve("bodies", |body| body.resolve(tables, Part::GROUP))?,
            joints: self.joints.resolve("joints", JointText::resolve)?,
            attachments: self.attachments.rank(|text| Attachment {
                body: text.body.clone(),
                offset: text.offset.value_or(Vec2::ZERO),
                saved: text.saved.unwrap_or(true),
            }),
            leaks: self.leaks.resolve("leaks", |leak| leak.resolve(tables))?,
            sprites: self.sprites.resolve("sprites", SpriteText::resolve)?,
            thruster: self.thruster.as_ref().map(|text| Thruster {
                body: text.body.clone(),
                force: text.force.0,
                torque: text.torque.0,
                direction: text.direction.value_or(Vec2::Y),
            }),
            hook: self.hook.as_ref().map(|text| HookSpec {
                name: text.name.clone(),
                variables: text.variables.rank(|value| value.0),
                links: text.links.clone(),
                saved: text.saved.unwrap_or(true),
            }),
        };
        part.try_out()?;
        Ok(part)
    }

    /// The file that resolves to `part`, whatever the tables.
    pub fn of(part: &Part) -> Self {
        let shapes = part.bodies.values().flat_map(|body| &body.shapes);
        Self {
            format: Num(FORMAT),
            schema: None,
            description: None,
            tables: Tables::for_sounds(shapes.filter_map(|shape| shape.sound.as_ref())),
            bodies: part.bodies.to_named(|body| BodyText::of(body, Part::GROUP)),
            joints: part.joints.to_named(JointText::of),
            attachments: part.attachments.to_named(|attachment| AttachmentText {
                body: attachment.body.clone(),
                offset: unless(attachment.offset, Vec2::ZERO),
                saved: unless(attachment.saved, true),
            }),
            leaks: part.leaks.to_named(LeakText::of),
            sprites: part.sprites.to_named(SpriteText::of),
            thruster: part.thruster.as_ref().map(|thruster| ThrusterText {
                body: thruster.body.clone(),
                force: Num(thruster.force),
                torque: Num(thruster.torque),
                direction: unless(thruster.direction, Vec2::Y),
            }),
            hook: part.hook.as_ref().map(|hook| HookText {
                name: hook.name.clone(),
                variables: hook.variables.to_named(|&value| Num(value)),
                links: hook.links.clone(),
                saved: unless(hook.saved, true),
            }),
        }
    }

    /// The file's text.
    pub fn to_json(&self) -> String {
        to_json(self, 4)
    }
}
