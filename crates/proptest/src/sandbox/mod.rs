//! A bare space as a [`Simulation`].

mod edit;
mod rules;

pub use edit::{Change, Edit};
pub(crate) use rules::COLLISION_TYPES;

use fixmunk_math::{Rng, Vec2};
use fixmunk_replay::{Action, Command, Difference, Simulation, first_difference};
use fixmunk_solver::{LoadError, Space};

use crate::physical::{COPY, rebuilt};
use crate::{Arranged, Happening, Physical, Scene};

/// Set in the keys of a pasted copy.
const PASTED: u64 = 1 << 63;

/// Why a scene, an edit or a sandbox's bytes were refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SandboxError {
    /// A joint or an edit names a body that is not there.
    #[error("no body has the key {0}")]
    NoBody(u64),
    /// The space refused a call.
    #[error(transparent)]
    Refused(#[from] fixmunk_solver::Error),
    /// The bytes hold no sandbox.
    #[error(transparent)]
    Load(#[from] LoadError),
}

/// A [`Space`] that starts from a [`Scene`] and whose inputs are [`Edit`]s, for testing what a level
/// cannot hold: changes between ticks, collision handlers and velocity rules.
///
/// Collision types 1 to 6 have handlers, which refuse, skip, resurface, kick, break and lull.
/// A body whose `user_data` is 1 has a velocity rule. An edit that is refused is skipped.
#[derive(Debug)]
pub struct Sandbox {
    space: Space,
    /// A digest of the calls to handlers, in their order.
    calls: u64,
    events: Vec<Happening>,
    work: u64,
}

impl Clone for Sandbox {
    fn clone(&self) -> Self {
        Self { space: self.space.clone(), events: self.events.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.space.clone_from(&source.space);
        self.events.clone_from(&source.events);
        (self.calls, self.work) = (source.calls, source.work);
    }
}

impl From<Space> for Sandbox {
    fn from(space: Space) -> Self {
        Self { events: Happening::all_in(&space), space, calls: 0, work: 0 }
    }
}

impl Simulation for Sandbox {
    const GAME: &'static str = "fixmunk-sandbox";
    const PHYSICS_REVISION: u32 = fixmunk_solver::PHYSICS_REVISION;

    type Level = Scene;
    type Input = Edit;
    type Event = Happening;
    type Outcome = ();
    type Error = SandboxError;

    fn start(scene: &Scene, _seed: u64) -> Result<Self, SandboxError> {
        scene.build().map(Self::from)
    }

    fn tick(&self) -> u64 {
        self.space.tick()
    }

    fn tick_rate(&self) -> u32 {
        self.space.settings().tick_rate
    }

    fn check(&self, _: &Command<Edit>) -> Result<(), SandboxError> {
        Ok(())
    }

    fn advance(&mut self, commands: &[Command<Edit>]) -> Result<(), SandboxError> {
        for command in commands {
            if let Action::Input(edit) = &command.action {
                _ = edit.apply(&mut self.space);
            }
        }
        let before = self.space.work();
        self.space.step_with(&rules::handlers(&self.space), &mut self.calls)?;
        (self.events, self.work) = (Happening::all_in(&self.space), self.space.work() - before);
        Ok(())
    }

    fn events(&self) -> &[Happening] {
        &self.events
    }

    fn outcome(&self) {}

    fn work(&self) -> u64 {
        self.work
    }

    fn body_count(&self) -> u64 {
        self.space.body_count() as u64
    }

    fn checksum(&self) -> u64 {
        self.space.checksum() ^ self.calls
    }

    fn to_bytes(&self) -> Vec<u8> {
        [&self.calls.to_le_bytes()[..], &self.space.to_bytes()].concat()
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, SandboxError> {
        let (calls, space) = bytes.split_first_chunk().ok_or(LoadError::NotASpace)?;
        Ok(Self { calls: u64::from_le_bytes(*calls), ..Space::from_bytes(space)?.into() })
    }

    fn first_difference(&self, other: &Self) -> Option<Difference> {
        first_difference(&self.space.image(), &other.space.image())
            .or_else(|| Some(first_difference(&self.calls, &other.calls)?.under("calls")))
    }
}

impl Physical for Sandbox {
    fn space(&self) -> &Space {
        &self.space
    }

    fn space_mut(&mut self) -> &mut Space {
        &mut self.space
    }

    fn body_name(&self, key: u64) -> String {
        format!("{}{}", if key & PASTED == 0 { "" } else { COPY }, key & !PASTED)
    }
}

impl Arranged for Sandbox {
    fn shifted(scene: &Scene, offset: Vec2) -> Scene {
        scene.clone().shifted(offset)
    }

    fn pasted(scene: &Scene, offset: Vec2) -> Scene {
        let mut both = scene.clone().shifted(offset).rekeyed(|key| key | PASTED);
        both.bodies.extend_from_slice(&scene.bodies);
        both.joints.extend_from_slice(&scene.joints);
        both
    }

    fn rebuild(&mut self, rng: &mut Rng) {
        self.space = rebuilt(&self.space, rng);
    }
}
