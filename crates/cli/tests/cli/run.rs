//! `fixmunk run`.

use std::fs;
use std::process::Stdio;

use fixmunk::replay::Verifier;
use fixmunk::{Level, World};
use serde_json::json;

use crate::{Desk, Ended};

const DROP: &str = r#"{"format": 1, "gravity": [0, -10], "bodies": {
    "a \"ball\"": {"position": [0.1, 1], "shapes": [{"circle": 0.5}]},
    "floor": {"kind": "static", "position": [0, -1], "shapes": [{"box": [200, 2]}]}}}"#;

#[test]
fn a_run_prints_a_summary_and_records_a_replay_that_verifies() {
    let desk = Desk::new();
    let summary = desk.ok("run deck.json --seed 7 --record deck.replay --keyframes 250");
    let verifier =
        Verifier::<World>::for_level(Level::load(desk.path("deck.json")).unwrap()).unwrap();
    let accepted = verifier.verify(&desk.read("deck.replay")).unwrap();
    assert_eq!((accepted.ticks, accepted.seed), (600, 7));
    for line in
        [&format!("hash      {}", accepted.hash), "player    tom ends at", "wrote     deck.replay"]
    {
        assert!(summary.contains(line), "{summary}");
    }
}

#[test]
fn no_ticks_print_the_start_in_the_shortest_decimals() {
    let desk = Desk::new();
    desk.write("drop.json", DROP);
    let line = desk.ok("run drop.json --ticks 0 --json --every 5");
    let ball = r#""a \"ball\"":{"position":[0.1,1],"angle":0,"velocity":[0,0],"spin":0}"#;
    assert!(line.starts_with(r#"{"tick":0,"hash":""#) && line.contains(ball), "{line}");
    assert!(line.ends_with("\"events\":[]}\n") && line.lines().count() == 1, "{line}");
}

#[test]
fn each_line_has_the_events_since_the_one_before() {
    let desk = Desk::new();
    desk.write("drop.json", DROP);
    let lines = desk.json("run drop.json --ticks 40 --json --every 15");
    assert_eq!(Vec::from_iter(lines.iter().map(|line| &line["tick"])), [0, 15, 30, 40]);
    // Half a metre takes 18.97 ticks.
    let begin = json!([{"tick": 19, "kind": "begin", "a": "a \"ball\"", "b": "floor"}]);
    let none = json!([]);
    assert_eq!(
        Vec::from_iter(lines.iter().map(|line| &line["events"])),
        [&none, &none, &begin, &none]
    );
    assert_eq!(desk.json("run drop.json --ticks 40 --json")[0]["events"], begin);
    assert_eq!(
        desk.json("run drop.json --ticks 30 --json --every 15 --no-events")[2].get("events"),
        None
    );
}

#[test]
fn a_snapshot_goes_on_as_the_level_would_have_with_the_bot_or_with_inputs() {
    let desk = Desk::new();
    desk.write(
        "inputs.jsonl",
        "{\"tick\":5,\"player\":\"tom\",\"thrust\":1,\"turn\":0.1}\n{\"tick\":150,\"turn\":-1}",
    );
    for pilot in ["", "--inputs inputs.jsonl"] {
        let straight = desk.ok(&format!(
            "run deck.json --seed 3 --ticks 200 {pilot} --json --no-events --save end.snapshot"
        ));
        desk.ok(&format!("run deck.json --seed 3 --ticks 70 {pilot} --save s.snapshot"));
        desk.ok(&format!("run s.snapshot --ticks 30 {pilot} --save s.snapshot"));
        let rest = format!(
            "run s.snapshot --ticks 100 {pilot} --json --no-events --save s.snapshot --record rest.replay"
        );
        assert_eq!(desk.ok(&rest), straight);
        assert_eq!(desk.read("s.snapshot"), desk.read("end.snapshot"));
        assert_eq!(
            Verifier::<World>::for_any_level().verify(&desk.read("rest.replay")).unwrap().ticks,
            100
        );
    }
}

#[test]
fn a_saved_level_starts_where_the_run_ended() {
    let desk = Desk::new();
    let end = desk.json("run deck.json --ticks 90 --json --save-level later.json");
    assert_eq!(desk.json("run later.json --ticks 0 --json")[0]["bodies"], end[0]["bodies"]);
}

#[test]
fn the_seed_changes_the_flight_and_the_instruction_set_does_not() {
    let desk = Desk::new();
    let tom = |seed| {
        desk.json(&format!("run deck.json --ticks 99 --json --seed {seed}"))[0]["bodies"]["tom/suit"].clone()
    };
    assert_ne!(tom(1), tom(2));
    let with = |simd| Ended::of(desk.command("run deck.json --json").env("FIXMUNK_SIMD", simd));
    for simd in ["scalar", "avx2", "avx512", "neon", ""] {
        assert_eq!(with(simd).out, desk.ok("run deck.json --json"));
    }
    assert!(with("mmx").status == 2 && with("mmx").err.contains("FIXMUNK_SIMD"));
}

#[test]
fn unusable_input_is_named() {
    let desk = Desk::new();
    desk.write("bad.json", DROP.replace("circle", "circel"));
    desk.write("latin.json", b"{\"format\": 1, \"description\": \"caf\xe9\"}");
    desk.ok("run deck.json --ticks 1 --save good.snapshot --record good.replay");
    desk.write("cut.snapshot", &desk.read("good.snapshot")[..900]);
    desk.refuses(
        "run bad.json",
        "bad.json: line 2: bodies.a \\\"ball\\\".shapes[0].circel: unknown field",
    );
    desk.refuses("run latin.json", "latin.json: it is not UTF-8");
    desk.refuses("run none.json", "none.json: ");
    desk.refuses("run cut.snapshot", "cut.snapshot: the file is cut short");
    desk.refuses("run good.replay", "it is a replay");
    desk.refuses("run deck.json --inputs bad.json", "bad.json: line 1");
    desk.refuses("run deck.json --json --every 0", "--every");
}

#[test]
fn a_run_that_fails_writes_nothing_and_harms_nothing() {
    let desk = Desk::new();
    desk.write("old.replay", "precious");
    desk.refuses("run deck.json --record old.replay --save none/end.snapshot", "none/end.snapshot");
    desk.refuses("run deck.json --record old.replay --save .", "directory");
    desk.refuses("run deck.json --record same --save ./same", "already reads or writes");
    desk.refuses("run deck.json --save ./deck.json", "already reads or writes");
    assert_eq!(desk.read("old.replay"), b"precious");
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn a_reader_that_leaves_early_does_not_cost_the_replay() {
    let desk = Desk::new();
    let mut command = desk.command("run deck.json --json --every 1 --record deck.replay");
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert!(child.wait().unwrap().success());
    assert_eq!(
        Verifier::<World>::for_any_level().verify(&desk.read("deck.replay")).unwrap().ticks,
        600
    );
}

#[test]
fn the_samples_are_the_fixtures_of_their_names() {
    let desk = Desk::new();
    for (arguments, name) in [("sample", "major-tom"), ("sample contraption", "contraption")] {
        let fixture = crate::repository().join(format!("fixtures/levels/{name}.json"));
        assert!(desk.ok(arguments).as_bytes() == std::fs::read(fixture).unwrap(), "{name}");
    }
}
