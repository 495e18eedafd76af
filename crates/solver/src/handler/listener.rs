//! Calls the handlers at each point of a step, in key order.

use super::{Collision, Command, Handlers, Selector, Stage};
use crate::contact::{Material, Mode};
use crate::narrow_phase::Manifold;
use crate::solve::Scratch;
use crate::{Arbiter, Body, BodyId, Error, Event, Space, Velocity};
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

/// [`Handlers`] with their data, whose type the step need not know.
pub(crate) trait Hooks {
    fn has_stage(&self, stage: Stage) -> bool;
    fn handles(&self, stage: Stage, types: [u32; 2]) -> bool;
    /// Calls each callback for the pair, and says whether they all accept it.
    fn call(&mut self, stage: Stage, collision: &mut Collision) -> bool;
    fn each_ruled_body(&self, visit: &mut dyn FnMut(BodyId));
    fn steer(&mut self, body: Body, usual: Velocity) -> Option<Velocity>;
}

impl<T> Hooks for (&Handlers<T>, &mut T) {
    fn has_stage(&self, stage: Stage) -> bool {
        self.0
            .callbacks
            .range((stage, Selector::Default)..)
            .next()
            .is_some_and(|(key, _)| key.0 == stage)
    }

    fn handles(&self, stage: Stage, types: [u32; 2]) -> bool {
        self.0.select(stage, types).iter().any(Option::is_some)
    }

    fn call(&mut self, stage: Stage, collision: &mut Collision) -> bool {
        let arbiter = collision.arbiter;
        let callbacks = self.0.select(stage, arbiter.parties().map(|party| party.collision_type));
        callbacks.into_iter().flatten().fold(true, |accepted, (callback, swapped)| {
            collision.arbiter = if swapped { arbiter.swapped() } else { arbiter };
            callback(collision, self.1) & accepted
        })
    }

    fn each_ruled_body(&self, visit: &mut dyn FnMut(BodyId)) {
        self.0.rules.keys().copied().for_each(visit);
    }

    fn steer(&mut self, body: Body, usual: Velocity) -> Option<Velocity> {
        self.0.rules.get(&body.id()).map(|rule| rule(body, usual, self.1))
    }
}

/// The hooks of one step, and what they have asked for.
pub(crate) struct Listener<'a> {
    hooks: Option<&'a mut dyn Hooks>,
    deferred: Vec<Command>,
    /// Contacts whose material a handler has changed for this tick.
    changed: Vec<u32>,
    /// Whether the bodies have moved.
    solved: bool,
    /// Where the pairs that began this tick apart meet, by contact, for the post-solve handlers.
    impacts: BTreeMap<u32, Manifold>,
}

/// What the handlers of one stage want for a pair.
struct Verdict {
    accepted: bool,
    ignored: bool,
    material: Material,
}

impl<'a> Listener<'a> {
    pub fn new(hooks: Option<&'a mut dyn Hooks>) -> Self {
        let (deferred, changed, impacts) = Default::default();
        Self { hooks, deferred, changed, solved: false, impacts }
    }

    fn hooks_for(&self, stage: Stage) -> Option<&dyn Hooks> {
        self.hooks.as_deref().filter(|hooks| hooks.has_stage(stage))
    }

    fn call(&mut self, stage: Stage, arbiter: Arbiter, material: Material) -> Verdict {
        let deferred = &mut self.deferred;
        let mut collision = Collision { arbiter, material, ignored: false, deferred };
        let accepted = self.hooks.as_mut().is_none_or(|hooks| hooks.call(stage, &mut collision));
        Verdict { accepted, ignored: collision.ignored, material: collision.material }
    }
}

impl Space {
    /// Tells of the separations that changes have caused, in key order.
    pub(crate) fn tell_pending(&mut self, listener: &mut Listener) {
        let first = self.events.len();
        self.pending.sort_by_key(Event::order);
        self.events.append(&mut self.pending);
        self.tell_separations(listener, first);
    }

    /// Tells of the separations among the events, from `first` on.
    pub(crate) fn tell_separations(&self, listener: &mut Listener, first: usize) {
        if listener.hooks_for(Stage::Separate).is_none() {
            return;
        }
        for event in &self.events[first..] {
            if let Event::Separate { a, b, removed } = *event {
                listener.call(
                    Stage::Separate,
                    Arbiter::parted(self, [a, b], removed),
                    Material::default(),
                );
            }
        }
    }

    /// Whether the begin handlers accept a new contact.
    pub(crate) fn tell_begin(&mut self, listener: &mut Listener, slot: u32) -> bool {
        let hooks = listener.hooks_for(Stage::Begin);
        if !hooks.is_some_and(|hooks| self.is_handled(slot, Stage::Begin, hooks)) {
            return true;
        }
        let Verdict { accepted, ignored, .. } = self.consult(Stage::Begin, listener, slot);
        accepted && !ignored
    }

    pub(crate) fn apply_velocity_rules(&self, listener: &mut Listener, scratch: &mut Scratch) {
        scratch.steered.clear();
        let Some(hooks) = &listener.hooks else { return };
        hooks.each_ruled_body(&mut |id| {
            let mover = self.body_slot(id).map(|slot| self.bodies[slot].mover).ok();
            scratch.turns.extend(mover.filter(|&mover| self.movers.active().contains(mover)));
        });
        scratch.turns.sort_unstable_by_key(|&mover| self.movers[mover].key);
        for mover in scratch.turns.drain(..) {
            scratch.steered.extend(self.steer(listener, mover).map(|velocity| (mover, velocity)));
        }
        scratch.steered.sort_unstable_by_key(|&(mover, _)| mover);
    }

    /// The velocity that an awake body's rule asks for, if it has a rule.
    pub(crate) fn steer(&self, listener: &mut Listener, slot: u32) -> Option<Velocity> {
        let (hooks, mover) = (listener.hooks.as_mut()?, &self.movers[slot]);
        let (body, usual) = (mover.body, mover.usual_velocity(self.settings.tick_rate));
        hooks.steer(Body::new(self, body), usual)
    }

    pub(crate) fn pre_solve(&mut self, listener: &mut Listener, scratch: &mut Scratch) {
        for slot in scratch.skipped.drain(..) {
            // It may have ended since.
            if core::mem::take(&mut self.contacts[slot].skipped) {
                self.reseat(slot);
            }
        }
        self.handled_contacts(Stage::PreSolve, listener, &mut scratch.turns);
        // A contact that is refused no longer hides the shapes behind it.
        while self.refuses_any(listener, &mut scratch.turns) && !scratch.hidden.is_empty() {
            let consulted: BTreeSet<u32> = self.batches.awake().collect();
            scratch.arrivals.append(&mut scratch.hidden);
            self.admit_arrivals(listener, scratch);
            self.wake_disturbed(listener, scratch);
            self.handled_contacts(Stage::PreSolve, listener, &mut scratch.turns);
            scratch.turns.retain(|slot| !consulted.contains(slot));
        }
        if listener.hooks_for(Stage::PostSolve).is_some() {
            let active = self.batches.awake();
            listener.impacts =
                active.filter_map(|slot| Some((slot, self.impact_ahead(slot)?))).collect();
        }
        listener.solved = true;
    }

    /// Calls the pre-solve handlers of some contacts.
    fn refuses_any(&mut self, listener: &mut Listener, slots: &mut Vec<u32>) -> bool {
        let mut refused = false;
        for slot in slots.drain(..) {
            match self.consult(Stage::PreSolve, listener, slot) {
                Verdict { ignored: true, .. } => self.ignore_contact(slot),
                Verdict { accepted: false, .. } => self.skip_contact(slot),
                _ => continue,
            }
            refused = true;
        }
        refused
    }

    pub(crate) fn post_solve(&mut self, listener: &mut Listener, scratch: &mut Scratch) {
        self.handled_contacts(Stage::PostSolve, listener, &mut scratch.turns);
        for slot in scratch.turns.drain(..) {
            let (contact, impact) = (&self.contacts[slot], listener.impacts.remove(&slot));
            let arbiter = Arbiter::new(self, slot).meeting_at(impact.as_ref());
            if arbiter.is_solid() && self.movers.active().contains(contact.movers[0]) {
                listener.call(Stage::PostSolve, arbiter, contact.material);
            }
        }
        for slot in listener.changed.drain(..) {
            let material = self.material(self.contacts[slot].sites);
            self.set_material(slot, material);
        }
    }

    /// Makes the deferred changes, and tells of the separations that they cause, until none is left.
    pub(crate) fn apply_deferred(&mut self, listener: &mut Listener) -> Option<Error> {
        let mut refused = None;
        while !listener.deferred.is_empty() {
            for command in core::mem::take(&mut listener.deferred) {
                match self.apply(command) {
                    Ok(())
                    | Err(Error::StaleBody(_) | Error::StaleShape(_) | Error::StaleJoint(_)) => {}
                    Err(error) => _ = refused.get_or_insert(error),
                }
            }
            self.tell_pending(listener);
        }
        refused
    }

    /// Lists the awake contacts that have a callback for `stage`, in key order.
    fn handled_contacts(&self, stage: Stage, listener: &Listener, slots: &mut Vec<u32>) {
        let Some(hooks) = listener.hooks_for(stage) else { return };
        slots.extend(self.batches.awake().filter(|&slot| {
            self.contacts[slot].mode != Mode::Ignored && self.is_handled(slot, stage, hooks)
        }));
        self.sort_contacts(slots);
    }

    fn is_handled(&self, slot: u32, stage: Stage, hooks: &dyn Hooks) -> bool {
        let types = self.contacts[slot].sites.map(|site| self.shape_at(site).def.collision_type);
        hooks.handles(stage, types)
    }

    /// Calls the handlers that may refuse a contact or change its material.
    fn consult(&mut self, stage: Stage, listener: &mut Listener, slot: u32) -> Verdict {
        let old = self.contacts[slot].material;
        let impact = if listener.solved { None } else { self.impact_ahead(slot) };
        let arbiter = Arbiter::new(self, slot).meeting_at(impact.as_ref());
        let verdict = listener.call(stage, arbiter, old);
        if verdict.material != old {
            self.set_material(slot, verdict.material);
            listener.changed.push(slot);
        }
        verdict
    }
}
