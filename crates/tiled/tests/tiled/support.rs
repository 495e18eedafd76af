//! Writes small maps, and looks at what they become.
//!
//! Unless it says otherwise, a map is 10 by 10 cells of 16 pixels, and a metre is one pixel.

use std::fs;

use fixmunk_level::{Level, World};
use fixmunk_math::{Fx, Vec2, vec2};
use fixmunk_parts::LoadError;
use fixmunk_solver::Query;
use fixmunk_tiled::{Import, Importer, Mapping};
use proptest::test_runner::{Config, RngSeed};

/// Tile 1 is solid, 2 is a low ramp, 3 a diagonal half, 4 a ledge, 5 a ball, and 6 has no shapes.
pub const TILESET: &str = r#"<tileset firstgid="1" tilewidth="16" tileheight="16">
 <image source="missing.png" width="96" height="16"/>
 <tile id="0"><objectgroup><object width="16" height="16"/></objectgroup></tile>
 <tile id="1"><objectgroup><object><polygon points="0,16 16,16 16,8"/></object></objectgroup></tile>
 <tile id="2"><objectgroup><object><polygon points="0,16 16,16 16,0"/></object></objectgroup></tile>
 <tile id="3"><objectgroup><object y="4"><polyline points="0,0 16,0"/></object></objectgroup></tile>
 <tile id="4"><objectgroup><object width="16" height="16"><ellipse/></object></objectgroup></tile>
</tileset>"#;

/// A map at the default scale.
pub fn plain_map(content: &str) -> String {
    format!(r#"<map width="10" height="10" tilewidth="16" tileheight="16">{content}</map>"#)
}

pub fn map(content: &str) -> String {
    plain_map(&(properties(&[("PixelsPerMetre", "1")]) + content))
}

pub fn properties(values: &[(&str, &str)]) -> String {
    let each =
        values.iter().map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#));
    format!("<properties>{}</properties>", each.collect::<String>())
}

/// An object with these attributes and properties.
pub fn object(attributes: &str, values: &[(&str, &str)]) -> String {
    format!("<object {attributes}>{}</object>", properties(values))
}

/// The tileset, and one layer of objects.
pub fn objects(content: &str) -> String {
    format!("{TILESET}<objectgroup>{content}</objectgroup>")
}

pub fn layer(width: usize, gids: &[u32]) -> String {
    let (height, csv) = (gids.len() / width, gids.iter().map(|gid| format!("{gid},")));
    let csv: String = csv.collect();
    format!(r#"<layer width="{width}" height="{height}"><data encoding="csv">{csv}</data></layer>"#)
}

/// Imports the first of the files, by `mapping.json` if that is among them.
pub fn import_files(files: &[(&str, &str)]) -> Result<Import, LoadError> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let file = folder.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
    }
    let mapping = Some(folder.path().join("mapping.json")).filter(|file| file.exists());
    let mapping = mapping.map(Mapping::load).transpose()?.unwrap_or_default();
    let catalogue = fixmunk_parts::Catalogue::beside(folder.path())?;
    Importer { mapping, catalogue, ..Importer::default() }.import(folder.path().join(files[0].0))
}

#[track_caller]
pub fn level(map: &str) -> Level {
    import_files(&[("map.tmx", map)]).unwrap().level
}

#[track_caller]
pub fn world(map: &str) -> World {
    World::new(level(map), 0).unwrap()
}

pub fn point(x: f64, y: f64) -> Vec2 {
    vec2(Fx::from_f64(x), Fx::from_f64(y))
}

/// Whether a shape covers a pixel, which is counted from the top as Tiled counts it.
pub fn is_solid(world: &World, x: f64, y: f64) -> bool {
    !world.space().point_query(point(x, 160.0 - y), Fx::ZERO, Query::ALL).is_empty()
}

/// The left, top, right and bottom of a body, in pixels.
pub fn extent(world: &World, name: &str) -> [f64; 4] {
    let mut extent = [f64::MAX, f64::MAX, f64::MIN, f64::MIN];
    for shape in world.body(name).unwrap().shapes() {
        let radius = shape.def().radius.to_f64();
        for corner in shape.world_geometry().points() {
            let ([left, top, right, bottom], x, y) =
                (extent, corner.x.to_f64(), 160.0 - corner.y.to_f64());
            extent = [
                left.min(x - radius),
                top.min(y - radius),
                right.max(x + radius),
                bottom.max(y + radius),
            ];
        }
    }
    extent
}

pub fn area(world: &World, name: &str) -> f64 {
    world.body(name).unwrap().shapes().map(|shape| shape.area().to_f64()).sum()
}

#[track_caller]
pub fn assert_close(actual: &[f64], expected: &[f64]) {
    let worst = actual.iter().zip(expected).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max);
    assert!(actual.len() == expected.len() && worst < 2e-3, "{actual:?} is not {expected:?}");
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, failure_persistence: None, rng_seed: RngSeed::Fixed(20), ..Config::default() }
}
