//! Accuracy, measured from poses alone, by the same `f64` code for every engine.

use std::collections::HashSet;

use fixmunk_math::Vec2;
use fixmunk_scenes::{JointKind, Motion, Scene, Shape};
use glam::{DAffine2, DVec2, dvec2};

/// The errors in one state of a scene, in metres. Each is `None` where the scene has no such thing.
#[derive(Clone, Copy, Default)]
pub struct Errors {
    pub deepest_overlap: Option<f64>,
    /// How far the top of the stack is from where it started.
    pub top_moved: Option<f64>,
    pub widest_joint_gap: Option<f64>,
}

impl Errors {
    pub fn of(scene: &Scene, poses: &[DAffine2]) -> Self {
        if !poses.iter().all(DAffine2::is_finite) {
            return Self { widest_joint_gap: Some(f64::INFINITY), ..Self::default() };
        }
        let moved = |top: usize| poses[top].translation.distance(float(scene.bodies[top].position));
        let gaps = scene.joints.iter().map(|joint| {
            let [a, b] = [0, 1]
                .map(|end| poses[joint.bodies[end]].transform_point2(float(joint.anchors[end])));
            match joint.kind {
                JointKind::Pivot => a.distance(b),
                JointKind::Pin(length) => (a.distance(b) - length.to_f64()).abs(),
            }
        });
        Self {
            deepest_overlap: scene.collides.then(|| deepest_overlap(scene, poses)),
            top_moved: scene.top.map(moved),
            widest_joint_gap: gaps.reduce(f64::max),
        }
    }

    /// Whether the simulation has blown up, so that its time means nothing.
    pub fn has_diverged(&self) -> bool {
        self.widest_joint_gap.is_some_and(|gap| gap > 10.0)
    }
}

pub fn float(vector: Vec2) -> DVec2 {
    dvec2(vector.x.to_f64(), vector.y.to_f64())
}

/// A shape in the world: a point with a radius, or a polygon.
pub struct Placed {
    body: usize,
    corners: Vec<DVec2>,
    radius: f64,
    low: DVec2,
    high: DVec2,
}

impl Placed {
    pub fn all(scene: &Scene, poses: &[DAffine2]) -> Vec<Self> {
        let place = |body: usize, shape: &Shape| {
            let (corners, radius) = match shape {
                Shape::Circle(radius) => (&[Vec2::ZERO][..], radius.to_f64()),
                Shape::Polygon(corners) => (&corners[..], 0.0),
            };
            let corners: Vec<_> =
                corners.iter().map(|&c| poses[body].transform_point2(float(c))).collect();
            let low = corners.iter().copied().fold(DVec2::MAX, DVec2::min) - radius;
            let high = corners.iter().copied().fold(DVec2::MIN, DVec2::max) + radius;
            Self { body, corners, radius, low, high }
        };
        let bodies = scene.bodies.iter().enumerate();
        bodies
            .flat_map(|(index, body)| body.shapes.iter().map(move |shape| place(index, shape)))
            .collect()
    }

    pub fn contains(&self, point: DVec2) -> bool {
        point.cmpge(self.low).all() && point.cmple(self.high).all() && self.depth_of(point) >= 0.0
    }

    fn edges(&self) -> impl Iterator<Item = (DVec2, DVec2)> {
        let ends = self.corners.iter().cycle().skip(1);
        self.corners.iter().zip(ends).map(|(&start, &end)| (start, end - start))
    }

    /// How far the points must move to be all outside one of the polygon's edges.
    fn depth_by_edges(&self, points: &[DVec2]) -> f64 {
        let depth = |(start, along): (DVec2, DVec2)| {
            let depths = points.iter().map(|&point| along.perp_dot(point - start));
            depths.fold(f64::MIN, f64::max) / along.length()
        };
        self.edges().map(depth).fold(f64::MAX, f64::min)
    }

    /// The distance from the surface to a point, which is negative outside.
    fn depth_of(&self, point: DVec2) -> f64 {
        if let [centre] = self.corners[..] {
            return self.radius - centre.distance(point);
        }
        let distance = |(start, along): (DVec2, DVec2)| {
            let share = (along.dot(point - start) / along.length_squared()).clamp(0.0, 1.0);
            point.distance(start + along * share)
        };
        self.edges().map(distance).fold(f64::MAX, f64::min).copysign(self.depth_by_edges(&[point]))
    }

    /// The least move that parts two shapes. It is negative if they are apart.
    fn overlap(&self, other: &Self) -> f64 {
        match (&self.corners[..], &other.corners[..]) {
            (&[centre], _) => other.depth_of(centre) + self.radius,
            (_, [_]) => other.overlap(self),
            (ours, theirs) => self.depth_by_edges(theirs).min(other.depth_by_edges(ours)),
        }
    }
}

fn deepest_overlap(scene: &Scene, poses: &[DAffine2]) -> f64 {
    let joined: HashSet<_> = scene.joints.iter().map(|joint| joint.bodies).collect();
    let collide = |a: usize, b: usize| {
        a != b
            && [a, b].iter().any(|&body| scene.bodies[body].motion == Motion::Dynamic)
            && !(joined.contains(&[a, b]) || joined.contains(&[b, a]))
    };
    let mut shapes = Placed::all(scene, poses);
    shapes.sort_by(|a, b| a.low.x.total_cmp(&b.low.x));
    let mut deepest = 0.0_f64;
    for (index, a) in shapes.iter().enumerate() {
        for b in shapes[index + 1..].iter().take_while(|b| b.low.x <= a.high.x) {
            if a.low.y <= b.high.y && b.low.y <= a.high.y && collide(a.body, b.body) {
                deepest = deepest.max(a.overlap(b));
            }
        }
    }
    deepest
}

#[cfg(test)]
mod tests {
    use std::f64::consts::{FRAC_PI_4, SQRT_2};

    use fixmunk_math::Fx;
    use fixmunk_scenes::Body;

    use super::*;

    #[test]
    fn overlaps_of_known_depth_are_measured() {
        let (square, circle) = (Shape::square(Fx::ONE), Shape::Circle(Fx::HALF));
        for (shapes, angle, offset, depth) in [
            ([&square, &square], 0.0, dvec2(0.3, 0.9), 0.1),
            ([&square, &square], FRAC_PI_4, dvec2(0.0, 1.0), SQRT_2 / 2.0 - 0.5),
            ([&square, &circle], 0.0, dvec2(0.68, 0.74), 0.2),
            ([&square, &circle], 0.0, dvec2(0.0, 0.4), 0.6),
            ([&square, &circle], 0.0, dvec2(0.9, 0.9), 0.0),
            ([&circle, &circle], 0.0, dvec2(-0.48, 0.64), 0.2),
        ] {
            let bodies = shapes.map(|shape| Body::dynamic(Vec2::ZERO, shape.clone())).to_vec();
            let poses = [DAffine2::IDENTITY, DAffine2::from_angle_translation(angle, offset)];
            let measured = deepest_overlap(&Scene { bodies, ..Scene::default() }, &poses);
            assert!((measured - depth).abs() < 1e-12, "{measured} is not {depth}");
        }
    }
}
