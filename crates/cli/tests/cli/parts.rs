//! Users' own parts, and `fixmunk trace`, `catalogue` and `schema`.

use std::fs;

use fixmunk::World;
use fixmunk::parts::Catalogue;
use fixmunk::replay::Verifier;

use crate::{Desk, repository};

fn using(part: &str) -> String {
    format!(r#"{{"format": 1, "parts": {{"it": {{"part": "{part}"}}}}}}"#)
}

fn part_with(body: &str) -> String {
    format!(
        r#"{{"format": 1, "bodies": {{"{body}": {{"shapes": [{{"circle": 1, "material": "cork"}}]}}}}}}"#
    )
}

#[test]
fn a_users_part_comes_from_the_nearest_folder_and_travels_in_the_replay() {
    let desk = Desk::new();
    let body = |arguments: &str| {
        let line = &desk.json(&format!("run game/crate.json --ticks 1 --json {arguments}"))[0];
        line["bodies"].as_object().unwrap().keys().next().unwrap().clone()
    };
    desk.write("game/crate.json", using("crate"));
    assert_eq!(body(""), "it/box");
    desk.write("game/parts/tables.json", r#"{"materials": {"cork": {"friction": 1}}}"#);
    desk.write("game/parts/crate.json", part_with("beside"));
    desk.write("mods/crate.json", part_with("modded"));
    assert_eq!(body(""), "it/beside");
    assert_eq!(body("--parts mods --record it.replay"), "it/modded");
    fs::remove_dir_all(desk.path("mods")).unwrap();
    assert!(Verifier::<World>::for_any_level().verify(&desk.read("it.replay")).is_ok());
    desk.refuses("run game/crate.json --parts mods", "mods: it is not a folder");
}

#[test]
fn a_bad_part_is_traced_to_its_own_file() {
    let desk = Desk::new();
    desk.write("level.json", using("float"));
    desk.write("parts/float.json", part_with("bob"));
    desk.refuses(
        "run level.json",
        "float.json: line 1: bodies.bob.shapes[0].material: there is no material",
    );
}

#[test]
fn a_traced_part_runs_by_its_name_or_its_path() {
    let desk = Desk::new();
    desk.write("cog.png", Catalogue::artwork("gear").unwrap());
    assert!(desk.ok("trace cog.png -o cog.json --width 1 --mass 3").contains("1.00 by 1.00 m"));
    for part in ["cog", "./cog.json"] {
        desk.write("level.json", using(part));
        assert!(desk.ok("run level.json --json").contains("it/body"));
    }
    desk.refuses("trace cog.png -o cog.png", "already reads or writes");
    desk.refuses("trace cog.png -o new.json --material cheese", "no material named");
    desk.refuses("trace deck.json -o new.json", "deck.json: it cannot be read as a PNG");
    assert!(!desk.path("new.json").exists());
}

#[test]
fn the_catalogue_lists_parts_and_prints_their_files() {
    let desk = Desk::new();
    assert_eq!(desk.ok("catalogue").lines().count(), Catalogue::built_in().count());
    assert_eq!(Some(desk.ok("catalogue fan").as_str()), Catalogue::built_in_text("fan"));
    desk.refuses("catalogue piano", "no part named");
}

#[test]
fn the_schemas_in_the_docs_are_current() {
    for kind in ["level", "part"] {
        let file = format!("docs/schemas/{kind}.json");
        let is_current = fs::read_to_string(repository().join(&file)).unwrap()
            == Desk::new().ok(&format!("schema {kind}"));
        assert!(is_current, "run `cargo run -- schema {kind} > {file}`");
    }
}
