//! Moves the awake bodies into the solver at the start of a tick.

use super::axes::{Axes, Scale};
use super::pull::Pull;
use super::{Mover, Stance, Velocity};
use crate::Space;
use crate::broad_phase::TICKS_BETWEEN_TURNS;
use crate::lanes::{Four, Lanes, PLAIN, Quad, Simd, with_lanes};
use crate::narrow_phase::Step;
use crate::solve::Scratch;
use crate::store::Cursor;
use crate::units::Units;
use fixmunk_math::Wide;

impl Mover {
    /// What pulls it. This is the slow and general way, which allows for a torque or a rule.
    #[inline(never)]
    fn pull(&self, steered: Option<Velocity>, units: &Units) -> Pull<[i32; 3]> {
        let acceleration = match steered {
            None => self.acceleration(),
            Some(target) => {
                let (target, now) = (target.quad(), self.velocity().quad());
                let tick_rate = units.rate.value / units.substeps;
                core::array::from_fn(|i| (i64::from(target[i]) - i64::from(now[i])) * tick_rate)
            }
        };
        Pull::new(acceleration, Scale::all(&self.inertia, units), units)
    }

    /// Predicts its step, and returns its velocity, push and limit for the solver. A velocity that
    /// a rule has `steered` it to replaces the usual one.
    #[inline(always)]
    fn launch<S: Simd>(
        &mut self,
        simd: S,
        pull: &Pull<Four<S>>,
        steered: Option<Velocity>,
        units: &Units,
    ) -> [Quad; 3] {
        let speed = if steered.is_none() { self.damped() } else { self.velocity() };
        let axes = Axes::new(simd, &self.inertia, units);
        let [speed, step] = axes.launch(speed.quad(), pull, units);
        self.set_velocity(speed.quad());
        self.predict(simd, Step::from_quad(step.quad()));
        let push = axes.push(pull, &mut self.motion.push_rest, units);
        [axes.in_kernel(speed).quad(), push.quad(), axes.most().quad()]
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
        let pull = mover.pull(steered, &self.units).load(PLAIN);
        mover.row = scratch.bodies.add(slot, mover.launch(PLAIN, &pull, steered, &self.units));
    }

    #[inline(always)]
    fn launch_all(&mut self, simd: impl Simd, scratch: &mut Scratch) {
        let Scratch { bodies, steered, pulls, to_wake, .. } = scratch;
        let (mut awake, mut steered, units) = (Cursor::default(), &steered[..], self.units);
        let mut pulls_end = 0;
        for row in bodies.refill(self.movers.active().len()) {
            let Some(slot) = awake.next(self.movers.active()) else { break };
            let rule = steered.first().filter(|rule| rule.0 == slot);
            let steered = rule.and_then(|_| steered.split_off_first()).map(|rule| rule.1);
            let mut mover = &mut self.movers[slot];
            if slot >= pulls_end && mover.is_forced() {
                pulls_end = pulls.find(slot, self);
                mover = &mut self.movers[slot];
            }
            let pull = if steered.is_some() || mover.motion.torque != Wide::ZERO {
                mover.pull(steered, &units).load(simd)
            } else if slot < pulls_end {
                pulls.of(slot).load(simd)
            } else {
                mover.drive.falling.load(simd)
            };
            [*row.velocity, *row.push, *row.limit] = mover.launch(simd, &pull, steered, &units);
            let Stance([x, y, angle]) = mover.ahead;
            if mover.row != row.number {
                self.rows_changed = true;
            }
            (mover.row, *row.mover, *row.ahead) = (row.number, slot, [x, y, angle, 0]);
            let turn =
                self.tick.wrapping_add((slot / 16).into()).is_multiple_of(TICKS_BETWEEN_TURNS);
            self.broad_phase.sweep(simd, mover, turn, &self.units);
            if mover.jointed && mover.is_driving() {
                let body = mover.body;
                to_wake.extend(self.jointed_movers(body));
            }
        }
    }
}
