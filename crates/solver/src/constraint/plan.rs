//! The order in which the awake joints are solved.
//!
//! It follows from their keys alone, so it is no part of the state. In key order, each takes the
//! first colour that its bodies have free. The joints in lanes go first, form by form and colour by
//! colour, and then the others. Those of one colour do not wait for each other, so a core works on
//! several at once.

use super::block::Block;
use super::laned::{Group, Kernels, Laned};
use crate::body::{GROUND, Pose};
use crate::lanes::{Backend, Lanes, with_lanes};
use crate::solve::{Bodies, Scratch};
use crate::units::Units;
use crate::{Event, Joint, Space};
use alloc::vec::Vec;

/// See the module's description. It is kept until an awake joint or its body is changed, the set of
/// awake joints does, or a joint's stretch takes it into or out of the lanes.
#[derive(Default)]
pub(crate) struct Plan {
    kernels: Kernels,
    blocks: Vec<Block>,
    /// The poses of the blocks' bodies, and the place there of each one that moves, with its mover.
    poses: Vec<Pose>,
    posed: Vec<(usize, u32)>,
    /// The joints that can break, in key order.
    breakable: Vec<u32>,
    /// The joints that fit the lanes, and for those that may be stretched too far, whether each is there now.
    laned: Vec<Laned>,
    watched: Vec<(usize, bool)>,
    // Buffers.
    order: Vec<(u64, u32)>,
    /// By the solver's row: the colours that a body's joints hold, and its place among the poses.
    uses: Vec<(u64, Option<usize>)>,
    in_lanes: Vec<Placing>,
    /// The colour, key and slot of each other joint.
    others: Vec<(u32, u64, u32)>,
}

/// A joint that runs in lanes, in the order of solving.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Placing {
    group: Group,
    colour: u32,
    /// Neighbouring lanes then read neighbouring memory.
    movers: [u32; 2],
    /// Its place in `laned`.
    place: usize,
}

impl Plan {
    pub fn warm_start(&mut self, backend: Backend, bodies: &mut Bodies) {
        let velocities = &mut bodies.velocity[..];
        self.kernels.warm_start(backend, velocities);
        self.blocks.iter_mut().for_each(|block| block.warm_start(velocities));
    }

    pub fn push(&mut self, backend: Backend, bodies: &mut Bodies, units: &Units) {
        let velocities = &mut bodies.velocity[..];
        self.kernels.push(backend, velocities, units);
        self.blocks.iter_mut().for_each(|block| block.push(velocities));
    }

    /// Follows the bodies after they have moved, and takes back the speed that pushing gave.
    pub fn relax(&mut self, space: &Space, bodies: &mut Bodies) {
        if !self.blocks.is_empty() {
            with_lanes!(space.backend, lanes => for &(place, mover) in &self.posed {
                let mover = &space.movers[mover];
                let travel = bodies.travel[mover.row as usize];
                self.poses[place] = mover.pose_after(lanes.simd(), travel, &space.units);
            });
            space.mend_motion(&self.blocks, &mut self.poses, bodies);
        }
        self.kernels.relax(space.backend, bodies);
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
            let laned = Laned::new(space, joint).filter(|_| colour < u64::BITS);
            if !laned.is_some_and(|laned| self.takes(space, laned, colour)) {
                self.others.push((colour, joint.key, slot));
            }
            self.breakable.extend(joint.properties.break_force.map(|_| slot));
        }
        self.others.sort_unstable();
        for index in 0..self.others.len() {
            let joint = &space.joints[self.others[index].2];
            let poses = joint.bodies.map(|body| self.pose_of(space, body));
            self.blocks.push(Block::new(space, joint, poses));
        }
        self.in_lanes.sort_unstable();
        for group in self.in_lanes.chunk_by(|a, b| (a.group, a.colour) == (b.group, b.colour)) {
            self.kernels.extend(space, group.iter().map(|joint| &self.laned[joint.place]));
        }
    }

    /// Notes a joint that fits the lanes, and says whether it is to run in them.
    fn takes(&mut self, space: &Space, laned: Laned, colour: u32) -> bool {
        let (place, is_within_reach) = (self.laned.len(), laned.is_within_reach(space));
        self.laned.push(laned);
        self.watched.extend(is_within_reach.map(|is_within| (place, is_within)));
        let is_taken = is_within_reach.unwrap_or(true);
        self.in_lanes.extend(is_taken.then(|| Placing {
            group: laned.group(),
            colour,
            movers: laned.movers(),
            place,
        }));
        is_taken
    }

    /// Whether each watched joint is still where its stretch calls for.
    fn suits_stretches(&self, space: &Space) -> bool {
        self.watched
            .iter()
            .all(|&(place, was)| self.laned[place].is_within_reach(space) == Some(was))
    }

    fn clear(&mut self) {
        self.kernels.clear();
        self.laned.clear();
        self.watched.clear();
        self.blocks.clear();
        self.poses.clear();
        self.posed.clear();
        self.breakable.clear();
        self.order.clear();
        self.uses.clear();
        self.in_lanes.clear();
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
        if !core::mem::replace(&mut self.local.plan_is_current, true) || !plan.suits_stretches(self)
        {
            plan.rebuild(self, bodies.len());
        }
        plan.kernels.prepare(self);
        if plan.kernels.may_be_overstretched() {
            plan.rebuild(self, bodies.len());
            plan.kernels.prepare(self);
        }
        plan.posed.iter().for_each(|&(place, mover)| plan.poses[place] = self.movers[mover].pose());
        plan.blocks.iter_mut().for_each(|block| block.prepare(self, &plan.poses));
    }

    pub(crate) fn store_joints(&mut self, plan: &Plan) {
        plan.kernels.store(self);
        plan.blocks.iter().for_each(|block| self.joint_states[block.state].strain = block.strain);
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
