//! Moves the awake bodies out of the solver at the end of a tick.

use super::axes::Axes;
use super::{Motion, Mover, Pose};
use crate::lanes::{Lanes, Quad, Simd, with_lanes};
use crate::limits::WORLD_EDGE;
use crate::long::{Long, limit, raw};
use crate::narrow_phase::Step;
use crate::solve::Scratch;
use crate::units::Units;
use crate::{BodyId, Event, Space};
use fixmunk_math::{Angle, Fx, Rot, Vec2, Wide, WideVec2};

/// The bodies that land together.
const FEW: usize = 32;

impl Mover {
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
