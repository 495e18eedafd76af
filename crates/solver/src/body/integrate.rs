//! Moves the awake bodies into the solver at the start of a tick, and out of it at the end.

use super::{Motion, Mover, Pose};
use crate::lanes::Quad;
use crate::limits::WORLD_EDGE;
use crate::long::{Long, limit, raw, scale};
use crate::narrow_phase::Step;
use crate::solve::Scratch;
use crate::store::Cursor;
use crate::units::Units;
use crate::{BodyId, Event, Space};
use fixmunk_math::{Angle, Fx, Rot, Vec2, Wide, WideVec2};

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
    fn raw(self) -> [i64; 3] {
        [raw(self.linear.x), raw(self.linear.y), raw(self.spin)]
    }

    #[inline(always)]
    fn from_raw([x, y, spin]: [i64; 3]) -> Self {
        Self { linear: Long { x, y }.to_vec2(), spin: Fx::saturating_from_raw(spin) }
    }
}

impl Mover {
    #[inline(always)]
    pub fn velocity(&self) -> Velocity {
        Velocity { linear: self.motion.velocity, spin: self.motion.spin }
    }

    /// Sets its velocity, clamped to the limits.
    #[inline(always)]
    pub fn set_velocity(&mut self, velocity: Velocity, units: &Units) {
        let [x, y, spin] = velocity.raw();
        let linear = |part| Fx::from_raw(limit(part, units.max_speed));
        self.motion.velocity = Vec2::new(linear(x), linear(y));
        self.motion.spin = Fx::from_raw(limit(spin, self.inertia.max_spin.raw()));
    }

    /// The velocity with which it would end the tick if nothing touched it.
    pub fn usual_velocity(&self, tick_rate: u32) -> Velocity {
        let (start, acceleration) = (self.damped().raw(), self.acceleration());
        Velocity::from_raw(core::array::from_fn(|i| {
            start[i] + acceleration[i] / i64::from(tick_rate)
        }))
    }

    /// Its velocity after a tick's damping, which rounds towards zero so that it ends at rest.
    #[inline(always)]
    fn damped(&self) -> Velocity {
        if self.drive.loss == [0, 0] && self.drive.max_speed.is_none() {
            return self.velocity();
        }
        let [x, y, spin] = self.velocity().raw();
        let keep = |value: i64, loss: i32| value * i64::from((1 << 30) - loss) / (1 << 30);
        let [linear, angular] = self.drive.loss;
        let kept = Velocity::from_raw([keep(x, linear), keep(y, linear), keep(spin, angular)]);
        Velocity {
            linear: self.drive.max_speed.map_or(kept.linear, |max| kept.linear.clamp_length(max)),
            ..kept
        }
    }

    #[inline(always)]
    fn acceleration(&self) -> [i64; 3] {
        let Long { x, y } = self.drive.gravity.into();
        let Motion { force, torque, .. } = self.motion;
        if force == WideVec2::ZERO && torque == Wide::ZERO || !self.is_dynamic() {
            return [x, y, 0];
        }
        let (linear, angular) = (force / self.inertia.mass, self.inertia.spin_from(torque));
        let narrow = |value: Wide| scale(value.raw() >> 1, -15);
        [x + narrow(linear.x), y + narrow(linear.y), narrow(angular)]
    }

    /// The powers of two that take x, y and spin to kernel units.
    #[inline(always)]
    fn powers(&self, units: &Units) -> [i32; 3] {
        [-units.shift, -units.shift, self.inertia.lever]
    }

    /// Where it is once its substeps' velocities, in kernel units, have summed to `travel`.
    pub fn pose_after(&self, travel: Quad, units: &Units) -> Pose {
        let mut rests = self.motion.travel_rest;
        let powers = self.powers(units);
        let [x, y, turn] = core::array::from_fn(|i| {
            units.rate.carry(scale(travel[i].into(), -powers[i]), &mut rests[i])
        });
        let angle = self.motion.angle + Angle::from_raw(turn);
        let rot = if turn == 0 { self.rot } else { Rot::from_angle(angle) };
        Pose { centre: (Long::from(self.motion.position) + Long { x, y }).to_vec2(), angle, rot }
    }

    /// Takes its velocity from the solver, and returns the step that it has made.
    #[inline(always)]
    fn unload(&mut self, velocity: Quad, travel: Quad, units: &Units) -> Step {
        // A body that nothing holds keeps the low bits that kernel units drop.
        let free = !self.is_dynamic() || self.colours == 0 && !self.jointed;
        let (powers, before) = (self.powers(units), self.velocity().raw());
        let (mut after, mut step) = ([0; 3], [0; 3]);
        for i in 0..3 {
            let fine =
                if free { before[i] - scale(scale(before[i], powers[i]), -powers[i]) } else { 0 };
            after[i] = scale(velocity[i].into(), -powers[i]) + fine;
            let travel = scale(travel[i].into(), -powers[i]) + fine * units.substeps;
            step[i] = units.rate.carry(travel, &mut self.motion.travel_rest[i]);
        }
        self.set_velocity(Velocity::from_raw(after), units);
        (self.motion.force, self.motion.torque) = (WideVec2::ZERO, Wide::ZERO);
        let step = Velocity::from_raw(step);
        Step { shift: step.linear, turn: step.spin }
    }

    /// Takes a step, and says whether the world's edge cut it short.
    #[inline(always)]
    fn advance(&mut self, step: Step) -> bool {
        if step.turn != Fx::ZERO {
            self.motion.angle += Angle::from(step.turn);
            self.rot = Rot::from_angle(self.motion.angle);
        }
        let Motion { position, velocity, .. } = &mut self.motion;
        *position += step.shift;
        let mut stopped = false;
        for (position, speed) in
            [(&mut position.x, &mut velocity.x), (&mut position.y, &mut velocity.y)]
        {
            if position.abs() > WORLD_EDGE {
                (*position, *speed, stopped) = (position.signum() * WORLD_EDGE, Fx::ZERO, true);
            }
        }
        stopped
    }

    #[inline(always)]
    fn count_idle_time(&mut self, units: &Units) {
        let may_rest = self.drive.can_sleep && !self.is_driving();
        let Motion { velocity, spin, idle_ticks, .. } = &mut self.motion;
        let speed =
            Long::from(*velocity).span() + ((raw(*spin).abs() * raw(self.inertia.extent)) >> 16);
        let idle = may_rest && speed <= units.idle_speed;
        *idle_ticks = if idle { (*idle_ticks + 1).min(units.sleep_ticks.unwrap_or(0)) } else { 0 };
    }
}

impl Space {
    /// Gives each awake body a row in the solver, and predicts its step.
    pub(crate) fn begin_motion(&mut self, scratch: &mut Scratch) {
        scratch.bodies.clear();
        let mut awake = Cursor::default();
        while let Some(slot) = awake.next(self.movers.active()) {
            let steered = scratch.steered.binary_search_by_key(&slot, |&(slot, _)| slot).ok();
            self.enlist(slot, steered.map(|index| scratch.steered[index].1), scratch);
            let mover = &self.movers[slot];
            self.broad_phase.sweep(mover, &self.units);
            if mover.jointed && mover.is_driving() {
                scratch.to_wake.extend(self.jointed_movers(mover.body));
            }
        }
    }

    /// Gives one body a row. A velocity that a rule has `steered` it to replaces the usual one.
    #[inline(always)]
    pub(crate) fn enlist(&mut self, slot: u32, steered: Option<Velocity>, scratch: &mut Scratch) {
        let (mover, units) = (&mut self.movers[slot], &self.units);
        let acceleration = if let Some(target) = steered {
            let (now, target) = (mover.velocity().raw(), target.raw());
            core::array::from_fn(|i| (target[i] - now[i]) * i64::from(self.settings.tick_rate))
        } else {
            mover.set_velocity(mover.damped(), units);
            mover.acceleration()
        };
        let (powers, start) = (mover.powers(units), mover.velocity().raw());
        let limits = [units.max_speed, units.max_speed, mover.inertia.max_spin.raw()];
        let (mut velocity, mut push, mut most, mut step) = ([0; 4], [0; 4], [0; 4], [0; 3]);
        for i in 0..3 {
            velocity[i] = scale(start[i], powers[i]) as i32;
            most[i] = scale(limits[i].into(), powers[i]) as i32;
            let mut mean = start[i];
            if acceleration[i] != 0 {
                let bound = 2 * i64::from(limits[i]) * units.rate.value;
                let acceleration = scale(acceleration[i].clamp(-bound, bound), powers[i]);
                push[i] = units.rate.carry(acceleration, &mut mover.motion.push_rest[i]) as i32;
                mean = limit(
                    mean + scale(push[i].into(), -powers[i]) * (units.substeps + 1) / 2,
                    limits[i],
                )
                .into();
            }
            step[i] = scale(mean * units.tick, -24);
        }
        let step = Velocity::from_raw(step);
        mover.predict(Step { shift: step.linear, turn: step.spin });
        mover.row = scratch.bodies.add(slot, velocity, push, most);
    }

    /// Moves each awake body as the solver found, and brings its shapes along.
    pub(crate) fn finish_motion(&mut self, scratch: &mut Scratch) {
        let first_event = self.events.len();
        for (slot, velocity, travel) in scratch.bodies.results() {
            let mut step = self.movers[slot].unload(velocity, travel, &self.units);
            let caught = self.catch(slot, &mut step, &mut scratch.crossings);
            let mover = &mut self.movers[slot];
            let stopped = mover.advance(step);
            let at_edge = Long::from(mover.motion.position).span() >= raw(WORLD_EDGE);
            if !core::mem::replace(&mut mover.motion.at_edge, at_edge) && at_edge {
                let body = BodyId(self.bodies.handle(mover.body));
                self.events.push(Event::ReachedEdge { body, key: mover.key });
            }
            if self.units.sleep_ticks.is_some() {
                mover.count_idle_time(&self.units);
                scratch.drowsy |= Some(mover.motion.idle_ticks) == self.units.sleep_ticks;
            }
            if step != Step::default() || stopped {
                self.broad_phase.follow(mover, step, &self.shapes, &self.units);
            }
            if caught || stopped {
                scratch.displaced.push(slot);
            }
        }
        self.events[first_event..].sort_unstable_by_key(Event::order);
        while let Some(slot) = scratch.displaced.pop() {
            self.outdate_contacts(self.movers[slot].body);
        }
    }
}
