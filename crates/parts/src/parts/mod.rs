//! All the copies of parts in one space.

mod roster;
mod state;

use std::sync::Arc;

use fixmunk_leak::Leaks;
use fixmunk_math::{Digest, Fx, Wide, wide};
use fixmunk_solver::{Error, Space};
use serde::{Deserialize, Serialize};

pub(crate) use roster::{Entry, Roster};

use crate::cells::Memory;
use crate::{At, Cause, Fault, HookContext, Hooks, Instance, Key, Part, Placement, Sprite};

/// The copies of parts in one [`Space`], by name.
///
/// Save and restore it along with the space and its leaks. It holds no handles. A clone shares the
/// definitions, so `clone_from` copies only what hooks have changed.
#[derive(Debug, Serialize, Deserialize)]
pub struct Parts {
    roster: Arc<Roster>,
    memory: Memory,
    #[serde(skip)]
    hooks: Hooks,
}

crate::clone_in_place!(Parts { roster, memory, hooks });

impl Default for Parts {
    fn default() -> Self {
        Self::new(Fx::ONE, Self::AIR_DENSITY, Hooks::stock())
    }
}

impl Parts {
    /// That of air at sea level, in kilograms a cubic metre.
    pub const AIR_DENSITY: Wide = wide!(1.225);

    /// No copies. Those to come are scaled by `length_unit`, and float in air of this density.
    pub fn new(length_unit: Fx, air_density: Wide, hooks: Hooks) -> Self {
        let roster = Arc::new(Roster::new(length_unit, air_density));
        Self { roster, memory: Memory::default(), hooks }
    }

    /// Checks what was deserialized, and gives it its hooks, which no file can hold.
    pub fn revive(mut self, hooks: Hooks) -> Result<Self, Fault> {
        if !(self.memory.variables.is_in_order() && self.memory.opacities.is_in_order()) {
            Err(Cause::invalid("the hooks' variables are out of order"))?;
        }
        Arc::make_mut(&mut self.roster).revive(&hooks)?;
        Ok(Self { hooks, ..self })
    }

    /// The hooks that its parts can name.
    pub fn hooks(&self) -> &Hooks {
        &self.hooks
    }

    /// Places a copy of `part`, after all others in the order of keys. On an error, nothing is left.
    pub fn place(
        &mut self,
        space: &mut Space,
        leaks: &mut Leaks,
        name: &str,
        part: &Arc<Part>,
        placement: &Placement,
    ) -> Result<(), Fault> {
        // Code may have added bodies or joints to the space, under keys that the copy would need.
        let is_free = |&number: &u32| {
            let keys = |count: usize| (0..count as u32).map(move |rank| Key::join(number, rank));
            keys(part.bodies.len()).all(|key| space.body_with_key(key).is_none())
                && keys(part.joints.len()).all(|key| space.joint_with_key(key).is_none())
        };
        let number = self.roster.unused_numbers().find(is_free).ok_or(Error::KeysExhausted)?;
        self.place_as(number, space, leaks, name, part, placement)
    }

    /// Takes a copy away and places it anew under the same keys: moved, turned or flipped.
    ///
    /// Joints from other things to its bodies go with the old copy. So does the copy itself, if the
    /// new placement is refused.
    pub fn replace(
        &mut self,
        space: &mut Space,
        leaks: &mut Leaks,
        name: &str,
        placement: &Placement,
    ) -> Result<(), Fault> {
        let part = self.roster.definition(&placement.part).at("part")?.clone();
        let number = self.remove(space, leaks, name)?;
        self.place_as(number, space, leaks, name, &part, placement)
    }

    fn place_as(
        &mut self,
        number: u32,
        space: &mut Space,
        leaks: &mut Leaks,
        name: &str,
        part: &Arc<Part>,
        placement: &Placement,
    ) -> Result<(), Fault> {
        let definition = self.roster.admit(name, part, placement, &self.hooks)?;
        let built = (self.roster.frame(number, placement).add_part(space, leaks, part).at("part"))
            .and_then(|()| {
                state::restore(&mut self.memory, space, leaks, number, part, placement).at("state")
            });
        match built {
            Ok(()) => Arc::make_mut(&mut self.roster).insert(number, name, placement, definition),
            Err(_) => self.clear(space, leaks, number, part),
        }
        built
    }

    /// Removes a copy, with every joint to its bodies, and returns its number.
    pub fn remove(
        &mut self,
        space: &mut Space,
        leaks: &mut Leaks,
        name: &str,
    ) -> Result<u32, Cause> {
        let copy = self.get(name)?;
        let (number, part) = (copy.number(), copy.part().clone());
        self.clear(space, leaks, number, &part);
        Arc::make_mut(&mut self.roster).remove(number, space.tick());
        Ok(number)
    }

    /// Takes out whatever is still there of a copy.
    fn clear(&mut self, space: &mut Space, leaks: &mut Leaks, number: u32, part: &Part) {
        for (rank, ..) in part.bodies.iter() {
            if let Some(body) = space.body_with_key(Key::join(number, rank)).map(|body| body.id()) {
                _ = space.remove_body(body);
            }
        }
        for (rank, ..) in part.leaks.iter() {
            _ = leaks.remove(Key::join(number, rank));
        }
        self.memory.variables.forget(number);
        self.memory.opacities.forget(number);
    }

    /// The copy of this name.
    pub fn get(&self, name: &str) -> Result<Instance<'_>, Cause> {
        self.roster.find(name, &self.memory)
    }

    /// The part of this name, if a copy of it has been placed.
    pub fn definition(&self, part: &str) -> Option<&Arc<Part>> {
        self.roster.definition(part).ok()
    }

    /// The copy that owns the body, joint or leak with this key.
    ///
    /// A removed copy is still found after the next step, whose events speak of it.
    pub fn owner_of(&self, key: u64) -> Option<Instance<'_>> {
        self.roster.instance(Key::split(key).owner, &self.memory)
    }

    /// The copies, in the order of their keys.
    pub fn iter(&self) -> impl Iterator<Item = Instance<'_>> {
        self.roster.numbers().filter_map(|number| self.roster.instance(number, &self.memory))
    }

    /// Whether there are no copies.
    pub fn is_empty(&self) -> bool {
        self.roster.numbers().next().is_none()
    }

    /// Every copy's sprites in the order to draw them: by layer, then by copy, then by id.
    pub fn sprites(&self, space: &Space) -> Vec<Sprite<'_>> {
        let mut sprites: Vec<_> = self.iter().flat_map(|copy| copy.sprites(space)).collect();
        sprites.sort_by_key(|sprite| sprite.spec.layer);
        sprites
    }

    /// Runs each copy's hook, in the order of keys, and returns the work done. Call it before each step.
    pub fn run_hooks(&mut self, space: &mut Space, leaks: &mut Leaks) -> u64 {
        if self.roster.has_forgettable(space.tick()) {
            Arc::make_mut(&mut self.roster).forget(space.tick());
        }
        let (roster, memory) = (&*self.roster, &mut self.memory);
        for (&number, (name, _)) in &roster.hooked {
            if let Some(hook) = self.hooks.get(name) {
                (hook.run)(&mut HookContext { space, leaks, roster, memory, number });
            }
        }
        roster.hooked.values().map(|(_, size)| 1 + size).sum()
    }

    /// A hash of everything that affects a later tick.
    pub fn checksum(&self) -> u64 {
        self.memory.mix_into(self.roster.mix_into(Digest::default())).finish()
    }
}
