//! A space without gravity, and its leaks.

use fixmunk_leak::{LeakDef, LeakEventKind, Leaks};
use fixmunk_math::{Fx, Vec2, vec2};
use fixmunk_solver::{Body, BodyDef, Settings, ShapeDef, Space};
use proptest::test_runner::{Config, RngSeed};

#[derive(Clone)]
pub struct Rig {
    pub space: Space,
    pub leaks: Leaks,
    pub seed: u64,
}

impl Rig {
    pub fn new(settings: Settings) -> Self {
        Self { space: Space::new(settings).unwrap(), leaks: Leaks::new(), seed: 1 }
    }

    /// A rig with one leak, under the key 0.
    pub fn with(leak: LeakDef) -> Self {
        let mut rig = Self::new(Settings::default());
        rig.leaks.add(0, leak).unwrap();
        rig
    }

    pub fn add(&mut self, body: BodyDef, shapes: impl IntoIterator<Item = ShapeDef>) -> u64 {
        let id = self.space.add_body(body).unwrap();
        for shape in shapes {
            self.space.add_shape(id, shape).unwrap();
        }
        self.space.body(id).unwrap().key()
    }

    pub fn add_at(&mut self, x: f64, y: f64, shape: ShapeDef) -> u64 {
        self.add(BodyDef::dynamic().at(point(x, y)), [shape])
    }

    pub fn add_crate(&mut self, x: f64, y: f64) -> u64 {
        self.add_at(x, y, ShapeDef::rectangle(1, 1))
    }

    pub fn body(&self, key: u64) -> Body<'_> {
        self.space.body_with_key(key).unwrap()
    }

    pub fn remove(&mut self, key: u64) {
        self.space.remove_body(self.body(key).id()).unwrap();
    }

    /// Runs one tick, and returns the kinds of its events.
    pub fn step(&mut self) -> Vec<LeakEventKind> {
        self.leaks.apply(&mut self.space, self.seed);
        self.space.step();
        self.leaks.events().iter().map(|event| event.kind).collect()
    }

    pub fn run(&mut self, ticks: u32) -> Vec<LeakEventKind> {
        (0..ticks).flat_map(|_| self.step()).collect()
    }

    /// The force along x, the force along y and the torque that the next tick would put on a body.
    pub fn load_on(&self, key: u64) -> [f64; 3] {
        let mut next = self.clone();
        next.leaks.apply(&mut next.space, next.seed);
        let body = next.body(key);
        [body.force().x, body.force().y, body.torque()].map(|value| value.to_f64())
    }

    /// The force at the mouth of leak 0 in each of the next ticks.
    pub fn thrusts(&mut self, ticks: u32) -> Vec<f64> {
        let thrust = |_| {
            self.step();
            self.leaks.get(0).unwrap().thrust().to_f64()
        };
        (0..ticks).map(thrust).collect()
    }
}

/// 20 N to the right, from the origin, 10 long and 4 wide.
pub fn pipe() -> LeakDef {
    LeakDef::new(Vec2::ZERO, Fx::ZERO, 10, 4, 20)
}

pub fn point(x: f64, y: f64) -> Vec2 {
    vec2(Fx::from_f64(x), Fx::from_f64(y))
}

#[track_caller]
pub fn assert_near<const N: usize>(actual: [f64; N], expected: [f64; N], tolerance: f64) {
    let near = actual.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance);
    assert!(near, "{actual:?} is not within {tolerance} of {expected:?}");
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
