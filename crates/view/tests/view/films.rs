//! Which frames are kept, and how they play.

use super::*;
use serde_json::json;

fn drifting_ball() -> Value {
    json!({"bodies": {"ball": {"position": [-3, 0], "velocity": [6, 0], "shapes": [{"circle": 1}]}}})
}

#[test]
fn a_gif_plays_in_real_time_and_leaves_no_trail() {
    let gif = bytes(&film(Format::Gif, square(), drifting_ball(), 60));
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let (mut screen, mut delays) = (vec![[0; 4]; 100 * 100], Vec::new());
    for frame in options.read_info(&gif[..]).unwrap() {
        let frame = frame.unwrap();
        delays.push(frame.delay);
        let pixels = frame.buffer.as_chunks::<4>().0.iter().zip(&mut screen);
        pixels.filter(|(new, _)| new[3] != 0).for_each(|(new, shown)| *shown = *new);
    }
    assert_eq!(delays, [5; 21]);
    let marked: Vec<_> = (0..100).filter(|x| screen[50 * 100 + x] != screen[0]).collect();
    assert_eq!(marked, (69..=90).collect::<Vec<_>>());
}

#[test]
fn a_page_holds_every_tick_with_exact_values() {
    let data = data_in(&text(&film(Format::Html, square(), drifting_ball(), 30)));
    assert_eq!(data["frames"].as_array().unwrap().len(), 31);
    let values = &data["values"][data["frames"][0]["bodies"][0][1].as_u64().unwrap() as usize];
    let values: Vec<_> = values.as_str().unwrap().lines().collect();
    assert_eq!(values[2..], ["(-3, 0)", "0", "(6, 0)", "0"]);
}

#[test]
fn a_long_run_becomes_an_even_time_lapse_that_keeps_both_ends() {
    let ticks: Vec<_> = film(Format::Gif, square(), json!({}), 10_001).ticks().collect();
    let expected: Vec<_> = (0..10_001).step_by(24).chain([10_001]).collect();
    assert_eq!(ticks, expected);
}

#[test]
fn a_heavy_world_keeps_fewer_frames() {
    let level = json!({"bodies": {"n".repeat(1 << 20): {"kind": "kinematic"}}});
    assert!((32..=65).contains(&film(Format::Html, square(), level, 300).ticks().len()));
}

#[test]
fn empty_tiny_and_vast_worlds_draw_in_every_format() {
    let dot = |at: i32, radius: f64| json!({"position": [at, at], "shapes": [{"circle": radius}], "mass": 1});
    for level in [
        json!({}),
        json!({"bodies": {"a": dot(16_000, 0.01)}}),
        json!({"bodies": {"a": dot(-16_000, 0.01), "b": dot(15_000, 900.0)}}),
    ] {
        for format in [Format::Gif, Format::Png, Format::Svg, Format::Html] {
            let options = Options { size: 64, ..Options::default() };
            let picture = bytes(&film(format, options, level.clone(), 1));
            assert!(!String::from_utf8_lossy(&picture).contains("NaN") && !picture.is_empty());
        }
    }
}

#[test]
fn static_bodies_are_held_once_until_one_changes() {
    let name = "n".repeat(1 << 20);
    let mut world =
        world(json!({"bodies": {&name: {"kind": "static", "shapes": [{"circle": 1}]}}}));
    let mut film = Film::new(Format::Html, square(), &world).unwrap();
    for tick in 1..=300 {
        let shape = world.space().shapes().next().unwrap();
        let (shape, body, space) = (shape.id(), shape.body().id(), world.space_mut());
        match tick {
            100 => space.body_mut(body).unwrap().set_position(vec2(1, 0)).unwrap(),
            200 => space.update_shape(shape, |shape| shape.radius *= 2).unwrap(),
            _ => {}
        }
        world.step();
        film.observe(&world);
    }
    let data = data_in(&text(&film));
    let sets =
        data["frames"].as_array().unwrap().iter().map(|frame| frame["set"].as_u64().unwrap());
    assert!(sets.eq((0..=300).map(|tick| (tick / 100).min(2))));
    assert_eq!(data["sets"][1]["marks"][0][1][4], 1.0);
}
