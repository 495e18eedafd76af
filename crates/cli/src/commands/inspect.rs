//! `fixmunk inspect`.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::PathBuf;

use fixmunk::replay::{Digest, Mark, Replay, Stamp};
use fixmunk::{Simulation, World};
use serde_json::{Value, json};

use crate::document::Document;
use crate::failure::{Failure, InFile, Status};
use crate::input::{self, Loader};
use crate::output;

/// Shows what a replay, a snapshot, a level or a part holds, without simulating it
#[derive(clap::Args)]
pub struct Args {
    /// The file
    file: PathBuf,
    /// Prints one line of JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    loader: Loader,
}

/// Named facts, in the order to show them.
type Facts = Vec<(&'static str, Value)>;

macro_rules! facts {
    ($($name:ident: $value:expr),* $(,)?) => { vec![$((stringify!($name), json!($value))),*] };
}

impl Args {
    pub fn run(self) -> Result<Status, Failure> {
        let bytes = input::read(&self.file)?;
        let facts =
            describe(Document::open(&self.file, &bytes, &self.loader)?).in_file(&self.file)?;
        let mut out = output::results();
        if self.json {
            writeln!(out, "{}", Value::from_iter(facts))?;
        } else {
            for (name, value) in facts {
                writeln!(out, "{:18}{}", name.replace('_', " "), output::one_line(plain(&value)))?;
            }
        }
        out.flush()?;
        Ok(Status::Success)
    }
}

fn describe(document: Document<'_>) -> Result<Facts, Box<dyn std::error::Error>> {
    let groups = match document {
        Document::Replay(replay) => {
            [stamp("replay", &replay.summary().stamp), summary(&replay), play(&replay)?]
        }
        Document::Snapshot(snapshot) => {
            let is_ours = snapshot.stamp.game == World::GAME;
            let contents = if is_ours { world(&snapshot.restore()?)? } else { Facts::new() };
            let Mark { tick, hash } = snapshot.mark;
            [stamp("snapshot", &snapshot.stamp), facts![tick: tick, hash: hash], contents]
        }
        Document::Level(start) => {
            let players: Vec<_> = start.level().players.names().collect();
            let contents = world(&start)?.into_iter().filter(|(name, _)| *name != "seed").collect();
            [facts![kind: "level"], contents, facts![players: players, seats: start.seats().len()]]
        }
        Document::Part(part) => [
            facts![kind: "part"],
            facts![
                bodies: part.bodies.names().collect::<Vec<_>>(),
                shapes: part.bodies.values().map(|body| body.shapes.len()).sum::<usize>(),
                joints: part.joints.names().collect::<Vec<_>>(),
                attachments: part.attachments.names().collect::<Vec<_>>(),
                leaks: part.leaks.names().collect::<Vec<_>>(),
                sprites: part.sprites.names().collect::<Vec<_>>(),
            ],
            facts![thruster: part.thruster.is_some(), hook: part.hook.map(|hook| hook.name)],
        ],
    };
    Ok(groups.concat())
}

fn stamp(kind: &str, stamp: &Stamp) -> Facts {
    facts![kind: kind, format: stamp.format, game: stamp.game, physics_revision: stamp.physics_revision]
}

fn summary(replay: &Replay<'_>) -> Facts {
    let summary = replay.summary();
    facts![
        starts_from: summary.origin,
        level: summary.level,
        level_bytes: summary.level_bytes,
        seed: summary.seed,
        tick_rate: summary.tick_rate,
        first_tick: summary.start.tick,
        ticks: summary.ticks(),
        hash: summary.end.hash,
        keyframes: summary.keyframes,
        recovered: summary.recovered,
    ]
}

/// Who did how much, if the replay is of the stock game.
fn play(replay: &Replay<'_>) -> Result<Facts, fixmunk::replay::FileError> {
    let Ok(ticks) = replay.ticks::<World>() else { return Ok(Facts::new()) };
    let (mut commands, mut players) = (0, BTreeSet::new());
    for tick in ticks {
        let tick = tick?;
        commands += tick.commands.len();
        players.extend(tick.commands.iter().map(|command| command.player));
    }
    Ok(facts![commands: commands, from_seats: players])
}

fn world(world: &World) -> Result<Facts, fixmunk::replay::codec::CodecError> {
    let space = world.space();
    Ok(facts![
        level: Digest::of(world.level())?,
        seed: world.seed(),
        tick_rate: world.tick_rate(),
        bodies: space.body_count(),
        shapes: space.shape_count(),
        joints: space.joint_count(),
        parts: world.parts().iter().count(),
        ropes: world.ropes().iter().count(),
        leaks: world.leaks().len(),
    ])
}

fn plain(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.into(),
        Value::Array(items) if !items.is_empty() => {
            items.iter().map(plain).collect::<Vec<_>>().join(", ")
        }
        Value::Array(_) | Value::Null => "none".into(),
        other => other.to_string(),
    }
}
