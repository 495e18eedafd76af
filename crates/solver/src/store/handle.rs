//! Typed, generational handles.

use core::fmt;
use serde::{Deserialize, Serialize};

/// A slot, and how many times it had been vacated when the handle was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Handle {
    pub slot: u32,
    pub generation: u32,
}

macro_rules! handles {
    ($($name:ident: $what:literal),*) => {$(
        #[doc = concat!("Names a ", $what, " until it is removed, and is refused after that.")]
        ///
        /// A handle stays valid in copies and snapshots of its space. It depends on the order of
        /// calls, so order by key wherever order matters.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub(crate) Handle);

        impl $name {
            /// A small number that no other live handle of this type shares, for side tables.
            pub fn index(self) -> usize {
                self.0.slot as usize
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{} {}v{}", $what, self.0.slot, self.0.generation)
            }
        }
    )*};
}

handles!(BodyId: "body", ShapeId: "shape", JointId: "joint");
