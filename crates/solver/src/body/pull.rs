//! What gravity and forces do to a body in a tick.
//!
//! Eight axes are worked out at once: those of four bodies, or of one with some to spare. All of it
//! works on sizes and puts the sign back last, so that mirror images agree.

use super::Mover;
use super::acceleration::Loads;
use super::axes::Scale;
use crate::Space;
use crate::lanes::{
    Four, Lanes, PLAIN, Quad, Simd, Sizes, halved, unsigned, with_lanes, with_sign_of,
};
use crate::long::round;
use crate::store::Word;
use crate::units::Units;
use fearless_simd::{i64x8, prelude::*};

/// What a steady acceleration does to each axis in a tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Pull<T> {
    /// What it adds in each substep, in kernel units, and the rest of that division.
    pub push: T,
    pub rest: T,
    /// How much further it makes the body go.
    pub fall: T,
}

impl<const N: usize> Pull<[i32; N]> {
    /// The pull of an acceleration along x and y and, if there are three, about the centre.
    #[inline(always)]
    pub fn new(acceleration: [i64; N], scales: [Scale; N], units: &Units) -> Self {
        let limits = Limits::new(PLAIN, |axis| scales[axis % N], units);
        let all = limits.pull(i64x8::from_fn(PLAIN, |axis| acceleration[axis % N]), units);
        let first = |values: [i32; 8]| core::array::from_fn(|axis| values[axis]);
        Self { push: first(all.push), rest: first(all.rest), fall: first(all.fall) }
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Pull<Four<S>> {
        let [push, rest, fall] = [padded(self.push), padded(self.rest), padded(self.fall)];
        Pull {
            push: Four::new(simd, push),
            rest: Four::new(simd, rest),
            fall: Four::new(simd, fall),
        }
    }
}

#[inline(always)]
fn padded<const N: usize>(values: [i32; N]) -> Quad {
    let mut all = [0; 4];
    all[..N].copy_from_slice(&values);
    all
}

/// What a [`Scale`] means for a pull, for eight axes.
struct Limits<S: Simd> {
    /// A speed goes to kernel units by a shift each way, of which one is zero.
    up: Sizes<S>,
    down: Sizes<S>,
    /// This much pushes by twice the greatest speed, which is under 2²⁷ in kernel units.
    acceleration: Sizes<S>,
    /// A whole step must fit, even at one tick a second.
    fall: Sizes<S>,
}

impl<S: Simd> Limits<S> {
    #[inline(always)]
    fn new(simd: S, scale: impl Fn(usize) -> Scale, units: &Units) -> Self {
        let speed = |axis| i64::from(scale(axis).max_speed);
        let room = |farthest: i64| farthest.min(i64::from(i32::MAX) - farthest) as u64;
        Self {
            up: Sizes::from_fn(simd, |axis| scale(axis).power.max(0) as u64),
            down: Sizes::from_fn(simd, |axis| (-scale(axis).power).max(0) as u64),
            acceleration: Sizes::from_fn(simd, |axis| (2 * speed(axis) * units.rate.value) as u64),
            fall: Sizes::from_fn(simd, |axis| room(round(speed(axis) * units.tick, 24))),
        }
    }

    #[inline(always)]
    fn pull(&self, acceleration: i64x8<S>, units: &Units) -> Pull<[i32; 8]> {
        let size = unsigned(acceleration).min(self.acceleration);
        let (push, rest) = units.rate.divide(halved(size << self.up << 1 >> self.down));
        let fall = halved((size * units.fall as u64) >> 23).min(self.fall);
        Pull {
            push: narrowed(with_sign_of(acceleration, push)),
            rest: narrowed(with_sign_of(acceleration, rest)),
            fall: narrowed(with_sign_of(acceleration, fall)),
        }
    }
}

#[inline(always)]
fn narrowed<S: Simd>(values: i64x8<S>) -> [i32; 8] {
    values.narrow(values).split().0.into()
}

/// The linear pulls of the bodies in a [`Word`], worked out together.
pub(crate) struct Pulls {
    loads: Loads<{ Word::LEN }>,
    accelerations: [[i64; 2]; Word::LEN],
    pulls: Pull<[[i32; 2]; Word::LEN]>,
}

impl Default for Pulls {
    fn default() -> Self {
        let zeros = [[0; 2]; Word::LEN];
        Self {
            loads: Loads::new(),
            accelerations: [[0; 2]; Word::LEN],
            pulls: Pull { push: zeros, rest: zeros, fall: zeros },
        }
    }
}

impl Pulls {
    /// Finds those of the awake bodies from `slot` to the end of its word, and gives that end.
    #[inline(never)]
    pub(super) fn find(&mut self, slot: u32, space: &Space) -> u32 {
        let (slots, movers) = (space.movers.active().word_from(slot), space.movers.as_slice());
        with_lanes!(space.backend, lanes => self.find_all(lanes.simd(), slots, movers, &space.units));
        (slot + 1).next_multiple_of(Word::LEN as u32)
    }

    #[inline(always)]
    fn find_all(&mut self, simd: impl Simd, slots: Word, movers: &[Mover], units: &Units) {
        let (fours, limits) = (slots.fours(), Limits::new(simd, |_| Scale::linear(units), units));
        for slot in slots {
            let Mover { drive, motion, .. } = &movers[slot as usize];
            let place = slot as usize % Word::LEN;
            self.loads.set(place, drive.gravity, motion.force, drive.inverse_mass);
        }
        // The rounding changes nothing, but spares the checks of bounds.
        let firsts = fours.map(|slot| slot as usize % Word::LEN / 4 * 4);
        // Two short chains of instructions overlap better than one long one.
        for first in firsts.clone() {
            let place = self.accelerations[first..first + 4].as_flattened_mut();
            self.loads.accelerations(simd, first).store_slice(place);
        }
        for first in firsts {
            let acceleration = self.accelerations[first..first + 4].as_flattened();
            let Pull { push, rest, fall } =
                limits.pull(i64x8::from_slice(simd, acceleration), units);
            self.pulls.push[first..first + 4].as_flattened_mut().copy_from_slice(&push);
            self.pulls.rest[first..first + 4].as_flattened_mut().copy_from_slice(&rest);
            self.pulls.fall[first..first + 4].as_flattened_mut().copy_from_slice(&fall);
        }
    }

    #[inline(always)]
    pub(super) fn of(&self, slot: u32) -> Pull<[i32; 2]> {
        let (Pull { push, rest, fall }, place) = (&self.pulls, slot as usize % Word::LEN);
        Pull { push: push[place], rest: rest[place], fall: fall[place] }
    }
}
