//! One leak: its state, and what it does in a tick.

use alloc::sync::Arc;
use alloc::vec::Vec;

use fixmunk_math::{Digest, Fx, Rot, Wide, WideVec2};
use fixmunk_solver::{Geometry, Probe, Space};

use crate::blast::Blast;
use crate::shadow::Shadows;
use crate::state::State;
use crate::{Jet, LeakDef, LeakError, LeakEvent, LeakEventKind};

/// One leak of a [`Leaks`](crate::Leaks).
#[derive(Debug)]
pub struct Leak {
    key: u64,
    prepared: Arc<Prepared>,
    pub(crate) state: State,
    /// The keys of the bodies in it, ascending.
    pub(crate) inside: Vec<u64>,
}

/// What follows from a definition alone. Copies of a leak share it.
#[derive(Debug)]
struct Prepared {
    def: LeakDef,
    probe: Probe,
    axis: Rot,
    digest: u64,
}

/// Buffers that carry nothing from one leak to the next.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    keys: Vec<u64>,
    shadows: Shadows,
}

impl Leak {
    pub(crate) fn new(key: u64, def: LeakDef) -> Result<Self, LeakError> {
        def.validate()?;
        let state = State::new(&def);
        let prepared = Prepared {
            probe: Probe::new(&Geometry::Polygon(def.corners().into()), Fx::ZERO)?,
            axis: Rot::from_angle(def.angle),
            digest: digest_of(&def),
            def,
        };
        Ok(Self { key, prepared: Arc::new(prepared), state, inside: Vec::new() })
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
    pub fn bodies(&self) -> &[u64] {
        &self.inside
    }

    /// Where it is now, or `None` while the body that carries it is not in the space.
    pub fn jet(&self, space: &Space) -> Option<Jet<'_>> {
        self.prepared.jet(space)
    }

    /// Runs one tick, and returns the work done.
    pub(crate) fn apply(
        &mut self,
        space: &mut Space,
        seed: u64,
        scratch: &mut Scratch,
        events: &mut Vec<LeakEvent>,
    ) -> u64 {
        let Self { key, prepared, state, inside } = self;
        let mut report = |kind| events.push(LeakEvent { leak: *key, kind });
        let jet = prepared.jet(space);
        let tick_rate = space.settings().tick_rate;
        let veer = state.advance(&prepared.def, jet.is_some(), seed, tick_rate, &mut report);
        let Some(jet) = jet else {
            inside.drain(..).for_each(|body| report(LeakEventKind::Leave { body, removed: true }));
            return 1;
        };
        let blast = Blast::new(jet, state.thrust, veer);
        let (mut work, is_direct) = (1, state.thrust != Wide::ZERO && !jet.def.shadows);
        scratch.keys.clear();
        space.apply_field(&prepared.probe, (jet.origin, jet.axis), jet.query(), |key, centre| {
            work += 1;
            if Some(key) == jet.def.body {
                return WideVec2::ZERO;
            }
            scratch.keys.push(key);
            if is_direct { blast.force_at(centre) } else { WideVec2::ZERO }
        });
        if state.thrust != Wide::ZERO {
            if jet.def.shadows && !scratch.keys.is_empty() {
                work += scratch.shadows.cast(&jet, &prepared.probe, space);
                scratch.shadows.exposures().for_each(|lit| blast.push_exposed(lit, space));
            }
            blast.recoil(space);
        }
        if *inside != scratch.keys {
            report_crossings(inside, &scratch.keys, space, report);
            inside.clone_from(&scratch.keys);
        }
        work
    }

    pub(crate) fn mix_into(&self, digest: Digest) -> Digest {
        let State { on, blowing, clock, left, thrust } = self.state;
        let counts = (self.inside.len() as u64) << 2 | u64::from(on) << 1 | u64::from(blowing);
        let digest = digest
            .pair(self.key, self.prepared.digest)
            .pair(counts, clock)
            .pair(left.raw() as u64, thrust.raw() as u64);
        self.inside.iter().fold(digest, |digest, &body| digest.word(body))
    }
}

impl Prepared {
    fn jet(&self, space: &Space) -> Option<Jet<'_>> {
        let def = &self.def;
        let Some(key) = def.body else {
            return Some(Jet { def, origin: def.origin, angle: def.angle, axis: self.axis });
        };
        let body = space.body_with_key(key)?;
        let angle = body.angle() + def.angle;
        Some(Jet {
            def,
            origin: body.local_to_world(def.origin),
            angle,
            axis: Rot::from_angle(angle),
        })
    }
}

/// Reports the bodies that left, and then those that entered. Both lists ascend.
fn report_crossings(
    before: &[u64],
    now: &[u64],
    space: &Space,
    mut report: impl FnMut(LeakEventKind),
) {
    for &body in before.iter().filter(|body| now.binary_search(body).is_err()) {
        report(LeakEventKind::Leave { body, removed: space.body_with_key(body).is_none() });
    }
    for &body in now.iter().filter(|body| before.binary_search(body).is_err()) {
        report(LeakEventKind::Enter { body });
    }
}

fn digest_of(def: &LeakDef) -> u64 {
    let bytes = bincode::serde::encode_to_vec(def, bincode::config::standard());
    Digest::default().bytes(&bytes.expect("a definition is plain data")).finish()
}

impl Clone for Leak {
    fn clone(&self) -> Self {
        Self { prepared: self.prepared.clone(), inside: self.inside.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.prepared, &source.prepared) {
            self.prepared = source.prepared.clone();
        }
        (self.key, self.state) = (source.key, source.state);
        self.inside.clone_from(&source.inside);
    }
}

impl PartialEq for Leak {
    fn eq(&self, other: &Self) -> bool {
        (self.key, self.def(), self.state, &self.inside)
            == (other.key, other.def(), other.state, &other.inside)
    }
}

impl Eq for Leak {}
