//! Bad and oversized input gets a message with the file, the line and the cause.

use proptest::prelude::*;

use crate::formats::packed;
use crate::support::*;

#[track_caller]
fn assert_refused(files: &[(&str, &str)], expected: &str) {
    let message = import_files(files).unwrap_err().to_string();
    assert!(message.contains(expected), "{message:?} does not say {expected:?}");
}

#[test]
fn a_bad_object_is_refused_at_its_line() {
    let (wall, leak) =
        (r#"name="a" width="9" height="9""#, r#"name="a" type="Leak" width="9" height="9""#);
    for (content, cause) in [
        (object(r#"x="1,5""#, &[]), r#"the object's `x` is "1,5": expected a decimal"#),
        (object(r#"x="1e9""#, &[]), r#"the object's `x` is "1e9": the limit is"#),
        (
            object(r#"x="900000" width="1""#, &[]),
            "it reaches to (45000, 8), beyond the world's edge",
        ),
        (object(r#"gid="1""#, &[]), "the tile 1 is in no tileset"),
        (object(r#"template="gone.tx""#, &[]), "cannot read the template"),
        (object(r#"template=".""#, &[]), "cannot read the template"),
        (
            object(wall, &[("bodyType", "loose")]),
            r#"the property "bodyType" is "loose": expected one of static,"#,
        ),
        (object(wall, &[("friction", "-1")]), "bodies.a.shapes[0]: friction is -1"),
        (object(leak, &[("Force", "1,5")]), r#"the property "Force" is "1,5": expected a decimal"#),
        (
            object(leak, &[("Force", "1"), ("force", "2")]),
            r#"the property "force" is "2": but "Force" is "1""#,
        ),
        (object(leak, &[("Body", "44")]), r#"the property "Body" is "44": expected the id"#),
        (object(leak, &[("Turbulence", "3")]), "leaks.a: the turbulence's strength is 3"),
        (object(r#"type="Leak""#, &[]), "a Leak must be a rectangle"),
        (
            r#"<object><polygon points="0,0 1"/></object>"#.into(),
            r#"the polygon's `points` is "1""#,
        ),
        ("<object></objekt>".into(), "not valid XML"),
    ] {
        let map = plain_map(&format!("\n<objectgroup>\n{content}\n</objectgroup>"));
        assert_refused(&[("map.tmx", &map)], &format!("map.tmx: line 3: {cause}"));
    }
}

#[test]
fn bad_tile_data_is_refused() {
    let bomb = vec![0; 1 << 22];
    let base64 =
        |compression, text| format!(r#"encoding="base64" compression="{compression}">{text}"#);
    for (data, cause) in [
        (r#"encoding="csv">1,1,1"#.into(), "2 × 2 cells need 4 tiles, and the data has 3"),
        (r#"encoding="csv">1,1,x,1"#.into(), r#""x" is not the number of a tile"#),
        (r#"encoding="hex">01"#.into(), "expected csv or base64"),
        (base64("", "!".into()), "not base64"),
        (base64("", packed("", &[0; 15])), "in the middle of a tile"),
        (base64("lzma", packed("", &[0; 16])), "expected zlib, gzip or zstd"),
        (base64("zlib", packed("gzip", &[0; 16])), "does not decompress"),
        (base64("zlib", packed("zlib", &bomb)), "the data has more"),
        (base64("gzip", packed("gzip", &bomb)), "the data has more"),
        (base64("zstd", packed("zstd", &bomb)), "the data has more"),
    ] {
        let map = plain_map(&format!(
            r#"{TILESET}<layer width="2" height="2"><data {data}</data></layer>"#
        ));
        assert_refused(&[("map.tmx", &map)], cause);
    }
}

#[test]
fn a_file_that_is_no_orthogonal_map_is_refused() {
    for (text, cause) in [
        ("", "is XML or JSON"),
        (TILESET, r#"expected a Tiled map, but found "tileset""#),
        ("<map><layer>", "the file ends inside <layer>"),
        ("{\n\"layers\": [,]}", "line 2: not valid JSON"),
        ("{\n\n\"properties\": {}}", "line 3: the properties must be a list"),
        (r#"<map orientation="isometric"/>"#, "only orthogonal maps"),
        (r#"<map height="1"/>"#, "must be at least 1"),
    ] {
        assert_refused(&[("map.tmx", text)], cause);
    }
}

#[test]
fn input_past_a_limit_is_refused_before_the_work() {
    let stacked = layer(1, &[3]).repeat(2000);
    let star = (0..300)
        .map(|point| format!("{},{} ", point * 7 % 300, point * point % 299))
        .collect::<String>();
    for (content, cause) in [
        (objects(&object(&format!("name='{}'", "a".repeat(5000)), &[])), "at most 4096 bytes"),
        (objects(&object("", &[("Type", &"a".repeat(5000))])), "at most 4096 bytes"),
        ("<group>".repeat(100_000), "nest at most 64 deep"),
        (r#"<layer width="70000" height="70000"><data/></layer>"#.into(), "at most 16777216 cells"),
        (format!("{TILESET}{stacked}"), "overlaps among its tiles"),
        (
            objects(&format!(r#"<object><polygon points="{star}"/></object>"#)),
            "crosses itself may have at most",
        ),
    ] {
        assert_refused(&[("map.tmx", &plain_map(&content))], cause);
    }
    let nested = format!("{}{{}}{}", r#"{"layers": ["#.repeat(10_000), "]}".repeat(10_000));
    assert_refused(&[("map.tmj", &nested)], "nest at most 64 deep");
}

#[test]
fn files_that_refer_to_each_other_do_not_loop() {
    let tileset = r#"<tileset tilewidth="16" tileheight="16" source="set.tsx">
        <tile id="0"><objectgroup><object template="it.tx"/></objectgroup></tile></tileset>"#;
    let template = r#"<template><tileset firstgid="1" source="set.tsx"/>
        <object name="it" template="it.tx" gid="1" width="16" height="16"/></template>"#;
    let map = map(r#"<objectgroup><object template="it.tx"/></objectgroup>"#);
    let import =
        import_files(&[("map.tmx", &map), ("set.tsx", tileset), ("it.tx", template)]).unwrap();
    assert!(import.level.bodies.names().eq(["it"]));
}

#[test]
fn a_bad_mapping_is_refused_at_its_line() {
    for (rule, cause) in [
        (r#"{"is": "crate"}"#, "types.A.is: unknown variant `crate`"),
        (r#"{"is": "part"}"#, "types.A: missing field `part`"),
        (r#"{"is": "wall", "part": "crate"}"#, "types.A.part: only a"),
        (r#"{"is": "leak", "mass_scale": "Weight"}"#, "types.A.mass_scale: only a"),
        (
            r#"{"is": "body", "properties": {"fricton": 1}}"#,
            "types.A.properties.fricton: no such property",
        ),
        (r#"{"is": "wall"}, "a": {"is": "body"}"#, r#"types.a: the name "a" is repeated"#),
    ] {
        let mapping = format!("{{\"format\": 1, \"types\": {{\n\"A\": {rule}}}}}");
        let files = [("map.tmx", &*plain_map("")), ("mapping.json", &mapping)];
        assert_refused(&files, &format!("mapping.json: line 2: {cause}"));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn extreme_numbers_give_a_level_that_reads_back_or_an_error_with_a_line(
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), prop::sample::select(&[
                "0", "-1", "1", "0.00001", "-40", "32767", "9999999", "-9999999", "2147483647", "4294967295", "",
            ][..])),
            1..5,
        ),
    ) {
        let content = r#"<object gid="2" x="1" y="2" width="30" height="40" rotation="5"/>
            <object type="Leak" x="1" y="2" width="30" height="40"/>
            <object x="1" y="2" width="30" height="40"><capsule/></object>"#;
        let map = map(&(objects(content) + &layer(3, &[1, 2, 3, 4, 5, 1])));
        let mut pieces: Vec<&str> = map.split('"').collect();
        let numbers: Vec<usize> = (0..pieces.len()).filter(|&at| pieces[at].parse::<i32>().is_ok()).collect();
        for (index, value) in edits {
            pieces[*index.get(&numbers)] = value;
        }
        match import_files(&[("map.tmx", &pieces.join("\""))]) {
            Ok(import) => prop_assert_eq!(fixmunk_level::Level::from_json(&import.level.to_json()), Ok(import.level)),
            Err(error) => prop_assert!(error.line.is_some(), "{}", error),
        }
    }
}
