//! Level files, and worlds through their public API.

mod files;
mod hooks;
mod invariance;
mod leaks;
mod loose;
mod parts;
mod players;
mod ropes;
mod saving;
mod sprites;
mod state;

use fixmunk_level::{Event, Level, World};
use fixmunk_math::Fx;
use fixmunk_parts::Motion;
use fixmunk_replay::Simulation;

/// A floor whose top is at y = 0, as an entry of `bodies`.
const FLOOR: &str = r#""floor": {"kind": "static", "position": [0, -1],
    "shapes": [{"box": [200, 2], "material": "stone", "sound": "stone"}]}"#;

/// The level with these fields besides its format.
fn level(fields: &str) -> Level {
    Level::from_json(&format!(r#"{{"format": 1, {fields}}}"#)).unwrap()
}

fn world(fields: &str) -> World {
    World::new(level(fields), 0).unwrap()
}

/// [`world`], with gravity and a floor besides these `bodies`, each of which follows a comma.
fn on_earth(bodies: &str, fields: &str) -> World {
    world(&format!(r#""gravity": [0, -10], "bodies": {{{FLOOR}{bodies}}}, {fields}"#))
}

fn fixture(name: &str) -> Level {
    Level::load(format!("{}/../../fixtures/levels/{name}.json", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}

/// Steps, and returns the events.
fn run(world: &mut World, ticks: u32) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        world.step();
        events.extend_from_slice(world.events());
    }
    events
}

fn motion(world: &World, body: &str) -> Motion {
    Motion::of(world.body(body).unwrap())
}

#[track_caller]
fn assert_near(found: Fx, expected: f64, tolerance: f64) {
    assert!(
        (found.to_f64() - expected).abs() <= tolerance,
        "{found}, not {expected} ± {tolerance}"
    );
}
