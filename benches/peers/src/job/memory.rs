//! Peak memory and allocations.

use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use super::{comparison_heading, comparison_row};
use crate::engine::EngineKind;
use crate::options::Options;
use crate::{measure, table};

const SCENE: &str = "circles-10000";
const REPORT: &str = "Peak:";

/// Each engine runs in a new process, since a peak cannot be taken back.
pub fn peak(options: &Options) -> Result<()> {
    comparison_heading(options, "Peak resident memory above that before loading, MiB");
    let in_child = |engine: &EngineKind| {
        let output = Command::new(env::current_exe()?)
            .args([SCENE, "--memory-child", &format!("--engines={engine}")])
            .arg(format!("--simd={}", options.simd()))
            .args(options.steps.map(|steps| format!("--steps={steps}")))
            .output()?;
        ensure!(output.status.success(), "{engine}: {}", String::from_utf8_lossy(&output.stderr));
        Ok(Some(kibibytes(&String::from_utf8_lossy(&output.stdout), REPORT)? / 1024.0))
    };
    comparison_row(
        options,
        SCENE,
        &options.engines.iter().map(in_child).collect::<Result<Vec<_>>>()?,
    );
    Ok(())
}

pub fn report_own_peak(options: &Options) -> Result<()> {
    let status = |field| kibibytes(&fs::read_to_string("/proc/self/status")?, field);
    let (_, scene) = options.scenes()?.next().context("no scene")?;
    let before = status("VmRSS:")?;
    let mut engine = options.engines[0].load(&scene, options);
    engine.run(&scene, 0..scene.steps);
    println!("{REPORT} {} kB", status("VmHWM:")? - before);
    Ok(())
}

fn kibibytes(lines: &str, field: &str) -> Result<f64> {
    let value = lines.lines().find_map(|line| line.strip_circumfix(field, "kB"));
    Ok(value.with_context(|| format!("no line starts with {field}"))?.trim().parse()?)
}

/// Only the Rust engines go through the counting allocator.
pub fn allocations(options: &Options) -> Result<()> {
    let is_rust = |kind: &&EngineKind| matches!(kind, EngineKind::Fixmunk | EngineKind::Rapier);
    let kinds: Vec<_> = options.engines.iter().filter(is_rust).collect();
    let scenes = options.scenes()?;
    table::heading("Allocations in the last fifth of the steps, in all", &kinds);
    for (name, scene) in scenes {
        let end = scene.settling_steps + scene.steps;
        let warm = end - scene.steps.div_ceil(5);
        let count = |kind: &&EngineKind| {
            let mut engine = kind.load(&scene, options);
            engine.run(&scene, 0..warm);
            measure::allocations(|| engine.run(&scene, warm..end))
        };
        table::row(name, kinds.iter().map(count));
    }
    Ok(())
}
