//! How a leak's force fades along its length.

use alloc::vec::Vec;

use fixmunk_math::{Fx, Wide, round};
use serde::{Deserialize, Serialize};

use crate::error::{LeakError, within};
use crate::limits;

/// The share of a leak's force that is left at distance `d`, with `t = d / length`.
///
/// Past the length, every falloff gives 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Falloff {
    /// `1 − t`.
    #[default]
    Linear,
    /// 1.
    Constant,
    /// `(1 − t)²`.
    Quadratic,
    /// `1 − 3t² + 2t³`: level at both ends.
    Smooth,
    /// `1 / (1 + d / r)²`, for this distance `r`, at which a quarter is left.
    InverseSquare(Fx),
    /// Straight lines between these shares, evenly spaced from the mouth to the far end.
    Curve(Vec<Fx>),
}

impl Falloff {
    /// The share at a `distance`, beyond which the share `left` of the `length` lies.
    #[inline(always)]
    pub(crate) fn share(&self, left: Wide, distance: Fx, length: Fx) -> Wide {
        match self {
            Self::Linear => left,
            _ if distance > length => Wide::ZERO,
            Self::Constant => Wide::ONE,
            Self::Quadratic => left * left,
            Self::Smooth => smoothstep(left),
            Self::InverseSquare(quarter) => {
                let root = ratio(*quarter, *quarter + distance);
                root * root
            }
            Self::Curve(shares) => interpolate(shares, Wide::ONE - left),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), LeakError> {
        match self {
            Self::InverseSquare(quarter) => within("inverse_square", *quarter, limits::SIZE),
            Self::Curve(shares) => {
                within("the number of values in a curve", shares.len(), limits::CURVE_POINTS)?;
                let valid = |&share| within("a curve's value", share, -Fx::ONE..=Fx::ONE);
                shares.iter().try_for_each(valid)
            }
            Self::Linear | Self::Constant | Self::Quadratic | Self::Smooth => Ok(()),
        }
    }
}

/// `part / whole`, with one 64-bit division.
#[inline]
pub(crate) fn ratio(part: Fx, whole: Fx) -> Wide {
    Wide::from_raw(round::divide(i64::from(part.raw()) << 32, whole.raw().into()))
}

/// Rises from 0 to 1 as `t` does, level at both ends.
pub(crate) fn smoothstep(t: Wide) -> Wide {
    t * t * (Wide::from(3) - t * 2)
}

/// The value `along` (0 to 1) the straight lines between two or more evenly spaced values.
fn interpolate(values: &[Fx], along: Wide) -> Wide {
    let spans = values.len() as i32 - 1;
    let place = along * spans;
    let span = ((place.raw() >> Wide::FRACTION_BITS) as i32).min(spans - 1);
    let (from, to) = (values[span as usize], values[span as usize + 1]);
    Wide::from(from) + (place - Wide::from(span)) * (to - from)
}
