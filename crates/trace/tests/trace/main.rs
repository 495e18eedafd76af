//! Traces drawn images, and measures the shapes against the pixels by sampling.

use std::assert_matches;

use fixmunk_level::{LevelFile, World};
use fixmunk_math::{Fx, Rng, Vec2, fx};
use fixmunk_parts::Catalogue;
use fixmunk_parts::text::Source;
use fixmunk_solver::geometry::is_convex;
use fixmunk_trace::{Options, Scale, TraceError, Traced, trace};
use png::{BitDepth, ColorType, Encoder};

fn encode(side: u32, color: ColorType, depth: BitDepth, samples: &[u8]) -> Vec<u8> {
    let mut png = Vec::new();
    let mut encoder = Encoder::new(&mut png, side, side);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(vec![0; 6]);
        encoder.set_trns(vec![0]);
    }
    encoder.write_header().unwrap().write_image_data(samples).unwrap();
    png
}

/// Whether each pixel of a square image is opaque, given its centre from −1 to 1, with y up.
fn draw(side: u32, is_opaque: impl Fn(f64, f64) -> bool) -> Vec<bool> {
    let centre = |pixel: u32| (f64::from(pixel) + 0.5) / f64::from(side) * 2.0 - 1.0;
    (0..side * side).map(|pixel| is_opaque(centre(pixel % side), -centre(pixel / side))).collect()
}

/// Traces it 2 m wide, so that the part has the drawing's coordinates.
fn traced(pixels: &[bool]) -> Result<Traced, TraceError> {
    let samples: Vec<u8> =
        pixels.iter().flat_map(|&opaque| [9, 9, 9, if opaque { 255 } else { 0 }]).collect();
    let png = encode(pixels.len().isqrt() as u32, ColorType::Rgba, BitDepth::Eight, &samples);
    trace(&png, "art.png", &Options { scale: Scale::Width(fx!(2)), ..Options::default() })
}

fn polygons(traced: &Traced) -> Vec<Vec<Vec2>> {
    let shapes = traced.part.bodies["body"].shapes.iter();
    shapes.map(|shape| shape.polygon.iter().flatten().map(|corner| corner.0).collect()).collect()
}

/// Asserts that convex shapes put under 3% of the area in the wrong place, and counts them.
#[track_caller]
fn assert_covers(pixels: &[bool]) -> usize {
    let traced = traced(pixels).unwrap();
    let polygons = polygons(&traced);
    assert!(polygons.iter().all(|polygon| is_convex(polygon)));
    let holds = |polygon: &[Vec2], point: Vec2| {
        let mut edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        edges.all(|(&a, &b)| (b - a).cross(point - a) >= 0.into())
    };
    let covered = draw(pixels.len().isqrt() as u32, |x, y| {
        polygons.iter().any(|polygon| holds(polygon, Vec2::new(Fx::from_f64(x), Fx::from_f64(y))))
    });
    let wrong = pixels.iter().zip(covered).filter(|&(&opaque, covered)| opaque != covered).count();
    let opaque = pixels.iter().filter(|&&opaque| opaque).count();
    assert!(wrong * 100 <= opaque * 3, "{wrong} of {opaque}");
    assert!((traced.coverage - Fx::ONE).abs() < fx!(0.03), "{}", traced.coverage);
    polygons.len()
}

fn round_u(x: f64, y: f64) -> bool {
    (0.6..0.9).contains(&if y > 0.0 { x.abs() } else { x.hypot(y) }) && y < 0.9
}

fn square_u(x: f64, y: f64) -> bool {
    x.abs() > 0.75 || y < -0.75
}

#[test]
fn a_u_is_covered_by_few_shapes_at_any_size() {
    for side in [16, 64, 300] {
        assert_eq!(assert_covers(&draw(side, square_u)), 3);
        assert!(assert_covers(&draw(side, round_u)) < 20);
    }
}

#[test]
fn a_ball_lies_inside_a_traced_u() {
    let text = r#"{"format": 1, "gravity": [0, -10], "parts": {"u": {"part": "u", "position": [0, 1]}},
        "bodies": {"ball": {"position": [0, 3], "shapes": [{"circle": 0.3}]},
                   "floor": {"kind": "static", "position": [0, -1], "shapes": [{"box": [20, 2]}]}}}"#;
    let mut level: LevelFile = Source::new(text).parse().unwrap();
    level.definitions.insert("u".into(), traced(&draw(64, square_u)).unwrap().part);
    let mut world = World::new(level.resolve(&Catalogue::new()).unwrap(), 0).unwrap();
    (0..180).for_each(|_| world.step());
    assert!((world.body("ball").unwrap().position().y - fx!(0.55)).abs() < fx!(0.01));
    let sprite = world.sprites()[0];
    assert_eq!((sprite.spec.image.as_str(), sprite.size), ("art.png", Vec2::splat(fx!(2))));
}

#[test]
fn holes_islands_thin_lines_and_corners_that_touch_are_covered() {
    assert_covers(&draw(200, |x, y| (0.6..0.9).contains(&x.hypot(y)) || x.hypot(y) < 0.2));
    assert_covers(&draw(120, |x, y| (x * 9.0).sin() * (y * 9.0).sin() < 0.5));
    assert_covers(&draw(100, |x, y| (x - y).abs() < 0.025 || x.abs() < 0.015));
    assert_covers(&draw(32, |x, y| ((x * 4.0).floor() + (y * 4.0).floor()) % 2.0 == 0.0));
    assert_eq!(assert_covers(&[true]), 1);
}

#[test]
fn random_pixels_are_covered() {
    for seed in 0..40 {
        let mut dice = Rng::new(seed, 0, 0);
        let density = dice.fx_in(fx!(0.3)..fx!(0.99));
        assert_covers(&Vec::from_iter((0..24 * 24).map(|_| dice.chance(density))));
    }
}

#[test]
fn dirt_is_left_out() {
    let mut pixels = draw(100, |x, y| x.abs() < 0.5 && y.abs() < 0.5);
    (pixels[303], pixels[5050]) = (true, false);
    assert_eq!(assert_covers(&pixels), 1);
}

#[test]
fn every_way_of_storing_alpha_gives_the_same_part() {
    let pixels = draw(32, round_u);
    let part = |color, depth, clear: &[u8], opaque: &[u8]| {
        let samples: Vec<u8> =
            pixels.iter().flat_map(|&is| if is { opaque } else { clear }).copied().collect();
        trace(&encode(32, color, depth, &samples), "u.png", &Options::default()).unwrap()
    };
    let plain = part(ColorType::Rgba, BitDepth::Eight, &[255, 255, 255, 127], &[0, 0, 0, 128]);
    assert_eq!(part(ColorType::Indexed, BitDepth::Eight, &[0], &[1]), plain);
    assert_eq!(
        part(ColorType::GrayscaleAlpha, BitDepth::Sixteen, &[9, 9, 0, 255], &[0, 0, 255, 0]),
        plain
    );
    let black =
        trace(&encode(8, ColorType::Rgb, BitDepth::Eight, &[0; 192]), "", &Options::default());
    assert_eq!(polygons(&black.unwrap()).len(), 1);
}

#[test]
fn what_cannot_be_traced_says_why() {
    assert_matches!(traced(&[false; 16]), Err(TraceError::Transparent(128)));
    assert_matches!(trace(b"GIF89a", "", &Options::default()), Err(TraceError::Png(_)));
    let dither = Vec::from_iter((0..129 * 129).map(|pixel| pixel % 2 == 0));
    assert_matches!(traced(&dither), Err(TraceError::TooIntricate));
    let nothing = Options { scale: Scale::PixelsPerMetre(Fx::ZERO), ..Options::default() };
    assert_matches!(
        trace(Catalogue::artwork("gear").unwrap(), "", &nothing),
        Err(TraceError::Scale)
    );
}
