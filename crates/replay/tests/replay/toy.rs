//! A small game to test with: players push pucks along a track, in a seeded wind.

use std::collections::BTreeMap;

use fixmunk_replay::{Action, Command, Difference, Player, Simulation, codec, first_difference};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Track {
    pub length: i64,
    pub seats: u8,
    /// Stands for the bodies that a level brings.
    pub scenery: u32,
}

pub const TRACK: Track = Track { length: 5_000, seats: 8, scenery: 3 };

/// The hardest legal push.
pub const MAX_PUSH: i8 = 100;

/// A push that passes `check`, and that the game then panics on.
pub const FATAL_PUSH: i8 = i8::MIN;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Puck {
    pub position: i64,
    pub velocity: i64,
    pub push: i8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lap {
    pub tick: u64,
    pub player: Player,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Toy<const REVISION: u32 = 1> {
    track: Track,
    seed: u64,
    tick: u64,
    pub pucks: BTreeMap<Player, Puck>,
    pub laps: u64,
    events: Vec<Lap>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Foul(String);

/// A well-mixed function of `value`.
pub fn mix(value: &impl Serialize) -> u64 {
    let hash = blake3::hash(&codec::encode(value).unwrap());
    u64::from_le_bytes(*hash.as_bytes().first_chunk().unwrap())
}

impl<const REVISION: u32> Simulation for Toy<REVISION> {
    const GAME: &'static str = "toy";
    const PHYSICS_REVISION: u32 = REVISION;
    type Level = Track;
    type Input = i8;
    type Event = Lap;
    type Outcome = u64;
    type Error = Foul;

    fn start(track: &Track, seed: u64) -> Result<Self, Foul> {
        if track.length <= 0 {
            return Err(Foul("the track has no length".into()));
        }
        Ok(Self {
            track: track.clone(),
            seed,
            tick: 0,
            pucks: BTreeMap::new(),
            laps: 0,
            events: Vec::new(),
        })
    }

    fn tick(&self) -> u64 {
        self.tick
    }

    fn tick_rate(&self) -> u32 {
        60
    }

    fn check(&self, command: &Command<i8>) -> Result<(), Foul> {
        let foul = match (&command.action, self.pucks.contains_key(&command.player)) {
            (Action::Join, true) => "the seat is taken",
            (Action::Join, _) if command.player.0 >= self.track.seats => "there is no such seat",
            (Action::Leave | Action::Input(_), false) => "the seat is empty",
            (&Action::Input(push), _) if push != FATAL_PUSH && push.abs() > MAX_PUSH => {
                "the push is too hard"
            }
            _ => return Ok(()),
        };
        Err(Foul(foul.into()))
    }

    fn advance(&mut self, commands: &[Command<i8>]) -> Result<(), Foul> {
        for &Command { player, ref action } in commands {
            match *action {
                Action::Join => drop(self.pucks.insert(player, Puck::default())),
                Action::Leave => drop(self.pucks.remove(&player)),
                Action::Input(FATAL_PUSH) => panic!("a planted bug"),
                Action::Input(push) => self.pucks.entry(player).or_default().push = push,
            }
        }
        self.tick += 1;
        self.events.clear();
        let wind = ((self.seed % 7 + self.tick) % 7) as i64 + i64::from(REVISION);
        for (&player, puck) in &mut self.pucks {
            puck.velocity = (puck.velocity + i64::from(puck.push) + wind) % 500;
            let position = puck.position + puck.velocity;
            puck.position = position.rem_euclid(self.track.length);
            if puck.position != position {
                self.laps += 1;
                self.events.push(Lap { tick: self.tick, player });
            }
        }
        Ok(())
    }

    fn events(&self) -> &[Lap] {
        &self.events
    }

    fn outcome(&self) -> u64 {
        self.laps
    }

    fn work(&self) -> u64 {
        self.body_count()
    }

    fn body_count(&self) -> u64 {
        self.pucks.len() as u64 + u64::from(self.track.scenery)
    }

    fn checksum(&self) -> u64 {
        mix(self)
    }

    fn to_bytes(&self) -> Vec<u8> {
        codec::encode(self).unwrap()
    }

    fn from_bytes(bytes: &[u8]) -> Result<Self, Foul> {
        codec::decode(bytes).map_err(|error| Foul(error.to_string()))
    }

    fn first_difference(&self, other: &Self) -> Option<Difference> {
        first_difference(self, other)
    }
}
