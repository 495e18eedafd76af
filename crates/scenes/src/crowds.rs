//! Scenes of loose bodies.

use fixmunk_math::{Fx, Rng, Rot, Vec2, fx, vec2};

use crate::scene::grid;
use crate::{Body, Kick, Motion, Scene, Shape};

const SEED: u64 = 1;
const LAYOUT: Rng = Rng::new(SEED, 0, 0);
const KICK_STREAM: u64 = 1;

fn within(rng: &mut Rng, limit: Fx) -> Fx {
    rng.fx_in(-limit..=limit)
}

/// Every `period` steps, throws the next of the bodies added so far.
pub(crate) fn add_kicks(scene: &mut Scene, period: usize) {
    let ticks = (0..scene.settling_steps + scene.steps).step_by(period);
    let kick = |(tick, body)| {
        let mut rng = Rng::new(SEED, KICK_STREAM, tick);
        Kick { tick, body, velocity: vec2(within(&mut rng, fx!(8)), rng.fx_in(fx!(0)..=fx!(12))) }
    };
    scene.kicks = ticks.zip((0..scene.bodies.len()).cycle()).map(kick).collect();
}

/// Adds moving bodies at the given places, each with a half-size from 0.25 to 0.5 m.
pub(crate) fn scatter(
    scene: &mut Scene,
    places: impl Iterator<Item = Vec2>,
    speed: Fx,
    shape: fn(usize, Fx) -> Shape,
) {
    let mut rng = LAYOUT;
    for (index, position) in places.enumerate() {
        let shape = shape(index, rng.fx_in(fx!(0.25)..=fx!(0.5)));
        let velocity = vec2(within(&mut rng, speed), within(&mut rng, speed));
        scene.add(Body {
            velocity,
            spin: within(&mut rng, fx!(2)),
            ..Body::dynamic(position, shape)
        });
    }
}

pub(crate) fn box_or_circle(index: usize, half_size: Fx) -> Shape {
    if index.is_multiple_of(2) { Shape::square(half_size * 2) } else { Shape::Circle(half_size) }
}

/// Ovals of three to eight corners in turn.
fn oval_polygon(index: usize, half_size: Fx) -> Shape {
    let corners = 3 + (index % 6) as i32;
    let corner = |number| {
        let on_circle = Rot::from_angle(Fx::TAU * number / corners).scale(half_size);
        vec2(on_circle.x * fx!(1.5), on_circle.y)
    };
    Shape::Polygon((0..corners).map(corner).collect())
}

/// A square drum, 20 m across, that turns at 25° a second round `side` × `side` small boxes.
/// Up to 45 fit along a side.
pub fn tumbler(side: i32) -> Scene {
    let mut scene = Scene::default();
    let walls = [-10, 10].into_iter().flat_map(|offset| {
        [
            Shape::rectangle(vec2(offset, 0), vec2(1, 20)),
            Shape::rectangle(vec2(0, offset), vec2(20, 1)),
        ]
    });
    scene.add(Body {
        motion: Motion::Kinematic,
        position: vec2(0, 10),
        spin: Fx::PI * 25 / 180,
        shapes: walls.collect(),
        ..Body::default()
    });
    for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
        let position = vec2(-9, 1) + vec2(column, row) * 2 / 5;
        scene.add(Body::dynamic(position, Shape::square(fx!(0.25))));
    }
    scene
}

/// Circles of radius 0.5 that fall from a 1.25 m grid into an open pen.
pub fn circles(columns: i32, rows: i32) -> Scene {
    const PITCH: Fx = fx!(1.25);
    let (mut scene, mut rng) = (Scene::default(), LAYOUT);
    for place in grid(columns, rows, PITCH) {
        let position = place + vec2(within(&mut rng, fx!(0.1)), 0);
        scene.add(Body::dynamic(position, Shape::Circle(Fx::HALF)));
    }
    scene.add_open_pen(vec2(columns, rows) * PITCH);
    scene
}

/// Boxes and circles that bounce about a closed pen without gravity or friction.
pub fn drift(columns: i32, rows: i32) -> Scene {
    let mut scene = weightless(fx!(0.8));
    scatter(&mut scene, grid(columns, rows, fx!(2)), fx!(10), box_or_circle);
    scene.add_closed_pen(vec2(columns, rows) * 2);
    scene
}

/// Circles that bounce about a closed pen and lose no energy.
pub fn elastic_gas(columns: i32, rows: i32) -> Scene {
    let mut scene = weightless(Fx::ONE);
    scatter(&mut scene, grid(columns, rows, fx!(1.5)), fx!(5), |_, radius| Shape::Circle(radius));
    scene.add_closed_pen(vec2(columns, rows) * fx!(1.5));
    scene
}

fn weightless(elasticity: Fx) -> Scene {
    Scene { gravity: Vec2::ZERO, friction: Fx::ZERO, elasticity, ..Scene::default() }
}

/// A game in small: boxes and circles in a closed pen, with a pivot for every eight bodies and a
/// kick every four steps.
pub fn arena(columns: i32, rows: i32, steps: u64) -> Scene {
    let mut scene = Scene { elasticity: fx!(0.3), steps, ..Scene::default() };
    scatter(&mut scene, grid(columns, rows, fx!(2)), fx!(2), box_or_circle);
    for second in (1..scene.bodies.len()).step_by(8) {
        scene.add_midway_pivot([second - 1, second]);
    }
    add_kicks(&mut scene, 4);
    scene.add_closed_pen(vec2(columns, rows) * 2);
    scene
}

/// Polygons of three to eight corners that fall into a heap.
pub fn mixed_polygons(columns: i32, rows: i32) -> Scene {
    const PITCH: Fx = fx!(1.5);
    let mut scene = Scene::default();
    scatter(&mut scene, grid(columns, rows, PITCH), Fx::ONE, oval_polygon);
    scene.add_closed_pen(vec2(columns, rows) * PITCH);
    scene
}

/// Bodies kicked about on rolling ground that is made of separate unit tiles, about ten deep.
pub fn tiles(columns: i32, bodies: i32) -> Scene {
    let mut scene = Scene::default();
    let places = grid(bodies, 1, Fx::from_ratio(columns - 2, bodies));
    scatter(&mut scene, places.map(|place| vec2(place.x, 16)), fx!(4), box_or_circle);
    add_kicks(&mut scene, 1);
    for column in grid(columns, 1, Fx::ONE) {
        let depth = 10 + ((column.x / 9).sin() * 4).round().to_int();
        for tile in grid(1, depth, Fx::ONE) {
            scene.add(Body::slab(vec2(column.x, tile.y), vec2(1, 1)));
        }
    }
    scene.add_closed_pen(vec2(columns, 30));
    scene
}

/// A few bodies in one room, with a kick every half second: mostly the fixed cost of a step.
pub fn small_world(bodies: usize) -> Scene {
    let mut scene = Scene { elasticity: fx!(0.2), steps: 10_000, ..Scene::default() };
    scatter(&mut scene, grid(10, 8, fx!(2)).take(bodies), fx!(2), box_or_circle);
    add_kicks(&mut scene, 30);
    scene.add_closed_pen(vec2(20, 16));
    scene
}

/// Pebbles of 10 to 20 cm that pour through the neck of a funnel, into a pen.
pub fn hopper(columns: i32, rows: i32) -> Scene {
    const PITCH: Fx = fx!(0.3);
    let (mut scene, half_width) = (Scene::default(), PITCH * columns / 2);
    let places = grid(columns, rows, PITCH).map(|place| place + vec2(0, 8 + half_width.to_int()));
    scatter(&mut scene, places, Fx::HALF, |index, size| match index % 3 {
        0 => oval_polygon(2, size / 6),
        _ => Shape::Circle(size / 5),
    });
    for side in [-1, 1] {
        let (neck, rim) = (vec2(side, 6), vec2((half_width + Fx::ONE) * side, half_width + fx!(6)));
        let slope = Shape::Polygon(vec![neck, rim, rim - Vec2::Y, neck - Vec2::Y]);
        scene.add(Body { motion: Motion::Static, ..Body::dynamic(Vec2::ZERO, slope) });
    }
    scene.add_open_pen(vec2(half_width * 2 + fx!(2), half_width + PITCH * rows + fx!(10)));
    scene
}

/// Bodies of two boxes each, in the form of a T, that fall into a heap and hook each other.
pub fn hammers(columns: i32, rows: i32) -> Scene {
    let mut scene = Scene::default();
    let handle = |_, size| Shape::rectangle(Vec2::ZERO, vec2(size * 3, fx!(0.2)));
    scatter(&mut scene, grid(columns, rows, fx!(2)), Fx::ONE, handle);
    for body in &mut scene.bodies {
        body.shapes.push(Shape::rectangle(vec2(fx!(0.5), 0), vec2(fx!(0.3), fx!(0.8))));
    }
    scene.add_closed_pen(vec2(columns, rows) * 2);
    scene
}
