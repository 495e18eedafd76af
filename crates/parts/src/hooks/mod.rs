//! Behaviour that a part names in its file, and a game writes in Rust.

mod context;
mod stock;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use context::HookContext;

use crate::{At, Cause, Fault, Part};

/// A behaviour, which runs before each tick for each copy of a part that names it.
///
/// It must be deterministic, and keep all that it remembers in its variables, which snapshots hold.
///
/// ```
/// use fixmunk_math::Wide;
/// use fixmunk_parts::{Hook, Hooks, Need};
///
/// let clock = Hook {
///     needs: &[Need::Variable("age")],
///     run: |part| part.set_variable("age", part.variable("age") + Wide::ONE),
/// };
/// let hooks = Hooks::stock().with("clock", clock);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Hook {
    /// The elements that it uses. A part that lacks one is refused.
    pub needs: &'static [Need],
    /// What it does.
    pub run: fn(&mut HookContext<'_>),
}

/// An element that a [`Hook`] uses, by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// A body.
    Body(&'static str),
    /// A shape.
    Shape(&'static str),
    /// A joint.
    Joint(&'static str),
    /// A leak.
    Leak(&'static str),
    /// A variable.
    Variable(&'static str),
}

/// Hooks by name. The default has none.
#[derive(Clone, Debug, Default)]
pub struct Hooks(Arc<BTreeMap<String, Hook>>);

impl Hooks {
    /// The hooks of the built-in parts: `fan` and `switch`.
    pub fn stock() -> Self {
        Self::default().with("fan", stock::FAN).with("switch", stock::SWITCH)
    }

    /// Registers a hook, in place of any other of that name.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, hook: Hook) -> Self {
        Arc::make_mut(&mut self.0).insert(name.into(), hook);
        self
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Hook> {
        self.0.get(name)
    }

    /// Checks that the part's hook, if it has one, is registered and has what it needs.
    pub(crate) fn check(&self, part: &Part) -> Result<(), Fault> {
        let Some(spec) = &part.hook else { return Ok(()) };
        let unknown = || Cause::unknown("registered hook", &spec.name, self.0.keys());
        for need in self.get(&spec.name).ok_or_else(unknown).at("name")?.needs {
            match *need {
                Need::Body(id) => _ = part.bodies.find("body", id)?,
                Need::Shape(id) => _ = part.find_shape(id)?,
                Need::Joint(id) => _ = part.joints.find("joint", id)?,
                Need::Leak(id) => _ = part.leaks.find("leak", id)?,
                Need::Variable(name) => _ = spec.variables.find("variable", name)?,
            }
        }
        Ok(())
    }
}
