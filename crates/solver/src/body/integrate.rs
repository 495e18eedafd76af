//! Moves the awake bodies into the solver at the start of a tick, and out of it at the end.

use super::axes::{Axes, Pull};
use super::{Motion, Mover, Pose, Stance, Velocity};
use crate::broad_phase::TICKS_BETWEEN_TURNS;
use crate::lanes::{Lanes, PLAIN, Quad, Simd, with_lanes};
use crate::limits::WORLD_EDGE;
use crate::long::{Long, limit, raw};
use crate::narrow_phase::Step;
use crate::solve::Scratch;
use crate::store::Cursor;
use crate::units::Units;
use crate::{BodyId, Event, Space};
use fixmunk_math::{Angle, Fx, Rot, Vec2, Wide, WideVec2};

/// The bodies that land together.
const FEW: usize = 32;

impl Mover {
    /// What pulls it, when a torque or a rule has a part in that.
    #[inline(never)]
    fn unusual_pull(&self, steered: Option<Velocity>, units: &Units) -> Pull<[i32; 3]> {
        let acceleration = match steered {
            None => self.acceleration(),
            Some(target) => {
                let (target, now) = (target.quad(), self.velocity().quad());
                let tick_rate = units.rate.value / units.substeps;
                core::array::from_fn(|i| (i64::from(target[i]) - i64::from(now[i])) * tick_rate)
            }
        };
        Pull::new(acceleration, &self.inertia, units)
    }

    /// Predicts its step, and returns its velocity, push and limit for the solver. A velocity that
    /// a rule has `steered` it to replaces the usual one.
    #[inline(always)]
    fn launch(&mut self, simd: impl Simd, steered: Option<Velocity>, units: &Units) -> [Quad; 3] {
        let pull = if steered.is_some() || self.motion.torque != Wide::ZERO {
            self.unusual_pull(steered, units).load(simd)
        } else if self.is_forced() {
            Pull::new(self.linear_acceleration(), &self.inertia, units).load(simd)
        } else {
            self.drive.falling.load(simd)
        };
        let speed = if steered.is_none() { self.damped() } else { self.velocity() };
        let axes = Axes::new(simd, &self.inertia, units);
        let [speed, step] = axes.launch(speed.quad(), &pull, units);
        self.set_velocity(speed.quad());
        self.predict(simd, Step::from_quad(step.quad()));
        let push = axes.push(&pull, &mut self.motion.push_rest, units);
        [axes.in_kernel(speed).quad(), push.quad(), axes.most().quad()]
    }

    /// Where it is once its substeps' velocities, in kernel units, have summed to `travel`.
    #[inline(always)]
    pub fn pose_after(&self, simd: impl Simd, travel: Quad, units: &Units) -> Pose {
        let step =
            Axes::new(simd, &self.inertia, units).step(travel, self.motion.travel_rest, units);
        let Step { shift, turn } = Step::from_quad(step.quad());
        let angle = self.motion.angle + Angle::from(turn);
        let rot = if turn == Fx::ZERO { self.rot } else { Rot::from_angle(angle) };
        Pose { centre: self.motion.position + shift, angle, rot }
    }

    /// Takes its velocity and travel from the solver, and returns the step that it has made.
    #[inline(always)]
    fn unload(&mut self, simd: impl Simd, solved: [Quad; 2], units: &Units) -> Quad {
        let free = !self.is_dynamic() | (self.colours == 0) & !self.jointed;
        let (axes, before) =
            (Axes::new(simd, &self.inertia, units), (self.velocity().quad(), free));
        let [speed, step] = axes.land(before, solved, &mut self.motion.travel_rest, units);
        self.set_velocity(speed.quad());
        (self.motion.force, self.motion.torque) = (WideVec2::ZERO, Wide::ZERO);
        step.quad()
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
        with_lanes!(self.backend, lanes => self.launch_all(lanes.simd(), scratch));
    }

    /// Gives a row to a body that has woken in this tick.
    pub(crate) fn enlist(&mut self, slot: u32, steered: Option<Velocity>, scratch: &mut Scratch) {
        let mover = &mut self.movers[slot];
        self.rows_changed = true;
        mover.row = scratch.bodies.add(slot, mover.launch(PLAIN, steered, &self.units));
    }

    /// Moves each awake body as the solver found, and brings its shapes along.
    #[inline(never)]
    pub(crate) fn finish_motion(&mut self, scratch: &mut Scratch) {
        let first_event = self.events.len();
        with_lanes!(self.backend, lanes => self.land_all(lanes.simd(), scratch));
        self.events[first_event..].sort_unstable_by_key(Event::order);
        while let Some(slot) = scratch.displaced.pop() {
            self.outdate_contacts(self.movers[slot].body);
        }
    }

    #[inline(always)]
    fn launch_all(&mut self, simd: impl Simd, scratch: &mut Scratch) {
        let units = self.units;
        let (mut awake, mut steered) = (Cursor::default(), &scratch.steered[..]);
        for (row, place, [velocity, push, limit, ahead]) in
            scratch.bodies.refill(self.movers.active().len())
        {
            let Some(slot) = awake.next(self.movers.active()) else { break };
            let rule = steered
                .first()
                .filter(|rule| rule.0 == slot)
                .and_then(|_| steered.split_off_first());
            let mover = &mut self.movers[slot];
            [*velocity, *push, *limit] = mover.launch(simd, rule.map(|rule| rule.1), &units);
            let Stance([x, y, angle]) = mover.ahead;
            self.rows_changed |= mover.row != row;
            (mover.row, *place, *ahead) = (row, slot, [x, y, angle, 0]);
            let turn =
                self.tick.wrapping_add((slot / 16).into()).is_multiple_of(TICKS_BETWEEN_TURNS);
            self.broad_phase.sweep(simd, mover, turn, &self.units);
            if mover.is_driving() && mover.jointed {
                let body = mover.body;
                scratch.to_wake.extend(self.jointed_movers(body));
            }
        }
    }

    /// Each stage is one long chain of dependent instructions, so it runs over a few bodies before
    /// the next does. A core then works on several bodies at once, and they stay in its cache.
    #[inline(always)]
    fn land_all(&mut self, simd: impl Simd, scratch: &mut Scratch) {
        let mut steps = [[0; 4]; FEW];
        for (slots, velocities, travels) in scratch.bodies.results(FEW) {
            for (((&slot, &velocity), &travel), step) in
                slots.iter().zip(velocities).zip(travels).zip(&mut steps)
            {
                *step = self.movers[slot].unload(simd, [velocity, travel], &self.units);
            }
            for (&slot, step) in slots.iter().zip(&steps) {
                let caught = self.catch(slot, Step::from_quad(*step), &mut scratch.crossings);
                let mover = &mut self.movers[slot];
                let at_edge = mover.advance(caught.unwrap_or(Step::from_quad(*step)));
                if !core::mem::replace(&mut mover.motion.at_edge, at_edge) && at_edge {
                    let body = BodyId(self.bodies.handle(mover.body));
                    self.events.push(Event::ReachedEdge { body, key: mover.key });
                }
                if let Some(sleep_ticks) = self.units.sleep_ticks {
                    scratch.drowsy |= mover.count_idle_time(sleep_ticks, &self.units);
                }
                if caught.is_some() | at_edge {
                    scratch.displaced.push(slot);
                }
            }
            for (&slot, step) in slots.iter().zip(&steps) {
                let mover = &self.movers[slot];
                if (*step != [0; 4]) | mover.motion.at_edge {
                    self.broad_phase.follow(simd, (mover, step), &self.shapes, &self.units);
                }
            }
        }
    }
}
