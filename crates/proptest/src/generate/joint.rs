//! Joints.

use fixmunk_math::{Fx, Rot, Vec2, Wide, fx, vec2};
use fixmunk_solver::limits::{MOVING_REACH, RATIO};
use fixmunk_solver::{
    BodyDef, DampedRotarySpring, DampedSpring, Gear, Groove, JointKind, JointProperties, Pin,
    Pivot, Prismatic, Pulley, Ratchet, RotaryLimit, SimpleMotor, Slide, Weld,
};

use super::{ANY, Dice, POSITIVE, POSITIVE_WIDE, SHARE};
use crate::Ground;

impl Dice<'_> {
    /// A joint that suits two bodies as they stand. With extremes, a space may refuse it.
    pub fn joint(&mut self, a: &BodyDef, b: &BodyDef) -> JointProperties {
        let mut joint = JointProperties {
            kind: self.until(|dice| dice.joint_kind(a, b)),
            max_force: None,
            max_bias: None,
            error_bias: None,
            break_force: None,
            collide_bodies: !self.one_in(3),
            user_data: 0,
        };
        if self.recipe.powered {
            let unit = self.unit;
            let force = |dice: &mut Self| dice.wide(fx!(1)..=fx!(300), POSITIVE_WIDE) * unit;
            joint.max_force = self.sometimes(5, force);
            joint.break_force = self.sometimes(6, force);
            joint.max_bias = self.sometimes(8, |dice| dice.length(Fx::ZERO..=fx!(5), POSITIVE));
            joint.error_bias = self.sometimes(8, |dice| dice.wide(SHARE, Wide::ZERO..=Wide::ONE));
        }
        joint
    }

    fn anchor(&mut self) -> Vec2 {
        self.vector(*self.recipe.size.start(), MOVING_REACH)
    }

    /// A kind at random, unless the recipe rules it out.
    fn joint_kind(&mut self, a: &BodyDef, b: &BodyDef) -> Option<JointKind> {
        let (powered, grounded) = (self.recipe.powered, self.recipe.ground != Ground::None);
        let world = |body: &BodyDef, anchor| body.position + rotation(body).rotate(anchor);
        let (anchor_a, anchor_b) = (self.anchor(), self.anchor());
        let (point_a, point_b) = (world(a, anchor_a), world(b, anchor_b));
        let (distance, turn) = (point_a.distance(point_b), (b.angle - a.angle).to_fx());
        // The anchor on `a` that lies on `b`'s.
        let strain = if powered && self.one_in(4) { self.anchor() } else { Vec2::ZERO };
        let on_b = rotation(a).unrotate(point_b - a.position) + strain;
        let [less, more] = [(); 2].map(|()| self.length(SHARE, POSITIVE));
        let [back, forth] = [(); 2].map(|()| self.fx(SHARE, POSITIVE));
        let stiffness = self.wide(fx!(1)..=fx!(200), POSITIVE_WIDE);
        let damping = self.wide(Fx::ZERO..=fx!(5), POSITIVE_WIDE);
        let (ratio, sign) = (self.fx(fx!(0.5)..=fx!(2), RATIO), self.pick(&[-1, 1]));
        let axis = self.direction();
        Some(match self.rng.below(15) {
            0..=2 => Pivot { anchor_a: on_b, anchor_b }.into(),
            3 => Pin { anchor_a, anchor_b, distance: None }.into(),
            4 => {
                let (min, max) = ((distance - less).max(Fx::ZERO), distance + more);
                Slide { anchor_a, anchor_b, min, max }.into()
            }
            5 => Groove { groove_a: on_b - axis, groove_b: on_b + axis, anchor_b }.into(),
            6 => RotaryLimit { min: turn - back, max: turn + forth }.into(),
            7 => Ratchet { phase: back, ratchet: forth.max(Fx::EPSILON) * sign }.into(),
            8 => {
                let phase = b.angle.to_fx() * (ratio * sign) - a.angle.to_fx();
                Gear { phase, ratio: ratio * sign }.into()
            }
            9 => Weld { anchor_a: on_b, anchor_b, angle: None }.into(),
            10 => {
                let (min, max) = (self.sometimes(2, |_| -less), self.sometimes(2, |_| more));
                Prismatic { anchor_a: on_b, anchor_b, axis, min, max, angle: None }.into()
            }
            11 if grounded => {
                let [ground_a, ground_b] = [point_a, point_b]
                    .map(|point| point + vec2(0, self.length(fx!(2)..=fx!(4), ANY)));
                Pulley { anchor_a, anchor_b, ground_a, ground_b, ratio, length: None }.into()
            }
            12 if powered => {
                DampedSpring { anchor_a, anchor_b, rest_length: more, stiffness, damping }.into()
            }
            13 if powered => DampedRotarySpring { rest_angle: back, stiffness, damping }.into(),
            14 if powered => SimpleMotor { rate: self.spin() }.into(),
            _ => return None,
        })
    }
}

fn rotation(body: &BodyDef) -> Rot {
    Rot::from_angle(body.angle)
}
