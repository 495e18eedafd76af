//! The streaks that show gas flowing through a leak.

use tiny_skia::{Path, PathBuilder, Point};

const STREAKS: u8 = 14;
/// A streak's length, as a share of the jet's.
const LENGTH: f32 = 0.07;
/// How many times a second a streak crosses the jet.
const PACE: f64 = 1.2;
/// Its multiples spread evenly between whole numbers, without forming a pattern.
const GOLDEN_RATIO: f64 = 1.618_033_988_749_895;

/// The streaks in a jet with these corners, anticlockwise from the right of its mouth. They
/// depend on the time alone, and run towards the mouth as it falls.
pub fn streaks([right, far_right, far_left, left]: [Point; 4], seconds: f64) -> Option<Path> {
    let mut path = PathBuilder::new();
    for streak in 0..STREAKS {
        let lane = (f32::from(streak) + 0.5) / f32::from(STREAKS);
        let (mouth, end) = (between(right, left, lane), between(far_right, far_left, lane));
        let depth = (f64::from(streak) * GOLDEN_RATIO + seconds * PACE).rem_euclid(1.0) as f32;
        let [tail, head] =
            [depth, depth + LENGTH * (1.0 - depth)].map(|at| between(mouth, end, at));
        path.move_to(tail.x, tail.y);
        path.line_to(head.x, head.y);
    }
    path.finish()
}

fn between(from: Point, to: Point, share: f32) -> Point {
    from + (to - from) * Point::from_xy(share, share)
}
