//! Scales and mirrors a joint's parameters.

use fixmunk_math::{Fx, Vec2};
use fixmunk_solver::{JointKind, JointProperties};

use super::Frame;

impl Frame {
    pub(crate) fn joint(&self, mut joint: JointProperties) -> JointProperties {
        let is_rotary = !self.fit_linear(&mut joint.kind);
        self.fit_rotary(&mut joint.kind);
        let effort = |effort| if is_rotary { self.torque(effort) } else { self.force(effort) };
        JointProperties {
            max_force: joint.max_force.map(effort),
            break_force: joint.break_force.map(effort),
            max_bias: joint.max_bias.map(|bias| if is_rotary { bias } else { self.length(bias) }),
            ..joint
        }
    }

    /// Fits a joint's points and lengths, and says whether it has any.
    fn fit_linear(&self, kind: &mut JointKind) -> bool {
        let fit = |points: &mut [&mut Vec2], lengths: &mut [Option<&mut Fx>]| {
            points.iter_mut().for_each(|point| **point = self.local(**point));
            lengths.iter_mut().flatten().for_each(|length| **length = self.length(**length));
        };
        match kind {
            JointKind::Pin(j) => {
                fit(&mut [&mut j.anchor_a, &mut j.anchor_b], &mut [j.distance.as_mut()]);
            }
            JointKind::Slide(j) => fit(
                &mut [&mut j.anchor_a, &mut j.anchor_b],
                &mut [Some(&mut j.min), Some(&mut j.max)],
            ),
            JointKind::Pivot(j) => fit(&mut [&mut j.anchor_a, &mut j.anchor_b], &mut []),
            JointKind::Weld(j) => fit(&mut [&mut j.anchor_a, &mut j.anchor_b], &mut []),
            JointKind::Groove(j) => {
                fit(&mut [&mut j.groove_a, &mut j.groove_b, &mut j.anchor_b], &mut []);
            }
            JointKind::DampedSpring(j) => {
                fit(&mut [&mut j.anchor_a, &mut j.anchor_b], &mut [Some(&mut j.rest_length)]);
            }
            JointKind::Prismatic(j) => {
                fit(&mut [&mut j.anchor_a, &mut j.anchor_b], &mut [j.min.as_mut(), j.max.as_mut()]);
                j.axis = self.mirrored(j.axis);
            }
            JointKind::Pulley(j) => {
                fit(&mut [&mut j.anchor_a, &mut j.anchor_b], &mut [j.length.as_mut()]);
                (j.ground_a, j.ground_b) = (self.point(j.ground_a), self.point(j.ground_b));
            }
            JointKind::DampedRotarySpring(_)
            | JointKind::RotaryLimit(_)
            | JointKind::Ratchet(_)
            | JointKind::Gear(_)
            | JointKind::SimpleMotor(_) => return false,
        }
        true
    }

    fn fit_rotary(&self, kind: &mut JointKind) {
        match kind {
            JointKind::DampedRotarySpring(j) => {
                j.rest_angle = self.signed(j.rest_angle);
                (j.stiffness, j.damping) = (self.torque(j.stiffness), self.torque(j.damping));
            }
            JointKind::RotaryLimit(j) if self.flip => (j.min, j.max) = (-j.max, -j.min),
            JointKind::Ratchet(j) => {
                (j.phase, j.ratchet) = (self.signed(j.phase), self.signed(j.ratchet));
            }
            // Turning both bodies alike changes θB · ratio − θA.
            JointKind::Gear(j) => {
                j.phase = self.signed(j.phase) + (self.angle * (j.ratio - Fx::ONE)).to_fx();
            }
            JointKind::SimpleMotor(j) => j.rate = self.signed(j.rate),
            JointKind::Weld(j) => j.angle = j.angle.map(|angle| self.signed(angle)),
            JointKind::Prismatic(j) => j.angle = j.angle.map(|angle| self.signed(angle)),
            _ => {}
        }
    }
}
