//! One tick.

use crate::handler::{Hooks, Listener};
use crate::{Error, Handlers, Space};

/// A part of a step, for profiling with [`Space::step_observed`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Phase {
    /// Damping, forces and each body's predicted step.
    Predict,
    /// Finding the pairs whose boxes overlap.
    BroadPhase,
    /// Manifolds, sweeps, and the contacts that begin and end.
    NarrowPhase,
    /// Laying contacts and joints out in batches.
    Prepare,
    /// The substeps.
    Solve,
    /// Moving bodies and shapes, and the last sweep.
    Integrate,
    /// Post-solve handlers, breaking joints, sleep and deferred changes.
    Finish,
}

impl Space {
    /// Advances by one tick.
    pub fn step(&mut self) {
        self.step_observed(&mut |_| {});
    }

    /// Advances by one tick, calling `handlers` with `data`.
    ///
    /// The tick always completes. The error is that of the first [deferred](crate::Command) change
    /// that was refused, other than for a stale handle.
    pub fn step_with<T>(&mut self, handlers: &Handlers<T>, data: &mut T) -> Result<(), Error> {
        self.advance(Some(&mut (handlers, data)), &mut |_| {}).map_or(Ok(()), Err)
    }

    /// Advances by one tick, calling `done` as each phase ends.
    pub fn step_observed(&mut self, done: &mut impl FnMut(Phase)) {
        self.advance(None, done);
    }

    fn advance(
        &mut self,
        hooks: Option<&mut dyn Hooks>,
        done: &mut dyn FnMut(Phase),
    ) -> Option<Error> {
        let mut scratch = self.local.scratch.take().unwrap_or_default();
        let listener = &mut Listener::new(hooks);
        self.events.clear();
        self.tell_pending(listener);

        self.apply_velocity_rules(listener, &mut scratch);
        self.begin_motion(&mut scratch);
        done(Phase::Predict);

        self.find_pairs(&mut scratch.search);
        done(Phase::BroadPhase);

        self.update_contacts(&mut scratch);
        self.admit_contacts(listener, &mut scratch);
        self.wake_disturbed(listener, &mut scratch);
        self.pre_solve(listener, &mut scratch);
        done(Phase::NarrowPhase);

        self.prepare(&mut scratch);
        done(Phase::Prepare);

        self.solve(&mut scratch);
        done(Phase::Solve);

        self.finish_motion(&mut scratch);
        self.admit_crossings(listener, &mut scratch);
        done(Phase::Integrate);

        self.post_solve(listener, &mut scratch);
        self.break_joints(&mut scratch);
        self.sleep_idle_groups(&mut scratch);
        self.tick = self.tick.wrapping_add(1);
        self.local.scratch = Some(scratch);
        let refused = self.apply_deferred(listener);
        done(Phase::Finish);
        refused
    }
}
