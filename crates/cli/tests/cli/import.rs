//! `fixmunk import`, and maps in place of levels.

use std::fs;

use crate::{Desk, repository};

const JSON_MAP: &str = r#"{"type": "map", "height": 9, "tilewidth": 20, "tileheight": 20, "layers": [
    {"type": "objectgroup", "objects": [{"name": "Tom", "x": 20, "y": 40, "width": 20, "height": 40}]}]}"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("map.TMX", fs::read(repository().join("fixtures/levels/leak-gallery.tmx")).unwrap());
    desk
}

#[test]
fn a_map_runs_as_the_level_that_it_is_imported_as() {
    let desk = desk();
    let summary = desk.ok("import map.TMX -o level.json");
    assert!(
        summary.contains("leak      14 Leak\n") && summary.contains("marker    1 Exit\n"),
        "{summary}"
    );
    let run = |file| desk.ok(&format!("run {file} --ticks 90 --seed 3 --json"));
    assert_eq!(run("map.TMX"), run("level.json"));
}

#[test]
fn a_mapping_applies_to_a_json_map_under_either_extension() {
    let desk = desk();
    desk.write("game.json", r#"{"format": 1, "types": {"Tom": {"is": "player"}}}"#);
    for file in ["tom.tmj", "tom.json"] {
        desk.write(file, JSON_MAP);
        let lines = desk.json(&format!("run {file} --mapping game.json --ticks 0 --json"));
        assert_eq!(lines[0]["bodies"]["Tom/suit"]["position"].to_string(), "[1.5,6]");
    }
    desk.refuses("run deck.json --mapping game.json", "is for Tiled maps");
}

#[test]
fn a_failed_import_loses_nothing() {
    let (desk, tileset) = (desk(), r#"{"type": "tileset"}"#);
    desk.write("set.json", tileset);
    let with_tileset = r#""tilesets": [{"firstgid": 1, "source": "set.json"}], "layers""#;
    desk.write("tom.json", JSON_MAP.replace(r#""layers""#, with_tileset));
    desk.refuses("import tom.json -o tom.json", "already reads");
    desk.refuses("import tom.json -o set.json", "already reads");
    desk.write("bad.tmx", "<map>\n<layer>");
    desk.refuses("import bad.tmx -o set.json", "bad.tmx: line 2: not valid XML");
    assert_eq!(desk.read("set.json"), tileset.as_bytes());
}
