//! A world as portable bytes: its level, then all else but its space, then its space.

use std::fmt::Display;
use std::sync::Arc;

use fixmunk_leak::Leaks;
use fixmunk_parts::{Hooks, Parts, Ropes};
use fixmunk_replay::codec;
use fixmunk_solver::Space;

use super::build::MAX_SEATS;
use crate::{Error, Level, Seat, World};

impl World {
    pub(super) fn encode(&self) -> Vec<u8> {
        let Self { level, seed, seats, parts, ropes, leaks, .. } = self;
        let head = codec::encode(&(level, (seed, seats, parts, ropes, leaks)));
        let mut bytes = head.expect("a world is plain data");
        bytes.append(&mut self.space.to_bytes());
        bytes
    }

    /// [`from_bytes`](fixmunk_replay::Simulation::from_bytes), for a world with hooks of your own.
    pub fn from_bytes_with_hooks(mut bytes: &[u8], hooks: Hooks) -> Result<Self, Error> {
        let level: Arc<Level> = codec::take(&mut bytes).map_err(corrupt("its level"))?;
        let (seed, seats, parts, ropes, leaks): (u64, Vec<Seat>, Parts, Ropes, Leaks) =
            codec::take(&mut bytes).map_err(corrupt("its state"))?;
        let space = Space::from_bytes(bytes).map_err(corrupt("its space"))?;
        let parts = parts.revive(hooks)?;
        if seats.len() != level.players.len() + usize::from(level.guests) || seats.len() > MAX_SEATS
        {
            return Err(Error::Corrupt("its seats are not those of its level".into()));
        }
        seats.iter().try_for_each(|seat| seat.input.check())?;
        Ok(Self { seats, ropes, leaks, ..Self::assemble(level, seed, space, parts) })
    }
}

fn corrupt<E: Display>(section: &'static str) -> impl Fn(E) -> Error {
    move |error| Error::Corrupt(format!("{section}: {error}"))
}
