//! A gas leak, as text.

use fixmunk_leak::{Drain, Falloff, LeakDef, Pulse, Tank, Turbulence};
use fixmunk_math::{Angle, Fx, Vec2, Wide};
use fixmunk_solver::Filter;
use serde::{Deserialize, Serialize};

use super::{Given, Label, Layers, Num, Scope, unless};
use crate::{At, Fault, LeakSpec, record};

record! {
    /// A jet of gas: a rectangle that starts at `origin` and runs `length` along `angle`.
    pub struct LeakText {
        required {
            /// How far it reaches.
            length: Num<Fx>,
            /// The full width of its mouth.
            width: Num<Fx>,
            /// The force on a body at its mouth. A negative one sucks.
            force: Num<Wide>,
        }
        optional {
            /// The middle of its mouth.
            origin: Option<Num<Vec2>>,
            /// The direction in which it blows, in radians.
            angle: Option<Num<Angle>>,
            /// The full width of its far end, which makes it a cone.
            end_width: Option<Num<Fx>>,
            /// How the force fades along its length. Default `linear`.
            falloff: FalloffText,
            /// The body that carries it, and in whose frame `origin` and `angle` then are.
            body: Option<String>,
            /// The share of the force that pushes that body back. Default 1.
            recoil: Option<Num<Fx>>,
            /// Whether shapes shield each other, and bodies are pushed where the gas strikes.
            shadows: bool,
            /// A finite supply of gas.
            tank: Option<TankText>,
            /// Makes it blow in bursts.
            pulse: Option<PulseText>,
            /// Makes it gust.
            turbulence: Option<TurbulenceText>,
            /// Whether it starts switched on. Default true.
            on: Option<bool>,
            /// It passes through the shapes of this group.
            group: Option<Label>,
            /// The layers whose shapes it sees. Default: all.
            mask: Option<Layers>,
            /// Whether a saved level keeps its switch and its tank's level. Default true.
            saved: Option<bool>,
        }
    }
}

/// The share of the force that is left at distance d, where t is d over the length.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum FalloffText {
    /// 1 − t.
    #[default]
    Linear,
    /// 1.
    Constant,
    /// (1 − t)².
    Quadratic,
    /// 1 − 3t² + 2t³.
    Smooth,
    /// 1 / (1 + d / r)², for this distance r.
    InverseSquare(Num<Fx>),
    /// Straight lines between these shares, evenly spaced from the mouth to the far end.
    Curve(Vec<Num<Fx>>),
}

record! {
    /// A finite supply of gas.
    pub struct TankText {
        required {
            /// The force at the mouth, summed over the seconds until a full tank is empty.
            impulse: Num<Wide>,
        }
        optional {
            /// What it holds at the start. Default: it is full.
            left: Option<Num<Wide>>,
            /// Default `fading`.
            drain: DrainText,
        }
    }
}

/// How the force changes as a tank empties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum DrainText {
    /// It falls evenly to 0.
    #[default]
    Fading,
    /// It holds, and then stops.
    Steady,
}

record! {
    /// Bursts of gas, in seconds.
    pub struct PulseText {
        required {
            /// How long a burst lasts.
            on: Num<Fx>,
            /// The pause after each.
            off: Num<Fx>,
        }
        optional {
            /// The wait before the first.
            delay: Option<Num<Fx>>,
        }
    }
}

record! {
    /// Smooth gusts, which follow from the run's seed.
    pub struct TurbulenceText {
        optional {
            /// The force varies by up to this share either way. Default 0.5.
            strength: Option<Num<Fx>>,
            /// The push veers by up to this many radians either way. Default 0.2.
            veer: Option<Num<Fx>>,
            /// The seconds from one gust to the next. Default 0.25.
            period: Option<Num<Fx>>,
            /// Tells apart leaks that are otherwise alike.
            stream: Option<Num<u64>>,
        }
    }
}

impl LeakText {
    /// The leak. Its body's name is looked up when it is added.
    pub fn resolve<'a>(&self, tables: impl Into<Scope<'a>>) -> Result<LeakSpec, Fault> {
        let (origin, angle) = (self.origin.value_or(Vec2::ZERO), self.angle.value_or(Angle::ZERO));
        let mask = self.mask.as_ref().map_or(Ok(u32::MAX), |layers| tables.into().bits(layers));
        let group = self.group.as_ref().map_or(0, Label::group);
        let def = LeakDef {
            end_width: self.end_width.value(),
            falloff: self.falloff.resolve(),
            recoil: self.recoil.value_or(Fx::ONE),
            shadows: self.shadows,
            tank: self.tank.as_ref().map(TankText::resolve),
            pulse: self.pulse.as_ref().map(PulseText::resolve),
            turbulence: self.turbulence.as_ref().map(TurbulenceText::resolve),
            on: self.on.unwrap_or(true),
            filter: Filter { group, mask: mask.at("mask")?, ..Filter::ALL },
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
            end_width: def.end_width.map(Num),
            falloff: FalloffText::of(&def.falloff),
            body: spec.body.clone(),
            recoil: unless(def.recoil, Fx::ONE),
            shadows: def.shadows,
            tank: def.tank.map(TankText::of),
            pulse: def.pulse.map(PulseText::of),
            turbulence: def.turbulence.map(TurbulenceText::of),
            on: unless(def.on, true),
            group: unless(def.filter.group, 0),
            mask: unless(def.filter.mask, u32::MAX),
            saved: unless(spec.saved, true),
        }
    }
}

impl FalloffText {
    fn resolve(&self) -> Falloff {
        match self {
            Self::Linear => Falloff::Linear,
            Self::Constant => Falloff::Constant,
            Self::Quadratic => Falloff::Quadratic,
            Self::Smooth => Falloff::Smooth,
            Self::InverseSquare(Num(quarter)) => Falloff::InverseSquare(*quarter),
            Self::Curve(shares) => Falloff::Curve(shares.iter().map(|share| share.0).collect()),
        }
    }

    fn of(falloff: &Falloff) -> Self {
        match falloff {
            Falloff::Linear => Self::Linear,
            Falloff::Constant => Self::Constant,
            Falloff::Quadratic => Self::Quadratic,
            Falloff::Smooth => Self::Smooth,
            Falloff::InverseSquare(quarter) => Self::InverseSquare(Num(*quarter)),
            Falloff::Curve(shares) => Self::Curve(shares.iter().copied().map(Num).collect()),
        }
    }
}

impl TankText {
    fn resolve(&self) -> Tank {
        let drain = match self.drain {
            DrainText::Fading => Drain::Fading,
            DrainText::Steady => Drain::Steady,
        };
        Tank { impulse: self.impulse.0, left: self.left.value(), drain }
    }

    fn of(tank: Tank) -> Self {
        let drain = match tank.drain {
            Drain::Fading => DrainText::Fading,
            Drain::Steady => DrainText::Steady,
        };
        Self { impulse: Num(tank.impulse), left: tank.left.map(Num), drain }
    }
}

impl PulseText {
    fn resolve(&self) -> Pulse {
        Pulse { on: self.on.0, off: self.off.0, delay: self.delay.value_or(Fx::ZERO) }
    }

    fn of(pulse: Pulse) -> Self {
        Self { on: Num(pulse.on), off: Num(pulse.off), delay: unless(pulse.delay, Fx::ZERO) }
    }
}

impl TurbulenceText {
    fn resolve(&self) -> Turbulence {
        let usual = Turbulence::default();
        Turbulence {
            strength: self.strength.value_or(usual.strength),
            veer: self.veer.value_or(usual.veer),
            period: self.period.value_or(usual.period),
            stream: self.stream.value_or(usual.stream),
        }
    }

    fn of(turbulence: Turbulence) -> Self {
        let usual = Turbulence::default();
        Self {
            strength: unless(turbulence.strength, usual.strength),
            veer: unless(turbulence.veer, usual.veer),
            period: unless(turbulence.period, usual.period),
            stream: unless(turbulence.stream, usual.stream),
        }
    }
}
