//! Why a call was refused. A refused call changes nothing.

use crate::geometry::GeometryError;
use crate::{BodyId, JointId, ShapeId};
use alloc::string::{String, ToString};
use core::fmt::Display;
use core::ops::RangeInclusive;

/// Why a call on a [`Space`](crate::Space) was refused. The space is then unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The handle's body has been removed, or never existed in this space.
    #[error("{0:?} is not in this space")]
    StaleBody(BodyId),
    /// The handle's shape has been removed, or never existed in this space.
    #[error("{0:?} is not in this space")]
    StaleShape(ShapeId),
    /// The handle's joint has been removed or has broken, or never existed in this space.
    #[error("{0:?} is not in this space")]
    StaleJoint(JointId),
    /// Another body, another joint, or another shape of the same body has this key.
    #[error("the key {0} is already in use")]
    RepeatedKey(u64),
    /// The largest possible key is in use, so no key can be counted up from it.
    #[error("no key is left to count up to: choose one")]
    KeysExhausted,
    /// A value lies outside its [limits](crate::limits).
    #[error("{field} is {value}, but must be from {min} to {max}")]
    OutOfRange {
        /// The name of the value.
        field: &'static str,
        /// The value given.
        value: String,
        /// The least value allowed.
        min: String,
        /// The greatest value allowed.
        max: String,
    },
    /// A value that gives a direction or a step is zero.
    #[error("{0} must not be zero")]
    Zero(&'static str),
    /// A count would pass its [limit](crate::limits).
    #[error("there may be at most {limit} {what}")]
    TooMany {
        /// What was counted.
        what: &'static str,
        /// The most allowed.
        limit: u64,
    },
    /// A polygon has no area.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// A joint was given the same body twice.
    #[error("a joint needs two different bodies")]
    JointToItself,
    /// A static body was given a velocity.
    #[error("a static body cannot have a velocity or spin: make it kinematic")]
    StaticMotion,
}

/// Which of several shapes was refused, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("shape {index}: {cause}")]
pub struct RefusedShape {
    /// Its place among those that were given.
    pub index: usize,
    /// Why it was refused.
    pub cause: Error,
}

/// Refuses a value outside `range`, by name.
pub(crate) fn within<T: PartialOrd + Display>(
    field: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    if range.contains(&value) {
        return Ok(());
    }
    let (min, max) = (range.start().to_string(), range.end().to_string());
    Err(Error::OutOfRange { field, value: value.to_string(), min, max })
}

/// Refuses a value outside `range`, if there is a value.
pub(crate) fn within_if_given<T: PartialOrd + Display>(
    field: &'static str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<(), Error> {
    value.map_or(Ok(()), |value| within(field, value, range))
}
