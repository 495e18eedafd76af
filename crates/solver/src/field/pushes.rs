//! The force that each field of a group puts on each of its bodies.

use super::Field;
use super::haul::Haul;
use super::ramp::Packed;
use crate::Space;
use crate::body::Mover;
use crate::lanes::{Lanes, with_lanes};
use crate::macros::both;
use alloc::vec::Vec;
use core::ops::Range;
use fixmunk_math::{Wide, WideVec2};

/// Columns with a place for each mover of a [`Haul`], and at least eight to spare.
#[derive(Default)]
pub(super) struct Pushes {
    keys: Vec<u64>,
    centres: Vec<Packed>,
    forces: [Vec<i64>; 2],
}

impl Pushes {
    #[inline]
    pub fn keys(&self, places: Range<usize>) -> &[u64] {
        &self.keys[places]
    }

    pub fn read_bodies(&mut self, haul: &Haul, space: &Space) {
        let room = self.keys.len().max(haul.movers().len() + 8);
        self.keys.resize(room, 0);
        self.centres.resize(room, Packed::default());
        self.forces.iter_mut().for_each(|column| column.resize(room, 0));
        let (movers, places) =
            (space.movers.as_slice(), self.keys.iter_mut().zip(&mut self.centres));
        for (&slot, (key, centre)) in haul.movers().iter().zip(places) {
            let mover = &movers[slot as usize];
            (*key, *centre) = (mover.key, mover.motion.position.into());
        }
    }

    /// A ramp's last eight forces may run over into the places of the next field, which comes later.
    pub fn find_forces(&mut self, fields: &[impl Field], haul: &Haul, space: &Space) {
        let (centres, [xs, ys]) = (&self.centres[..], &mut self.forces);
        with_lanes!(space.backend, lanes => {
            let (xs, ys) = (&mut xs[..centres.len()], &mut ys[..centres.len()]);
            for (field, own) in fields.iter().zip(haul.shares()) {
                if let Some(&ramp) = field.ramp() {
                    for eight in own.step_by(8).map(|first| first..first + 8) {
                        let [x, y] = ramp.forces(lanes.simd(), &centres[eight.clone()]);
                        xs[eight.clone()].copy_from_slice(&x);
                        ys[eight].copy_from_slice(&y);
                    }
                } else {
                    for place in own {
                        let force = field.force_at(centres[place].into());
                        (xs[place], ys[place]) = (force.x.raw(), force.y.raw());
                    }
                }
            }
        });
    }

    #[inline(never)]
    pub fn apply(&self, haul: &Haul, space: &mut Space) {
        let slots = haul.movers();
        let [xs, ys] = both!(axis => &self.forces[axis][..slots.len()]);
        let force =
            |place: usize| WideVec2::new(Wide::from_raw(xs[place]), Wide::from_raw(ys[place]));
        let mut places = 0..slots.len();
        loop {
            let movers = space.movers.as_mut_slice();
            let Some(unusual) = places.find(|&place| {
                try_push(&mut movers[slots[place] as usize], force(place)).is_none()
            }) else {
                return;
            };
            if force(unusual) != WideVec2::ZERO {
                space.push(slots[unusual], |mover| mover.motion.force += force(unusual));
            }
        }
    }
}

/// Adds a force in the usual case: to a dynamic body that is not at rest, with no need to saturate.
#[inline(always)]
fn try_push(Mover { drive, motion, .. }: &mut Mover, force: WideVec2) -> Option<()> {
    if drive.inverse_mass.is_zero() || motion.idle_ticks != 0 {
        return None;
    }
    let sum = |a: Wide, b: Wide| a.raw().checked_add(b.raw()).map(Wide::from_raw);
    motion.force = WideVec2::new(sum(motion.force.x, force.x)?, sum(motion.force.y, force.y)?);
    Some(())
}
