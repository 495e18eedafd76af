//! Builds the world at tick 0.

use std::sync::Arc;

use fixmunk_leak::Leaks;
use fixmunk_math::Wide;
use fixmunk_parts::{At, Cause, Fault, Frame, Hooks, Parts, Placement, Ranked, Ropes};
use fixmunk_solver::{Error, Space};

use super::names::Names;
use crate::{Level, Seat, World, simd};

/// The most seats: one for each [`Player`](fixmunk_replay::Player).
pub(super) const MAX_SEATS: usize = 256;
/// The most that the [sizes](fixmunk_parts::Part::size) of a level's copies may add up to. A short
/// file can ask for many copies of a large part.
const MAX_ELEMENTS: u64 = 1_000_000;

impl World {
    /// Starts a level.
    pub fn new(level: impl Into<Arc<Level>>, seed: u64) -> Result<Self, Fault> {
        Self::with_hooks(level, seed, Hooks::stock())
    }

    /// Starts a level whose parts name hooks of your own. See also [`Mod`](crate::Mod).
    pub fn with_hooks(
        level: impl Into<Arc<Level>>,
        seed: u64,
        hooks: Hooks,
    ) -> Result<Self, Fault> {
        let level = level.into();
        check_totals(&level)?;
        let space = Space::new(level.settings)?;
        let parts = Parts::new(level.settings.length_unit, level.air_density, hooks);
        let mut world = Self::assemble(level.clone(), seed, space, parts);
        let frame = Frame::level(level.air_density);
        for (rank, name, body) in level.bodies.iter() {
            frame.add_body(&mut world.space, rank, body).at_item("bodies", name)?;
        }
        world.place_all("parts", &level.parts)?;
        world.place_all("players", &level.players)?;
        world.check_links("parts", &level.parts)?;
        world.check_links("players", &level.players)?;
        world.seat_players()?;
        let names = Names { level: &level, parts: &world.parts };
        let key_of = |name: &str| names.body_key(name);
        for (rank, name, joint) in level.joints.iter() {
            frame.add_joint(&mut world.space, rank, joint, key_of).at_item("joints", name)?;
        }
        for (rank, name, leak) in level.leaks.iter() {
            frame.add_leak(&mut world.leaks, rank, leak, key_of).at_item("leaks", name)?;
        }
        for (_, name, rope) in level.ropes.iter() {
            world.tie_rope(name, rope).at_item("ropes", name)?;
        }
        Ok(world)
    }

    /// A world without leaks, ropes or seats.
    pub(super) fn assemble(level: Arc<Level>, seed: u64, space: Space, parts: Parts) -> Self {
        Self {
            level_has_sounds: level.has_sounds(),
            level,
            seed,
            space: simd::capped(space),
            leaks: Leaks::new(),
            parts,
            ropes: Ropes::default(),
            seats: Vec::new(),
            events: Vec::new(),
            impacts: Vec::new(),
            work: 0,
        }
    }

    fn place_all(&mut self, section: &str, copies: &Ranked<Placement>) -> Result<(), Fault> {
        let level = self.level.clone();
        copies.iter().try_for_each(|(_, name, placement)| {
            let part = level.definitions.find("part", &placement.part).at("part");
            part.and_then(|(_, part)| self.place_part(name, part, placement)).at_item(section, name)
        })
    }

    fn check_links(&self, section: &str, copies: &Ranked<Placement>) -> Result<(), Fault> {
        for (_, name, placement) in copies.iter() {
            for (_, link, target) in placement.links.iter() {
                self.parts.get(target).at_item("links", link).at_item(section, name)?;
            }
        }
        Ok(())
    }

    fn seat_players(&mut self) -> Result<(), Fault> {
        for name in self.level.players.names() {
            let copy = self.parts.get(name)?;
            if copy.part().thruster.is_none() {
                let rule = Cause::invalid("a player's part needs a `thruster`, as `astronaut` has");
                return Err(rule).at("part").at_item("players", name);
            }
            self.seats.push(Seat { copy: Some(copy.number()), ..Seat::default() });
        }
        self.seats.extend((0..self.level.guests).map(|_| Seat::default()));
        Ok(())
    }
}

/// Refuses at once what would otherwise fail only after much work.
fn check_totals(level: &Level) -> Result<(), Fault> {
    if level.air_density < Wide::ZERO {
        return Err(Cause::invalid("it must not be negative")).at("air_density");
    }
    if level.players.len() + usize::from(level.guests) > MAX_SEATS {
        let limit = MAX_SEATS as u64;
        return Err(Error::TooMany { what: "players and guests", limit }).at("players");
    }
    let sizes: Vec<u64> = level.definitions.values().map(|part| part.size()).collect();
    let size = |part: &str| level.definitions.get(part).map_or(0, |(rank, _)| sizes[rank as usize]);
    let copies = level.parts.values().chain(level.players.values()).map(|copy| size(&copy.part));
    let flown = level.players.values().map(|copy| size(&copy.part)).max();
    let guests = u64::from(level.guests) * flown.unwrap_or(size(Level::GUEST_PART));
    if copies.sum::<u64>() + guests > MAX_ELEMENTS {
        let (what, limit) = ("elements in all copies of parts", MAX_ELEMENTS);
        return Err(Error::TooMany { what, limit }).at("parts");
    }
    Ok(())
}
