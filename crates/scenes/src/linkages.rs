//! Scenes of many joints.

use fixmunk_math::{Fx, Vec2, fx, vec2};

use crate::crowds::{box_or_circle, scatter};
use crate::scene::grid;
use crate::{Body, Joint, JointKind, Motion, Scene, Shape};

/// `side` × `side` circles that hang from their top row by pivots between neighbours.
pub fn joint_grid(side: i32) -> Scene {
    let (mut scene, neighbours) = curtain(side);
    neighbours.into_iter().for_each(|pair| scene.add_midway_pivot(pair));
    scene
}

/// `side` × `side` circles that hang from their top row by rods between neighbours, and swing.
pub fn pin_net(side: i32) -> Scene {
    let (mut scene, neighbours) = curtain(side);
    let rod = |bodies| Joint { kind: JointKind::Pin(Fx::ONE), bodies, anchors: [Vec2::ZERO; 2] };
    scene.joints = neighbours.into_iter().map(rod).collect();
    for body in scene.bodies.iter_mut().filter(|body| body.motion == Motion::Dynamic) {
        body.velocity.x = (Fx::from(side) - body.position.y) / 5;
    }
    scene
}

/// Circles on a 1 m grid that do not collide, with a static top row, and the pairs to join.
fn curtain(side: i32) -> (Scene, Vec<[usize; 2]>) {
    let mut scene = Scene { collides: false, ..Scene::default() };
    let (width, mut neighbours) = (side as usize, Vec::new());
    for position in grid(side, side, Fx::ONE) {
        let motion = if position.y > Fx::from(side - 1) { Motion::Static } else { Motion::Dynamic };
        let body = scene.add(Body { motion, ..Body::dynamic(position, Shape::Circle(fx!(0.4))) });
        if motion == Motion::Dynamic {
            neighbours.push([body + width, body]);
            neighbours.extend((!body.is_multiple_of(width)).then(|| [body - 1, body]));
        }
    }
    (scene, neighbours)
}

/// A bridge of 1 m planks on pivots, onto which two rows of boxes and circles fall.
pub fn bridge(planks: i32) -> Scene {
    let mut scene = Scene::default();
    let end = vec2(Fx::from(planks) / 2, 0);
    let bank = |side: i32| Body::slab((end + vec2(1, 0)) * side, vec2(2, 20));
    let mut previous = scene.add(bank(-1));
    for place in grid(planks, 1, Fx::ONE) {
        let plank = Shape::rectangle(Vec2::ZERO, vec2(1, fx!(0.25)));
        let plank = scene.add(Body::dynamic(vec2(place.x, 0), plank));
        scene.add_pivot([previous, plank], vec2(place.x - Fx::HALF, 0));
        previous = plank;
    }
    let far_bank = scene.add(bank(1));
    scene.add_pivot([previous, far_bank], end);
    scatter(&mut scene, grid(planks / 2, 2, fx!(1.5)), Fx::ZERO, box_or_circle);
    scene
}

/// Chains of 1 m links that hang 1.5 m apart, and are thrown at each other.
pub fn chains(count: i32, links: i32) -> Scene {
    let mut scene = Scene::default();
    let beam = scene.add(Body::slab(vec2(0, 1), vec2(2 * count, 1)));
    for (index, top) in grid(count, 1, fx!(1.5)).enumerate() {
        let (mut previous, way) = (beam, [1, -1, 0][index % 3]);
        for depth in 0..links {
            let (pivot, form) = (vec2(top.x, -depth), vec2(fx!(0.25), 1));
            let link = Body::dynamic(pivot - Vec2::Y / 2, Shape::rectangle(Vec2::ZERO, form));
            let link = scene.add(Body { velocity: vec2(way * depth, 0) / 4, ..link });
            scene.add_pivot([previous, link], pivot);
            previous = link;
        }
    }
    scene
}
