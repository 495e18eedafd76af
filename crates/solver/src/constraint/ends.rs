//! The two ends of a joint, and the measurements that its kinds share.

use super::Axis;
use crate::body::Pose;
use crate::long::{Length, Long};
use fixmunk_math::{Angle, Fx, Rot, Vec2, Wide};

/// A length as a `Wide`.
#[inline(always)]
pub(crate) fn length(length: Length) -> Wide {
    Wide::from_raw(length << 16)
}

/// An angle as a `Wide`, saturating.
#[inline(always)]
pub(crate) fn radians(angle: Angle) -> Wide {
    Wide::from_raw(angle.raw().saturating_mul(1 << 16))
}

/// The angle of `b` times `ratio`, less that of `a`. It is exact after any number of turns.
#[inline(always)]
pub(super) fn turn([a, b]: [Angle; 2], ratio: Fx) -> Wide {
    let [a, b] = [a.raw(), b.raw()].map(i128::from);
    Wide::saturating_from_raw(b * i128::from(ratio.raw()) - (a << 16))
}

/// One body of a joint, with its anchor.
#[derive(Clone, Copy)]
pub(crate) struct End {
    pub pose: Pose,
    /// From the centre of gravity to the anchor, in the world's frame.
    pub arm: Long,
}

impl End {
    /// `offset` runs from the centre of gravity to the anchor, in the body's frame.
    #[inline(always)]
    pub fn new(pose: Pose, offset: Vec2) -> Self {
        let arm = if offset == Vec2::ZERO {
            Long::default()
        } else {
            Long::from(offset).rotated(pose.rot)
        };
        Self { pose, arm }
    }

    /// The anchor, in the world.
    #[inline(always)]
    pub fn point(&self) -> Long {
        Long::from(self.pose.centre) + self.arm
    }
}

/// Both ends of a joint.
#[derive(Clone, Copy)]
pub(crate) struct Ends {
    pub a: End,
    pub b: End,
    /// An angle that the joint remembers: a ratchet's last notch.
    pub notch: Angle,
}

impl Ends {
    /// From anchor `a` to anchor `b`.
    #[inline(always)]
    pub fn offset(&self) -> Long {
        self.b.point() - self.a.point()
    }

    /// The angle of `b` less that of `a`.
    pub fn angle(&self) -> Angle {
        self.b.pose.angle - self.a.pose.angle
    }

    /// See [`turn`].
    pub fn turn(&self, ratio: Fx) -> Wide {
        turn([self.a.pose.angle, self.b.pose.angle], ratio)
    }

    /// The two anchors' motion in a direction of the world.
    #[inline(always)]
    pub fn line(&self, direction: Rot) -> Axis {
        Axis::Line { directions: [direction; 2], arms: [self.a.arm, self.b.arm], ratio: Fx::ONE }
    }

    /// The distance between the anchors, and its axis.
    #[inline(always)]
    pub fn distance(&self) -> (Axis, Wide) {
        let (direction, distance) = self.offset().polar();
        (self.line(direction), length(distance))
    }

    /// How far anchor `b` is from anchor `a` in a direction that turns with body `a`, and its axis.
    pub fn along_a(&self, direction: Rot) -> (Axis, Wide) {
        let (direction, offset) = (self.a.pose.rot * direction, self.offset());
        let axis = Axis::Line {
            directions: [direction; 2],
            arms: [self.a.arm + offset, self.b.arm],
            ratio: Fx::ONE,
        };
        (axis, length(offset.dot(direction)))
    }
}
