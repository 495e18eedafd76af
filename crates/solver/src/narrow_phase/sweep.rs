//! When two moving hulls first meet, by conservative advancement.

use super::Gap;
use crate::lanes::{Four, Quad, Simd};
use crate::long::{Length, Long, raw, round};
use crate::shape::Placed;
use fixmunk_math::{Aabb, Fx, Rot, Vec2};

/// A sweep that has not ended after this many steps counts as a hit, which is the safe side.
const MAX_STEPS: usize = 32;

/// A share of a sweep, in Q2.30.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Time(i64);

impl Time {
    pub const START: Self = Self(0);
    pub const END: Self = Self(1 << 30);

    /// This share of `length`.
    #[inline(always)]
    pub fn of(self, length: Length) -> Length {
        round(length * self.0, 30)
    }
}

/// How a body moves in a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub(crate) struct Step {
    pub shift: Vec2,
    pub turn: Fx,
}

impl Step {
    #[inline(always)]
    pub fn from_quad([x, y, turn, _]: Quad) -> Self {
        Self { shift: Vec2::new(Fx::from_raw(x), Fx::from_raw(y)), turn: Fx::from_raw(turn) }
    }

    #[inline(always)]
    pub fn quad(self) -> Quad {
        [self.shift.x.raw(), self.shift.y.raw(), self.turn.raw(), 0]
    }

    /// The part of it that is done by `time`.
    #[inline(always)]
    pub fn until(self, time: Time) -> Self {
        let part = |value: Fx| Fx::from_raw(time.of(raw(value)) as i32);
        Self { shift: Vec2::new(part(self.shift.x), part(self.shift.y)), turn: part(self.turn) }
    }

    /// How far its turn carries a point that is `swing` from the pivot.
    #[inline(always)]
    pub fn arc(self, swing: Fx) -> Length {
        (raw(self.turn).abs() * raw(swing)) >> 16
    }

    /// A box around all that a shape covers on the way, given the box in which it starts.
    #[inline(always)]
    pub fn sweep(self, simd: impl Simd, start: Aabb, swing: Fx, padding: Length) -> Aabb {
        let (start, [x, y, ..]) = (Four::from_box(simd, start), self.quad());
        let (shift, minima) =
            (start.with([x, y, x, y]).max(start.all(-i32::MAX)), start.with([-1, -1, 0, 0]));
        let outward = (shift ^ minima) - minima;
        let room = start.all((self.arc(swing).min(2 * raw(swing)) + padding) as i32);
        start.lowered(outward.max(start.all(0))).lowered(room).to_box()
    }
}

/// A hull that moves steadily, turning about a pivot.
#[derive(Clone, Copy)]
pub(crate) struct Path<'a> {
    pub start: Placed<'a>,
    pub pivot: Vec2,
    pub step: Step,
    /// See [`Hull::swing`](crate::shape::Hull::swing).
    pub swing: Fx,
}

impl<'a> Path<'a> {
    /// A hull that does not turn.
    pub fn straight(start: Placed<'a>, shift: Vec2) -> Self {
        Self { start, pivot: Vec2::ZERO, step: Step { shift, turn: Fx::ZERO }, swing: Fx::ZERO }
    }

    /// At least as much as any gap between it and `other` can shrink.
    #[inline(always)]
    pub fn most_closing(&self, other: &Self) -> Length {
        let Long { x, y } = Long::from(self.step.shift) - other.step.shift.into();
        x.abs() + y.abs() + self.step.arc(self.swing) + other.step.arc(other.swing)
    }

    pub fn at(&self, time: Time) -> Placed<'a> {
        let Step { shift, turn } = self.step.until(time);
        if turn == Fx::ZERO || self.swing == Fx::ZERO {
            return Placed { centre: self.start.centre + shift.into(), ..self.start };
        }
        let (turn, pivot) = (Rot::from_angle(turn), Long::from(self.pivot));
        let centre = pivot + shift.into() + (self.start.centre - pivot).rotated(turn);
        Placed { centre, rot: turn * self.start.rot, ..self.start }
    }
}

/// The moment at which a sweep ends.
pub(crate) struct Impact {
    pub time: Time,
    pub gap: Gap,
}

/// The first time at which the separation is within `tolerance` of `target`, if it would go on to
/// reach `target`. `gap` is the gap at the start.
///
/// Along the gap's normal, the hulls close no faster than their relative shift plus both arcs. So
/// it is safe to advance by the time in which that rate would use the gap up.
#[inline(always)]
pub(crate) fn first_impact(
    a: &Path,
    b: &Path,
    mut gap: Gap,
    target: Length,
    tolerance: Length,
) -> Option<Impact> {
    let shift = Long::from(a.step.shift) - b.step.shift.into();
    let arcs = a.step.arc(a.swing) + b.step.arc(b.swing);
    let mut time = Time::START;
    for _ in 0..MAX_STEPS {
        let (room, closing) =
            (gap.separation - target, (shift.dot(gap.normal) + arcs).min(1 << 32));
        if closing <= 0 || room > closing - time.of(closing) {
            return None;
        }
        if room <= tolerance {
            break;
        }
        time = Time(time.0 + (room << 30) / closing).min(Time::END);
        gap = gap_at(a, b, time, tolerance / 2);
        if gap.separation - target <= tolerance {
            break;
        }
    }
    Some(Impact { time, gap })
}

#[inline(never)]
fn gap_at(a: &Path, b: &Path, time: Time, slack: Length) -> Gap {
    Gap::between(&a.at(time), &b.at(time), slack)
}
