//! What a collision callback is given.

use super::Command;
use crate::contact::Material;
use crate::{Arbiter, limits};
use alloc::vec::Vec;
use core::ops::Deref;
use fixmunk_math::{Fx, Vec2};

/// An [`Arbiter`] inside a callback, with its shapes in the handler's order.
///
/// The setters act on this tick only, and only from `begin` and `pre_solve`. Friction is raised
/// to 0, and elasticity is kept within its [limits](crate::limits::ELASTICITY).
pub struct Collision<'a> {
    pub(super) arbiter: Arbiter<'a>,
    pub(super) material: Material,
    pub(super) ignored: bool,
    pub(super) deferred: &'a mut Vec<Command>,
}

impl<'a> Deref for Collision<'a> {
    type Target = Arbiter<'a>;

    fn deref(&self) -> &Arbiter<'a> {
        &self.arbiter
    }
}

impl Collision<'_> {
    /// Asks for a change to the space, which is made at the end of this tick.
    #[doc(alias("add_post_step_callback"))]
    pub fn defer(&mut self, command: Command) {
        self.deferred.push(command);
    }

    /// Ignores the pair until it parts, as a refused `begin` does. A refused `pre_solve` alone
    /// skips only one tick.
    pub fn ignore(&mut self) {
        self.ignored = true;
    }

    /// The pair's friction, with any change made so far.
    pub fn friction(&self) -> Fx {
        self.material.friction
    }

    /// The pair's elasticity, with any change made so far.
    pub fn elasticity(&self) -> Fx {
        self.material.elasticity
    }

    /// The surface velocity of the second shape less that of the first, with any change made so far.
    pub fn surface_velocity(&self) -> Vec2 {
        self.arbiter.oriented(self.material.surface_velocity)
    }

    /// Sets the pair's friction.
    pub fn set_friction(&mut self, friction: impl Into<Fx>) {
        self.material.friction = friction.into().max(Fx::ZERO);
    }

    /// Sets the pair's elasticity.
    #[doc(alias("set_restitution"))]
    pub fn set_elasticity(&mut self, elasticity: impl Into<Fx>) {
        self.material.elasticity = elasticity.into().clamp(Fx::ZERO, *limits::ELASTICITY.end());
    }

    /// Sets the surface velocity of the second shape less that of the first.
    pub fn set_surface_velocity(&mut self, velocity: Vec2) {
        self.material.surface_velocity = self.arbiter.oriented(velocity);
    }
}
