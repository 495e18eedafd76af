//! Joints, which Chipmunk calls constraints. There is one file for each kind.
//!
//! A kind is a [`Law`]: it looks at the two [`Ends`] and says which [`Rows`] must hold. One solver
//! (`block.rs`) serves them all. The commonest [`Form`]s also run in lanes (`laned/`).

mod block;
mod def;
mod edit;
mod ends;
mod goal;
mod grip;
mod laned;
mod mend;
mod plan;
mod row;
mod tuning;
mod view;

mod damped_rotary_spring;
mod damped_spring;
mod gear;
mod groove;
mod pin;
mod pivot;
mod prismatic;
mod pulley;
mod ratchet;
mod rotary_limit;
mod simple_motor;
mod slide;
mod weld;

pub use damped_rotary_spring::DampedRotarySpring;
pub use damped_spring::DampedSpring;
pub use def::{JointDef, JointKind, JointProperties};
pub use gear::Gear;
pub use groove::Groove;
pub use pin::Pin;
pub use pivot::Pivot;
pub use prismatic::Prismatic;
pub use pulley::Pulley;
pub use ratchet::Ratchet;
pub use rotary_limit::RotaryLimit;
pub use simple_motor::SimpleMotor;
pub use slide::Slide;
pub use view::{Joint, JointImpulse};
pub use weld::Weld;

pub(crate) use ends::{End, Ends, length, radians};
pub(crate) use goal::{Axis, Form, Goal};
pub(crate) use plan::Plan;
pub(crate) use row::Rows;
pub(crate) use tuning::MAX_JOINT_IMPULSE;

use crate::Error;
use crate::checksum::{Domain, word};
use crate::store::{Digested, Record};
use fixmunk_math::{Angle, Fx, Vec2, Wide};
use serde::{Deserialize, Serialize};

/// What sets one kind of joint apart.
pub(crate) trait Law {
    /// What it holds. It then gives only its [`goal`](Self::goal), and otherwise all its [`rows`](Self::rows).
    fn form(&self) -> Form {
        Form::Other
    }

    /// The goal of its distance, its travel or its angle, when that has this value.
    fn goal(&self, value: Wide) -> Goal {
        Goal::Locked(value)
    }

    /// The rows that must hold, given where the two ends are.
    fn rows(&self, ends: &Ends, rows: &mut Rows) {
        let form = self.form();
        if let Some(lock) = form.lock() {
            rows.push(Axis::TURN, Goal::angle(ends.turn(Fx::ONE), lock));
        }
        match form {
            Form::Point { .. } => rows.push_point(ends),
            Form::Track { along, .. } => {
                let (axis, aside) = ends.along_a(along.perp());
                rows.push(axis, Goal::Locked(aside));
                let (axis, travel) = ends.along_a(along);
                rows.push(axis, self.goal(travel));
            }
            Form::Distance => {
                let (axis, length) = ends.distance();
                rows.push(axis, self.goal(length));
            }
            Form::Turn { ratio } => rows.push(Axis::Turn { ratio }, self.goal(ends.turn(ratio))),
            Form::Other => {}
        }
    }

    /// The points of the two bodies, in their own frames, that [`Ends`] follows.
    fn anchors(&self) -> [Vec2; 2] {
        [Vec2::ZERO; 2]
    }

    fn validate(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Fills in the parameters that default to how the bodies stand.
    fn resolve(&mut self, _: &Ends) {}

    /// The stiffness and damping of its [`Goal::Spring`].
    fn spring(&self) -> Option<[Wide; 2]> {
        None
    }

    /// Updates [`Ends::notch`] for the angle of `b` less that of `a`.
    fn click(&self, _: Angle, _: &mut Angle) {}

    /// The torque on `b` for each unit of its rotary row's impulse.
    fn leverage(&self) -> Fx {
        if let Form::Turn { ratio } = self.form() { ratio } else { Fx::ONE }
    }

    /// Clicks, then gives the rows: one dynamic call for both.
    fn measure(&self, ends: &mut Ends, rows: &mut Rows) {
        self.click(ends.angle(), &mut ends.notch);
        self.rows(ends, rows);
    }
}

/// The definition of a joint, and its links.
#[derive(Clone, Copy)]
pub(crate) struct JointRecord {
    pub key: u64,
    pub body_keys: [u64; 2],
    pub properties: JointProperties,
    pub bodies: [u32; 2],
    pub state: u32,
}

impl Digested for JointRecord {
    fn digest(&self) -> u64 {
        Domain::Joint.of(&(self.key, self.body_keys, self.properties))
    }
}

impl Record for JointRecord {
    const NAME: &str = "joints";
}

/// All of a joint's state that is saved. Impulses are in velocity units, as a contact's are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Strain {
    /// Of each row, in the last substep.
    pub impulses: [Wide; 3],
    /// How far each row's error grew in the last substep through the curving of its path, as a speed.
    pub drift: [Fx; 3],
    pub notch: Angle,
    /// Along x, along y and about body `b`, over the last tick. Only a report.
    pub total: [Wide; 3],
}

/// A joint as the step sees it. It is active while a dynamic end is awake.
#[derive(Clone, Copy)]
pub(crate) struct JointState {
    pub strain: Strain,
    pub key: u64,
    pub joint: u32,
    pub movers: [u32; 2],
}

impl Digested for JointState {
    #[inline]
    fn digest(&self) -> u64 {
        let Strain { impulses, drift, notch, .. } = &self.strain;
        let ([x, y, z], drift) = (impulses.map(|impulse| impulse.raw() as u64), drift.map(Fx::raw));
        let digest = Domain::JointState.start().pair(self.key, x).pair(y, z);
        digest.pair(word(drift[0], drift[1]), notch.raw() as u64).word(drift[2] as u64).finish()
    }
}
