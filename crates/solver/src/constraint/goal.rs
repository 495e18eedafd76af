//! What a kind of joint asks of a row: one number that the bodies decide, and a goal for it.

use super::radians;
use crate::error::{Error, within};
use crate::long::Long;
use fixmunk_math::{Angle, Fx, Rot, Wide};

/// What a kind of joint holds.
#[derive(Clone, Copy)]
pub(crate) enum Form {
    /// The two anchors together, and perhaps the bodies at an angle.
    Point { lock: Option<Angle> },
    /// Anchor `b` on a line through anchor `a` that turns with body `a`, and likewise.
    Track { along: Rot, lock: Option<Angle> },
    /// The distance between the anchors.
    Distance,
    /// The angle of `b` times `ratio`, less that of `a`.
    Turn { ratio: Fx },
    /// Rows of its own.
    Other,
}

impl Form {
    /// The angle at which it holds its two bodies, if it locks that as well.
    #[inline(always)]
    pub fn lock(self) -> Option<Angle> {
        match self {
            Self::Point { lock } | Self::Track { lock, .. } => lock,
            _ => None,
        }
    }
}

impl Form {
    pub const POINT: Self = Self::Point { lock: None };
    /// The angle of `b` less that of `a`.
    pub const TURN: Self = Self::Turn { ratio: Fx::ONE };
}

/// How the bodies' motion changes a row's number.
#[derive(Clone, Copy)]
pub(crate) enum Axis {
    /// `ratio · dB·(vB + ωB × rB) − dA·(vA + ωA × rA)`, for directions `d` and arms `r`.
    Line { directions: [Rot; 2], arms: [Long; 2], ratio: Fx },
    /// `ratio · ωB − ωA`.
    Turn { ratio: Fx },
}

impl Axis {
    /// The angle of `b` less that of `a`.
    pub const TURN: Self = Self::Turn { ratio: Fx::ONE };
}

/// What a row is to do. Only a joint's last row may have a goal other than `Locked`.
#[derive(Clone, Copy)]
pub(crate) enum Goal {
    /// Bring this error to zero.
    Locked(Wide),
    /// Keep the number's excess over its minimum positive, and that over its maximum negative.
    Range([Option<Wide>; 2]),
    /// Change at this rate.
    Speed(Wide),
    /// Act as the joint's spring, which is stretched by this much.
    Spring(Wide),
}

impl Goal {
    /// Keeps `value` between whichever bounds are given.
    #[inline(always)]
    pub fn between(value: Wide, min: Option<Wide>, max: Option<Wide>) -> Self {
        match (min, max) {
            (Some(min), Some(max)) if min == max => Self::Locked(value - min),
            _ => Self::Range([min, max].map(|bound| bound.map(|bound| value - bound))),
        }
    }

    /// Holds an angle at `lock`.
    pub fn angle(angle: Wide, lock: Angle) -> Self {
        Self::Locked(angle - radians(lock))
    }

    /// By how much the row's number passes its least and its greatest. A motor has neither.
    pub fn excesses(self) -> Option<[Option<Wide>; 2]> {
        match self {
            Self::Locked(excess) | Self::Spring(excess) => Some([Some(excess); 2]),
            Self::Range(excesses) => Some(excesses),
            Self::Speed(_) => None,
        }
    }

    /// By how much it is missed.
    #[inline(always)]
    pub fn error(self) -> Wide {
        match self {
            Self::Locked(error) => error,
            Self::Range([low, high]) => {
                low.unwrap_or_default().min(Wide::ZERO) + high.unwrap_or_default().max(Wide::ZERO)
            }
            Self::Speed(_) | Self::Spring(_) => Wide::ZERO,
        }
    }

    pub fn validate_spring(stiffness: Wide, damping: Wide) -> Result<(), Error> {
        within("stiffness", stiffness, Wide::ZERO..=Wide::MAX)?;
        within("damping", damping, Wide::ZERO..=Wide::MAX)
    }
}
