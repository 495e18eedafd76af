//! The options that limit what a replay may cost.

use fixmunk::replay::Limits;

/// Flatten it into each command that simulates a replay.
#[derive(clap::Args)]
#[command(next_help_heading = "Limits on each replay")]
pub struct BudgetArgs {
    /// Bytes of file
    #[arg(long, value_name = "N", default_value_t = Limits::default().file_bytes)]
    max_bytes: u64,
    /// Ticks
    #[arg(long, value_name = "N", default_value_t = Limits::default().ticks)]
    max_ticks: u64,
    /// Bodies at any tick
    #[arg(long, value_name = "N", default_value_t = Limits::default().bodies)]
    max_bodies: u64,
    /// Units of work in any tick
    #[arg(long, value_name = "N", default_value_t = Limits::default().tick_work)]
    max_tick_work: u64,
    /// Units of work in all
    #[arg(long, value_name = "N", default_value_t = Limits::default().work)]
    max_work: u64,
}

impl BudgetArgs {
    pub fn limits(&self) -> Limits {
        Limits {
            file_bytes: self.max_bytes,
            ticks: self.max_ticks,
            bodies: self.max_bodies,
            tick_work: self.max_tick_work,
            work: self.max_work,
        }
    }
}
