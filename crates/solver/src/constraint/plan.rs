//! The order in which the awake joints are solved.
//!
//! It follows from their keys alone, so it is no part of the state. Hinges go first, each in the
//! first colour that its bodies have free, and then every other joint in key order.

use super::block::Block;
use super::hinge::{Hinge, Hinges};
use crate::lanes::{BATCH, Backend, Window, with_lanes};
use crate::long::{limit, scale};
use crate::solve::{Bodies, Scratch};
use crate::units::Units;
use crate::{Event, Joint, Space};
use alloc::vec::Vec;

/// See the module's description. It is kept until the set of awake joints changes.
#[derive(Default)]
pub(crate) struct Plan {
    hinges: Vec<Hinges>,
    blocks: Vec<Block>,
    /// The movers that have a hinge, each with the colours that its hinges hold.
    hinged: Vec<(u32, u64)>,
    /// The row and lever of each of those.
    levers: Vec<(u32, i32)>,
    /// The joints that can break, in key order.
    breakable: Vec<u32>,
    // Buffers.
    order: Vec<u32>,
    coloured: Vec<(u32, Hinge)>,
}

/// Runs a method of [`Hinges`] on every batch.
macro_rules! each_hinge {
    ($plan:ident, $backend:expr, $method:ident($($argument:expr),*)) => {
        if !$plan.hinges.is_empty() {
            with_lanes!($backend, lanes => for batch in &mut $plan.hinges {
                for at in Window::covering(lanes, batch.len) {
                    batch.$method(at, $($argument),*);
                }
            });
        }
    };
}

impl Plan {
    pub fn warm_start(&mut self, backend: Backend, bodies: &mut Bodies) {
        let velocities = &mut bodies.velocity[..];
        each_hinge!(self, backend, warm_start(velocities));
        self.blocks.iter().for_each(|block| block.warm_start(velocities));
    }

    pub fn push(&mut self, backend: Backend, bodies: &mut Bodies, units: &Units) {
        let velocities = &mut bodies.velocity[..];
        each_hinge!(self, backend, push(velocities, units));
        self.blocks.iter_mut().for_each(|block| block.solve(true, velocities));
    }

    /// Follows the bodies after they have moved.
    pub fn follow(&mut self, space: &Space, bodies: &mut Bodies) {
        let substep = space.units.substep.raw() >> 2;
        for &(row, lever) in &self.levers {
            let moved = &mut bodies.moved[row as usize];
            moved[3] = limit(scale(i64::from(moved[2]) * substep, -16 - lever), 1 << 30);
        }
        let (moved, unconstrained) = (&bodies.moved[..], &mut bodies.unconstrained[..]);
        each_hinge!(self, space.backend, follow(moved, unconstrained));
        self.blocks.iter_mut().for_each(|block| block.follow(space, bodies));
    }

    pub fn relax(&mut self, backend: Backend, bodies: &mut Bodies) {
        let velocities = &mut bodies.velocity[..];
        each_hinge!(self, backend, relax(velocities));
        self.blocks.iter_mut().for_each(|block| block.solve(false, velocities));
    }

    fn rebuild(&mut self, space: &Space) {
        let states = &space.joint_states;
        self.order.clear();
        self.order.extend(states.active().iter());
        self.order.sort_unstable_by_key(|&state| states[state].key);
        self.hinged.clear();
        self.hinged.extend(
            self.order.iter().flat_map(|&state| states[state].movers).map(|mover| (mover, 0)),
        );
        self.hinged.sort_unstable();
        self.hinged.dedup();
        self.blocks.clear();
        self.breakable.clear();
        self.coloured.clear();
        self.hinges.clear();
        for index in 0..self.order.len() {
            let slot = states[self.order[index]].joint;
            let joint = &space.joints[slot];
            match Hinge::new(space, joint)
                .and_then(|hinge| Some((self.take_colour(space, &hinge)?, hinge)))
            {
                Some(coloured) => self.coloured.push(coloured),
                None => self.blocks.push(Block::new(space, joint)),
            }
            self.breakable.extend(joint.properties.break_force.map(|_| slot));
        }
        self.hinged.retain(|&(_, colours)| colours != 0);
        self.coloured.sort_unstable_by_key(|&(colour, hinge)| (colour, hinge.movers));
        for batch in
            self.coloured.chunk_by(|a, b| a.0 == b.0).flat_map(|colour| colour.chunks(BATCH))
        {
            self.hinges.push(Hinges::new(space, batch.iter().map(|&(_, hinge)| hinge)));
        }
    }

    /// The first colour that the hinge's dynamic bodies have free, if any is.
    fn take_colour(&mut self, space: &Space, hinge: &Hinge) -> Option<u32> {
        let places =
            hinge.movers.map(|mover| self.hinged.partition_point(|&(other, _)| other < mover));
        let taken = places
            .map(|place| self.hinged[place])
            .map(|(mover, colours)| if space.movers[mover].is_dynamic() { colours } else { 0 });
        let colour =
            Some((taken[0] | taken[1]).trailing_ones()).filter(|&colour| colour < u64::BITS)?;
        places.into_iter().for_each(|place| self.hinged[place].1 |= 1 << colour);
        Some(colour)
    }
}

impl Space {
    pub(crate) fn prepare_joints(&mut self, plan: &mut Plan) {
        if !core::mem::replace(&mut self.local.plan_is_current, true) {
            plan.rebuild(self);
        }
        plan.levers.clear();
        plan.levers.extend(
            plan.hinged
                .iter()
                .map(|&(mover, _)| (self.movers[mover].row, self.movers[mover].inertia.lever)),
        );
        plan.hinges.iter_mut().enumerate().for_each(|(index, batch)| batch.prepare(self, index));
        plan.blocks.iter_mut().for_each(|block| block.prepare(self));
    }

    pub(crate) fn store_joints(&mut self, plan: &Plan) {
        let blocks = plan.blocks.iter().map(|block| (block.state, block.strain));
        plan.hinges
            .iter()
            .flat_map(Hinges::results)
            .chain(blocks)
            .for_each(|(state, strain)| self.joint_states[state].strain = strain);
    }

    /// Removes each joint whose mean force in this tick has passed its limit.
    pub(crate) fn break_joints(&mut self, scratch: &mut Scratch) {
        for &slot in &scratch.plan.breakable {
            let joint = Joint::new(self, slot);
            if joint.properties().break_force
                < Some(joint.impulse().size() * self.settings.tick_rate as i32)
            {
                self.events.push(Event::JointBroke { joint: joint.id(), key: joint.key() });
                self.discard_joint(slot);
            }
        }
    }
}
