//! What a leak is made from.

use fixmunk_math::{Angle, Fx, Vec2, Wide, vec2};
use fixmunk_solver::Filter;
use fixmunk_solver::limits::WORLD_EDGE;
use serde::{Deserialize, Serialize};

use crate::error::{LeakError, within};
use crate::{Falloff, Pulse, Tank, Turbulence, limits};

/// The definition of a leak, for [`Leaks::add`](crate::Leaks::add).
///
/// Start from the plain leak of [`LeakDef::new`]:
///
/// ```
/// use fixmunk_leak::{LeakDef, Tank};
/// use fixmunk_math::{Fx, fx, vec2};
///
/// let puncture = LeakDef {
///     body: Some(7),
///     end_width: Some(fx!(2)),
///     tank: Some(Tank::new(50)),
///     ..LeakDef::new(vec2(1, 0), Fx::ZERO, 4, fx!(0.1), 30)
/// };
/// assert_eq!(puncture.validate(), Ok(()));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeakDef {
    /// The key of the body that carries it. `origin` and `angle` are then in that body's frame,
    /// and the body recoils instead of being blown. While no body has the key, the leak waits.
    pub body: Option<u64>,
    /// The middle of its mouth.
    pub origin: Vec2,
    /// The direction in which it blows.
    pub angle: Angle,
    /// How far it reaches.
    pub length: Fx,
    /// The full width of its mouth.
    pub width: Fx,
    /// The full width of its far end, if that differs: a cone, in which the gas fans out.
    pub end_width: Option<Fx>,
    /// The force on a body at its mouth. A negative one sucks.
    pub force: Wide,
    /// How the force fades along its length.
    pub falloff: Falloff,
    /// The share of the force that pushes its own body back, from 0 to 1. Default 1.
    pub recoil: Fx,
    /// Whether shapes shield what lies behind them, and bodies are pushed where the gas strikes.
    pub shadows: bool,
    /// A finite supply of gas.
    pub tank: Option<Tank>,
    /// Makes it blow in bursts.
    pub pulse: Option<Pulse>,
    /// Makes it gust.
    pub turbulence: Option<Turbulence>,
    /// Whether it starts switched on. Default true.
    pub on: bool,
    /// The shapes that it sees. It never sees sensors.
    pub filter: Filter,
}

impl LeakDef {
    /// The plain leak: a rectangle that starts at `origin` and runs `length` along `angle`.
    ///
    /// Each dynamic body that overlaps it gets `force · (length − d) / length` at its centre of
    /// mass, where `d` is that centre's distance from `origin` along the axis, without sign.
    pub fn new(
        origin: Vec2,
        angle: impl Into<Angle>,
        length: impl Into<Fx>,
        width: impl Into<Fx>,
        force: impl Into<Wide>,
    ) -> Self {
        Self {
            body: None,
            origin,
            angle: angle.into(),
            length: length.into(),
            width: width.into(),
            end_width: None,
            force: force.into(),
            falloff: Falloff::Linear,
            recoil: Fx::ONE,
            shadows: false,
            tank: None,
            pulse: None,
            turbulence: None,
            on: true,
            filter: Filter::ALL,
        }
    }

    /// Checks every value against its [limits], as [`Leaks::add`](crate::Leaks::add) does.
    pub fn validate(&self) -> Result<(), LeakError> {
        within("origin x", self.origin.x, -WORLD_EDGE..=WORLD_EDGE)?;
        within("origin y", self.origin.y, -WORLD_EDGE..=WORLD_EDGE)?;
        within("length", self.length, limits::SIZE)?;
        let narrow = Fx::ZERO..=*limits::SIZE.end();
        match self.end_width {
            Some(end_width) if end_width > self.width => {
                within("width", self.width, narrow)?;
                within("end_width", end_width, limits::SIZE)?;
            }
            end_width => {
                within("width", self.width, limits::SIZE)?;
                within("end_width", end_width.unwrap_or(self.width), narrow)?;
            }
        }
        within("force", self.force, limits::FORCE)?;
        within("recoil", self.recoil, Fx::ZERO..=Fx::ONE)?;
        self.falloff.validate()?;
        self.tank.map_or(Ok(()), Tank::validate)?;
        self.pulse.map_or(Ok(()), Pulse::validate)?;
        self.turbulence.map_or(Ok(()), Turbulence::validate)
    }

    /// Half of the width at the mouth, and at the far end.
    pub(crate) fn half_widths(&self) -> [Fx; 2] {
        [self.width / 2, self.end_width.unwrap_or(self.width) / 2]
    }

    /// The corners, anticlockwise, with the mouth at the origin and the axis along x.
    pub(crate) fn corners(&self) -> [Vec2; 4] {
        let [mouth, end] = self.half_widths();
        [vec2(0, -mouth), vec2(self.length, -end), vec2(self.length, end), vec2(0, mouth)]
    }
}
