//! Who steers when no person does: a seeded bot, or a file of inputs.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use fixmunk_math::{Fx, Rng};
use fixmunk_parts::text::{Given, Label, Num, Source};
use fixmunk_parts::{At, Cause, Fault, LoadError, record};
use fixmunk_replay::{Command, Player, Simulation};

use crate::{Input, World};

/// The ticks for which the bot holds its controls.
const HOLD: u64 = 20;
/// The bot's random stream.
const STREAM: u64 = u64::from_be_bytes(*b"the bot.");

/// The bot's controls: a function of the seed and the tick alone.
pub fn bot_input(seed: u64, tick: u64) -> Input {
    let mut dice = Rng::new(seed, STREAM, tick / HOLD);
    let thrust = Fx::from_ratio(dice.int_in(-3..=10), 16);
    Input { thrust, turn: Fx::from_ratio(dice.int_in(-8..=8), 8) }
}

record! {
    /// One line of a file of inputs.
    pub struct InputLine {
        required {
            /// The tick from which it holds.
            tick: Num<u64>,
        }
        optional {
            /// A player's name or seat. It may be left out if there is only one.
            player: Option<Label>,
            /// From −1 to 1. Default 0.
            thrust: Option<Num<Fx>>,
            /// From −1 to 1. Default 0.
            turn: Option<Num<Fx>>,
        }
    }
}

impl InputLine {
    fn resolve(&self, world: &World) -> Result<(Player, Input), Fault> {
        let players = &world.level().players;
        let seat = match &self.player {
            Some(Label::Name(name)) => players.find("player", name).at("player")?.0.into(),
            Some(Label::Number(seat)) => *seat,
            None if players.len() <= 1 => 0,
            None => Err(Cause::Missing("player"))?,
        };
        let player = u8::try_from(seat).map_err(|_| Cause::invalid("there is no such seat"));
        let player = Player(player.at("player")?);
        let input =
            Input { thrust: self.thrust.value_or(Fx::ZERO), turn: self.turn.value_or(Fx::ZERO) };
        world.check(&Command::input(player, input)).map_err(Cause::invalid)?;
        Ok((player, input))
    }
}

/// Gives a world its commands, tick by tick.
#[derive(Clone, Debug)]
pub struct Pilot {
    plan: Plan,
    commands: Vec<Command<Input>>,
}

#[derive(Clone, Debug)]
enum Plan {
    Bot {
        seed: u64,
    },
    /// For each player, the inputs by the tick from which they hold.
    Script(BTreeMap<Player, BTreeMap<u64, Input>>),
}

impl Pilot {
    /// Steers all of a level's players alike, by [`bot_input`], so that neither their names nor
    /// their number changes how one of them flies.
    pub fn bot(seed: u64) -> Self {
        Self { plan: Plan::Bot { seed }, commands: Vec::new() }
    }

    /// Follows JSON Lines of `tick`, `player`, `thrust` and `turn`, in any order.
    ///
    /// A line first acts in the step from its tick to the next, and holds until that player's next.
    pub fn script(source: &Source, world: &World) -> Result<Self, LoadError> {
        let mut script = BTreeMap::<_, BTreeMap<_, _>>::new();
        for record in source.records() {
            let line: InputLine = record.parse()?;
            let (player, input) = line.resolve(world).map_err(|fault| record.locate(fault))?;
            match script.entry(player).or_default().entry(line.tick.0) {
                Entry::Vacant(entry) => _ = entry.insert(input),
                Entry::Occupied(entry) if *entry.get() == input => {}
                Entry::Occupied(_) => {
                    let clash = format!("{player} has another input at tick {}", line.tick.0);
                    return Err(record.locate(Cause::Invalid(clash).into()));
                }
            }
        }
        Ok(Self { plan: Plan::Script(script), commands: Vec::new() })
    }

    /// The commands for the world's coming tick: one for each player whose controls change.
    pub fn commands(&mut self, world: &World) -> &[Command<Input>] {
        let tick = world.tick();
        self.commands.clear();
        for (place, seat) in
            world.seats().iter().enumerate().filter(|(_, seat)| seat.copy.is_some())
        {
            let player = Player(place as u8);
            let wanted = match &self.plan {
                Plan::Bot { seed } => Some(bot_input(*seed, tick)),
                Plan::Script(script) => (script.get(&player))
                    .and_then(|inputs| inputs.range(..=tick).next_back())
                    .map(|(_, input)| *input),
            };
            let change = wanted.filter(|&input| input != seat.input);
            self.commands.extend(change.map(|input| Command::input(player, input)));
        }
        &self.commands
    }
}
