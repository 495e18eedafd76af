//! `fixmunk render`.

use std::fs;

use fixmunk::parts::Catalogue;
use serde_json::json;

use crate::Desk;

fn level_with_image(image: &str) -> String {
    let part = json!({
        "format": 1,
        "bodies": {"it": {"shapes": [{"circle": 1}]}},
        "sprites": {"it": {"image": image, "size": [2, 2]}},
    });
    json!({"format": 1, "definitions": {"thing": part}, "parts": {"a": {"part": "thing"}}})
        .to_string()
}

#[test]
fn the_extension_chooses_the_format() {
    let desk = Desk::new();
    for (name, start) in
        [("a.gif", &b"GIF89a"[..]), ("a.PNG", b"\x89PNG"), ("a.svg", b"<svg"), ("a.html", b"<!doc")]
    {
        desk.ok(&format!("render deck.json -o {name} --ticks 6 --size 64"));
        assert!(desk.read(name).starts_with(start), "{name}");
    }
}

#[test]
fn a_replay_looks_as_its_run_did() {
    let desk = Desk::new();
    desk.ok("run deck.json --seed 3 --ticks 40 --record a.replay");
    assert_eq!(desk.ok("render a.replay -o a.png"), "wrote a.png: tick 40\n");
    desk.ok("render deck.json --seed 3 --ticks 40 -o b.png");
    desk.ok("render a.replay --ticks 20 -o c.png");
    assert!(desk.read("a.png") == desk.read("b.png") && desk.read("a.png") != desk.read("c.png"));
}

#[test]
fn unusable_arguments_leave_no_file() {
    let desk = Desk::new();
    desk.refuses("render deck.json -o a.jpg", ".gif, .png, .svg or .html");
    desk.refuses("render deck.json -o a.png --size 0", "from 16 to 4096");
    desk.refuses("render deck.json -o a.png --view -1,2,3", "four numbers");
    desk.refuses("render deck.json -o a.png --view 1,0,-1,1", "past its left");
    desk.refuses("render none.json -o a.png", "none.json");
    assert_eq!(fs::read_dir(desk.path("")).unwrap().count(), 1);
}

#[test]
fn a_replay_past_its_limits_is_rejected() {
    let desk = Desk::new();
    desk.ok("run deck.json --ticks 40 --record a.replay");
    assert_eq!(desk.run("render a.replay -o a.svg --max-ticks 10").status, 1);
    assert!(!desk.path("a.svg").exists());
}

#[test]
fn images_come_from_the_folders_of_parts_and_nowhere_else() {
    let desk = Desk::new();
    let png = Catalogue::artwork("crate").unwrap();
    desk.write("game/parts/own.png", png);
    desk.write("private.png", png);
    let absolute = desk.path("private.png").display().to_string();
    for (image, is_found) in
        [("own.png", true), ("own", true), ("../private.png", false), (&absolute, false)]
    {
        desk.write("game/level.json", level_with_image(image));
        let ended = desk.run("render game/level.json -o a.svg --ticks 0");
        let is_drawn = String::from_utf8(desk.read("a.svg")).unwrap().contains("<use");
        assert_eq!((ended.status, is_drawn, ended.err.is_empty()), (0, is_found, is_found));
    }
}

#[test]
fn a_sprites_image_is_not_written_over_and_a_damaged_one_is_named() {
    let desk = Desk::new();
    desk.write("level.json", level_with_image("own.png"));
    desk.write("own.png", "not a picture");
    desk.refuses("render level.json -o own.png --ticks 0", "choose another name");
    desk.refuses("render level.json -o a.png --ticks 0", "own.png: the image is not a readable");
}

#[test]
fn traced_artwork_is_found_wherever_the_game_keeps_it() {
    for (png, part, name) in [
        ("art/anvil.png", "parts/anvil.json", "anvil"),
        ("parts/art/anvil.png", "parts/anvil.json", "anvil"),
        ("mods/anvil.png", "mods/anvil.json", "mods/anvil.json"),
    ] {
        let desk = Desk::new();
        desk.write(png, Catalogue::artwork("crate").unwrap());
        desk.ok(&format!("trace {png} -o {part}"));
        desk.write("level.json", json!({"format": 1, "parts": {"a": {"part": name}}}).to_string());
        desk.ok("render level.json -o a.svg --ticks 0");
        assert!(String::from_utf8(desk.read("a.svg")).unwrap().contains("<use"), "{png}");
    }
}

#[test]
fn a_sheet_supplies_its_frames_and_a_bad_one_is_named() {
    let desk = Desk::new();
    desk.write("level.json", level_with_image("lid"));
    desk.write("art/all.png", Catalogue::artwork("crate").unwrap());
    let frames = json!({"lid": {"frame": {"x": 1, "y": 1, "w": 8, "h": 8}}});
    desk.write("art/all.json", json!({"frames": frames, "meta": {"image": "all.png"}}).to_string());
    desk.ok("render level.json -o a.svg --ticks 0 --sheet art/all.json");
    assert!(String::from_utf8(desk.read("a.svg")).unwrap().contains("<use"));
    desk.refuses("render level.json -o art/all.png --ticks 0 --sheet art/all.json", "another name");
    desk.refuses("render level.json -o a.svg --ticks 0 --sheet deck.json", "not a sprite sheet");
}
