//! The `fixmunk` command. `docs/cli.md` is its manual.

mod budget;
mod commands;
mod document;
mod failure;
mod input;
mod output;

use std::process::ExitCode;

use clap::Parser;
use fixmunk::SimdLevel;

use crate::commands::Command;
use crate::failure::{Failure, Status};

/// Deterministic 2D physics: the same inputs give the same bits on every machine.
#[derive(Parser)]
#[command(name = "fixmunk", version, after_help = Status::HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The highest instruction set to use: scalar, avx2, avx512 or neon. It changes only the speed
    #[arg(long, global = true, env = "FIXMUNK_SIMD", value_name = "LEVEL", display_order = 100)]
    simd: Option<String>,
}

fn main() -> ExitCode {
    run(Cli::parse()).unwrap_or_else(|failure| failure.report()).into()
}

fn run(cli: Cli) -> Result<Status, Failure> {
    if let Some(level) = cli.simd.filter(|level| !level.is_empty()) {
        let level = level.parse::<SimdLevel>();
        fixmunk::level::cap_simd(
            level.map_err(|error| Failure::new(format!("FIXMUNK_SIMD: {error}")))?,
        );
    }
    cli.command.run()
}
