//! Jobs of the binary, from its start to its end.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::inputs::TICKS;
use crate::{Job, Result, time};

pub fn jobs() -> Vec<(String, Job)> {
    let plays =
        ["", " --json --every 1"].map(|options| format!("run level.json --ticks {TICKS}{options}"));
    let draws =
        ["png", "svg", "gif", "html"].map(|format| format!("render a.replay -o out.{format}"));
    let others = [
        "run a.snapshot --ticks 0 --save out.snapshot",
        "run a.snapshot --ticks 0 --save-level out.json",
        "verify a.replay --level level.json",
        "inspect level.json",
        "inspect a.replay",
        "diff a.snapshot a.snapshot",
        "diff a.snapshot b.snapshot",
        "diff a.replay a.replay",
        "migrate a.replay out.replay",
        "import map.tmj -o out.json",
        "trace art.png -o out.json",
    ];
    let job = |line: String| -> (String, Job) {
        (format!("`{line}`"), Box::new(move |folder| time(|| run(&line, folder))))
    };
    let lines = plays.into_iter().chain(draws).chain(others.map(String::from));
    lines
        .map(job)
        .chain([("`bot --ticks 1`, in a new room of `serve`".into(), Box::new(join) as Job)])
        .collect()
}

fn fixmunk(line: &str, folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_fixmunk"));
    command.args(line.split(' ')).current_dir(folder).env_remove("FIXMUNK_TOKEN");
    command
}

fn run(line: &str, folder: &Path) -> Result {
    let ended = fixmunk(line, folder).stdout(Stdio::null()).output()?;
    match ended.status.code() {
        Some(code) if code == i32::from(line.contains("b.snapshot")) => Ok(()),
        _ => Err(format!("{line}: {}", String::from_utf8_lossy(&ended.stderr)).into()),
    }
}

fn join(folder: &Path) -> Result<Duration> {
    let mut serve = fixmunk("serve level.json --listen 127.0.0.1:0 --log error", folder);
    let mut server = serve.stdout(Stdio::piped()).spawn()?;
    let mut greeting = String::new();
    BufReader::new(server.stdout.take().ok_or("no pipe")?).read_line(&mut greeting)?;
    let url = greeting.trim().trim_start_matches("listening on ");
    let took = time(|| run(&format!("bot {url}/room --ticks 1 --no-prediction"), folder));
    server.kill().and_then(|()| server.wait())?;
    took
}
