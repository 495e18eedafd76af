//! The instruction set of every world in the process.

use std::sync::{PoisonError, RwLock};

use fixmunk_solver::{SimdLevel, Space};

static CAP: RwLock<Option<SimdLevel>> = RwLock::new(None);

/// Caps the instruction set of each [`World`](crate::World) that is started or restored from now on.
///
/// It changes no result. It holds for the whole process, because verifiers and servers make their
/// worlds themselves.
pub fn cap_simd(level: SimdLevel) {
    *CAP.write().unwrap_or_else(PoisonError::into_inner) = Some(level);
}

pub(crate) fn capped(mut space: Space) -> Space {
    if let Some(level) = *CAP.read().unwrap_or_else(PoisonError::into_inner) {
        space.set_simd(level);
    }
    space
}
