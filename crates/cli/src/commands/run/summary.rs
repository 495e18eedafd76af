//! What a run says to a person.

use std::io::{self, Write};
use std::time::Instant;

use fixmunk::leak::{LeakEvent, LeakEventKind};
use fixmunk::level::Event;
use fixmunk::replay::Checksum;
use fixmunk::{Simulation, World};

use super::Args;

pub struct Summary {
    started: Instant,
    first_tick: u64,
    contacts: usize,
    sounds: usize,
    leak_entries: usize,
    breaks: usize,
    edges: usize,
}

impl Summary {
    pub fn new(world: &World) -> Self {
        let (started, first_tick) = (Instant::now(), world.tick());
        Self { started, first_tick, contacts: 0, sounds: 0, leak_entries: 0, breaks: 0, edges: 0 }
    }

    pub fn note(&mut self, world: &World) {
        for event in world.events() {
            match event {
                Event::Begin { .. } => self.contacts += 1,
                Event::Sound(_) => self.sounds += 1,
                Event::Leak(LeakEvent { kind: LeakEventKind::Enter { .. }, .. }) => {
                    self.leak_entries += 1;
                }
                Event::JointBroke(_) | Event::RopeCut(_) => self.breaks += 1,
                Event::ReachedEdge(_) => self.edges += 1,
                _ => {}
            }
        }
    }

    pub fn write(&self, args: &Args, world: &World, out: &mut impl Write) -> io::Result<()> {
        let (space, elapsed) = (world.space(), self.started.elapsed());
        let ropes = world.ropes().iter().filter(|rope| rope.joint(space).is_some()).count();
        let contents = tally(&[
            (space.body_count(), "body", "bodies"),
            (space.joint_count() - ropes, "joint", "joints"),
            (world.parts().iter().count(), "part", "parts"),
            (ropes, "rope", "ropes"),
            (world.leaks().len(), "leak", "leaks"),
        ]);
        let events = tally(&[
            (self.contacts, "contact", "contacts"),
            (self.sounds, "sound", "sounds"),
            (self.leak_entries, "entry into a leak", "entries into leaks"),
            (self.breaks, "joint or rope parted", "joints or ropes parted"),
            (self.edges, "arrival at the world's edge", "arrivals at the world's edge"),
        ]);
        let (first, last) = (self.first_tick, world.tick());
        let seconds = (last - first) as f64 / f64::from(world.tick_rate());
        writeln!(out, "level     {}, seed {}", args.level.display(), world.seed())?;
        writeln!(out, "contents  {contents}")?;
        writeln!(
            out,
            "ticks     {first} to {last}: {seconds:.1} s of play, simulated in {elapsed:.1?}"
        )?;
        writeln!(out, "events    {events}")?;
        for player in world.outcome().players {
            writeln!(
                out,
                "player    {} ends at {:.2}",
                player.name.escape_debug(),
                player.position
            )?;
        }
        writeln!(out, "hash      {}", Checksum(world.checksum()))?;
        for file in [&args.record, &args.save, &args.save_level].into_iter().flatten() {
            writeln!(out, "wrote     {}", file.display())?;
        }
        Ok(())
    }
}

/// Lists the counts that are not 0, each with its noun in the singular or the plural.
fn tally(counts: &[(usize, &str, &str)]) -> String {
    let phrases: Vec<_> = (counts.iter().filter(|(count, ..)| *count > 0))
        .map(|&(count, one, many)| format!("{count} {}", if count == 1 { one } else { many }))
        .collect();
    if phrases.is_empty() { "none".into() } else { phrases.join(", ") }
}
