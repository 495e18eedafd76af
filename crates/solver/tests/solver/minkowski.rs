//! Random convex shapes, and their distances by integer geometry that shares nothing with the solver.

use crate::common::*;
use fixmunk_math::{Fx, Rng, Rot, Vec2, vec2};
use fixmunk_solver::{BodyDef, BodyId, BodyKind, Geometry, Probe, ShapeDef, Space};

/// Parts of a raw unit in which turned corners are held.
const FINE: i128 = 64;

type Point = [i128; 2];

/// A shape somewhere in the world.
#[derive(Clone, Debug)]
pub struct Figure {
    pub geometry: Geometry,
    pub radius: Fx,
    pub position: Vec2,
    pub angle: Fx,
}

impl Figure {
    pub fn point(position: Vec2, radius: Fx) -> Self {
        Self { geometry: Geometry::Circle(Vec2::ZERO), radius, position, angle: Fx::ZERO }
    }

    /// A circle, segment or polygon about `size` across. Some are rounded, some are slivers, and
    /// some are square to the axes, so that edges lie parallel or in line.
    pub fn random(rng: &mut Rng, size: Fx, position: Vec2) -> Self {
        let (half, square) = (size / 2, rng.below(3) == 0);
        let height = if rng.below(4) == 0 { half / 30 } else { half };
        let scatter = |rng: &mut Rng| vec2(rng.fx_in(-half..half), rng.fx_in(-height..height));
        let rounding = if rng.below(2) == 0 { Fx::ZERO } else { rng.fx_in(Fx::EPSILON..half) };
        let (geometry, radius) = match rng.below(4) {
            0 => (Geometry::Circle(scatter(rng)), half),
            1 if square => (Geometry::Segment(vec2(-half, 0), vec2(half, 0)), rounding),
            1 => (Geometry::Segment(scatter(rng), scatter(rng)), rounding),
            _ if square => (ShapeDef::rectangle(size, height * 2).geometry, rounding),
            _ => {
                (Geometry::Polygon((0..3 + rng.below(9)).map(|_| scatter(rng)).collect()), rounding)
            }
        };
        let angle = if square { Fx::ZERO } else { rng.fx_in(-Fx::PI..Fx::PI) };
        match Probe::new(&geometry, radius) {
            Ok(_) => Self { geometry, radius, position, angle },
            Err(_) => Self::random(rng, size, position),
        }
    }

    pub fn probe(&self) -> Probe {
        Probe::new(&self.geometry, self.radius).unwrap()
    }

    pub fn add_to(&self, space: &mut Space, kind: BodyKind) -> BodyId {
        let body = BodyDef::new(kind).at(self.position).angle(self.angle);
        add(space, body, ShapeDef::new(self.geometry.clone(), self.radius))
    }

    fn corners(&self) -> impl Iterator<Item = Point> {
        let rot = Rot::from_angle(self.angle);
        let (cos, sin) = (i128::from(rot.cos_raw()), i128::from(rot.sin_raw()));
        let origin = fine(self.position);
        self.geometry.points().map(fine).map(move |[x, y]| {
            [origin[0] + ((x * cos - y * sin) >> 30), origin[1] + ((x * sin + y * cos) >> 30)]
        })
    }
}

/// A size from 0.05 to 200, evenly spread over the orders of magnitude.
pub fn any_size(rng: &mut Rng) -> Fx {
    num(0.05 * 4000_f64.powf(rng.fx_in(Fx::ZERO..=Fx::ONE).to_f64()))
}

pub fn within_square(rng: &mut Rng, half: impl Into<Fx>) -> Vec2 {
    let half = half.into();
    vec2(rng.fx_in(-half..=half), rng.fx_in(-half..=half))
}

/// The shifts of one figure at which it overlaps another.
pub struct Difference {
    hull: Vec<Point>,
    radius: i128,
}

impl Difference {
    pub fn new(moving: &Figure, still: &Figure) -> Self {
        let mut points: Vec<Point> =
            still.corners().flat_map(|b| moving.corners().map(move |a| minus(b, a))).collect();
        points.sort_unstable();
        points.dedup();
        let mut hull = chain(points.iter());
        hull.extend(chain(points.iter().rev()));
        let hull = if hull.is_empty() { points } else { hull };
        Self { hull, radius: i128::from((moving.radius + still.radius).raw()) * FINE }
    }

    /// Their distance after `shift`, in raw units. It is negative by the depth of an overlap.
    pub fn distance(&self, shift: Vec2) -> f64 {
        self.distance_at(fine(shift))
    }

    /// Their distance after this share of `shift`.
    pub fn distance_along(&self, shift: Vec2, share: f64) -> f64 {
        self.distance_at(fine(shift).map(|part| (part as f64 * share) as i128))
    }

    /// Their least distance up to this share of `shift`. Distance is convex along a line.
    pub fn closest_along(&self, shift: Vec2, share: f64) -> f64 {
        let (mut low, mut high) = (0.0, share);
        for _ in 0..64 {
            let [early, late] = [low + (high - low) / 3.0, high - (high - low) / 3.0];
            let falling = self.distance_along(shift, early) > self.distance_along(shift, late);
            (low, high) = if falling { (early, high) } else { (low, late) };
        }
        self.distance_along(shift, low)
    }

    /// The shift along `direction` at which they are about to part.
    pub fn exit(&self, direction: Rot) -> Vec2 {
        let count = self.hull.len() as i128 * FINE;
        let [x, y] = [0, 1].map(|i| (self.hull.iter().map(|p| p[i]).sum::<i128>() / count) as i32);
        let shift = |length| Vec2::from_raw(x, y) + direction.scale(Fx::from_raw(length));
        let bits = (0..27).rev().map(|bit| 1 << bit);
        shift(bits.fold(0, |length, bit| {
            if self.distance(shift(length + bit)) <= 0.0 { length + bit } else { length }
        }))
    }

    fn distance_at(&self, point: Point) -> f64 {
        let edges = self.hull.iter().zip(self.hull.iter().cycle().skip(1));
        let (mut nearest, mut inside) = (i128::MAX, self.hull.len() > 2);
        for (&start, &end) in edges {
            let (edge, way) = (minus(end, start), minus(point, start));
            let distance = match dot(edge, way) {
                along if along <= 0 => dot(way, way).isqrt(),
                along if along >= dot(edge, edge) => {
                    dot(minus(way, edge), minus(way, edge)).isqrt()
                }
                _ => (cross(edge, way).abs() << 24) / (dot(edge, edge) << 48).isqrt(),
            };
            (nearest, inside) = (nearest.min(distance), inside && cross(edge, way) >= 0);
        }
        (if inside { -nearest } else { nearest } - self.radius) as f64 / FINE as f64
    }
}

/// One half of the hull of sorted points, without its last corner.
fn chain<'a>(points: impl Iterator<Item = &'a Point>) -> Vec<Point> {
    let mut chain: Vec<Point> = Vec::new();
    for &point in points {
        while matches!(chain[..], [.., a, b] if cross(minus(b, a), minus(point, b)) <= 0) {
            chain.pop();
        }
        chain.push(point);
    }
    chain.pop();
    chain
}

fn fine(point: Vec2) -> Point {
    [point.x, point.y].map(|part| i128::from(part.raw()) * FINE)
}

fn minus(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1]]
}

fn dot(a: Point, b: Point) -> i128 {
    a[0] * b[0] + a[1] * b[1]
}

fn cross(a: Point, b: Point) -> i128 {
    a[0] * b[1] - a[1] * b[0]
}
