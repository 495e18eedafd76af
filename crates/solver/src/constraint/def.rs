//! What a joint is made from.

use super::{
    DampedRotarySpring, DampedSpring, Gear, Groove, Law, Pin, Pivot, Prismatic, Pulley, Ratchet,
    RotaryLimit, SimpleMotor, Slide, Weld,
};
use crate::BodyId;
use crate::error::{Error, within_if_given};
use crate::macros::setters;
use fixmunk_math::{Fx, Wide};
use serde::{Deserialize, Serialize};

macro_rules! joint_kinds {
    ($($kind:ident),*) => {
        /// The kind of a joint, with its parameters. Anchors are in their bodies' frames.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum JointKind {
            $(#[doc = concat!("See [`", stringify!($kind), "`].")] $kind($kind)),*
        }

        $(impl From<$kind> for JointKind {
            fn from(kind: $kind) -> Self {
                Self::$kind(kind)
            }
        })*

        impl JointKind {
            pub(crate) fn law(&self) -> &dyn Law {
                match self { $(Self::$kind(kind) => kind),* }
            }

            pub(crate) fn law_mut(&mut self) -> &mut dyn Law {
                match self { $(Self::$kind(kind) => kind),* }
            }
        }
    };
}

joint_kinds!(
    Pin,
    Slide,
    Pivot,
    Groove,
    DampedSpring,
    DampedRotarySpring,
    RotaryLimit,
    Ratchet,
    Gear,
    SimpleMotor,
    Weld,
    Prismatic,
    Pulley
);

impl JointKind {
    /// Whether it acts on angles alone, so that its force is a torque.
    pub fn is_rotary(&self) -> bool {
        use JointKind::{DampedRotarySpring, Gear, Ratchet, RotaryLimit, SimpleMotor};
        matches!(
            self,
            DampedRotarySpring(_) | RotaryLimit(_) | Ratchet(_) | Gear(_) | SimpleMotor(_)
        )
    }
}

/// What a joint does, apart from which bodies it joins.
///
/// A joint is stiff by default. Once any of `max_force`, `max_bias` and `error_bias` is given, it
/// corrects its error as Chipmunk does, with real velocity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JointProperties {
    /// Its kind and parameters.
    pub kind: JointKind,
    /// The most force that it applies, or torque for a rotary joint.
    pub max_force: Option<Wide>,
    /// The most speed at which it corrects its error. At 0 it only resists motion.
    pub max_bias: Option<Fx>,
    /// The share of its error that is left after a second. Chipmunk's default is 0.9⁶⁰.
    pub error_bias: Option<Wide>,
    /// It breaks, with an event, after a tick whose mean force passes this; torque for a rotary joint.
    pub break_force: Option<Wide>,
    /// Whether its two bodies collide with each other. Default true.
    pub collide_bodies: bool,
    /// Yours to use.
    pub user_data: u64,
}

impl JointProperties {
    pub(crate) fn validate(&self) -> Result<(), Error> {
        within_if_given("max_force", self.max_force, Wide::ZERO..=Wide::MAX)?;
        within_if_given("max_bias", self.max_bias, Fx::ZERO..=Fx::MAX)?;
        within_if_given("error_bias", self.error_bias, Wide::ZERO..=Wide::ONE)?;
        within_if_given("break_force", self.break_force, Wide::ZERO..=Wide::MAX)?;
        self.kind.law().validate()
    }

    /// Whether it has none of Chipmunk's three controls.
    pub(crate) fn is_stiff(&self) -> bool {
        self.max_force.is_none() && self.max_bias.is_none() && self.error_bias.is_none()
    }
}

/// The definition of a joint, for [`Space::add_joint`](crate::Space::add_joint).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JointDef {
    /// Its rank among the joints. By default, one more than the largest so far.
    pub key: Option<u64>,
    /// Its first body.
    pub a: BodyId,
    /// Its second body.
    pub b: BodyId,
    /// Everything else.
    pub properties: JointProperties,
}

impl JointDef {
    /// A stiff, unbreakable joint between two bodies.
    pub fn new(a: BodyId, b: BodyId, kind: impl Into<JointKind>) -> Self {
        let properties = JointProperties {
            kind: kind.into(),
            max_force: None,
            max_bias: None,
            error_bias: None,
            break_force: None,
            collide_bodies: true,
            user_data: 0,
        };
        Self { key: None, a, b, properties }
    }

    /// Sets its key.
    #[must_use]
    pub fn key(self, key: u64) -> Self {
        Self { key: Some(key), ..self }
    }

    setters! {
        in properties;
        /// Limits its force, or its torque.
        max_force: Wide,
        /// Limits the speed at which it corrects its error.
        max_bias: Fx,
        /// Sets the share of its error that is left after a second.
        error_bias: Wide,
        /// Makes it break past this force, or torque.
        break_force: Wide,
        /// Sets whether its two bodies collide with each other.
        collide_bodies: bool,
    }
}
