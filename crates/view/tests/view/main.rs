//! Pictures, read back by decoders.

mod films;
mod names;
mod pixels;

use fixmunk_level::{Level, World};
use fixmunk_math::{Aabb, vec2};
use fixmunk_replay::Simulation;
use fixmunk_view::{Artwork, Film, Format, Options};
use serde_json::Value;

fn world(mut level: Value) -> World {
    level["format"] = 1.into();
    World::new(Level::from_json(&level.to_string()).unwrap(), 0).unwrap()
}

/// Ten pixels to a unit, with the origin in the middle.
fn square() -> Options {
    Options { size: 100, view: Some(Aabb::new(vec2(-5, -5), vec2(5, 5))), ..Options::default() }
}

fn film(format: Format, options: Options, level: Value, ticks: u64) -> Film {
    let mut world = world(level);
    let mut film = Film::new(format, options, &world).unwrap();
    for _ in 0..ticks {
        world.play(&[]).unwrap();
        film.observe(&world);
    }
    film.end(&world);
    film
}

fn bytes(film: &Film) -> Vec<u8> {
    let mut bytes = Vec::new();
    film.write(&Artwork::built_in(film.images()).unwrap(), &mut bytes).unwrap();
    bytes
}

fn text(film: &Film) -> String {
    String::from_utf8(bytes(film)).unwrap()
}

/// A page's data, which ends where a browser would end it.
fn data_in(page: &str) -> Value {
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    serde_json::from_str(rest.split_once("</script").unwrap().0).unwrap()
}
