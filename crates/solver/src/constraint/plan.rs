//! The order in which the awake joints are solved.
//!
//! It follows from their keys alone, so it is no part of the state. In key order, each takes the
//! first colour that its bodies have free. Hinges go first, colour by colour, and then the other
//! joints. Those of one colour do not wait for each other, so a core works on several at once.

use super::block::Block;
use super::hinge::{Hinge, Hinges};
use crate::body::{GROUND, Pose};
use crate::lanes::{BATCH, Backend, each_window, with_lanes};
use crate::long::{limit, round};
use crate::solve::{Bodies, Scratch};
use crate::units::Units;
use crate::{Event, Joint, Space};
use alloc::vec::Vec;

/// See the module's description. It is kept until the set of awake joints changes.
#[derive(Default)]
pub(crate) struct Plan {
    hinges: Vec<Hinges>,
    blocks: Vec<Block>,
    /// The poses of the blocks' bodies, and the place there of each one that moves, with its mover.
    poses: Vec<Pose>,
    posed: Vec<(usize, u32)>,
    /// The movers that have a hinge, and the row and lever of each.
    hinged: Vec<u32>,
    levers: Vec<(u32, i32)>,
    /// The joints that can break, in key order.
    breakable: Vec<u32>,
    // Buffers.
    order: Vec<(u64, u32)>,
    /// By the solver's row: the colours that a body's joints hold, and its place among the poses.
    uses: Vec<(u64, Option<usize>)>,
    coloured: Vec<(u32, Hinge)>,
    /// The colour, key and slot of each joint that is no hinge.
    others: Vec<(u32, u64, u32)>,
}

/// Runs a method of [`Hinges`] on every batch.
macro_rules! each_hinge {
    ($plan:ident, $backend:expr, $method:ident($($argument:expr),*)) => {
        if !$plan.hinges.is_empty() {
            with_lanes!($backend, lanes => for batch in &mut $plan.hinges {
                each_window!(lanes, batch.len, at => batch.$method(at, $($argument),*));
            });
        }
    };
}

impl Plan {
    pub fn warm_start(&mut self, backend: Backend, bodies: &mut Bodies) {
        let velocities = &mut bodies.velocity[..];
        each_hinge!(self, backend, warm_start(velocities));
        self.blocks.iter_mut().for_each(|block| block.warm_start(velocities));
    }

    pub fn push(&mut self, backend: Backend, bodies: &mut Bodies, units: &Units) {
        let velocities = &mut bodies.velocity[..];
        each_hinge!(self, backend, push(velocities, units));
        self.blocks.iter_mut().for_each(|block| block.push(velocities));
    }

    /// Follows the bodies after they have moved.
    pub fn follow(&mut self, space: &Space, bodies: &mut Bodies) {
        for &(place, mover) in &self.posed {
            let mover = &space.movers[mover];
            self.poses[place] = mover.pose_after(bodies.travel[mover.row as usize], &space.units);
        }
        space.mend_motion(&self.blocks, &mut self.poses, bodies);
        let substep = space.units.substep.raw() >> 2;
        for &(row, lever) in &self.levers {
            let moved = &mut bodies.moved[row as usize];
            moved[3] = limit(round(i64::from(moved[2]) * substep, (16 + lever) as u32), 1 << 30);
        }
        let (moved, unconstrained) = (&bodies.moved[..], &mut bodies.unconstrained[..]);
        each_hinge!(self, space.backend, follow(moved, unconstrained));
    }

    pub fn relax(&mut self, backend: Backend, bodies: &mut Bodies) {
        let velocities = &mut bodies.velocity[..];
        each_hinge!(self, backend, relax(velocities));
        self.blocks.iter_mut().for_each(|block| block.relax(&self.poses, bodies));
    }

    fn rebuild(&mut self, space: &Space, rows: usize) {
        let states = &space.joint_states;
        self.clear();
        self.order
            .extend(states.active().iter().map(|state| (states[state].key, states[state].joint)));
        self.order.sort_unstable();
        self.uses.resize(if self.order.is_empty() { 0 } else { rows }, (0, None));
        for index in 0..self.order.len() {
            let slot = self.order[index].1;
            let joint = &space.joints[slot];
            let colour = self.take_colour(space, states[joint.state].movers);
            match Hinge::new(space, joint).filter(|_| colour < u64::BITS) {
                Some(hinge) => self.coloured.push((colour, hinge)),
                None => self.others.push((colour, joint.key, slot)),
            }
            self.breakable.extend(joint.properties.break_force.map(|_| slot));
        }
        self.others.sort_unstable();
        for index in 0..self.others.len() {
            let joint = &space.joints[self.others[index].2];
            let poses = joint.bodies.map(|body| self.pose_of(space, body));
            self.blocks.push(Block::new(space, joint, poses));
        }
        self.hinged.extend(
            self.coloured
                .iter()
                .flat_map(|(_, hinge)| hinge.movers)
                .filter(|&mover| mover != GROUND),
        );
        self.hinged.sort_unstable();
        self.hinged.dedup();
        self.coloured.sort_unstable_by_key(|&(colour, hinge)| (colour, hinge.movers));
        for batch in
            self.coloured.chunk_by(|a, b| a.0 == b.0).flat_map(|colour| colour.chunks(BATCH))
        {
            self.hinges.push(Hinges::new(space, batch.iter().map(|&(_, hinge)| hinge)));
        }
    }

    fn clear(&mut self) {
        self.hinges.clear();
        self.blocks.clear();
        self.poses.clear();
        self.posed.clear();
        self.hinged.clear();
        self.breakable.clear();
        self.order.clear();
        self.uses.clear();
        self.coloured.clear();
        self.others.clear();
    }

    /// The first colour that a joint's dynamic bodies have free, or 64 if none is.
    fn take_colour(&mut self, space: &Space, movers: [u32; 2]) -> u32 {
        let rows = movers
            .iter()
            .map(|&mover| &space.movers[mover])
            .filter(|mover| mover.is_dynamic())
            .map(|mover| mover.row as usize);
        let colour = rows.clone().fold(0, |taken, row| taken | self.uses[row].0).trailing_ones();
        rows.for_each(|row| self.uses[row].0 |= 1_u64.unbounded_shl(colour));
        colour
    }

    /// A body's place among the poses. Blocks share that of a body that is awake.
    fn pose_of(&mut self, space: &Space, body: u32) -> usize {
        let mover = space.bodies[body].mover;
        let row = space.movers[mover].row as usize;
        if let (1.., Some(place)) = (row, self.uses[row].1) {
            return place;
        }
        let place = self.poses.len();
        self.poses.push(space.pose(body));
        self.uses[row].1 = Some(place);
        if mover != GROUND {
            self.posed.push((place, mover));
        }
        place
    }
}

impl Space {
    pub(crate) fn prepare_joints(&mut self, plan: &mut Plan, bodies: &Bodies) {
        if !core::mem::replace(&mut self.local.plan_is_current, true) {
            plan.rebuild(self, bodies.len());
        }
        plan.levers.clear();
        plan.levers.extend(
            plan.hinged
                .iter()
                .map(|&mover| (self.movers[mover].row, self.movers[mover].inertia.lever)),
        );
        plan.hinges.iter_mut().enumerate().for_each(|(index, batch)| batch.prepare(self, index));
        plan.posed.iter().for_each(|&(place, mover)| plan.poses[place] = self.movers[mover].pose());
        plan.blocks.iter_mut().for_each(|block| block.prepare(self, &plan.poses));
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
