//! The exact geometry of one pair of hulls: how far apart they are, where they touch, and when.
//!
//! Everything here works on differences of positions, so a shifted pair gives the same bits.

mod gap;
mod manifold;
mod sweep;

pub(crate) use gap::{Gap, ROUNDING};
pub(crate) use manifold::Manifold;
pub(crate) use sweep::{Path, Step, Time, first_impact};
