//! One tick of a world.

use fixmunk_parts::impacts;
use fixmunk_replay::Command;
use fixmunk_solver::{self as solver, Party, Space};

use super::names::Names;
use crate::{Error, Event, Input, World};

impl World {
    /// Simulates one tick, in which every player holds the controls as they are.
    pub fn step(&mut self) {
        self.begin_tick();
        self.simulate(Space::step);
    }

    /// [`advance`](fixmunk_replay::Simulation::advance), with `step` in place of [`Space::step`],
    /// so that it can pass collision handlers.
    pub fn advance_with<T>(
        &mut self,
        commands: &[Command<Input>],
        step: impl FnOnce(&mut Space) -> T,
    ) -> Result<T, Error> {
        self.begin_tick();
        commands.iter().try_for_each(|command| self.obey(command))?;
        Ok(self.simulate(step))
    }

    fn begin_tick(&mut self) {
        self.events.clear();
        self.work = 0;
    }

    fn simulate<T>(&mut self, step: impl FnOnce(&mut Space) -> T) -> T {
        let work_before = self.running_work();
        // With hands off, a body is left to sleep.
        for seat in self.seats.iter().filter(|seat| seat.input != Input::default()) {
            seat.fire(&self.parts, &mut self.space);
        }
        let hooks = self.parts.run_hooks(&mut self.space, &mut self.leaks);
        let ropes = self.ropes.tend(&mut self.space, |key| self.events.push(Event::RopeCut(key)));
        self.leaks.apply(&mut self.space, self.seed);
        let stepped = step(&mut self.space);
        self.gather_events();
        self.listen();
        let work = self.running_work().wrapping_sub(work_before);
        self.work = work.saturating_add(self.work + hooks + ropes);
        stepped
    }

    fn running_work(&self) -> u64 {
        self.space.work().wrapping_add(self.leaks.work())
    }

    fn gather_events(&mut self) {
        self.events.extend(self.leaks.events().iter().copied().map(Event::Leak));
        self.events.extend(self.space.events().iter().map(|event| match *event {
            solver::Event::Begin { a, b, speed } => {
                Event::Begin { a: a.body_key, b: b.body_key, speed }
            }
            solver::Event::Separate { a, b, removed } => {
                Event::Separate { a: a.body_key, b: b.body_key, removed }
            }
            solver::Event::JointBroke { key, .. } => match self.ropes.with_joint_key(key) {
                Some(_) => Event::RopeCut(key),
                None => Event::JointBroke(key),
            },
            solver::Event::ReachedEdge { key, .. } => Event::ReachedEdge(key),
        }));
    }

    fn listen(&mut self) {
        if self.space.events().is_empty() || !self.level_has_sounds && self.parts.is_empty() {
            return;
        }
        let names = Names { level: &self.level, parts: &self.parts };
        let sound_of = |party: &Party| {
            names.body_entry(party.body_key)?.1.shape_with_key(party.shape_key)?.sound.as_ref()
        };
        impacts(&self.space, sound_of, &mut self.impacts);
        self.events.extend(self.impacts.drain(..).map(Event::Sound));
    }
}
