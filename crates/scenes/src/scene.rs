//! A scene as plain data, in metres, kilograms and seconds.

use fixmunk_math::{Fx, Vec2, fx, vec2};

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Motion {
    /// Gravity, contacts and joints.
    #[default]
    Dynamic,
    /// Its own velocity alone.
    Kinematic,
    /// Nothing.
    Static,
}

/// A shape of density 1, in its body's frame.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A circle of this radius about the origin.
    Circle(Fx),
    /// Up to eight anticlockwise corners of a convex polygon.
    Polygon(Vec<Vec2>),
}

impl Shape {
    /// A box of the given full size.
    pub fn rectangle(centre: Vec2, size: Vec2) -> Self {
        let Vec2 { x, y } = size / 2;
        let corners = [vec2(-x, -y), vec2(x, -y), vec2(x, y), vec2(-x, y)];
        Self::Polygon(corners.map(|corner| centre + corner).to_vec())
    }

    /// A square about the origin.
    pub fn square(side: Fx) -> Self {
        Self::rectangle(Vec2::ZERO, Vec2::splat(side))
    }
}

/// A body, which starts at an angle of 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Body {
    /// What moves it.
    pub motion: Motion,
    /// Where its origin starts.
    pub position: Vec2,
    /// Its first velocity.
    pub velocity: Vec2,
    /// Its first angular velocity.
    pub spin: Fx,
    /// Its shapes.
    pub shapes: Vec<Shape>,
}

impl Body {
    /// A dynamic body at rest.
    pub fn dynamic(position: Vec2, shape: Shape) -> Self {
        Self { position, shapes: vec![shape], ..Self::default() }
    }

    /// A static box of the given full size.
    pub fn slab(centre: Vec2, size: Vec2) -> Self {
        Self { motion: Motion::Static, ..Self::dynamic(centre, Shape::rectangle(Vec2::ZERO, size)) }
    }
}

/// What a joint holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JointKind {
    /// Its anchors stay together.
    Pivot,
    /// Its anchors stay this far apart.
    Pin(Fx),
}

/// A joint between two bodies, which do not collide with each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Joint {
    /// What it holds.
    pub kind: JointKind,
    /// The places of its bodies in [`Scene::bodies`].
    pub bodies: [usize; 2],
    /// Its anchor in the frame of each.
    pub anchors: [Vec2; 2],
}

/// A velocity that is given to a body, and wakes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Kick {
    /// How many steps come before it.
    pub tick: u64,
    /// The body's place in [`Scene::bodies`].
    pub body: usize,
    /// The new velocity.
    pub velocity: Vec2,
}

/// Everything that an engine needs to run a scene at [`Self::TICK_RATE`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scene {
    /// The acceleration of dynamic bodies. Default (0, −10).
    pub gravity: Vec2,
    /// The friction of every pair, after mixing. Default 0.6.
    pub friction: Fx,
    /// The elasticity of every pair, after mixing. Default 0.
    pub elasticity: Fx,
    /// Whether shapes collide at all. Default true.
    pub collides: bool,
    /// Whether bodies sleep after half a second at rest. Default false.
    pub sleeps: bool,
    /// The steps that a benchmark runs before it starts timing. Default 0.
    pub settling_steps: u64,
    /// The steps that a benchmark times. Default 500.
    pub steps: u64,
    /// The bodies.
    pub bodies: Vec<Body>,
    /// The joints.
    pub joints: Vec<Joint>,
    /// The kicks, in order of tick.
    pub kicks: Vec<Kick>,
    /// In a stack that should stand still, the place of its top body.
    pub top: Option<usize>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            gravity: vec2(0, -10),
            friction: fx!(0.6),
            elasticity: Fx::ZERO,
            collides: true,
            sleeps: false,
            settling_steps: 0,
            steps: 500,
            bodies: Vec::new(),
            joints: Vec::new(),
            kicks: Vec::new(),
            top: None,
        }
    }
}

impl Scene {
    /// Steps in a second.
    pub const TICK_RATE: u32 = 60;

    /// The kicks to give once `tick` steps have run.
    pub fn kicks_at(&self, tick: u64) -> impl Iterator<Item = &Kick> {
        let first = self.kicks.partition_point(|kick| kick.tick < tick);
        self.kicks[first..].iter().take_while(move |kick| kick.tick == tick)
    }

    /// Adds a body and returns its place.
    pub fn add(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    /// Joins two bodies by a pivot at a point of the world.
    pub fn add_pivot(&mut self, bodies: [usize; 2], point: Vec2) {
        let anchors = bodies.map(|body| point - self.bodies[body].position);
        self.joints.push(Joint { kind: JointKind::Pivot, bodies, anchors });
    }

    /// Joins two bodies by a pivot halfway between them.
    pub fn add_midway_pivot(&mut self, bodies: [usize; 2]) {
        let [a, b] = bodies.map(|body| self.bodies[body].position);
        self.add_pivot(bodies, a.lerp(b, Fx::HALF));
    }

    /// Adds a floor at y = 0 and two walls, 2 m thick, round a room that is centred on x = 0.
    pub fn add_open_pen(&mut self, size: Vec2) {
        self.add(Body::slab(vec2(0, -1), vec2(size.x + fx!(4), 2)));
        for side in [-1, 1] {
            self.add(Body::slab(vec2((size.x / 2 + Fx::ONE) * side, size.y / 2), vec2(2, size.y)));
        }
    }

    /// [`Self::add_open_pen`] with a ceiling.
    pub fn add_closed_pen(&mut self, size: Vec2) {
        self.add_open_pen(size);
        self.add(Body::slab(vec2(0, size.y + Fx::ONE), vec2(size.x + fx!(4), 2)));
    }
}

/// The centres of the cells of a grid that stands on y = 0 and is centred on x = 0, row by row.
pub(crate) fn grid(columns: i32, rows: i32, pitch: Fx) -> impl Iterator<Item = Vec2> {
    let centre = move |column, row| {
        Vec2::new(pitch / 2 * (2 * column + 1 - columns), pitch / 2 * (2 * row + 1))
    };
    (0..rows).flat_map(move |row| (0..columns).map(move |column| centre(column, row)))
}
