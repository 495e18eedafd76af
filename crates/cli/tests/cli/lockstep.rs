//! Real `serve` and `bot` processes, on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use fixmunk::World;
use fixmunk::replay::{Action, Replay, recover};

use crate::{Desk, Ended};

/// A running `fixmunk serve`, which is killed when dropped.
struct Server {
    process: Child,
    url: String,
}

impl Server {
    fn start(desk: &Desk, options: &str) -> Self {
        let mut command = desk
            .command(&format!("serve deck.json --listen 127.0.0.1:0 --replays matches {options}"));
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let greeting =
            BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { process, url: format!("{}/deck", greeting.strip_prefix("listening on ").unwrap()) }
    }

    fn bot(&self, desk: &Desk, options: &str) -> Ended {
        desk.run(&format!("bot {} {options}", self.url))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// Waits until a match has been recorded up to `tick`, and returns its file.
fn match_at(desk: &Desk, tick: u64) -> String {
    let recorded = || {
        let name = desk.path("matches").read_dir().ok()?.next()?.ok()?.file_name();
        let name = format!("matches/{}", name.display());
        (recover(&desk.read(&name)).ok()?.summary.ticks() >= tick).then_some(name)
    };
    let mut looks = (0..1200).inspect(|_| thread::sleep(Duration::from_millis(50)));
    looks.find_map(|_| recorded()).expect("the match never got that far")
}

fn number_after(text: &str, words: &str) -> u64 {
    let rest = text.split_once(words).unwrap_or_else(|| panic!("{text}")).1;
    rest.split(|letter: char| !letter.is_ascii_digit()).next().unwrap().parse().unwrap()
}

#[cfg(unix)]
#[test]
fn bots_join_late_and_stay_in_sync_and_sigterm_leaves_a_replay_that_verifies() {
    use rustix::process::{Pid, Signal, kill_process};

    let desk = Desk::new();
    let mut server = Server::start(&desk, "");
    let file = thread::scope(|scope| {
        let stayer = scope.spawn(|| server.bot(&desk, "--ticks 7200 --seed 1"));
        let file = match_at(&desk, 30);
        let late = ["--seed 2 --level deck.json", "--seed 3 --no-prediction", "--spectate"];
        let late = late
            .map(|options| scope.spawn(|| server.bot(&desk, &["--ticks 90 ", options].concat())));
        let late = late.map(|bot| bot.join().unwrap());
        let last_tick = late
            .iter()
            .filter(|ended| ended.status == 0)
            .map(|ended| number_after(&ended.out, "to tick "));
        match_at(&desk, last_tick.max().unwrap_or(0) + 60);
        kill_process(Pid::from_child(&server.process), Signal::TERM).unwrap();
        assert!(
            late.iter().all(|ended| ended.status == 0 && ended.out.contains("in sync")),
            "{late:?}"
        );
        assert!(stayer.join().unwrap().err.contains("shutting down"));
        file
    });
    assert!(server.process.wait().unwrap().success());

    assert_eq!(
        desk.json(&format!("verify {file} --level deck.json --json"))[0]["recovered"],
        false
    );
    let bytes = desk.read(&file);
    let commands = Replay::open(&bytes)
        .unwrap()
        .ticks::<World>()
        .unwrap()
        .flat_map(|tick| tick.unwrap().commands);
    let actions: Vec<_> = commands.map(|command| command.action).collect();
    let count = |action| actions.iter().filter(|other| **other == action).count();
    assert_eq!((count(Action::Join), count(Action::Leave)), (3, 2));
}

#[test]
fn a_killed_servers_replay_is_recovered_to_within_a_second_of_its_end() {
    let desk = Desk::new();
    let mut server = Server::start(&desk, "");
    let command = format!("bot {} --ticks 7200", server.url);
    let (file, bot) = thread::scope(|scope| {
        let bot = scope.spawn(|| desk.run(&command));
        let file = match_at(&desk, 90);
        thread::sleep(Duration::from_millis(300));
        server.process.kill().unwrap();
        (file, bot.join().unwrap())
    });
    assert_eq!(bot.status, 2);
    assert_eq!(desk.run(&format!("verify {file}")).status, 1);
    desk.ok(&format!("recover {file} saved.replay"));
    let kept =
        desk.json("verify saved.replay --level deck.json --json")[0]["ticks"].as_u64().unwrap();
    assert!(kept + 60 > number_after(&bot.err, "after tick "), "{kept} {bot:?}");
}

#[test]
fn one_raw_unit_on_one_peer_is_reported_with_its_tick_body_and_field_and_healed() {
    let desk = Desk::new();
    let level = r#"{"format": 1, "players": {"tom": {"part": "astronaut"}},
        "bodies": {"ball": {"position": [99, 99], "velocity": [1, 0], "shapes": [{"circle": 0.5}]}}}"#;
    desk.write("deck.json", level);
    let server = Server::start(&desk, "");
    let (sound, nudged) = thread::scope(|scope| {
        let sound = scope.spawn(|| server.bot(&desk, "--ticks 150"));
        let nudged = server.bot(&desk, "--ticks 120 --seed 1 --nudge ball");
        (sound.join().unwrap(), nudged)
    });
    assert_eq!((sound.status, nudged.status), (0, 1), "{sound:?} {nudged:?}");
    assert!(nudged.out.contains("desyncs: 1"), "{nudged:?}");
    assert!(
        nudged.err.contains("bodies.ball.velocity.x is 1.00002 here and 1 on the server"),
        "{nudged:?}"
    );
    let diff = desk.run(nudged.err.split_once("see: fixmunk ").unwrap().1);
    let tick = number_after(&nudged.err, "desync at tick ");
    assert!(
        diff.out.contains(&format!("tick {tick}, bodies.ball.velocity.x: 1.00002 against 1")),
        "{diff:?}"
    );
}

#[test]
fn a_bot_is_told_why_it_is_refused() {
    let desk = Desk::new();
    desk.write("other.json", r#"{"format": 1}"#);
    let server = Server::start(&desk, "--token sesame");
    desk.refuses(&format!("bot {}", server.url), "token");
    desk.refuses(&format!("bot {} --token sesame --level other.json", server.url), "another level");
    desk.refuses(&format!("bot {}.replay --token sesame", server.url), "room's name");
    assert_eq!(
        Ended::of(
            desk.command(&format!("bot {} --ticks 5", server.url)).env("FIXMUNK_TOKEN", "sesame")
        )
        .status,
        0
    );
}

#[test]
fn the_replay_is_whole_as_soon_as_the_last_bot_has_left() {
    let desk = Desk::new();
    // The leave is played a long half second after it is asked for.
    desk.write("deck.json", r#"{"format": 1, "tick_rate": 2}"#);
    let server = Server::start(&desk, "");
    assert_eq!(server.bot(&desk, "--ticks 1").status, 0);
    desk.ok("verify matches --level deck.json");
}
