//! Maps of our own, imported and then probed or simulated.

mod formats;
mod leaks;
mod mapping;
mod objects;
mod refusals;
mod support;
mod tiles;
