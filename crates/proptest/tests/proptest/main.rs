//! The engine's promises on generated matches, and the tools that look for failures.

mod extremes;
mod images;
mod laws;
mod planted;
mod promises;
mod strategies;
