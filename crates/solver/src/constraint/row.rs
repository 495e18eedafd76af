//! The rows that every joint is built from: one number that the bodies decide, and a goal for it.

use super::{Ends, length};
use crate::error::{Error, within};
use crate::long::Long;
use fixmunk_math::{Fx, Rot, Wide};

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
    pub fn between(value: Wide, min: Option<Wide>, max: Option<Wide>) -> Self {
        match (min, max) {
            (Some(min), Some(max)) if min == max => Self::Locked(value - min),
            _ => Self::Range([min, max].map(|bound| bound.map(|bound| value - bound))),
        }
    }

    pub fn validate_spring(stiffness: Wide, damping: Wide) -> Result<(), Error> {
        within("stiffness", stiffness, Wide::ZERO..=Wide::MAX)?;
        within("damping", damping, Wide::ZERO..=Wide::MAX)
    }
}

/// The one to three rows of a joint.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    rows: [(Axis, Goal); 3],
    len: usize,
}

impl Rows {
    pub const EMPTY: Self = Self { rows: [(Axis::TURN, Goal::Locked(Wide::ZERO)); 3], len: 0 };

    #[inline(always)]
    pub fn push(&mut self, axis: Axis, goal: Goal) {
        self.rows[self.len] = (axis, goal);
        self.len += 1;
    }

    /// Two rows that hold the anchors together.
    pub fn push_point(&mut self, ends: &Ends) {
        let Long { x, y } = ends.offset();
        self.push(ends.line(Rot::IDENTITY), Goal::Locked(length(x)));
        self.push(ends.line(Rot::IDENTITY.perp()), Goal::Locked(length(y)));
    }

    #[inline(always)]
    pub fn as_slice(&self) -> &[(Axis, Goal)] {
        &self.rows[..self.len]
    }
}
