//! The engine's promises on generated matches, and the tools that look for failures.

mod promises;
