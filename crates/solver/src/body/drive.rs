//! What acts on a body before any constraint does: damping, gravity and forces.

use super::acceleration::InverseMass;
use super::axes::Scale;
use super::pull::Pull;
use super::{BodyKind, BodyProperties, Motion, Mover};
use crate::Settings;
use crate::lanes::Quad;
use crate::long::{Long, raw, scale};
use crate::units::{Units, q30};
use fixmunk_math::{Fx, Vec2, Wide};

/// The velocity of a body's centre of gravity, and its spin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Velocity {
    /// Units a second.
    pub linear: Vec2,
    /// Radians a second, anticlockwise.
    pub spin: Fx,
}

impl Velocity {
    #[inline(always)]
    pub(super) fn quad(self) -> Quad {
        [self.linear.x.raw(), self.linear.y.raw(), self.spin.raw(), 0]
    }

    fn from_raw([x, y, spin]: [i64; 3]) -> Self {
        Self { linear: Long { x, y }.to_vec2(), spin: Fx::saturating_from_raw(spin) }
    }
}

/// What drives a dynamic body, worked out from its properties and the settings.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Drive {
    /// What gravity alone does along x and y.
    pub(super) falling: Pull<[i32; 2]>,
    /// The share of velocity, and of spin, that a tick takes away, in Q2.30.
    loss: [i32; 2],
    max_speed: Fx,
    /// Whether it has either loss, or a maximum speed.
    is_damped: bool,
    pub can_sleep: bool,
    /// These two come last, so as to lie near the force.
    pub(super) gravity: Vec2,
    /// Zero unless the body is dynamic.
    pub inverse_mass: InverseMass,
}

impl Drive {
    pub fn new(body: &BodyProperties, mass: Wide, settings: &Settings, units: &Units) -> Self {
        if body.kind != BodyKind::Dynamic {
            return Self { can_sleep: true, ..Self::default() };
        }
        let loss = [body.damping, body.spin_damping].map(|damping| {
            let kept = Wide::product(damping, settings.damping);
            if kept == Wide::ONE { 0 } else { q30(Wide::ONE - kept.nth_root(settings.tick_rate)) }
        });
        let gravity = settings.gravity * body.gravity_scale;
        Self {
            gravity,
            inverse_mass: InverseMass::new(mass),
            falling: Pull::new([raw(gravity.x), raw(gravity.y)], [Scale::linear(units); 2], units),
            loss,
            max_speed: body.max_speed.unwrap_or(Fx::MAX),
            is_damped: loss != [0; 2] || body.max_speed.is_some(),
            can_sleep: body.can_sleep,
        }
    }
}

impl Mover {
    #[inline(always)]
    pub fn velocity(&self) -> Velocity {
        Velocity { linear: self.motion.velocity, spin: self.motion.spin }
    }

    #[inline(always)]
    pub(super) fn set_velocity(&mut self, [x, y, spin, _]: Quad) {
        self.motion.velocity = Vec2::new(Fx::from_raw(x), Fx::from_raw(y));
        self.motion.spin = Fx::from_raw(spin);
    }

    /// The velocity with which it would end the tick if nothing touched it.
    pub fn usual_velocity(&self, tick_rate: u32) -> Velocity {
        let (start, acceleration) = (self.damped().quad(), self.acceleration());
        Velocity::from_raw(core::array::from_fn(|i| {
            i64::from(start[i]) + acceleration[i] / i64::from(tick_rate)
        }))
    }

    /// Its velocity after a tick's damping, which rounds towards zero so that it ends at rest.
    #[inline(always)]
    pub(super) fn damped(&self) -> Velocity {
        let Velocity { linear: Vec2 { x, y }, spin } = self.velocity();
        if !self.drive.is_damped {
            return self.velocity();
        }
        let keep = |value: Fx, loss: i32| {
            Fx::from_raw((raw(value) * i64::from((1 << 30) - loss) / (1 << 30)) as i32)
        };
        let [loss, spin_loss] = self.drive.loss;
        let mut linear = Vec2::new(keep(x, loss), keep(y, loss));
        if self.drive.max_speed < Fx::MAX {
            linear = linear.clamp_length(self.drive.max_speed);
        }
        Velocity { linear, spin: keep(spin, spin_loss) }
    }

    /// Whether a force acts on it.
    #[inline(always)]
    pub(super) fn is_forced(&self) -> bool {
        let force = &self.motion.force;
        force.x.raw() | force.y.raw() != 0
    }

    pub(super) fn acceleration(&self) -> [i64; 3] {
        if !self.is_dynamic() {
            return [0; 3];
        }
        let Motion { force, torque, .. } = self.motion;
        let [x, y] = self.drive.inverse_mass.acceleration(self.drive.gravity, force);
        let angular = if torque == Wide::ZERO { torque } else { self.inertia.spin_from(torque) };
        [x, y, scale(angular.raw() >> 1, -15)]
    }
}
