//! One function for each parser. Each returns `None` once its bytes are refused, and otherwise goes
//! on to use what was read. A panic, a hang or runaway memory is a fault.

mod network;
mod seals;

use std::fmt::{Debug, Display};
use std::path::Path;
use std::str::FromStr;

use fixmunk_level::{Level, Pilot, World};
use fixmunk_math::{Angle, Fx, Wide};
use fixmunk_parts::text::Source;
use fixmunk_parts::{Catalogue, Hooks};
use fixmunk_replay::{Limits, Simulation, Snapshot, Verifier, recover};
use fixmunk_solver::{SimdLevel, Space};
use fixmunk_tiled::Importer;
use fixmunk_trace::{Options, trace};

pub use network::lockstep;

const TICKS: u64 = 2;
const SMALL_LEVEL: &str = r#"{"format": 1, "players": {"tom": {"part": "astronaut"}}}"#;

/// A number that is read prints as text that reads back the same.
pub fn decimal(bytes: &[u8]) -> Option<()> {
    fn read_back<T: FromStr + Display + PartialEq + Debug>(text: &str) {
        if let Ok(number) = text.parse::<T>() {
            assert_eq!(number.to_string().parse().ok(), Some(number));
        }
    }
    let text = str::from_utf8(bytes).ok()?;
    read_back::<Fx>(text);
    read_back::<Wide>(text);
    read_back::<Angle>(text);
    Some(())
}

/// A level that is read can be written, read again and played.
pub fn level(bytes: &[u8]) -> Option<()> {
    let world = World::from_source(&text(bytes)?, &Catalogue::new(), 0, Hooks::stock()).ok()?;
    Level::from_json(&world.level().to_json()).expect("a level's own JSON opens");
    play(world)
}

pub fn part(bytes: &[u8]) -> Option<()> {
    Catalogue::new().read(&text(bytes)?).ok().map(drop)
}

pub fn inputs(bytes: &[u8]) -> Option<()> {
    let mut world = World::new(small_level(), 0).ok()?;
    let mut pilot = Pilot::script(&text(bytes)?, &world).ok()?;
    (0..TICKS).try_for_each(|_| world.play(pilot.commands(&world)).ok())
}

pub fn replay(bytes: &[u8]) -> Option<()> {
    let bytes = seals::on_chunks(bytes);
    _ = recover(&bytes);
    let limits = Limits { work: 20_000, ..Limits::default() };
    Verifier::<World>::for_any_level().limits(limits).verify(&bytes).ok().map(drop)
}

pub fn snapshot(bytes: &[u8]) -> Option<()> {
    play(Snapshot::open(&seals::on_chunks(bytes)).ok()?.restore().ok()?)
}

/// The state within a snapshot file, without the checksum that would refuse nearly every change.
pub fn world(bytes: &[u8]) -> Option<()> {
    play(World::from_bytes(&seals::state_in(bytes)?.0).ok()?)
}

/// The space within a snapshot file.
pub fn space(bytes: &[u8]) -> Option<()> {
    let (state, start) = seals::state_in(bytes)?;
    let mut space = Space::from_bytes(&state[start..]).ok()?;
    space.set_simd(SimdLevel::Scalar);
    (0..TICKS).for_each(|_| space.step());
    Space::from_bytes(&space.to_bytes()).expect("a space's own bytes load");
    Some(())
}

/// A map in XML or JSON. One that names a file outside its own folder is skipped.
pub fn tiled(bytes: &[u8]) -> Option<()> {
    if bytes.windows(2).any(|pair| matches!(pair, b".." | b"\"/" | b"'/" | b"\\/")) {
        return None;
    }
    let folder = std::env::temp_dir().join(format!("fixmunk-fuzz-{}", std::process::id()));
    let file = folder.join(if bytes.starts_with(b"{") { "map.tmj" } else { "map.tmx" });
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::write(&file, bytes))
        .expect("a temporary file");
    Importer::default().import(file).ok().map(drop)
}

pub fn png(bytes: &[u8]) -> Option<()> {
    let traced = trace(bytes, "image.png", &Options::default()).ok()?;
    Catalogue::new().read(&Source::new(traced.part.to_json())).expect("a traced part opens");
    Some(())
}

fn text(bytes: &[u8]) -> Option<Source> {
    Source::decode(Path::new("input.json"), bytes).ok()
}

fn small_level() -> Level {
    thread_local!(static LEVEL: Level = Level::from_json(SMALL_LEVEL).expect("it is valid"));
    LEVEL.with(Level::clone)
}

fn play(mut world: World) -> Option<()> {
    world.space_mut().set_simd(SimdLevel::Scalar);
    (0..TICKS).for_each(|_| world.step());
    let loaded = World::from_bytes(&world.to_bytes()).expect("a world's own bytes load");
    assert_eq!(loaded.checksum(), world.checksum());
    Some(())
}
