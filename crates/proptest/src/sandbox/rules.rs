//! A sandbox's handlers: one of each kind, so that tests meet them all.

use std::ops::RangeInclusive;

use fixmunk_math::{Digest, Fx, vec2, wide_vec2};
use fixmunk_solver::{BodyKind, Collision, Command, Handlers, Space, Velocity};

const GHOST: u32 = 1;
const FICKLE: u32 = 2;
const ICE: u32 = 3;
const KICKER: u32 = 4;
const BRITTLE: u32 = 5;
const LULLING: u32 = 6;
/// The collision types that have handlers.
pub(crate) const COLLISION_TYPES: RangeInclusive<u32> = GHOST..=LULLING;
/// The `user_data` of a body that has a velocity rule.
const STEERED: u64 = 1;

/// Each callback mixes its pair into the `u64`, which therefore shows their order.
pub(super) fn handlers(space: &Space) -> Handlers<u64> {
    let mut handlers = Handlers::new();
    handlers.wildcard(GHOST).begin(|collision, calls| {
        note(collision, calls);
        false
    });
    handlers.wildcard(FICKLE).pre_solve(|collision, calls| {
        note(collision, calls);
        collision.bodies().is_some_and(|[own, _]| own.velocity().x.raw() % 3 != 0)
    });
    handlers.wildcard(ICE).post_solve(note).pre_solve(|collision, _| {
        collision.set_friction(0);
        collision.set_elasticity(Fx::HALF);
        collision.set_surface_velocity(vec2(1, 0));
        true
    });
    handlers.wildcard(KICKER).begin(|collision, _| {
        collision.defer(Command::ApplyImpulse(collision.parties()[1].body, wide_vec2(0, 2)));
        true
    });
    handlers.wildcard(BRITTLE).separate(|collision, calls| {
        note(collision, calls);
        collision.defer(Command::RemoveShape(collision.parties()[0].shape));
    });
    handlers.wildcard(LULLING).post_solve(|collision, _| {
        if collision.is_first_contact() {
            collision.defer(Command::Sleep(collision.parties()[0].body));
        }
    });
    for body in space.awake_bodies() {
        if body.properties().user_data == STEERED && body.kind() == BodyKind::Dynamic {
            handlers
                .velocity_rule(body.id(), |_, usual, _| Velocity { spin: usual.spin / 2, ..usual });
        }
    }
    handlers
}

fn note(collision: &mut Collision, calls: &mut u64) {
    let [a, b] = collision.parties();
    *calls =
        Digest::new(*calls).pair(a.body_key, a.shape_key).pair(b.body_key, b.shape_key).finish();
}
