//! The JSON Schemas of level and part files, for editors.

use fixmunk_parts::text::{PartFile, to_json};
use schemars::schema_for;

use crate::LevelFile;

/// The JSON Schema of a level file.
pub fn level() -> String {
    to_json(&schema_for!(LevelFile), 4)
}

/// The JSON Schema of a part file.
pub fn part() -> String {
    to_json(&schema_for!(PartFile), 4)
}
