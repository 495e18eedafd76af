//! A gas leak, as text.

use fixmunk_leak::LeakDef;
use fixmunk_math::{Angle, Fx, Vec2, Wide};

use super::{Given, Num, Tables, unless};
use crate::{Fault, LeakSpec, record};

record! {
    /// A jet of gas: a rectangle that starts at `origin` and runs `length` along `angle`.
    pub struct LeakText {
        required {
            /// How far it reaches.
            length: Num<Fx>,
            /// Its full width.
            width: Num<Fx>,
            /// The force on a body at its mouth, which fades to 0 at its far end.
            force: Num<Wide>,
        }
        optional {
            /// The middle of its mouth.
            origin: Option<Num<Vec2>>,
            /// The direction in which it blows, in radians.
            angle: Option<Num<Angle>>,
            /// The body that carries it, and in whose frame `origin` and `angle` then are.
            body: Option<String>,
            /// Whether it starts switched on. Default true.
            on: Option<bool>,
            /// Whether a saved level keeps its state. Default true.
            saved: Option<bool>,
        }
    }
}

impl LeakText {
    /// The leak. Its body's name is looked up when it is added.
    pub fn resolve(&self, _tables: &Tables) -> Result<LeakSpec, Fault> {
        let (origin, angle) = (self.origin.value_or(Vec2::ZERO), self.angle.value_or(Angle::ZERO));
        let def = LeakDef {
            on: self.on.unwrap_or(true),
            ..LeakDef::new(origin, angle, self.length.0, self.width.0, self.force.0)
        };
        def.validate()?;
        Ok(LeakSpec { body: self.body.clone(), def, saved: self.saved.unwrap_or(true) })
    }

    /// The text that resolves to `spec`.
    pub fn of(spec: &LeakSpec) -> Self {
        let def = &spec.def;
        Self {
            length: Num(def.length),
            width: Num(def.width),
            force: Num(def.force),
            origin: unless(def.origin, Vec2::ZERO),
            angle: unless(def.angle, Angle::ZERO),
            body: spec.body.clone(),
            on: unless(def.on, true),
            saved: unless(spec.saved, true),
        }
    }
}
