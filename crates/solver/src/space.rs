//! The space: everything that is simulated together.

use crate::body::{BodyRecord, GROUND, Motion, Mover};
use crate::broad_phase::BroadPhase;
use crate::constraint::{JointRecord, JointState};
use crate::contact::{Batches, Contact};
use crate::field::FieldBuffers;
use crate::lanes::Backend;
use crate::macros::clone_in_place;
use crate::shape::ShapeRecord;
use crate::solve::Scratch;
use crate::store::{Keys, NONE, Paged, Pool, Slab};
use crate::units::Units;
use crate::{Error, Event, Settings, SimdLevel};
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use fixmunk_math::Vec2;
use hashbrown::HashMap;

/// Bodies, shapes and joints that are simulated together.
///
/// A clone goes on exactly as the original does. [`clone_from`](Clone::clone_from) reuses its
/// buffers and shares all definitions, so it is the way to save and restore for rollback.
pub struct Space {
    pub(crate) settings: Settings,
    pub(crate) units: Units,
    pub(crate) tick: u64,
    pub(crate) work: u64,

    // Definitions, which copies share.
    pub(crate) bodies: Paged<BodyRecord>,
    pub(crate) shapes: Paged<ShapeRecord>,
    pub(crate) joints: Paged<JointRecord>,
    pub(crate) body_keys: Keys,
    pub(crate) joint_keys: Keys,

    // State, in flat arrays.
    pub(crate) movers: Pool<Mover>,
    pub(crate) contacts: Slab<Contact>,
    pub(crate) batches: Batches,
    pub(crate) joint_states: Pool<JointState>,
    pub(crate) events: Vec<Event>,
    /// Separations that changes between steps have caused, to be told on the next tick.
    pub(crate) pending: Vec<Event>,

    // What reaches no result.
    pub(crate) broad_phase: BroadPhase,
    /// The first link of the contacts of each static shape that has any.
    pub(crate) fixed_contacts: HashMap<u32, u32>,
    /// Whether a body has a new row in the solver, which its contacts have yet to learn.
    pub(crate) rows_changed: bool,
    pub(crate) backend: Backend,
    pub(crate) brute_force: bool,
    pub(crate) local: Local,
}

clone_in_place!(Space {
    settings,
    units,
    tick,
    work,
    bodies,
    shapes,
    joints,
    body_keys,
    joint_keys,
    movers,
    contacts,
    batches,
    joint_states,
    events,
    pending,
    broad_phase,
    fixed_contacts,
    rows_changed,
    backend,
    brute_force,
    local,
});

/// Buffers that each copy of a space keeps to itself.
#[derive(Default)]
pub(crate) struct Local {
    /// Taken out during a step.
    pub scratch: Option<Box<Scratch>>,
    /// Whether the plan of the joints in `scratch` still holds.
    pub plan_is_current: bool,
    /// The movers of the group that last woke or slept.
    pub group: Vec<u32>,
    /// Taken out while fields are applied.
    pub fields: Option<Box<FieldBuffers>>,
}

impl Clone for Local {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        self.plan_is_current = false;
    }
}

impl Space {
    /// An empty space.
    pub fn new(settings: Settings) -> Result<Self, Error> {
        settings.validate()?;
        let mut movers = Pool::default();
        movers.insert(Mover::new(0, NONE, Motion::default()));
        movers.set_active(GROUND, false);
        Ok(Self {
            settings,
            units: Units::new(&settings),
            tick: 0,
            work: 0,
            bodies: Paged::default(),
            shapes: Paged::default(),
            joints: Paged::default(),
            body_keys: Keys::default(),
            joint_keys: Keys::default(),
            movers,
            contacts: Slab::default(),
            batches: Batches::default(),
            joint_states: Pool::default(),
            events: Vec::new(),
            pending: Vec::new(),
            broad_phase: BroadPhase::default(),
            fixed_contacts: HashMap::new(),
            rows_changed: false,
            backend: Backend::up_to(SimdLevel::Avx512),
            brute_force: false,
            local: Local::default(),
        })
    }

    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes its settings and wakes every body, unless they are the same.
    pub fn set_settings(&mut self, settings: Settings) -> Result<(), Error> {
        settings.validate()?;
        if settings == self.settings {
            return Ok(());
        }
        let bodies: Vec<u32> = self.bodies.live().collect();
        bodies.iter().for_each(|&body| self.wake(self.bodies[body].mover));
        let old = core::mem::replace(&mut self.settings, settings);
        self.units = Units::new(&settings);
        for &body in &bodies {
            self.refresh_body(body);
            let mover = self.bodies[body].mover;
            if mover == GROUND && old.length_unit != settings.length_unit {
                self.place_shapes(body);
            } else if mover != GROUND
                && (old.tick_rate, old.substeps) != (settings.tick_rate, settings.substeps)
            {
                let motion = &mut self.movers[mover].motion;
                (motion.travel_rest, motion.push_rest) = ([0; 3], [0; 3]);
            }
        }
        Ok(())
    }

    /// Changes its gravity and wakes every body, unless it is the same.
    pub fn set_gravity(&mut self, gravity: Vec2) -> Result<(), Error> {
        self.set_settings(Settings { gravity, ..self.settings })
    }

    /// How many steps it has taken.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// A running count of the work that its steps have done, the same on every machine. One unit
    /// is one awake body, contact, joint or candidate pair for one substep. A crowded shape
    /// counts as [`CROWD`](crate::limits::CROWD) pairs.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// What happened in the last tick, in the order in which handlers saw it.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// How many bodies it has.
    pub fn body_count(&self) -> usize {
        self.bodies.len()
    }

    /// How many of its bodies are neither static nor asleep.
    pub fn awake_count(&self) -> usize {
        self.movers.active().len()
    }

    /// How many shapes it has.
    pub fn shape_count(&self) -> usize {
        self.shapes.len()
    }

    /// How many joints it has.
    pub fn joint_count(&self) -> usize {
        self.joints.len()
    }

    /// How many pairs of shapes touch.
    pub fn contact_count(&self) -> usize {
        self.contacts.len()
    }

    /// The instruction set that it uses.
    pub fn simd(&self) -> SimdLevel {
        self.backend.level()
    }

    /// Uses the best instruction set of this machine that is no higher than `cap`. Results do not change.
    pub fn set_simd(&mut self, cap: SimdLevel) {
        self.backend = Backend::up_to(cap);
    }

    /// Finds pairs by trying every one, to test the broad phase. Results do not change.
    pub fn set_brute_force(&mut self, brute_force: bool) {
        self.brute_force = brute_force;
    }
}

impl fmt::Debug for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Space")
            .field("tick", &self.tick)
            .field("bodies", &self.body_count())
            .field("shapes", &self.shape_count())
            .field("joints", &self.joint_count())
            .field("contacts", &self.contact_count())
            .field("checksum", &format_args!("{:016x}", self.checksum()))
            .finish_non_exhaustive()
    }
}
