//! One map, saved in each of Tiled's ways, is one level.

use std::io::Write;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use crate::support::*;

const GIDS: [u32; 6] = [1, 0, 0x8000_0002, 5, 1, 0xE000_0003];

pub fn packed(compression: &str, bytes: &[u8]) -> String {
    let mut out = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut out, Compression::fast()).write_all(bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut out, Compression::fast()).write_all(bytes).unwrap(),
        "zstd" => out = compress_to_vec(bytes, CompressionLevel::Fastest),
        _ => out = bytes.into(),
    }
    STANDARD.encode(out)
}

fn json_map(layers: &str) -> fixmunk_level::Level {
    let map = format!(
        r#"{{"type": "map", "width": 10, "height": 10, "tilewidth": 16, "tileheight": 16,
            "tilesets": [{{"firstgid": 1, "source": "set.tsx"}}], "layers": [{layers}]}}"#
    );
    import_files(&[("map.tmj", &map), ("set.tsx", TILESET)]).unwrap().level
}

#[test]
fn every_encoding_gives_the_same_tiles() {
    let expected = level(&plain_map(&format!("{TILESET}{}", layer(3, &GIDS))));
    assert!(expected.bodies.get("tiles").unwrap().1.shapes.len() >= 3);
    let xml = |data: String| {
        level(&plain_map(&format!(r#"{TILESET}<layer width="3" height="2">{data}</layer>"#)))
    };
    let json = |data: String| {
        json_map(&format!(r#"{{"type": "tilelayer", "width": 3, "height": 2, {data}}}"#))
    };

    let tiles = GIDS.map(|gid| format!(r#"<tile gid="{gid}"/>"#).replace(r#" gid="0""#, ""));
    assert_eq!(xml(format!("<data>\r\n{}</data>", tiles.join("\r\n "))), expected);
    assert_eq!(json(format!(r#""data": {GIDS:?}"#)), expected);
    for compression in ["", "zlib", "gzip", "zstd"] {
        let text = packed(compression, GIDS.map(u32::to_le_bytes).as_flattened());
        let in_xml =
            format!("<data encoding='base64' compression='{compression}'>\n  {text}\n </data>");
        let text = text.replace('/', "\\/");
        let in_json =
            format!(r#""encoding": "base64", "compression": "{compression}", "data": "{text}""#);
        assert_eq!(
            [xml(in_xml), json(in_json)],
            [expected.clone(), expected.clone()],
            "{compression}"
        );
    }
}

#[test]
fn an_infinite_maps_chunks_lie_at_their_own_cells_and_merge() {
    let map = plain_map(&format!(
        r#"{TILESET}<layer width="10" height="10"><data encoding="csv">
             <chunk x="-2" y="-1" width="2" height="1">1,1</chunk>
             <chunk x="0" y="-1" width="2" height="1">1,0</chunk></data></layer>
           <layer width="10" height="10"><data encoding="csv"/></layer>"#
    ));
    let level = level(&map.replace("<map ", r#"<map infinite="1" "#));
    let shapes = &level.bodies.get("tiles").unwrap().1.shapes;
    let corners = [(-1.6, 8.0), (0.8, 8.0), (0.8, 8.8), (-1.6, 8.8)].map(|(x, y)| point(x, y));
    assert!(shapes.len() == 1 && shapes[0].def.geometry.points().eq(corners));
    let chunks = r#"{"type": "tilelayer", "width": 4, "height": 1, "startx": -2, "starty": -1, "chunks": [
        {"x": -2, "y": -1, "width": 2, "height": 1, "data": [1, 1]},
        {"x": 0, "y": -1, "width": 2, "height": 1, "data": [1, 0]}]}"#;
    assert_eq!(json_map(chunks), level);
}

#[test]
fn json_objects_templates_and_tilesets_match_their_xml() {
    let xml = level(&plain_map(
        r#"<tileset firstgid="1" tilewidth="64" tileheight="64"><tileoffset x="2" y="0"/>
             <tile id="3" type="Leak"><image width="32" height="8"/></tile>
             <tile id="4"><image width="8" height="8"/><objectgroup><object width="8" height="4"/></objectgroup></tile>
           </tileset>
           <group offsetx="0.1"><objectgroup>
             <object id="1" x="140.333" y="1e1" width="40" height="30" rotation="-17.5"><ellipse/></object>
             <object id="2" width="10" height="30"><capsule/></object>
             <object id="3" name="é &amp; co"><polygon points="0,0 9,0.5 3,3 0,9"/></object>
             <object id="4"><polyline points="0,0 9,0.5"/></object>
             <object id="5" width="3" height="3"><point/></object>
             <object id="6" gid="4" y="50"><properties><property name="Shadows">true</property></properties></object>
             <object id="7" gid="5" x="9"/>
             <object id="8" width="9" height="9"><text>words</text></object>
           </objectgroup></group>"#,
    ));
    let map = r#"{"width": 10, "height": 10, "tilewidth": 16, "tileheight": 16, "infinite": false,
      "tilesets": [{"firstgid": 1, "source": "set.tsj"}],
      "layers": [{"type": "imagelayer"}, {"type": "group", "offsetx": 0.1, "layers": [{"type": "objectgroup", "objects": [
        {"id": 1, "x": 140.333, "y": 1e1, "width": 40, "height": 30, "rotation": -17.5, "ellipse": true, "type": ""},
        {"id": 2, "width": 10, "height": 30, "capsule": true, "ellipse": false},
        {"id": 3, "name": "\u00e9 & co", "polygon": [{"x": 0, "y": 0}, {"x": 9, "y": 0.5}, {"x": 3, "y": 3}, {"x": 0, "y": 9}]},
        {"id": 4, "polyline": [{"x": 0, "y": 0}, {"x": 9, "y": 0.5}]},
        {"id": 5, "width": 3, "height": 3, "point": true},
        {"id": 6, "gid": 4, "y": 50, "properties": [{"name": "Shadows", "type": "bool", "value": true},
                                                    {"name": "More", "type": "class", "value": {"layers": 1}}]},
        {"id": 7, "template": "step.tj", "x": 9},
        {"id": 8, "width": 9, "height": 9, "text": {"text": "words"}}]}]}]}"#;
    let tileset = r#"{"type": "tileset", "tilewidth": 64, "tileheight": 64, "tileoffset": {"x": 2, "y": 0}, "tiles": [
        {"id": 3, "class": "Leak", "imagewidth": 32, "imageheight": 8},
        {"id": 4, "imagewidth": 8, "imageheight": 8, "objectgroup": {"objects": [{"width": 8, "height": 4}]}}]}"#;
    let template = r#"{"type": "template", "tileset": {"firstgid": 11, "source": "set.tsj"}, "object": {"gid": 15}}"#;
    let json = import_files(&[("map.tmj", map), ("set.tsj", tileset), ("step.tj", template)])
        .unwrap()
        .level;
    assert_eq!((xml.bodies.len(), xml.leaks.len(), xml.markers.len()), (5, 1, 2));
    assert_eq!(json, xml);
}

#[test]
fn a_byte_order_mark_a_doctype_and_comments_change_nothing() {
    let map = plain_map(&format!("{TILESET}{}", layer(3, &GIDS)));
    let prologue = "\u{feff}<?xml version=\"1.0\"?>\r\n<!DOCTYPE map SYSTEM \"map.dtd\">\r\n";
    assert_eq!(
        level(&format!("{prologue}{}", map.replace("5,", "5,<!-- a ball -->\r\n"))),
        level(&map)
    );
}
