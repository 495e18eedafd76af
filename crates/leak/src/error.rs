//! Why a call was refused.

use alloc::string::{String, ToString};
use core::fmt::Display;
use core::ops::RangeInclusive;

use crate::limits::MAX_LEAKS;

/// Why a call on [`Leaks`](crate::Leaks) was refused. The leaks are then unchanged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LeakError {
    /// Another leak has this key.
    #[error("the leak key {0} is already in use")]
    RepeatedKey(u64),
    /// No leak has this key.
    #[error("no leak has the key {0}")]
    UnknownKey(u64),
    /// There are [`MAX_LEAKS`] already.
    #[error("there may be at most {MAX_LEAKS} leaks")]
    TooMany,
    /// A value lies outside its [limits](crate::limits), or the outline has no area.
    #[error(transparent)]
    Invalid(#[from] fixmunk_solver::Error),
    /// Saved leaks hold a state that no run can reach.
    #[error("the saved leaks are corrupt: {0}")]
    Corrupt(&'static str),
}

/// Refuses a value outside `range`, by name.
pub(crate) fn within<T: PartialOrd + Display>(
    field: &'static str,
    value: T,
    range: RangeInclusive<T>,
) -> Result<(), LeakError> {
    if range.contains(&value) {
        return Ok(());
    }
    let [value, min, max]: [String; 3] = [&value, range.start(), range.end()].map(T::to_string);
    Err(fixmunk_solver::Error::OutOfRange { field, value, min, max }.into())
}
