//! `verify`, `diff`, `inspect`, `migrate` and `recover`.

use std::fs::File;

use fixmunk::level::Input;
use fixmunk::replay::{Command, Player, Recorder, Snapshot};
use fixmunk::{Simulation, Vec2, World, fx, vec2};
use serde_json::{Value, json};

use crate::forge::forge;
use crate::{Desk, Ended};

const BALL: &str = r#"{"format": 1, "players": {"tom": {"part": "astronaut"}},
    "bodies": {"ball": {"position": [9, 9], "velocity": [1, 0], "shapes": [{"circle": 0.5}]}}}"#;

/// A desk with `tom.replay`, which is two seconds on `deck.json`, and with `ball.json`.
fn desk() -> Desk {
    let desk = Desk::new();
    desk.ok("run deck.json --ticks 120 --seed 7 --record tom.replay --save tom.snapshot");
    desk.write("ball.json", BALL);
    desk
}

fn lines(ended: &Ended) -> Vec<Value> {
    ended.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The exit status and the one JSON line of a command.
fn answer(desk: &Desk, command: &str) -> (i32, Value) {
    let ended = desk.run(&format!("{command} --json"));
    let [line] = &lines(&ended)[..] else { panic!("{ended:?}") };
    (ended.status, line.clone())
}

#[track_caller]
fn assert_verdict(desk: &Desk, arguments: &str, status: i32, expected: Value) {
    let (ended, line) = answer(desk, &format!("verify {arguments}"));
    assert_eq!(ended, status, "{line}");
    for (name, value) in expected.as_object().unwrap() {
        assert_eq!(line[name], *value, "{line}");
    }
    assert_eq!(desk.run(&format!("verify {arguments}")).status, status);
}

/// Records two seconds of `ball.json`, with a keyframe at tick 60. `cheat` acts on the world after
/// each tick, and every checksum, keyframe and seal is computed from what it leaves.
fn record(desk: &Desk, name: &str, cheat: impl Fn(&mut World)) {
    let mut world = World::load(desk.path("ball.json"), 0).unwrap();
    cheat(&mut world);
    let file = File::create(desk.path(name)).unwrap();
    let mut recorder = Recorder::new(file, &**world.level(), 0, &world).unwrap().keyframe_every(60);
    for _ in 0..120 {
        world.play(&[]).unwrap();
        cheat(&mut world);
        recorder.record(&[], &world).unwrap();
    }
    recorder.finish().unwrap();
}

fn teleport_at(tick: u64) -> impl Fn(&mut World) {
    move |world| {
        if world.tick() == tick {
            let player = world
                .bodies()
                .find(|(name, _)| name.to_string().starts_with("tom/"))
                .unwrap()
                .1
                .id();
            world.space_mut().body_mut(player).unwrap().set_position(vec2(50, 0)).unwrap();
        }
    }
}

/// The file as a build of the next physics revision would have stamped it.
fn of_next_revision(file: &[u8]) -> Vec<u8> {
    forge(file, |chunks| *chunks[0].1.last_mut().unwrap() += 1)
}

#[test]
fn a_recorded_run_is_accepted_with_the_hash_that_it_ended_in() {
    let desk = desk();
    let hash = &desk.json("run deck.json --ticks 120 --seed 7 --json")[0]["hash"];
    let expected = json!({"file": "tom.replay", "verdict": "ok", "ticks": 120, "hash": hash, "level_trusted": true});
    assert_verdict(&desk, "tom.replay --level deck.json --seed 7", 0, expected);
}

#[test]
fn without_a_trusted_level_the_verdict_says_so_and_gives_the_digest() {
    let desk = desk();
    let (text, level) =
        (desk.ok("verify tom.replay"), &desk.json("inspect deck.json --json")[0]["level"]);
    assert!(text.contains("own level") && text.contains(level.as_str().unwrap()), "{text}");
}

#[test]
fn an_edited_start_or_a_teleporting_keyframe_is_rejected_though_every_checksum_is_recomputed() {
    let desk = desk();
    desk.write("edited.json", BALL.replace("[9, 9]", "[0, 9]"));
    desk.ok("run edited.json --ticks 10 --record edited.replay");
    assert_verdict(
        &desk,
        "edited.replay --level ball.json",
        1,
        json!({"verdict": "wrong_level", "hash": null}),
    );
    for tick in [0, 60] {
        record(&desk, "cheat.replay", teleport_at(tick));
        assert_verdict(
            &desk,
            "cheat.replay --level ball.json",
            1,
            json!({"verdict": "diverged", "tick": tick}),
        );
    }
    record(&desk, "honest.replay", |_| {});
    assert_verdict(&desk, "honest.replay --level ball.json", 0, json!({"verdict": "ok"}));
}

#[test]
fn a_replay_from_a_snapshot_is_never_one_of_the_trusted_level() {
    let desk = desk();
    desk.ok("run tom.snapshot --ticks 10 --record rest.replay");
    assert_verdict(
        &desk,
        "rest.replay",
        0,
        json!({"verdict": "ok", "origin": "state", "ticks": 10}),
    );
    assert_verdict(&desk, "rest.replay --level deck.json", 1, json!({"verdict": "wrong_level"}));
}

#[test]
fn too_much_thrust_is_an_illegal_input() {
    let desk = desk();
    let mut world = World::load(desk.path("ball.json"), 0).unwrap();
    let mut recorder = Recorder::new(Vec::new(), &**world.level(), 0, &world).unwrap();
    world.step();
    recorder
        .record(&[Command::input(Player(0), Input { thrust: fx!(2), turn: fx!(0) })], &world)
        .unwrap();
    desk.write("rocket.replay", recorder.finish().unwrap());
    assert_verdict(
        &desk,
        "rocket.replay",
        1,
        json!({"verdict": "illegal_input", "tick": 0, "player": 0}),
    );
}

#[test]
fn another_seed_and_each_limit_have_their_verdicts() {
    let desk = desk();
    assert_verdict(&desk, "tom.replay --seed 8", 1, json!({"verdict": "wrong_seed", "found": 7}));
    for (option, resource) in [
        ("bytes", "file_bytes"),
        ("ticks", "ticks"),
        ("bodies", "bodies"),
        ("tick-work", "tick_work"),
        ("work", "work"),
    ] {
        let expected = json!({"verdict": "over_budget", "resource": resource, "limit": 10});
        assert_verdict(&desk, &format!("tom.replay --max-{option} 10"), 1, expected);
    }
}

#[test]
fn a_flipped_bit_anywhere_is_corrupt() {
    let desk = desk();
    let replay = desk.read("tom.replay");
    let places: Vec<usize> = (0..replay.len())
        .filter(|&place| place < 100 || place + 100 > replay.len() || place % 37 == 0)
        .collect();
    for &place in &places {
        let mut flipped = replay.clone();
        flipped[place] ^= 1 << (place % 8);
        desk.write(&format!("flips/{place}.replay"), flipped);
    }
    let ended = desk.run("verify flips --json");
    assert_eq!(ended.status, 1);
    assert_eq!(
        lines(&ended).iter().filter(|line| line["verdict"] == "corrupt").count(),
        places.len()
    );
}

#[test]
fn another_revision_opens_whole_and_verifies_once_migrated() {
    let desk = desk();
    desk.write("old.replay", of_next_revision(&desk.read("tom.replay")));
    desk.write("old.snapshot", of_next_revision(&desk.read("tom.snapshot")));
    assert_verdict(&desk, "old.replay --level deck.json", 3, json!({"verdict": "other_revision"}));
    assert_eq!(desk.json("inspect old.replay --json")[0]["ticks"], 120);
    for (old, new) in
        [("old.replay", "tom.replay"), ("old.snapshot", "tom.snapshot"), ("deck.json", "deck.json")]
    {
        desk.ok(&format!("migrate {old} migrated"));
        assert_eq!(desk.read("migrated"), desk.read(new));
    }
    desk.refuses("migrate old.replay old.replay", "another name");
}

#[test]
fn a_cut_file_is_corrupt_until_it_is_recovered() {
    let desk = desk();
    let replay = desk.read("tom.replay");
    desk.write("cut.replay", &replay[..replay.len() - 30]);
    assert_verdict(&desk, "cut.replay", 1, json!({"verdict": "corrupt"}));
    desk.refuses("migrate cut.replay new.replay", "fixmunk recover");
    desk.ok("recover cut.replay new.replay");
    assert_verdict(
        &desk,
        "new.replay --level deck.json",
        0,
        json!({"ticks": 60, "recovered": true}),
    );
}

#[test]
fn a_folder_and_a_list_keep_their_order_and_no_file_stops_them() {
    let desk = desk();
    for name in ["c", "a", "b b"] {
        desk.write(
            &format!("all/{name}.replay"),
            if name == "a" { Vec::new() } else { desk.read("tom.replay") },
        );
    }
    desk.write("all/notes.txt", "");
    let verdicts = |ended: Ended| {
        (ended.status, json!(lines(&ended).iter().map(|line| &line["verdict"]).collect::<Vec<_>>()))
    };
    assert_eq!(verdicts(desk.run("verify all --json")), (1, json!(["corrupt", "ok", "ok"])));

    desk.write("list", "\u{feff}all/b b.replay  \r\n\r\nmissing\r\nall/a.replay");
    for command in ["verify --json", "verify - --json"] {
        let ended = Ended::of(desk.command(command).stdin(File::open(desk.path("list")).unwrap()));
        assert_eq!(verdicts(ended), (2, json!(["ok", "unreadable", "corrupt"])));
    }
    desk.write("empty/notes.txt", "");
    desk.refuses("verify empty", "no replays");
}

#[test]
fn diff_names_the_first_input_and_the_body_that_it_moves() {
    let desk = desk();
    for (name, tick) in [("a", 30), ("b", 40)] {
        desk.write("inputs", format!(r#"{{"tick": {tick}, "thrust": 0.5}}"#));
        desk.ok(&format!("run ball.json --ticks 60 --inputs inputs --record {name}.replay"));
    }
    let (status, line) = answer(&desk, "diff a.replay b.replay");
    assert_eq!((status, &line["tick"], &line["state"]["tick"]), (1, &json!(30), &json!(31)));
    assert_eq!(
        line["input"],
        json!({"tick": 30, "player": 0, "a": "{thrust: 0.5, turn: 0}", "b": "no change"})
    );
    assert!(line["state"]["path"].as_str().unwrap().starts_with("bodies.tom/"), "{line}");
    assert_eq!(desk.ok("diff a.replay a.replay"), "they are the same\n");
    desk.ok("diff tom.replay tom.snapshot");
}

/// What `diff` says of two snapshots of the level, once `change` has been made to the second.
fn diff_after(level: &str, change: impl FnOnce(&mut World)) -> Value {
    let desk = Desk::new();
    desk.write("level.json", level);
    let mut world = World::load(desk.path("level.json"), 0).unwrap();
    (0..5).for_each(|_| world.step());
    desk.write("a.snapshot", Snapshot::write(Vec::new(), &world).unwrap());
    change(&mut world);
    desk.write("b.snapshot", Snapshot::write(Vec::new(), &world).unwrap());
    let (status, line) = answer(&desk, "diff a.snapshot b.snapshot");
    assert_eq!((status, &line["tick"]), (1, &json!(5)));
    line["state"].clone()
}

#[test]
fn diff_finds_one_raw_unit_with_its_body_field_and_values() {
    let state = diff_after(BALL, |world| {
        let ball = world.body("ball").unwrap().id();
        world.space_mut().body_mut(ball).unwrap().set_velocity(Vec2::from_raw(65_537, 0)).unwrap();
    });
    assert_eq!(
        state,
        json!({"tick": 5, "path": "bodies.ball.velocity.x", "a": "1", "b": "1.00002"})
    );
}

#[test]
fn inspect_shows_each_kind_of_file() {
    let desk = desk();
    desk.write("cooler.json", desk.ok("catalogue aidans-cooler"));
    for (file, kind, name, value) in [
        ("tom.replay", "replay", "seed", json!(7)),
        ("tom.snapshot", "snapshot", "tick", json!(120)),
        ("ball.json", "level", "players", json!(["tom"])),
        ("cooler.json", "part", "bodies", json!(["handle", "tub", "wheel"])),
    ] {
        let line = &desk.json(&format!("inspect {file} --json"))[0];
        assert_eq!((&line["kind"], &line[name]), (&json!(kind), &value));
        assert!(desk.ok(&format!("inspect {file}")).lines().next().unwrap().ends_with(kind));
    }
    desk.write("junk.replay", "junk");
    desk.refuses("inspect junk.replay", "not a replay");
}
