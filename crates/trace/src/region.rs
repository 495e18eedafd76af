//! Sets of pixels, stored as runs, so that work follows the outline and not the area.

use std::collections::BTreeMap;

use fixmunk_math::{Fx, Vec2};

/// The pixels from `start` up to `end` in row `y`. Rows count downwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    pub y: i32,
    pub start: i32,
    pub end: i32,
}

/// A set of pixels.
#[derive(Clone, Debug, Default)]
pub struct Region {
    /// In reading order.
    pub runs: Vec<Run>,
}

impl Region {
    pub fn area(&self) -> i32 {
        self.runs.iter().map(|run| run.end - run.start).sum()
    }

    pub fn contains(&self, x: i32, y: i32) -> bool {
        let place = self.runs.partition_point(|run| (run.y, run.end) <= (y, x));
        self.runs.get(place).is_some_and(|run| run.y == y && run.start <= x)
    }

    /// The sets of pixels that are joined by their sides, in reading order.
    pub fn islands(&self) -> Vec<Self> {
        let mut leaders: Vec<usize> = (0..self.runs.len()).collect();
        let mut above = 0;
        for (place, run) in self.runs.iter().enumerate() {
            while (self.runs[above].y, self.runs[above].end) <= (run.y - 1, run.start) {
                above += 1;
            }
            let touches = |&other: &usize| {
                (self.runs[other].y, self.runs[other].start) < (run.y - 1, run.end)
            };
            for other in (above..place).take_while(touches) {
                let (a, b) = (leader(&mut leaders, place), leader(&mut leaders, other));
                leaders[a.max(b)] = a.min(b);
            }
        }
        let mut islands = BTreeMap::<usize, Self>::new();
        for (place, &run) in self.runs.iter().enumerate() {
            islands.entry(leader(&mut leaders, place)).or_default().runs.push(run);
        }
        islands.into_values().collect()
    }

    /// The pixels left of column `x`, and the rest.
    pub fn cut_at_column(&self, x: i32) -> [Self; 2] {
        [(i32::MIN, x), (x, i32::MAX)].map(|(left, right)| {
            let clip =
                |run: &Run| Run { start: run.start.max(left), end: run.end.min(right), ..*run };
            Self { runs: self.runs.iter().map(clip).filter(|run| run.start < run.end).collect() }
        })
    }

    /// Two halves, parted across the longer side.
    pub fn halves(&self) -> [Self; 2] {
        let extent = |side: fn(&Run) -> [i32; 2]| {
            let sides = self.runs.iter().flat_map(side);
            (sides.clone().min().unwrap_or(0), sides.max().unwrap_or(0))
        };
        let (left, right) = extent(|run| [run.start, run.end]);
        let (top, bottom) = extent(|run| [run.y, run.y + 1]);
        if right - left >= bottom - top {
            return self.cut_at_column(left.midpoint(right));
        }
        let place = self.runs.partition_point(|run| run.y < top.midpoint(bottom));
        <[_; 2]>::from(self.runs.split_at(place)).map(|runs| Self { runs: runs.to_vec() })
    }

    /// The pixels of this that `polygon` misses, and the others that it holds, by their centres.
    pub fn mismatches(&self, polygon: &[Vec2]) -> Self {
        let first_centre_from = |edge: Fx| (edge - Fx::HALF).ceil().to_int();
        let ends = |run: &Run| [(run.y, run.start), (run.y, run.end)];
        let mut crossings: Vec<_> = self.runs.iter().flat_map(ends).collect();
        for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let (upper, lower) = if a.y < b.y { (a, b) } else { (b, a) };
            crossings.extend((first_centre_from(upper.y)..first_centre_from(lower.y)).map(|y| {
                let down = Fx::from(y) + Fx::HALF - upper.y;
                let x = upper.x + (lower.x - upper.x).mul_div(down, lower.y - upper.y);
                (y, first_centre_from(x))
            }));
        }
        crossings.sort_unstable();
        let runs =
            crossings.as_chunks().0.iter().map(|&[(y, start), (_, end)]| Run { y, start, end });
        Self { runs: runs.filter(|run| run.start < run.end).collect() }
    }
}

fn leader(leaders: &mut [usize], mut place: usize) -> usize {
    while leaders[place] != place {
        leaders[place] = leaders[leaders[place]];
        place = leaders[place];
    }
    place
}
