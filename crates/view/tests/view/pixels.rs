//! Things are drawn where they are.

use std::assert_matches;

use super::*;
use fixmunk_view::{Error, Sheet};
use serde_json::json;
use tiny_skia::{Color, Pixmap};

struct Picture(Pixmap);

impl Picture {
    fn of(level: Value) -> Self {
        Self::from(&film(Format::Png, square(), level, 0))
    }

    fn from(film: &Film) -> Self {
        Self(Pixmap::decode_png(&bytes(film)).unwrap())
    }

    fn at(&self, x: f32, y: f32) -> [u8; 3] {
        let pixel = self.0.pixel((50.0 + x * 10.0) as u32, (50.0 - y * 10.0) as u32).unwrap();
        [pixel.red(), pixel.green(), pixel.blue()]
    }

    fn is_marked(&self, x: f32, y: f32) -> bool {
        self.at(x, y) != self.at(-5.0, 5.0)
    }

    /// The area that differs from the backdrop, in square units.
    fn area(&self) -> f32 {
        let pixels = self.0.pixels();
        pixels.iter().filter(|pixel| **pixel != pixels[0]).count() as f32 / 100.0
    }
}

#[test]
fn up_is_up_and_angles_turn_anticlockwise() {
    let plank = json!({"position": [1, 2], "angle": 0.785, "shapes": [{"box": [4, 0.5]}]});
    let picture = Picture::of(json!({"bodies": {"plank": plank}}));
    assert!(picture.is_marked(2.0, 3.0) && picture.is_marked(0.0, 1.0));
    assert!(!picture.is_marked(2.0, 1.0) && !picture.is_marked(1.0, -2.0));
}

#[test]
fn each_form_covers_its_area_and_a_thin_edge() {
    for shape in [
        json!({"circle": 3}),
        json!({"box": [6, 4]}),
        json!({"box": [4, 3], "radius": 1.5}),
        json!({"segment": [[-2, -1], [2, 1]], "radius": 2}),
        json!({"hull": [[-2, -2], [2, -1], [0, 2]], "radius": 1.5}),
    ] {
        let level = json!({"bodies": {"it": {"shapes": [shape]}}});
        let area = world(level.clone()).space().shapes().next().unwrap().area().to_f32();
        let edge = Picture::of(level).area() - area;
        assert!((0.0..3.0).contains(&edge), "{shape}: {edge}");
    }
}

#[test]
fn joints_and_ropes_span_their_bodies_and_a_slack_rope_hangs() {
    let bodies = json!({
        "a": {"kind": "static", "position": [-3, 0]},
        "b": {"position": [3, 0], "shapes": [{"circle": 0.1}]},
    });
    let with = |field: &str, link| Picture::of(json!({"bodies": bodies, field: {"link": link}}));
    assert!(with("joints", json!({"kind": "pin", "a": "a", "b": "b"})).is_marked(0.0, 0.0));
    assert!(with("ropes", json!({"from": "a", "to": "b"})).is_marked(0.0, 0.0));
    let slack = with("ropes", json!({"from": "a", "to": "b", "slack": 2}));
    assert!(!slack.is_marked(0.0, 0.0));
    assert!((10..40).any(|depth| slack.is_marked(0.0, depth as f32 / -10.0)));
}

#[test]
fn a_leak_sprays_only_while_it_blows() {
    let spray = |on: bool| {
        let leak =
            json!({"origin": [0, 0], "angle": 0, "length": 4, "width": 2, "force": 1, "on": on});
        let picture = Picture::of(json!({"leaks": {"pipe": leak}}));
        [picture.is_marked(2.0, 0.5), picture.is_marked(-2.0, 0.5)]
    };
    assert_eq!([spray(true), spray(false)], [[true, false], [false, false]]);
}

#[test]
fn contact_points_are_marked_on_request() {
    let level = json!({"gravity": [0, -10], "bodies": {
        "floor": {"kind": "static", "position": [0, -1], "shapes": [{"box": [8, 2]}]},
        "ball": {"position": [0, 1], "shapes": [{"circle": 1}]},
    }});
    let is_red = |contacts| {
        let film = film(Format::Png, Options { contacts, ..square() }, level.clone(), 5);
        Picture::from(&film).at(0.0, 0.0) == [0xff, 0x40, 0x40]
    };
    assert_eq!([is_red(true), is_red(false)], [true, false]);
}

#[test]
fn a_sprite_stands_upright_and_mirrors_with_its_copy() {
    let mut image = Pixmap::new(20, 20).unwrap();
    image.fill(Color::BLACK);
    // The top left quarter is white.
    image.data_mut().chunks_mut(80).take(10).for_each(|row| row[..40].fill(255));
    let mut artwork = Artwork::default();
    artwork.add("flag", image.encode_png().unwrap()).unwrap();
    let part = json!({
        "format": 1,
        "bodies": {"pole": {"shapes": [{"circle": 0.1}]}},
        "sprites": {"cloth": {"image": "flag", "size": [4, 4]}},
    });
    for (flip, x) in [(false, -1.0), (true, 1.0)] {
        let level =
            json!({"definitions": {"flag": part}, "parts": {"it": {"part": "flag", "flip": flip}}});
        let mut png = Vec::new();
        film(Format::Png, square(), level, 0).write(&artwork, &mut png).unwrap();
        let picture = Picture(Pixmap::decode_png(&png).unwrap());
        let quarters = [picture.at(x, 1.0), picture.at(-x, 1.0), picture.at(x, -1.0)];
        assert_eq!(quarters, [[255; 3], [0; 3], [0; 3]]);
    }
}

#[test]
fn a_body_that_falls_out_does_not_shrink_the_level() {
    let level = json!({"gravity": [0, -10], "bodies": {
        "ledge": {"kind": "static", "shapes": [{"box": [8, 1]}]},
        "stone": {"position": [5, 0], "shapes": [{"circle": 0.5}]},
    }});
    let picture = Picture::from(&film(Format::Png, Options::default(), level, 600));
    assert!(picture.0.width() > picture.0.height());
}

#[test]
fn an_image_is_refused_by_its_header_if_it_is_vast() {
    let mut header = Vec::new();
    drop(png::Encoder::new(&mut header, 60_000, 60_000).write_header().unwrap());
    assert_matches!(Artwork::default().add("vast", header), Err(Error::TooManyPixels));
}

#[test]
fn gas_stops_at_what_shields_it_only_if_the_leak_has_shadows() {
    let wall = |x: i32, y: i32, height: i32| json!({"kind": "static", "position": [x, y], "shapes": [{"box": [1, height]}]});
    let bodies = json!({"source": wall(-4, 0, 6), "shield": wall(0, 1, 2)});
    for shadows in [false, true] {
        let leak =
            json!({"origin": [-4, 0], "length": 8, "width": 4, "force": 1, "shadows": shadows});
        let picture = Picture::of(json!({"bodies": bodies, "leaks": {"pipe": leak}}));
        assert!(picture.is_marked(-2.0, 1.0) && picture.is_marked(2.0, -1.0));
        assert_eq!((10..39).any(|x| picture.is_marked(x as f32 / 10.0, 1.0)), !shadows);
    }
}

#[test]
fn a_frame_of_a_sheet_is_turned_upright_and_gets_its_margins_back() {
    // Upright, the frame is 20 by 10 with a white left half, and is the top of an image of 20 by 20.
    // Turned clockwise, its left half is at the top.
    let mut image = Pixmap::new(15, 20).unwrap();
    image.fill(Color::BLACK);
    image.data_mut().chunks_mut(60).take(10).for_each(|row| row[20..].fill(255));
    let frame = json!({
        "filename": "flag.png", "rotated": true, "frame": {"x": 5, "y": 0, "w": 20, "h": 10},
        "spriteSourceSize": {"x": 0, "y": 0, "w": 20, "h": 10}, "sourceSize": {"w": 20, "h": 20},
    });
    let part = json!({"format": 1, "sprites": {"it": {"image": "flag", "in_sheet": true, "size": [4, 4]}}});
    let level = json!({"definitions": {"flag": part}, "parts": {"it": {"part": "flag"}}});
    let (film, png) = (film(Format::Png, square(), level, 0), image.encode_png().unwrap());
    for frames in [json!([frame]), json!({"flag.png": frame})] {
        let sheet = json!({"frames": frames, "meta": {"image": "sheet.png"}}).to_string();
        let (sheet, mut artwork) = (Sheet::from_json(&sheet).unwrap(), Artwork::default());
        assert_eq!(artwork.add_frames(&sheet, &png, ["flag", "other"]).unwrap(), ["flag"]);
        let mut drawn = Vec::new();
        film.write(&artwork, &mut drawn).unwrap();
        let picture = Picture(Pixmap::decode_png(&drawn).unwrap());
        assert_eq!([picture.at(-1.0, 1.0), picture.at(1.0, 1.0)], [[255; 3], [0; 3]]);
        assert!(!picture.is_marked(-1.0, -1.0));

        let narrow = Pixmap::new(14, 20).unwrap().encode_png().unwrap();
        assert_matches!(artwork.add_frames(&sheet, &narrow, ["flag"]), Err(Error::Frame(_)));
    }
}
