//! Records matches, honestly or otherwise.

use fixmunk_replay::{Command, Player, Recorder, Simulation, Verdict, Verifier};

use crate::toy::{TRACK, Toy, Track, mix};

pub const ME: Player = Player(0);

/// A match to record. Every checksum and seal of the file is right for what was played.
#[derive(Clone)]
pub struct Take {
    pub track: Track,
    pub seed: u64,
    pub ticks: u64,
    pub keyframe_every: u64,
    /// Replaces the push at a tick. The recorder is told of it even if it is illegal.
    pub push_at: Option<(u64, i8)>,
    /// Moves the puck by one at a tick.
    pub teleport_at: Option<u64>,
}

pub const TAKE: Take =
    Take { track: TRACK, seed: 7, ticks: 200, keyframe_every: 0, push_at: None, teleport_at: None };

impl Take {
    /// One player, who changes their push ten times a second.
    fn commands(&self, tick: u64) -> Vec<Command<i8>> {
        match self.push_at {
            _ if tick == 0 => vec![Command::join(ME)],
            Some((at, push)) if at == tick => vec![Command::input(ME, push)],
            _ if tick.is_multiple_of(6) => vec![Command::input(ME, (mix(&tick) % 100) as i8)],
            _ => Vec::new(),
        }
    }

    pub fn play<const REVISION: u32>(&self) -> (Vec<u8>, Toy<REVISION>) {
        let mut toy = Toy::start(&self.track, self.seed).unwrap();
        let mut recorder = Recorder::new(Vec::new(), &self.track, self.seed, &toy)
            .unwrap()
            .keyframe_every(self.keyframe_every);
        for tick in 0..self.ticks {
            let commands = self.commands(tick);
            toy.advance(&commands).unwrap();
            if self.teleport_at == Some(toy.tick()) {
                toy.pucks.get_mut(&ME).unwrap().position += 1;
            }
            recorder.record(&commands, &toy).unwrap();
        }
        (recorder.finish().unwrap(), toy)
    }

    pub fn replay(&self) -> Vec<u8> {
        self.play::<1>().0
    }

    pub fn end(&self) -> Toy {
        self.play().1
    }
}

pub fn verifier() -> Verifier<Toy> {
    Verifier::for_level(TRACK).unwrap()
}

pub fn verify(bytes: &[u8]) -> Verdict<Toy> {
    verifier().verify(bytes)
}
