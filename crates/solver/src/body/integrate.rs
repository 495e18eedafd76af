//! Moves the awake bodies into the solver at the start of a tick, and out of it at the end.

use super::axis::{Axis, Pull};
use super::{Motion, Mover, Pose, Velocity};
use crate::lanes::Quad;
use crate::limits::WORLD_EDGE;
use crate::long::{Long, limit, raw};
use crate::macros::both;
use crate::narrow_phase::Step;
use crate::solve::Scratch;
use crate::store::Cursor;
use crate::units::Units;
use crate::{BodyId, Event, Space};
use fixmunk_math::{Angle, Fx, Rot, Vec2, Wide, WideVec2};

impl Mover {
    #[inline(always)]
    fn axes(&self, shift: i32, units: &Units) -> [Axis; 3] {
        [Axis::linear(shift, units), Axis::linear(shift, units), Axis::angular(&self.inertia)]
    }

    #[inline(never)]
    fn pulls(&self, acceleration: [i64; 3], units: &Units) -> [Pull; 3] {
        let axes = self.axes(units.shift, units);
        core::array::from_fn(|i| axes[i].pull(acceleration[i], units))
    }

    /// Predicts its step, and returns its velocity, push and limit for the solver. A velocity that
    /// a rule has `steered` it to replaces the usual one.
    #[inline(always)]
    fn launch(&mut self, steered: Option<Velocity>, shift: i32, units: &Units) -> [Quad; 3] {
        let (speed, pulls) = match steered.map(Velocity::raw) {
            None if self.is_forced() => (self.damped(), self.pulls(self.acceleration(), units)),
            None => {
                (self.damped(), [self.drive.falling[0], self.drive.falling[1], Pull::default()])
            }
            Some(target) => {
                let (now, tick_rate) = (self.velocity().raw(), units.rate.value / units.substeps);
                (now, self.pulls(core::array::from_fn(|i| (target[i] - now[i]) * tick_rate), units))
            }
        };
        let [along, _, about] = self.axes(shift, units);
        let [x, y] = both!(i => along.launch(speed[i], pulls[i], units));
        let turn = about.launch(speed[2], pulls[2], units);
        (self.motion.velocity, self.motion.spin) = (Vec2::new(x[0], y[0]), turn[0]);
        self.predict(Step { shift: Vec2::new(x[1], y[1]), turn: turn[1] });
        let [rest_x, rest_y, rest_spin] = &mut self.motion.push_rest;
        [
            [along.in_kernel(x[0]), along.in_kernel(y[0]), about.in_kernel(turn[0]), 0],
            [
                pulls[0].push(rest_x, units),
                pulls[1].push(rest_y, units),
                pulls[2].push(rest_spin, units),
                0,
            ],
            [along.most(), along.most(), about.most(), 0],
        ]
    }

    /// Where it is once its substeps' velocities, in kernel units, have summed to `travel`.
    #[inline]
    pub fn pose_after(&self, travel: Quad, units: &Units) -> Pose {
        let axes = self.axes(units.shift, units);
        let step = |i: usize| axes[i].step(travel[i], self.motion.travel_rest[i], units);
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
        match self.units.shift {
            0 => self.launch_all(0, scratch),
            shift => self.launch_all(shift, scratch),
        }
    }

    /// Gives a row to a body that has woken in this tick.
    pub(crate) fn enlist(&mut self, slot: u32, steered: Option<Velocity>, scratch: &mut Scratch) {
        let mover = &mut self.movers[slot];
        mover.row = scratch.bodies.add(slot, mover.launch(steered, self.units.shift, &self.units));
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
        let (mut awake, mut steered) = (Cursor::default(), &scratch.steered[..]);
        for (row, place, [velocity, push, limit]) in
            scratch.bodies.refill(self.movers.active().len())
        {
            let Some(slot) = awake.next(self.movers.active()) else { break };
            let rule = steered
                .first()
                .filter(|rule| rule.0 == slot)
                .and_then(|_| steered.split_off_first());
            let mover = &mut self.movers[slot];
            [*velocity, *push, *limit] = mover.launch(rule.map(|rule| rule.1), shift, &self.units);
            (mover.row, *place) = (row, slot);
            self.broad_phase.sweep(mover, &self.units);
            if mover.is_driving() && mover.jointed {
                let body = mover.body;
                scratch.to_wake.extend(self.jointed_movers(body));
            }
        }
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
