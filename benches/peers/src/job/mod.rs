//! The things that can be measured, one table each.

mod arena;
pub mod memory;
mod phases;
mod step;

use anyhow::Result;
use clap::ValueEnum;

use crate::engine::EngineKind;
use crate::options::Options;
use crate::table;

#[derive(Clone, Copy, ValueEnum)]
pub enum Job {
    /// The time of a step, and the accuracy reached
    Step,
    /// fixmunk's time for each phase, and for the checksum
    Phases,
    /// Saving, restoring and re-running eight steps, and the size of a snapshot
    Rollback,
    /// 10,000 closest-hit rays
    Rays,
    /// Allocations in warm steps
    Allocations,
    /// Peak memory on circles-10000
    Memory,
    /// fixmunk's cost for each of 100,000 bodies against 10,000
    Scaling,
}

impl Job {
    pub fn run(self, options: &Options) -> Result<()> {
        match self {
            Self::Step => step::compare(options)?,
            Self::Phases => phases::profile(options)?,
            Self::Rollback => arena::rollback(options),
            Self::Rays => arena::rays(options),
            Self::Allocations => memory::allocations(options)?,
            Self::Memory => memory::peak(options)?,
            Self::Scaling => step::scaling(options),
        }
        Ok(())
    }
}

/// Starts a table with a column for each engine, and one for fixmunk's gain.
fn comparison_heading(options: &Options, title: &str) {
    table::heading(title, options.engines.iter().map(ToString::to_string).chain(["gain".into()]));
}

/// Prints each engine's cost and the gain, which is the least cost of a peer over fixmunk's.
fn comparison_row(options: &Options, label: &str, costs: &[Option<f64>]) -> Option<f64> {
    let least = |ours: bool| {
        let engines = options.engines.iter().zip(costs);
        let side = engines.filter(|&(&engine, _)| (engine == EngineKind::Fixmunk) == ours);
        side.filter_map(|(_, &cost)| cost).reduce(f64::min)
    };
    let gain = least(false).zip(least(true)).map(|(theirs, ours)| theirs / ours);
    table::row(label, costs.iter().copied().chain([gain]).map(table::figure));
    gain
}
