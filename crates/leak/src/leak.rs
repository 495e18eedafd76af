//! One leak: its state, and what it does in a tick.

use alloc::sync::Arc;
use alloc::vec::Vec;

use fixmunk_math::{Digest, Fx, Vec2, Wide, WideVec2};
use fixmunk_solver::{Field, Geometry, Probe, Ramp, Region, Space};

use crate::blast::Blast;
use crate::jet::Mouth;
use crate::shadow::Shadows;
use crate::state::State;
use crate::{Jet, LeakDef, LeakError, LeakEvent};

/// One leak of a [`Leaks`](crate::Leaks).
#[derive(Debug)]
pub struct Leak {
    key: u64,
    prepared: Arc<Prepared>,
    pub(crate) state: State,
    pub(crate) region: Region,
    /// What it did in the last tick, unless its body was missing.
    blast: Option<Blast>,
    /// Whether it stands still, blows evenly and casts no shadows. Most ticks then need no `prepared`.
    is_steady: bool,
}

/// What follows from a definition alone. Copies of a leak share it.
#[derive(Debug)]
struct Prepared {
    def: LeakDef,
    /// In the frame of its body, if it has one.
    mouth: Mouth,
    digest: u64,
}

impl Leak {
    pub(crate) fn new(key: u64, def: LeakDef) -> Result<Self, LeakError> {
        def.validate()?;
        let (state, mouth) = (State::new(&def), Mouth::new(def.origin, def.angle));
        let probe = Probe::new(&Geometry::Polygon(def.corners().into()), Fx::ZERO)?;
        let mut region = Region::new(probe, def.filter.into()).ignoring(def.body);
        if def.body.is_none() {
            region.place(mouth.origin, mouth.angle);
        }
        let is_even = def.tank.is_none() && def.pulse.is_none() && def.turbulence.is_none();
        let is_steady = is_even && def.body.is_none() && !def.shadows;
        let prepared = Prepared { mouth, digest: digest_of(&def), def };
        Ok(Self { key, prepared: Arc::new(prepared), state, region, blast: None, is_steady })
    }

    /// Its key.
    pub fn key(&self) -> u64 {
        self.key
    }

    /// Its definition.
    pub fn def(&self) -> &LeakDef {
        &self.prepared.def
    }

    /// Whether it is switched on.
    pub fn is_on(&self) -> bool {
        self.state.on
    }

    /// Whether it blew in the last tick or, before its first, is about to.
    pub fn is_blowing(&self) -> bool {
        self.state.blowing
    }

    /// The force at its mouth in the last tick, after its pulse, turbulence and tank.
    pub fn thrust(&self) -> Wide {
        self.state.thrust
    }

    /// The impulse left in its tank, if it has one.
    pub fn impulse_left(&self) -> Option<Wide> {
        self.def().tank.map(|_| self.state.left)
    }

    /// The keys of the bodies that overlapped it in the last tick, ascending.
    pub fn bodies(&self) -> Vec<u64> {
        self.region.bodies()
    }

    /// The number of its [bodies](Self::bodies).
    pub fn body_count(&self) -> usize {
        self.region.body_count()
    }

    /// Where it is now, or `None` while the body that carries it is not in the space.
    pub fn jet(&self, space: &Space) -> Option<Jet<'_>> {
        self.prepared.mouth(space).map(|mouth| self.prepared.jet(mouth))
    }

    /// Starts a tick: follows its body, and finds its thrust.
    pub(crate) fn aim(&mut self, space: &Space, seed: u64, events: &mut Vec<LeakEvent>) {
        let Self { key, prepared, state, region, blast, is_steady } = self;
        if *is_steady && blast.is_some() && state.on == state.blowing {
            return state.hold();
        }
        let (def, mouth) = (&prepared.def, prepared.mouth(space));
        let report = |kind| events.push(LeakEvent { leak: *key, kind });
        let veer = state.advance(def, mouth.is_some(), seed, space.settings().tick_rate, report);
        *blast = mouth.map(|mouth| Blast::new(&prepared.jet(mouth), state.thrust, veer));
        match mouth {
            None => region.lift(),
            Some(mouth) if def.body.is_some() => region.place(mouth.origin, mouth.angle),
            Some(_) => {}
        }
    }

    /// Whether its body was in the space in the last tick, if it has one.
    pub(crate) fn is_placed(&self) -> bool {
        self.blast.is_some()
    }

    /// Ends a tick with the pushes that are off centre, and returns the work of the whole tick.
    #[inline]
    pub(crate) fn finish(&self, space: &mut Space, shadows: &mut Shadows) -> u64 {
        let mut work = 1 + self.body_count() as u64;
        if let Some(blast) =
            self.blast.as_ref().filter(|_| !self.is_steady && self.thrust() != Wide::ZERO)
        {
            let jet = self.prepared.jet(blast.mouth);
            if jet.def.shadows && self.body_count() > 0 {
                work += shadows.cast(&jet, space);
                shadows.exposures().for_each(|lit| blast.push_exposed(&jet, lit, space));
            }
            blast.recoil(jet.def, space);
        }
        work
    }

    pub(crate) fn mix_into(&self, digest: Digest) -> Digest {
        let State { on, blowing, clock, left, thrust } = self.state;
        let counts = (self.body_count() as u64) << 2 | u64::from(on) << 1 | u64::from(blowing);
        digest
            .pair(self.key, self.prepared.digest)
            .pair(counts, clock)
            .pair(left.raw() as u64, thrust.raw() as u64)
            .word(self.region.checksum())
    }
}

/// This has meaning only within [`Leaks::apply`](crate::Leaks::apply), once the leak is aimed.
#[doc(hidden)]
impl Field for Leak {
    #[inline]
    fn region(&self) -> &Region {
        &self.region
    }

    #[inline]
    fn region_mut(&mut self) -> &mut Region {
        &mut self.region
    }

    fn force_at(&self, centre: Vec2) -> WideVec2 {
        self.blast
            .as_ref()
            .map_or(WideVec2::ZERO, |blast| blast.force_at(&self.prepared.jet(blast.mouth), centre))
    }

    #[inline]
    fn ramp(&self) -> Option<&Ramp> {
        self.blast.as_ref().filter(|blast| blast.is_plain).map(|blast| &blast.ramp)
    }
}

impl Prepared {
    /// Its mouth in the world.
    fn mouth(&self, space: &Space) -> Option<Mouth> {
        let Some(key) = self.def.body else { return Some(self.mouth) };
        let body = space.body_with_key(key)?;
        Some(Mouth::new(body.local_to_world(self.def.origin), body.angle() + self.def.angle))
    }

    #[inline]
    fn jet(&self, Mouth { origin, angle, axis }: Mouth) -> Jet<'_> {
        Jet { def: &self.def, origin, angle, axis }
    }
}

fn digest_of(def: &LeakDef) -> u64 {
    let bytes = bincode::serde::encode_to_vec(def, bincode::config::standard());
    Digest::default().bytes(&bytes.expect("a definition is plain data")).finish()
}

impl Clone for Leak {
    fn clone(&self) -> Self {
        Self { prepared: self.prepared.clone(), region: self.region.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.prepared, &source.prepared) {
            self.prepared = source.prepared.clone();
        }
        (self.key, self.state, self.blast) = (source.key, source.state, source.blast);
        self.is_steady = source.is_steady;
        self.region.clone_from(&source.region);
    }
}

impl PartialEq for Leak {
    fn eq(&self, other: &Self) -> bool {
        (self.key, self.def(), self.state, self.bodies())
            == (other.key, other.def(), other.state, other.bodies())
    }
}

impl Eq for Leak {}
