//! Where a field acts, and which bodies were there.

use super::corridor::Corridor;
use super::fence::Fence;
use super::roll::Roll;
use crate::lanes::PLAIN;
use crate::shape::Placed;
use crate::{Probe, Query};
use alloc::sync::Arc;
use alloc::vec::Vec;
use fixmunk_math::{Aabb, Angle, Rot, Vec2};

/// A [`Probe`] with a place in the world, and the bodies that were last found in it.
///
/// It knows bodies by key, so it may be saved and restored along with a space. A rectangle is
/// the quickest form, and other probes of three or four sharp corners come next.
#[derive(Debug)]
pub struct Region {
    probe: Arc<Probe>,
    pub(super) query: Query,
    pub(super) ignored: Option<u64>,
    pub(super) place: Place,
    pub(super) bodies: Roll,
}

/// All that follows from a position and a rotation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub is_in_world: bool,
    pub bounds: Aabb,
    pub fence: Fence,
    pub corridor: Corridor,
    position: Vec2,
    rotation: Rot,
}

impl Place {
    fn new(probe: &Probe, position: Vec2, rotation: Rot) -> Self {
        let placed = probe.0.placed(position, rotation);
        let bounds = placed.bounds(PLAIN);
        let fence = Fence::new(&placed, bounds);
        let corridor = Corridor::new(placed.corners, bounds, &fence);
        Self { is_in_world: true, bounds, fence, corridor, position, rotation }
    }
}

impl Region {
    /// A region that sees the shapes that `query` does. It is nowhere until it is
    /// [placed](Self::place).
    pub fn new(probe: Probe, query: Query) -> Self {
        let place = Place { is_in_world: false, ..Place::new(&probe, Vec2::ZERO, Rot::IDENTITY) };
        Self { probe: Arc::new(probe), query, ignored: None, place, bodies: Roll::default() }
    }

    /// Has it pass through the body with this key.
    #[must_use]
    pub fn ignoring(self, body: impl Into<Option<u64>>) -> Self {
        Self { ignored: body.into(), ..self }
    }

    /// Puts it in the world, as a body with this position and angle would.
    pub fn place(&mut self, position: Vec2, angle: impl Into<Angle>) {
        self.place = Place::new(&self.probe, position, Rot::from_angle(angle));
    }

    /// Takes it out of the world, so that all its bodies will leave.
    pub fn lift(&mut self) {
        self.place.is_in_world = false;
    }

    /// The keys of the bodies that were last found in it, ascending.
    pub fn bodies(&self) -> Vec<u64> {
        self.bodies.sorted()
    }

    /// The number of its [bodies](Self::bodies).
    #[inline]
    pub fn body_count(&self) -> usize {
        self.bodies.len()
    }

    /// A hash of its [bodies](Self::bodies), which costs nothing.
    #[inline]
    pub fn checksum(&self) -> u64 {
        self.bodies.checksum()
    }

    /// Restores its [bodies](Self::bodies).
    pub fn set_bodies(&mut self, keys: Vec<u64>) {
        self.bodies = Roll::new(keys);
    }

    pub(super) fn placed(&self) -> Placed<'_> {
        self.probe.0.placed(self.place.position, self.place.rotation)
    }
}

impl Clone for Region {
    fn clone(&self) -> Self {
        Self { probe: self.probe.clone(), bodies: self.bodies.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.probe, &source.probe) {
            self.probe = source.probe.clone();
        }
        (self.query, self.ignored, self.place) = (source.query, source.ignored, source.place);
        self.bodies.clone_from(&source.bodies);
    }
}
