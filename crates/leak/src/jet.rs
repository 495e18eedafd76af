//! A leak's place in the world, and the lines along which its gas flows.
//!
//! The jet's own frame has the mouth at the origin and the axis along x. A *lane* names one line of
//! flow, from −1 at the right-hand edge to 1 at the left. Lanes are parallel unless it is a cone.

use fixmunk_math::{Aabb, Angle, Fx, Rot, Vec2, Wide, vec2};
use fixmunk_solver::{Query, Space};

use crate::LeakDef;
use crate::falloff::ratio;
use crate::shadow::first_struck;

/// Where a leak is in the world. See [`Leak::jet`](crate::Leak::jet).
#[derive(Clone, Copy, Debug)]
pub struct Jet<'a> {
    pub(crate) def: &'a LeakDef,
    /// The middle of its mouth.
    pub origin: Vec2,
    /// The angle of its axis.
    pub angle: Angle,
    /// The direction of its axis.
    pub axis: Rot,
}

/// The place and direction of a jet.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mouth {
    pub origin: Vec2,
    pub angle: Angle,
    pub axis: Rot,
}

impl Mouth {
    pub fn new(origin: Vec2, angle: Angle) -> Self {
        Self { origin, angle, axis: Rot::from_angle(angle) }
    }
}

impl Jet<'_> {
    /// Its corners, anticlockwise from the right-hand side of the mouth.
    pub fn outline(&self) -> [Vec2; 4] {
        self.def.corners().map(|corner| self.to_world(corner))
    }

    /// The share of a lane's length that the gas runs before a shape casts a shadow. The lanes run
    /// from −1, at the right-hand edge, to 1.
    pub fn reach(&self, lane: Fx, space: &Space) -> Fx {
        let struck = first_struck(self, lane.into(), space, &mut 0);
        struck.map_or(Fx::ONE, |(_, distance)| distance / self.course_of(lane.into()).length())
    }

    /// Which shapes it sees.
    pub(crate) fn query(&self) -> Query {
        self.def.filter.into()
    }

    pub(crate) fn to_world(self, local: Vec2) -> Vec2 {
        self.origin + self.axis.rotate(local)
    }

    pub(crate) fn to_local(self, world: Vec2) -> Vec2 {
        self.axis.unrotate(world - self.origin)
    }

    pub(crate) fn mouth(&self) -> Mouth {
        Mouth { origin: self.origin, angle: self.angle, axis: self.axis }
    }

    /// The lane through a local point, which is past ±1 for a point beside the jet.
    pub(crate) fn lane_through(&self, local: Vec2) -> Wide {
        ratio(local.y, self.half_width_at(local.x))
    }

    /// The point of the world that lies `depth` along the axis, on a lane.
    pub(crate) fn point_on(&self, lane: Wide, depth: Fx) -> Vec2 {
        let depth = depth.clamp(Fx::ZERO, self.def.length);
        self.to_world(vec2(depth, (lane * self.half_width_at(depth)).to_fx()))
    }

    /// The box in the world around its stretch between two depths.
    pub(crate) fn bounds_between(&self, near: Fx, far: Fx) -> Aabb {
        let across = |depth| {
            let middle = self.origin + self.axis.scale(depth);
            let side = self.axis.perp().scale(self.half_width_at(depth)).abs();
            Aabb::new(middle - side, middle + side)
        };
        across(near).union(across(far))
    }

    /// The rotation from the axis to the lane through a local point, or to the nearer edge.
    #[inline]
    pub(crate) fn slant_at(&self, local: Vec2) -> Rot {
        let (length, [mouth, end]) = (self.def.length, self.def.half_widths());
        let (depth, flare) = (local.x.clamp(Fx::ZERO, length), end - mouth);
        // The point's offset from the cone's tip, times the flare, which takes no division.
        let run = Wide::product(length, mouth) + Wide::product(depth, flare);
        let is_within = Wide::product(length, local.y.abs()) < run;
        let (run, rise) = if is_within {
            (run, Wide::product(local.y, flare))
        } else {
            (length.into(), (flare * local.y.signum()).into())
        };
        Rot::normalize(run.raw(), rise.raw()).map_or(Rot::IDENTITY, |(slant, _)| slant)
    }

    /// The rotation from the axis to a lane.
    pub(crate) fn slant_of(&self, lane: Wide) -> Rot {
        self.course_of(lane).direction().unwrap_or_default()
    }

    /// The lane that halves the angle between two others, and so points at a ball that they touch.
    pub(crate) fn lane_between(&self, right: Wide, left: Wide) -> Wide {
        let [right_length, left_length] = [right, left].map(|lane| self.course_of(lane).length());
        right + (left - right) * ratio(right_length, right_length + left_length)
    }

    /// The two local points at which lanes graze a circle. There are none if a cone's tip is in it.
    pub(crate) fn tangents(&self, centre: Vec2, radius: Fx) -> Option<[Vec2; 2]> {
        let [mouth, end] = self.def.half_widths();
        if mouth == end {
            return Some([-radius, radius].map(|side| centre + vec2(0, side)));
        }
        // The tip may be out of range, so lengths from it are scaled by the sine of the cone's edge.
        let edge = self.slant_of(Wide::ONE);
        let scaled = |length| edge.scale(length).y;
        let from_tip = vec2(edge.dot(vec2(mouth, centre.x)), scaled(centre.y));
        let back = scaled(radius);
        let square = from_tip.length_squared() - Wide::product(back, back);
        let aside = (square > Wide::ZERO).then(|| square.sqrt().to_fx())?;
        let (outwards, turn) = (from_tip.direction()?, vec2(-back, aside).direction()?);
        Some([turn.inverse(), turn].map(|turn| centre + (outwards * turn).scale(radius)))
    }

    /// The local vector from the start of a lane to its end.
    fn course_of(&self, lane: Wide) -> Vec2 {
        let [mouth, end] = self.def.half_widths();
        vec2(self.def.length, (lane.clamp(-Wide::ONE, Wide::ONE) * (end - mouth)).to_fx())
    }

    fn half_width_at(&self, depth: Fx) -> Fx {
        let [mouth, end] = self.def.half_widths();
        if mouth == end {
            return mouth;
        }
        let length = self.def.length;
        mouth + (end - mouth).mul_div(depth.clamp(Fx::ZERO, length), length)
    }
}
