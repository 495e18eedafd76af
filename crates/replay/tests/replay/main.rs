//! Replays and snapshots, through a small game of the tests' own.

#[cfg(feature = "rayon")]
mod batch;
mod damage;
mod diff;
mod forge;
mod format;
mod keyframes;
mod migrate;
mod take;
mod toy;
mod verdicts;
