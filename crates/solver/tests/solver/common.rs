//! Short ways to build small scenes, and to read them as `f64`.

use fixmunk_math::{Fx, Vec2, vec2};
use fixmunk_solver::{BodyDef, BodyId, BodyKind, Handlers, Settings, ShapeDef, ShapeId, Space};

pub fn num(value: f64) -> Fx {
    Fx::from_f64(value)
}

pub fn xy(x: f64, y: f64) -> Vec2 {
    vec2(num(x), num(y))
}

/// 60 ticks a second, and a gravity of −10.
pub fn earth_settings() -> Settings {
    Settings { gravity: vec2(0, -10), ..Settings::default() }
}

pub fn earth() -> Space {
    Space::new(earth_settings()).unwrap()
}

pub fn weightless() -> Space {
    Space::new(Settings::default()).unwrap()
}

/// On earth, where a group sleeps after half a second at rest.
pub fn sleepy() -> Space {
    Space::new(Settings { sleep_after: Some(Fx::HALF), ..earth_settings() }).unwrap()
}

/// A body's first shape.
pub fn shape_of(space: &Space, body: BodyId) -> ShapeId {
    space.body(body).unwrap().shapes().next().unwrap().id()
}

pub fn set_kind(space: &mut Space, body: BodyId, kind: BodyKind) {
    space.update_body(body, |body| body.kind = kind).unwrap();
}

pub fn run_with<T>(space: &mut Space, ticks: u32, handlers: &Handlers<T>, data: &mut T) {
    (0..ticks).for_each(|_| space.step_with(handlers, data).unwrap());
}

/// Adds a body with one shape.
pub fn add(space: &mut Space, body: BodyDef, shape: ShapeDef) -> BodyId {
    let id = space.add_body(body).unwrap();
    space.add_shape(id, shape).unwrap();
    id
}

/// Adds a static floor whose top is at y = 0. Its friction and elasticity are 1, so that a pair
/// has those of the other shape.
pub fn add_floor(space: &mut Space) -> BodyId {
    let shape = ShapeDef::rectangle(400, 2).friction(1).elasticity(1);
    add(space, BodyDef::fixed().at(vec2(0, -1)), shape)
}

pub fn at(x: f64, y: f64) -> BodyDef {
    BodyDef::dynamic().at(xy(x, y))
}

/// A box of 1×1 and 1 kg.
pub fn unit_box() -> ShapeDef {
    ShapeDef::rectangle(1, 1)
}

pub fn run(space: &mut Space, ticks: u32) {
    (0..ticks).for_each(|_| space.step());
}

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug)]
pub struct State {
    pub x: f64,
    pub y: f64,
    pub angle: f64,
    pub vx: f64,
    pub vy: f64,
    pub spin: f64,
}

impl State {
    pub fn speed(&self) -> f64 {
        self.vx.hypot(self.vy)
    }
}

pub fn state(space: &Space, body: BodyId) -> State {
    let body = space.body(body).unwrap();
    State {
        x: body.position().x.to_f64(),
        y: body.position().y.to_f64(),
        angle: body.angle().to_f64(),
        vx: body.velocity().x.to_f64(),
        vy: body.velocity().y.to_f64(),
        spin: body.spin().to_f64(),
    }
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}
