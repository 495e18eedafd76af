//! The outer edge of an island.

use fixmunk_math::{Fx, Vec2, vec2};

use crate::region::Region;

/// The corners of the pixels' own outline. It runs clockwise as the image is seen.
pub fn staircase(island: &Region) -> Vec<Vec2> {
    let Some(first) = island.runs.first() else { return Vec::new() };
    let start = (first.start, first.y);
    let ((mut x, mut y), (mut dx, mut dy)) = (start, (1, 0));
    let mut corners = vec![vec2(x, y)];
    loop {
        (x, y) = (x + dx, y + dy);
        if (x, y) == start {
            return corners;
        }
        // The pixel ahead on the right (side 1) or the left (side −1), whose centre is half a step
        // along and half a step aside.
        let ahead =
            |side: i32| island.contains(x + (dx - side * dy - 1) / 2, y + (dy + side * dx - 1) / 2);
        (dx, dy) = match (ahead(-1), ahead(1)) {
            (_, false) => (-dy, dx),
            (true, true) => (dy, -dx),
            (false, true) => continue,
        };
        corners.push(vec2(x, y));
    }
}

/// The line that a staircase stands for: through the middle of each step of one pixel, and through
/// the corners between longer sides.
pub fn smoothed(staircase: &[Vec2]) -> Vec<Vec2> {
    let corner = |index: usize| staircase[index % staircase.len()];
    let is_step = |index: usize| corner(index).distance(corner(index + 1)) <= Fx::ONE;
    let point = |index: usize| match (is_step(index - 1), is_step(index)) {
        (_, true) => Some(corner(index).lerp(corner(index + 1), Fx::HALF)),
        (false, false) => Some(corner(index)),
        (true, false) => None,
    };
    (1..=staircase.len()).filter_map(point).collect()
}
