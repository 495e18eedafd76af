//! Joins, leaves and inputs.

use fixmunk_parts::{Fault, PartState, Placement};
use fixmunk_replay::{Action, Command, Player};

use crate::{Error, Event, Input, Level, Seat, World};

impl World {
    pub(super) fn check_command(&self, command: &Command<Input>) -> Result<(), Error> {
        let player = command.player;
        let seat = self.seats.get(usize::from(player.0)).ok_or(Error::NoSuchSeat(player))?;
        match command.action {
            Action::Join if seat.taken => Err(Error::SeatTaken(player)),
            Action::Leave if !seat.taken => Err(Error::SeatEmpty(player)),
            Action::Input(_) if seat.copy.is_none() => Err(Error::SeatEmpty(player)),
            Action::Input(input) => input.check(),
            Action::Join | Action::Leave => Ok(()),
        }
    }

    pub(super) fn obey(&mut self, command: &Command<Input>) -> Result<(), Error> {
        self.check_command(command)?;
        let (player, place) = (command.player, usize::from(command.player.0));
        let (seat, is_guest) = (self.seats[place], place >= self.level.players.len());
        self.seats[place] = match command.action {
            Action::Input(input) => Seat { input, ..seat },
            Action::Join => {
                let copy = if is_guest { Some(self.admit_guest(player)?) } else { seat.copy };
                self.events.push(Event::Join(player));
                Seat { copy, taken: true, input: Input::default() }
            }
            Action::Leave => {
                if let (true, Some(copy)) = (is_guest, seat.instance(&self.parts)) {
                    let name = copy.name().to_owned();
                    // The game may have removed it already.
                    _ = self.remove_part(&name);
                }
                self.events.push(Event::Leave(player));
                Seat { copy: seat.copy.filter(|_| !is_guest), ..Seat::default() }
            }
        };
        Ok(())
    }

    /// Places a copy of one of the level's players, where that one started, or else an astronaut in
    /// a free place.
    fn admit_guest(&mut self, player: Player) -> Result<u32, Fault> {
        let players = &self.level.players;
        let model = u32::from(player.0).checked_rem(players.len() as u32);
        let placement = match model.and_then(|rank| players.at(rank)) {
            Some((_, model)) => Placement { state: PartState::default(), ..model.clone() },
            None => Placement { position: self.free_place(), ..Placement::of(Level::GUEST_PART) },
        };
        let part = self.level.definitions.find("part", &placement.part)?.1.clone();
        let mut name = format!("guest-{}", player.0);
        while self.parts.get(&name).is_ok() || self.names().check_free(&name, &part).is_err() {
            name.push('+');
        }
        self.place_part(&name, &part, &placement)?;
        self.work += part.size();
        Ok(self.parts.get(&name)?.number())
    }
}
