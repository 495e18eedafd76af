//! Seeded inputs of any size.

use std::fs::{self, File};
use std::path::Path;

use fixmunk::level::Pilot;
use fixmunk::math::Digest;
use fixmunk::replay::{Recorder, Snapshot};
use fixmunk::{Simulation, World};
use serde_json::{Value, json};

use crate::Result;

pub const TICKS: u64 = 30;
const PARTS: [&str; 6] = ["crate", "aidans-cooler", "balloon", "fan", "bucket", "seesaw"];

fn pick(index: i32, below: i32) -> i32 {
    (Digest::default().word(index as u64).finish() % below as u64) as i32
}

pub fn write(size: i32, folder: &Path) -> Result {
    fs::create_dir_all(folder)?;
    fs::write(folder.join("level.json"), level(size).to_string())?;
    fs::write(folder.join("map.tmj"), map(size).to_string())?;
    artwork(size, File::create(folder.join("art.png"))?)?;
    for (name, seed) in [("a", 0), ("b", 1)] {
        let (mut world, mut bot) = (World::load(folder.join("level.json"), 0)?, Pilot::bot(seed));
        let file = |extension| File::create(folder.join(name).with_extension(extension));
        let mut recorder = Recorder::new(file("replay")?, &**world.level(), 0, &world)?;
        for _ in 0..TICKS {
            let commands = bot.commands(&world);
            world.play(commands)?;
            recorder.record(commands, &world)?;
        }
        recorder.finish()?;
        Snapshot::write(file("snapshot")?, &world)?;
    }
    Ok(())
}

/// A square of things, 3 m apart: loose bodies, ledges, parts, crates on ropes, and leaks.
fn level(size: i32) -> Value {
    let mut level = json!({
        "format": 1,
        "gravity": [0, -10],
        "players": {"tom": {"part": "astronaut", "position": [-3, 0]}},
    });
    for index in 0..size {
        let (name, at) = (
            format!("it-{index}"),
            [index % size.isqrt(), index / size.isqrt()].map(|cell| 3 * cell),
        );
        let velocity = [pick(-index, 13) - 6, pick(index + size, 13) - 6];
        let body = |shape| json!({"position": at, "velocity": velocity, "shapes": [shape]});
        let ledge = json!({"kind": "static", "position": at, "shapes": [{"box": [2.5, 0.5]}]});
        match pick(index, 10) {
            0 | 1 => level["bodies"][name] = body(json!({"circle": 0.6, "material": "rubber"})),
            2 | 3 => {
                level["bodies"][name] = body(json!({"hull": [[0, 0], [1, 0], [1.2, 1], [0, 0.7]]}))
            }
            4 | 5 => level["bodies"][name] = ledge,
            6 | 7 => {
                level["parts"][name] =
                    json!({"part": PARTS[index as usize % PARTS.len()], "position": at})
            }
            8 => {
                level["bodies"][&name] = ledge;
                level["parts"][&name] = json!({"part": "crate", "position": [at[0], at[1] - 1]});
                level["ropes"][&name] =
                    json!({"from": name, "to": format!("{name}/top"), "slack": 0.3});
            }
            _ => {
                level["leaks"][name] =
                    json!({"origin": at, "angle": index % 6, "length": 5, "width": 2, "force": 9})
            }
        }
    }
    level
}

/// Hills of 16 tiles for each thing, and an object for each.
fn map(size: i32) -> Value {
    let side = 4 * size.isqrt();
    let tiles =
        (0..side * side).map(|cell| i32::from(cell / side % 16 > 8 + pick(cell % side / 4, 5)));
    let objects = (0..size).map(|index| {
        let (x, y) = (index % size.isqrt() * 64, index / size.isqrt() * 64);
        let kind = ["", "crate", "Leak", "Exit"][pick(index, 4) as usize];
        json!({"id": index + 1, "type": kind, "x": x, "y": y, "width": 30, "height": 12, "rotation": index % 7})
    });
    json!({
        "orientation": "orthogonal", "width": side, "height": side, "tilewidth": 16, "tileheight": 16,
        "properties": [{"name": "solid", "type": "bool", "value": true}],
        "tilesets": [{"firstgid": 1, "name": "rock", "tilewidth": 16, "tileheight": 16, "tilecount": 1}],
        "layers": [
            {"type": "tilelayer", "name": "ground", "width": side, "height": side, "data": Vec::from_iter(tiles)},
            {"type": "objectgroup", "name": "things", "objects": Vec::from_iter(objects)},
        ],
    })
}

/// A plate with round holes, of 256 pixels for each thing.
fn artwork(size: i32, file: File) -> Result {
    let side = 16 * size.isqrt();
    let is_solid =
        |pixel: i32| (pixel % side % 128 - 64).pow(2) + (pixel / side % 128 - 64).pow(2) > 900;
    let samples = (0..side * side).flat_map(|pixel| [200, 255 * u8::from(is_solid(pixel))]);
    let mut encoder = png::Encoder::new(file, side as u32, side as u32);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    Ok(encoder.write_header()?.write_image_data(&Vec::from_iter(samples))?)
}
