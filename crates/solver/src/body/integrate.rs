//! Moves the awake bodies into the solver at the start of a tick, and out of it at the end.
//!
//! A body has three axes: x, y and its angle. Each goes the same way, at its own scale.

use super::{Motion, Mover, Pose, Velocity};
use crate::lanes::Quad;
use crate::limits::WORLD_EDGE;
use crate::long::{Long, limit, raw, scale};
use crate::narrow_phase::Step;
use crate::solve::Scratch;
use crate::store::Cursor;
use crate::units::Units;
use crate::{BodyId, Event, Space};
use fixmunk_math::{Angle, Fx, Rot, Vec2, Wide, WideVec2};

/// One axis of a body.
#[derive(Clone, Copy)]
struct Axis {
    /// Times 2 to this power, a speed is in kernel units.
    power: i32,
    max_speed: i32,
}

/// An axis at the start of a tick.
struct Launch {
    speed: i32,
    /// How far it will go if nothing touches it.
    step: i32,
    /// The rest are in kernel units: its speed, what each substep adds, and the most that it may be.
    velocity: i32,
    push: i32,
    most: i32,
}

impl Axis {
    #[inline(always)]
    fn launch(self, speed: i64, acceleration: i64, rest: &mut i16, units: &Units) -> Launch {
        let speed = limit(speed, self.max_speed);
        let (mut mean, mut push) = (speed, 0);
        if acceleration != 0 {
            let bound = 2 * i64::from(self.max_speed) * units.rate.value;
            push = units.rate.carry(scale(acceleration.min(bound).max(-bound), self.power), rest);
            mean = limit(
                i64::from(speed) + ((scale(push, -self.power) * (units.substeps + 1)) >> 1),
                self.max_speed,
            );
        }
        let step = scale(i64::from(mean) * units.tick, -24) as i32;
        let [velocity, most] =
            [speed, self.max_speed].map(|value| scale(value.into(), self.power) as i32);
        Launch { speed, step, velocity, push: push as i32, most }
    }

    /// Its speed and its step at the end of the tick. A `free` body keeps the low bits of its
    /// speed, `before`, that kernel units drop.
    #[inline(always)]
    fn land(
        self,
        before: Fx,
        free: bool,
        [velocity, travel]: [i32; 2],
        rest: &mut i16,
        units: &Units,
    ) -> [Fx; 2] {
        let (mut speed, mut travel) =
            (scale(velocity.into(), -self.power), scale(travel.into(), -self.power));
        let dropped = (-self.power).max(0);
        let fine = (raw(before) - (scale(raw(before), -dropped) << dropped)) * i64::from(free);
        (speed, travel) = (speed + fine, travel + fine * units.substeps);
        [
            Fx::from_raw(limit(speed, self.max_speed)),
            Fx::from_raw(units.rate.carry(travel, rest) as i32),
        ]
    }
}

impl Mover {
    /// `shift` is that of `units`. It is passed apart so that it can be a constant.
    #[inline(always)]
    fn axes(&self, shift: i32, units: &Units) -> [Axis; 3] {
        let linear = Axis { power: -shift, max_speed: units.max_speed };
        [linear, linear, Axis { power: self.inertia.lever, max_speed: self.inertia.max_spin.raw() }]
    }

    /// Where it is once its substeps' velocities, in kernel units, have summed to `travel`.
    #[inline]
    pub fn pose_after(&self, travel: Quad, units: &Units) -> Pose {
        let axes = self.axes(units.shift, units);
        let step = |i: usize| {
            units
                .rate
                .carry(scale(travel[i].into(), -axes[i].power), &mut { self.motion.travel_rest[i] })
        };
        let (shift, turn) = (Long { x: step(0), y: step(1) }, step(2));
        let angle = self.motion.angle + Angle::from_raw(turn);
        let rot = if turn == 0 { self.rot } else { Rot::from_angle(angle) };
        Pose { centre: (Long::from(self.motion.position) + shift).to_vec2(), angle, rot }
    }

    /// Takes its velocity from the solver, and returns the step that it has made.
    #[inline(always)]
    fn unload(&mut self, velocity: &Quad, travel: &Quad, shift: i32, units: &Units) -> Step {
        let free = !self.is_dynamic() | (self.colours == 0) & !self.jointed;
        let ([along_x, along_y, about], motion) = (self.axes(shift, units), &mut self.motion);
        let [rest_x, rest_y, rest_angle] = &mut motion.travel_rest;
        let x = along_x.land(motion.velocity.x, free, [velocity[0], travel[0]], rest_x, units);
        let y = along_y.land(motion.velocity.y, free, [velocity[1], travel[1]], rest_y, units);
        let turn = about.land(motion.spin, free, [velocity[2], travel[2]], rest_angle, units);
        (motion.velocity, motion.spin) = (Vec2::new(x[0], y[0]), turn[0]);
        (motion.force, motion.torque) = (WideVec2::ZERO, Wide::ZERO);
        Step { shift: Vec2::new(x[1], y[1]), turn: turn[1] }
    }

    /// Takes a step, and says whether it has ended at the world's edge.
    #[inline(always)]
    fn advance(&mut self, step: Step) -> bool {
        if step.turn != Fx::ZERO {
            self.motion.angle += Angle::from(step.turn);
            self.rot = Rot::from_angle(self.motion.angle);
        }
        let Motion { position, velocity, .. } = &mut self.motion;
        let end = Long::from(*position) + step.shift.into();
        let at_edge = end.span() >= raw(WORLD_EDGE);
        *position = Vec2::new(Fx::from_raw(end.x as i32), Fx::from_raw(end.y as i32));
        if at_edge {
            for (end, position, speed) in [
                (end.x, &mut position.x, &mut velocity.x),
                (end.y, &mut position.y, &mut velocity.y),
            ] {
                *position = Fx::from_raw(limit(end, WORLD_EDGE.raw()));
                *speed = if raw(*position) == end { *speed } else { Fx::ZERO };
            }
        }
        at_edge
    }

    /// Says whether it has been idle for `sleep_ticks`.
    #[inline(always)]
    fn count_idle_time(&mut self, sleep_ticks: u32, units: &Units) -> bool {
        let may_rest = self.drive.can_sleep && !self.is_driving();
        let Motion { velocity, spin, idle_ticks, .. } = &mut self.motion;
        let speed =
            Long::from(*velocity).span() + ((raw(*spin).abs() * raw(self.inertia.extent)) >> 16);
        *idle_ticks = if may_rest && speed <= units.idle_speed {
            (*idle_ticks + 1).min(sleep_ticks)
        } else {
            0
        };
        *idle_ticks == sleep_ticks
    }
}

impl Space {
    /// Gives each awake body a row in the solver, and predicts its step.
    #[inline(never)]
    pub(crate) fn begin_motion(&mut self, scratch: &mut Scratch) {
        scratch.bodies.clear();
        match self.units.shift {
            0 => self.launch_all(0, scratch),
            shift => self.launch_all(shift, scratch),
        }
    }

    /// Gives a row to a body that has woken in this tick.
    pub(crate) fn enlist(&mut self, slot: u32, steered: Option<Velocity>, scratch: &mut Scratch) {
        self.launch(slot, steered, self.units.shift, scratch);
    }

    /// Moves each awake body as the solver found, and brings its shapes along.
    #[inline(never)]
    pub(crate) fn finish_motion(&mut self, scratch: &mut Scratch) {
        let first_event = self.events.len();
        match self.units.shift {
            0 => self.land_all(0, scratch),
            shift => self.land_all(shift, scratch),
        }
        self.events[first_event..].sort_unstable_by_key(Event::order);
        while let Some(slot) = scratch.displaced.pop() {
            self.outdate_contacts(self.movers[slot].body);
        }
    }

    #[inline(always)]
    fn launch_all(&mut self, shift: i32, scratch: &mut Scratch) {
        let (mut awake, mut ruled) = (Cursor::default(), 0);
        while let Some(slot) = awake.next(self.movers.active()) {
            let steered = scratch
                .steered
                .get(ruled)
                .filter(|steered| steered.0 == slot)
                .map(|steered| steered.1);
            ruled += usize::from(steered.is_some());
            self.launch(slot, steered, shift, scratch);
            let mover = &self.movers[slot];
            self.broad_phase.sweep(mover, &self.units);
            if mover.is_driving() && mover.jointed {
                scratch.to_wake.extend(self.jointed_movers(mover.body));
            }
        }
    }

    /// A velocity that a rule has `steered` the body to replaces the usual one.
    #[inline(always)]
    fn launch(&mut self, slot: u32, steered: Option<Velocity>, shift: i32, scratch: &mut Scratch) {
        let (mover, units) = (&mut self.movers[slot], &self.units);
        let (speed, acceleration) = match steered.map(Velocity::raw) {
            None => (mover.damped(), mover.acceleration()),
            Some(target) => {
                let now = mover.velocity().raw();
                (
                    now,
                    core::array::from_fn(|i| {
                        (target[i] - now[i]) * i64::from(self.settings.tick_rate)
                    }),
                )
            }
        };
        let (axes, [rest_x, rest_y, rest_spin]) =
            (mover.axes(shift, units), &mut mover.motion.push_rest);
        let x = axes[0].launch(speed[0], acceleration[0], rest_x, units);
        let y = axes[1].launch(speed[1], acceleration[1], rest_y, units);
        let turn = axes[2].launch(speed[2], acceleration[2], rest_spin, units);
        let vector = |x, y| Vec2::new(Fx::from_raw(x), Fx::from_raw(y));
        (mover.motion.velocity, mover.motion.spin) =
            (vector(x.speed, y.speed), Fx::from_raw(turn.speed));
        mover.predict(Step { shift: vector(x.step, y.step), turn: Fx::from_raw(turn.step) });
        let velocity = [x.velocity, y.velocity, turn.velocity, 0];
        mover.row = scratch.bodies.add(
            slot,
            velocity,
            [x.push, y.push, turn.push, 0],
            [x.most, y.most, turn.most, 0],
        );
    }

    #[inline(always)]
    fn land_all(&mut self, shift: i32, scratch: &mut Scratch) {
        for (slot, velocity, travel) in scratch.bodies.results() {
            let mut step = self.movers[slot].unload(velocity, travel, shift, &self.units);
            let caught = self
                .catch(slot, step, &mut scratch.crossings)
                .inspect(|&short| step = short)
                .is_some();
            let mover = &mut self.movers[slot];
            let at_edge = mover.advance(step);
            if !core::mem::replace(&mut mover.motion.at_edge, at_edge) && at_edge {
                let body = BodyId(self.bodies.handle(mover.body));
                self.events.push(Event::ReachedEdge { body, key: mover.key });
            }
            if let Some(sleep_ticks) = self.units.sleep_ticks {
                scratch.drowsy |= mover.count_idle_time(sleep_ticks, &self.units);
            }
            if (step.shift.x.raw() | step.shift.y.raw() | step.turn.raw() != 0) | at_edge {
                self.broad_phase.follow(mover, step, &self.shapes, &self.units);
            }
            if caught | at_edge {
                scratch.displaced.push(slot);
            }
        }
    }
}
