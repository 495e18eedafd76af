//! The `fixmunk` binary, as a user runs it. Each command has a module.

#[path = "../../../replay/tests/replay/forge.rs"]
mod forge;
mod import;
mod lockstep;
mod parts;
mod render;
mod replays;
mod run;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// An empty folder in which to run commands.
struct Desk(TempDir);

/// How a command ended.
#[derive(Debug)]
struct Ended {
    status: i32,
    out: String,
    err: String,
}

fn repository() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../..")
}

impl Desk {
    /// A desk with `deck.json` on it, which is the level `major-tom`.
    fn new() -> Self {
        let desk = Self(TempDir::new().unwrap());
        fs::copy(repository().join("fixtures/levels/major-tom.json"), desk.path("deck.json"))
            .unwrap();
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// `fixmunk` with these arguments, which spaces part.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fixmunk"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command
    }

    fn run(&self, arguments: &str) -> Ended {
        Ended::of(&mut self.command(arguments))
    }

    /// The output of a command that must succeed.
    #[track_caller]
    fn ok(&self, arguments: &str) -> String {
        let ended = self.run(arguments);
        assert_eq!(ended.status, 0, "{ended:?}");
        ended.out
    }

    /// The JSON lines of a command that must succeed.
    #[track_caller]
    fn json(&self, arguments: &str) -> Vec<Value> {
        self.ok(arguments).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Asserts that a command finds its input unusable, for this reason, and prints no result.
    #[track_caller]
    fn refuses(&self, arguments: &str, reason: &str) {
        let ended = self.run(arguments);
        assert!(
            ended.status == 2 && ended.out.is_empty() && ended.err.contains(reason),
            "{ended:?}"
        );
    }
}

impl Ended {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap(), out, err }
    }
}
