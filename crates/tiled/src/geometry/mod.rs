//! Tiled's outlines as the solver's forms, and the merging of tiles.

mod form;
mod merge;
mod transform;

pub use form::{Form, forms_of, narrow};
pub use merge::Merger;
pub use transform::{Transform, radians};
