//! The order in which the awake joints are solved.
//!
//! It follows from their keys alone, so it is no part of the state. In key order, each takes the
//! first colour that its bodies have free. Hinges go first, colour by colour, then rods, and then
//! the other joints. Those of one colour do not wait for each other, so a core works on several at once.

use super::JointRecord;
use super::anchors::Tie;
use super::block::Block;
use super::hinge::Hinges;
use super::rod::{Rods, Span};
use crate::body::{GROUND, Pose};
use crate::lanes::{BATCH, Backend, Lanes, each_window, with_lanes};
use crate::solve::{Bodies, Scratch};
use crate::units::Units;
use crate::{Event, Joint, Space};
use alloc::vec::Vec;
use fixmunk_math::Fx;

/// See the module's description. It is kept until the set of awake joints changes.
#[derive(Default)]
pub(crate) struct Plan {
    hinges: Vec<Hinges>,
    rods: Vec<Rods>,
    blocks: Vec<Block>,
    /// The poses of the blocks' bodies, and the place there of each one that moves, with its mover.
    poses: Vec<Pose>,
    posed: Vec<(usize, u32)>,
    /// The joints that can break, in key order.
    breakable: Vec<u32>,
    // Buffers.
    order: Vec<(u64, u32)>,
    /// By the solver's row: the colours that a body's joints hold, and its place among the poses.
    uses: Vec<(u64, Option<usize>)>,
    /// The colour and ends of each joint that runs in lanes, and its span if it is a rod.
    tied: Vec<(u32, Tie, Option<Span>)>,
    /// The colour, key and slot of each other joint.
    others: Vec<(u32, u64, u32)>,
}

/// Runs a method of [`Hinges`] and [`Rods`] on every batch.
macro_rules! each_batch {
    ($plan:ident, $backend:expr, $method:ident $arguments:tt) => {
        each_batch!(@ $plan.hinges, $backend, $method $arguments);
        each_batch!(@ $plan.rods, $backend, $method $arguments);
    };
    (@ $batches:expr, $backend:expr, $method:ident($($argument:expr),*)) => {
        if !$batches.is_empty() {
            with_lanes!($backend, lanes => for batch in &mut $batches {
                each_window!(lanes, batch.anchors.len, at => batch.$method(at, $($argument),*));
            });
        }
    };
}

impl Plan {
    pub fn warm_start(&mut self, backend: Backend, bodies: &mut Bodies) {
        let velocities = &mut bodies.velocity[..];
        each_batch!(self, backend, warm_start(velocities));
        self.blocks.iter_mut().for_each(|block| block.warm_start(velocities));
    }

    pub fn push(&mut self, backend: Backend, bodies: &mut Bodies, units: &Units) {
        let velocities = &mut bodies.velocity[..];
        each_batch!(self, backend, push(velocities, units));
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
        let Bodies { moved, unconstrained, velocity, .. } = bodies;
        let (moved, unconstrained, velocities) =
            (&moved[..], &mut unconstrained[..], &mut velocity[..]);
        each_batch!(self, space.backend, follow(moved, unconstrained));
        each_batch!(self, space.backend, relax(velocities));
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
            match space.in_lanes(joint).filter(|_| colour < u64::BITS) {
                Some((tie, span)) => self.tied.push((colour, tie, span)),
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
        self.fill_batches(space);
    }

    fn fill_batches(&mut self, space: &Space) {
        let group = |&(colour, _, span): &(u32, Tie, Option<Span>)| (span.is_some(), colour);
        self.tied.sort_unstable_by_key(|joint| (group(joint), joint.1.movers));
        let groups = self.tied.chunk_by(|a, b| group(a) == group(b));
        for (lane, &(_, tie, span)) in groups.flat_map(|group| (0..BATCH).cycle().zip(group)) {
            match span {
                None => open(&mut self.hinges, lane).add(space, tie),
                Some(span) => open(&mut self.rods, lane).add(space, tie, span),
            }
        }
    }

    fn clear(&mut self) {
        self.hinges.clear();
        self.blocks.clear();
        self.poses.clear();
        self.posed.clear();
        self.rods.clear();
        self.breakable.clear();
        self.order.clear();
        self.uses.clear();
        self.tied.clear();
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

/// The batch that `lane` goes into: a new one for the first.
fn open<T: Default>(batches: &mut Vec<T>, lane: usize) -> &mut T {
    let index = batches.len() - usize::from(lane > 0);
    batches.resize_with(index + 1, T::default);
    &mut batches[index]
}

impl Space {
    pub(crate) fn prepare_joints(&mut self, plan: &mut Plan, bodies: &Bodies) {
        if !core::mem::replace(&mut self.local.plan_is_current, true) {
            plan.rebuild(self, bodies.len());
        }
        plan.hinges.iter_mut().enumerate().for_each(|(index, batch)| batch.prepare(self, index));
        plan.rods.iter_mut().enumerate().for_each(|(index, batch)| batch.prepare(self, index));
        plan.posed.iter().for_each(|&(place, mover)| plan.poses[place] = self.movers[mover].pose());
        plan.blocks.iter_mut().for_each(|block| block.prepare(self, &plan.poses));
    }

    pub(crate) fn store_joints(&mut self, plan: &Plan) {
        plan.hinges.iter().for_each(|batch| batch.store(self));
        plan.rods.iter().for_each(|batch| batch.store(self));
        plan.blocks.iter().for_each(|block| self.joint_states[block.state].strain = block.strain);
    }

    /// A joint's ends, and its span unless it is a hinge, if it can run in lanes.
    fn in_lanes(&self, joint: &JointRecord) -> Option<(Tie, Option<Span>)> {
        let span = match joint.properties.kind.law().span()? {
            [_, max] if max == Fx::ZERO => None,
            lengths => Some(Span::new(lengths, &self.units)?),
        };
        Some((Tie::new(self, joint)?, span))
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
