//! The substeps: a soft-constraint solver in the manner of Box2D's, in integers.

mod bodies;

pub(crate) use bodies::{Bodies, resting_row};

use crate::Space;
use crate::body::{Pulls, Velocity};
use crate::broad_phase::Search;
use crate::constraint::Plan;
use crate::contact::{Arrival, Bounces, Push, Relax, WarmStart};
use alloc::vec::Vec;

/// The constraints are swept to warm start only once in this many substeps. In between, each body
/// repeats what they last added up to, which is far cheaper but repeats their rounding too.
const REPEATS: i64 = 4;

/// The buffers of a step. Only the plan of the joints means anything from one tick to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    /// The movers that a velocity rule has steered, in order.
    pub steered: Vec<(u32, Velocity)>,
    pub search: Search,
    /// Contacts that have parted, and those that a pre-solve handler refused on the last tick.
    pub parted: Vec<u32>,
    pub skipped: Vec<u32>,
    pub arrivals: Vec<Arrival>,
    pub hidden: Vec<Arrival>,
    /// A list of indices or slots, to be sorted into the order in which they take their turns.
    pub turns: Vec<u32>,
    pub to_wake: Vec<u32>,
    pub bodies: Bodies,
    pub pulls: Pulls,
    pub bounces: Bounces,
    pub plan: Plan,
    pub crossings: Vec<Arrival>,
    /// Movers that did not end where the solver put them.
    pub displaced: Vec<u32>,
    /// Whether any body has been idle for long enough to sleep.
    pub drowsy: bool,
    pub parents: Vec<u32>,
}

impl Space {
    /// Lays out the constraints of this tick.
    pub(crate) fn prepare(&mut self, scratch: &mut Scratch) {
        self.line_up_contacts(&mut scratch.turns);
        scratch.bounces.prepare(&self.batches, &scratch.bodies);
        self.prepare_joints(&mut scratch.plan, &scratch.bodies);
        let things = self.movers.active().len()
            + (self.contacts.len() - self.batches.asleep_count())
            + self.joint_states.active().len();
        let work = (1 + things + scratch.search.work()) as u64 * self.units.substeps as u64;
        self.work = self.work.saturating_add(work);
    }

    /// Finds each awake body's velocity and travel. Joints go before contacts in every pass.
    #[inline(never)]
    pub(crate) fn solve(&mut self, Scratch { bodies, bounces, plan, .. }: &mut Scratch) {
        let (backend, units) = (self.backend, &self.units);
        bodies.start();
        for substep in 0..units.substeps {
            let afresh = substep % REPEATS == 0;
            if afresh {
                bodies.forget_last_impulses();
            }
            if bounces.are_possible() {
                bodies.accelerate(backend);
                bounces.resolve((backend, units), &mut self.batches, bodies);
                bodies.repeat_last_impulses(backend);
            } else {
                bodies.accelerate_and_repeat(backend);
            }
            if afresh {
                plan.warm_start(backend, bodies);
                self.batches.sweep(backend, WarmStart(&mut bodies.velocity));
            }

            plan.push(backend, bodies, units);
            self.batches.sweep(backend, Push::new(&mut bodies.velocity, units));
            bounces.hold(&self.batches, bodies);

            bodies.set_off(backend);
            bounces.delay(bodies);

            plan.relax(self, bodies);
            self.batches
                .sweep(backend, Relax { velocities: &mut bodies.velocity, moved: &bodies.moved });
            bounces.hold(&self.batches, bodies);
            bounces.finish(&mut self.batches);
        }
        self.store_joints(plan);
    }
}
