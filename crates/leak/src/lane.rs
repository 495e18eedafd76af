//! The lines along which a jet's gas flows.
//!
//! A *lane* names one line of flow, from −1 at the right-hand edge to 1 at the left. Lanes are
//! parallel unless the jet is a cone. Then they meet at its *tip*, which may lie beyond either end.

use fixmunk_math::{Aabb, Fx, Rot, Vec2, Wide, WideVec2, round, vec2, wide_vec2};

use crate::Jet;
use crate::falloff::ratio;

impl Jet<'_> {
    /// The lane through a local point, which is past ±1 for a point beside the jet.
    pub(crate) fn lane_through(&self, local: WideVec2) -> Wide {
        match self.def.half_widths() {
            [mouth, end] if mouth == end => ratio(local.y.to_fx(), mouth),
            _ => {
                let length = Wide::from(self.def.length);
                let within = wide_vec2(local.x.clamp(Wide::ZERO, length), local.y);
                local.y.mul_div(length, self.offset_from_tip(within).x)
            }
        }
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
        let along = self.offset_from_tip(wide_vec2(local.x.clamp(Fx::ZERO, length), local.y));
        let is_within = Wide::product(length, local.y.abs()) < along.x;
        let edge = wide_vec2(length, (end - mouth) * local.y.signum());
        direction_of(if is_within { along } else { edge })
    }

    /// The rotation from the axis to a lane.
    pub(crate) fn slant_of(&self, lane: Wide) -> Rot {
        direction_of(self.course_of(lane).into())
    }

    /// The lane that halves the angle between two others, and so points at a ball that they touch.
    pub(crate) fn lane_between(&self, right: Wide, left: Wide) -> Wide {
        let [right_length, left_length] = [right, left].map(|lane| self.course_of(lane).length());
        right + (left - right) * ratio(right_length, right_length + left_length)
    }

    /// The two local points at which lanes graze a circle. There are none if a cone's tip is in it.
    pub(crate) fn tangents(&self, centre: WideVec2, radius: Fx) -> Option<[WideVec2; 2]> {
        let [mouth, end] = self.def.half_widths();
        if mouth == end {
            return Some([-radius, radius].map(|side| centre + wide_vec2(0, side)));
        }
        let (outwards, back) = (self.offset_from_tip(centre), Wide::product(radius, end - mouth));
        let square = |length: Wide| i128::from(length.raw()).pow(2);
        let aside = u128::try_from(square(outwards.x) + square(outwards.y) - square(back)).ok()?;
        // The tip itself is on no lane, so both points keep a little way from it.
        let least = Wide::product(Fx::EPSILON, (end - mouth).abs());
        let aside = Wide::from_raw(round::sqrt_wide(aside) as i64).max(least);
        let (outwards, turn) = (direction_of(outwards), direction_of(wide_vec2(-back, aside)));
        let normals = [outwards * turn.inverse(), outwards * turn];
        Some(normals.map(|normal| centre + normal.scale_wide(radius.into())))
    }

    /// A local point's offset from the tip of a cone, times the growth of its half width. That is
    /// in range however far off the tip is. Its x is the half width there, times the length.
    #[inline]
    fn offset_from_tip(&self, local: WideVec2) -> WideVec2 {
        let [mouth, end] = self.def.half_widths();
        wide_vec2(Wide::product(self.def.length, mouth), 0) + local * (end - mouth)
    }

    /// The local vector from the start of a lane to its end.
    pub(crate) fn course_of(&self, lane: Wide) -> Vec2 {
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

/// The way that a vector points, or along the axis if it is zero.
#[inline]
fn direction_of(vector: WideVec2) -> Rot {
    Rot::normalize(vector.x.raw(), vector.y.raw()).map_or(Rot::IDENTITY, |(direction, _)| direction)
}
