//! Scenes that should stand still.

use fixmunk_math::{Fx, Vec2, fx, vec2};

use crate::crowds::add_kicks;
use crate::scene::grid;
use crate::{Body, Scene, Shape};

/// A pyramid of unit boxes with `rows` rows.
pub fn pyramid(rows: i32) -> Scene {
    let mut scene = Scene::default();
    scene.add(Body::slab(vec2(0, -1), vec2(200.max(2 * rows), 2)));
    add_pyramid(&mut scene, Vec2::ZERO, rows);
    scene
}

/// Shelves 12 m apart, each with pyramids of ten rows 11 m apart.
pub fn many_pyramids(shelves: i32, pyramids_a_shelf: i32) -> Scene {
    let mut scene = Scene::default();
    for height in (0..shelves).map(|shelf| Fx::from(12 * shelf)) {
        scene.add(Body::slab(vec2(0, height - Fx::HALF), vec2(11 * pyramids_a_shelf + 2, 1)));
        for place in grid(pyramids_a_shelf, 1, fx!(11)) {
            add_pyramid(&mut scene, vec2(place.x, height), 10);
        }
    }
    scene
}

fn add_pyramid(scene: &mut Scene, base: Vec2, rows: i32) {
    for row in 0..rows {
        for place in grid(rows - row, 1, Fx::ONE) {
            scene.top =
                Some(scene.add(Body::dynamic(base + place + vec2(0, row), Shape::square(Fx::ONE))));
        }
    }
}

/// A wall of 1 × 0.5 m bricks in running bond, with half bricks at the ends of every other course.
pub fn brick_wall(bricks_a_course: i32, courses: i32) -> Scene {
    let mut scene = Scene::default();
    scene.add(Body::slab(vec2(0, -1), vec2(bricks_a_course + 20, 2)));
    for course in 0..courses {
        let y = Fx::HALF * course + fx!(0.25);
        let end = Fx::from(bricks_a_course) / 2 - fx!(0.25);
        let halves = [(-end, Fx::HALF), (end, Fx::HALF)].into_iter().filter(|_| course % 2 == 1);
        let wholes = grid(bricks_a_course - course % 2, 1, Fx::ONE).map(|place| (place.x, Fx::ONE));
        for (x, width) in halves.chain(wholes) {
            let brick = Shape::rectangle(Vec2::ZERO, vec2(width, Fx::HALF));
            scene.top = Some(scene.add(Body::dynamic(vec2(x, y), brick)));
        }
    }
    scene
}

/// Shelves of towers of five boxes that fall asleep, above a pen in which ten circles are kicked.
pub fn sleepers(shelves: i32, towers_a_shelf: i32) -> Scene {
    let mut scene = Scene { sleeps: true, settling_steps: 300, steps: 2000, ..Scene::default() };
    for place in grid(10, 1, fx!(2)) {
        scene.add(Body::dynamic(place, Shape::Circle(Fx::HALF)));
    }
    add_kicks(&mut scene, 2);
    scene.add_closed_pen(vec2(20, 20));
    for height in (0..shelves).map(|shelf| Fx::from(30 + 8 * shelf)) {
        scene.add(Body::slab(vec2(0, height - Fx::HALF), vec2(2 * towers_a_shelf, 1)));
        for tower in grid(towers_a_shelf, 1, fx!(2)) {
            for storey in grid(1, 5, Fx::ONE) {
                let position = vec2(tower.x, height + storey.y);
                scene.top = Some(scene.add(Body::dynamic(position, Shape::square(Fx::ONE))));
            }
        }
    }
    scene
}
