//! A joint, as text.

use fixmunk_math::{Angle, Fx, Vec2, Wide};
use fixmunk_solver::{
    DampedRotarySpring, DampedSpring, Gear, Groove, JointKind, JointProperties, Pin, Pivot,
    Prismatic, Pulley, Ratchet, RotaryLimit, SimpleMotor, Slide, Weld,
};
use serde::{Deserialize, Serialize};

use super::{Given, Num, unless};
use crate::{At, Cause, Fault, JointSpec, record};

/// The kinds of joint, with Chipmunk's meanings and signs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum JointKindText {
    /// A rod: `anchor_a`, `anchor_b`, `distance`.
    Pin,
    /// A rope, or a rod with play: `anchor_a`, `anchor_b`, `min`, `max`.
    Slide,
    /// A hinge: `anchor_a`, `anchor_b`.
    #[default]
    Pivot,
    /// A peg in a slot: `groove_a`, `groove_b`, `anchor_b`.
    Groove,
    /// `anchor_a`, `anchor_b`, `rest_length`, `stiffness`, `damping`.
    DampedSpring,
    /// `rest_angle`, `stiffness`, `damping`.
    DampedRotarySpring,
    /// `min`, `max`.
    RotaryLimit,
    /// `phase`, `ratchet`.
    Ratchet,
    /// `phase`, `ratio`.
    Gear,
    /// `rate`.
    SimpleMotor,
    /// `anchor_a`, `anchor_b`, `angle`.
    Weld,
    /// A slider: `anchor_a`, `anchor_b`, `axis`, `min`, `max`, `angle`.
    Prismatic,
    /// `anchor_a`, `anchor_b`, `ground_a`, `ground_b`, `ratio`, `length`.
    Pulley,
}

record! {
    /// A joint between two bodies. A field that its kind does not have is an error.
    pub struct JointText {
        required {
            /// Its kind.
            kind: JointKindText,
            /// The name of its first body.
            a: String,
            /// The name of its second body.
            b: String,
        }
        optional {
            /// A point of body `a`. Default: its origin.
            anchor_a: Option<Num<Vec2>>,
            /// A point of body `b`. Default: its origin.
            anchor_b: Option<Num<Vec2>>,
            /// A pin's length. Default: the distance between the anchors at the start.
            distance: Option<Num<Fx>>,
            /// The least distance, angle or travel.
            min: Option<Num<Fx>>,
            /// The greatest distance, angle or travel.
            max: Option<Num<Fx>>,
            /// One end of the groove, on body `a`.
            groove_a: Option<Num<Vec2>>,
            /// The other end, also on body `a`.
            groove_b: Option<Num<Vec2>>,
            /// The length at which a spring applies no force. Default 0.
            rest_length: Option<Num<Fx>>,
            /// The angle of `a` less that of `b` at which a rotary spring applies no torque.
            rest_angle: Option<Num<Fx>>,
            /// A spring's force for each unit of stretch.
            stiffness: Option<Num<Wide>>,
            /// A spring's force for each unit of speed. Default 0.
            damping: Option<Num<Wide>>,
            /// The angular offset of a ratchet or a gear. Default 0.
            phase: Option<Num<Fx>>,
            /// The angle between a ratchet's notches. Its sign is the free direction.
            ratchet: Option<Num<Fx>>,
            /// The ratio of a gear or a pulley. Default 1.
            ratio: Option<Num<Fx>>,
            /// The spin of `a` less that of `b`.
            rate: Option<Num<Fx>>,
            /// The angle of `b` less that of `a`. Default: what it is at the start.
            angle: Option<Num<Angle>>,
            /// The direction of travel, in the frame of body `a`.
            axis: Option<Num<Vec2>>,
            /// The fixed point from which `a` hangs.
            ground_a: Option<Num<Vec2>>,
            /// The fixed point from which `b` hangs.
            ground_b: Option<Num<Vec2>>,
            /// The length of a pulley's rope. Default: what is in use at the start.
            length: Option<Num<Fx>>,
            /// The most force, or torque, that it applies.
            max_force: Option<Num<Wide>>,
            /// The most speed at which it corrects its error.
            max_bias: Option<Num<Fx>>,
            /// The share of its error that is left after a second.
            error_bias: Option<Num<Wide>>,
            /// The force, or torque, past which it breaks.
            break_force: Option<Num<Wide>>,
            /// Whether its two bodies collide. Default true.
            collide_bodies: Option<bool>,
            /// Yours to use.
            user_data: Option<Num<u64>>,
            /// Whether a saved level keeps changes to it, and keeps it broken. Default true.
            saved: Option<bool>,
        }
    }
}

fn need<T>(name: &'static str, field: &mut Option<Num<T>>) -> Result<T, Cause> {
    field.take().value().ok_or(Cause::Missing(name))
}

fn or_zero<T: Default>(field: &mut Option<Num<T>>) -> T {
    field.take().unwrap_or_default().0
}

impl JointText {
    /// The joint. Its bodies' names are looked up when it is added to a space.
    pub fn resolve(&self) -> Result<JointSpec, Fault> {
        let mut rest = self.clone();
        let properties = JointProperties {
            kind: rest.take_kind()?,
            max_force: rest.max_force.take().value(),
            max_bias: rest.max_bias.take().value(),
            error_bias: rest.error_bias.take().value(),
            break_force: rest.break_force.take().value(),
            collide_bodies: rest.collide_bodies.take().unwrap_or(true),
            user_data: or_zero(&mut rest.user_data),
        };
        let saved = rest.saved.take().unwrap_or(true);
        let (a, b) = (std::mem::take(&mut rest.a), std::mem::take(&mut rest.b));
        match rest.first_optional_field() {
            None => Ok(JointSpec { a, b, properties, saved }),
            Some(field) => Err(Cause::invalid("this kind of joint has no such field")).at(&*field),
        }
    }

    fn first_optional_field(&self) -> Option<String> {
        if *self == (Self { kind: self.kind, ..Self::default() }) {
            return None;
        }
        let fields = serde_json::to_value(self).ok()?;
        fields.as_object()?.keys().find(|key| !["kind", "a", "b"].contains(&key.as_str())).cloned()
    }

    /// Takes the fields that the kind has, and leaves the others.
    fn take_kind(&mut self) -> Result<JointKind, Cause> {
        use JointKindText as Kind;
        let (anchor_a, anchor_b) = (&mut self.anchor_a, &mut self.anchor_b);
        Ok(match self.kind {
            Kind::Pin => JointKind::Pin(Pin {
                anchor_a: or_zero(anchor_a),
                anchor_b: or_zero(anchor_b),
                distance: self.distance.take().value(),
            }),
            Kind::Slide => JointKind::Slide(Slide {
                anchor_a: or_zero(anchor_a),
                anchor_b: or_zero(anchor_b),
                min: or_zero(&mut self.min),
                max: need("max", &mut self.max)?,
            }),
            Kind::Pivot => {
                JointKind::Pivot(Pivot { anchor_a: or_zero(anchor_a), anchor_b: or_zero(anchor_b) })
            }
            Kind::Groove => JointKind::Groove(Groove {
                groove_a: or_zero(&mut self.groove_a),
                groove_b: or_zero(&mut self.groove_b),
                anchor_b: or_zero(anchor_b),
            }),
            Kind::DampedSpring => JointKind::DampedSpring(DampedSpring {
                anchor_a: or_zero(anchor_a),
                anchor_b: or_zero(anchor_b),
                rest_length: or_zero(&mut self.rest_length),
                stiffness: need("stiffness", &mut self.stiffness)?,
                damping: or_zero(&mut self.damping),
            }),
            Kind::DampedRotarySpring => JointKind::DampedRotarySpring(DampedRotarySpring {
                rest_angle: or_zero(&mut self.rest_angle),
                stiffness: need("stiffness", &mut self.stiffness)?,
                damping: or_zero(&mut self.damping),
            }),
            Kind::RotaryLimit => JointKind::RotaryLimit(RotaryLimit {
                min: need("min", &mut self.min)?,
                max: need("max", &mut self.max)?,
            }),
            Kind::Ratchet => JointKind::Ratchet(Ratchet {
                phase: or_zero(&mut self.phase),
                ratchet: need("ratchet", &mut self.ratchet)?,
            }),
            Kind::Gear => JointKind::Gear(Gear {
                phase: or_zero(&mut self.phase),
                ratio: self.ratio.take().value_or(Fx::ONE),
            }),
            Kind::SimpleMotor => {
                JointKind::SimpleMotor(SimpleMotor { rate: need("rate", &mut self.rate)? })
            }
            Kind::Weld => JointKind::Weld(Weld {
                anchor_a: or_zero(anchor_a),
                anchor_b: or_zero(anchor_b),
                angle: self.angle.take().value(),
            }),
            Kind::Prismatic => JointKind::Prismatic(Prismatic {
                anchor_a: or_zero(anchor_a),
                anchor_b: or_zero(anchor_b),
                axis: need("axis", &mut self.axis)?,
                min: self.min.take().value(),
                max: self.max.take().value(),
                angle: self.angle.take().value(),
            }),
            Kind::Pulley => JointKind::Pulley(Pulley {
                anchor_a: or_zero(anchor_a),
                anchor_b: or_zero(anchor_b),
                ground_a: need("ground_a", &mut self.ground_a)?,
                ground_b: need("ground_b", &mut self.ground_b)?,
                ratio: self.ratio.take().value_or(Fx::ONE),
                length: self.length.take().value(),
            }),
        })
    }

    /// The text that resolves to `spec`.
    pub fn of(spec: &JointSpec) -> Self {
        let properties = &spec.properties;
        Self {
            a: spec.a.clone(),
            b: spec.b.clone(),
            max_force: properties.max_force.map(Num),
            max_bias: properties.max_bias.map(Num),
            error_bias: properties.error_bias.map(Num),
            break_force: properties.break_force.map(Num),
            collide_bodies: unless(properties.collide_bodies, true),
            user_data: unless(properties.user_data, 0),
            saved: unless(spec.saved, true),
            ..Self::of_kind(properties.kind)
        }
    }

    fn of_kind(kind: JointKind) -> Self {
        // Each kind's fields have the same names here as in the solver.
        macro_rules! copy_fields {
            ($($kind:ident { $($field:ident),* })*) => {
                match kind {
                    $(JointKind::$kind($kind { $($field),* }) => Self {
                        kind: JointKindText::$kind,
                        $($field: Option::from($field).map(Num),)*
                        ..Self::default()
                    },)*
                }
            };
        }
        copy_fields! {
            Pin { anchor_a, anchor_b, distance }
            Slide { anchor_a, anchor_b, min, max }
            Pivot { anchor_a, anchor_b }
            Groove { groove_a, groove_b, anchor_b }
            DampedSpring { anchor_a, anchor_b, rest_length, stiffness, damping }
            DampedRotarySpring { rest_angle, stiffness, damping }
            RotaryLimit { min, max }
            Ratchet { phase, ratchet }
            Gear { phase, ratio }
            SimpleMotor { rate }
            Weld { anchor_a, anchor_b, angle }
            Prismatic { anchor_a, anchor_b, axis, min, max, angle }
            Pulley { anchor_a, anchor_b, ground_a, ground_b, ratio, length }
        }
    }
}
