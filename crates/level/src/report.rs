//! A world as lines of JSON, with everything by name.

use std::io::{self, Write};

use fixmunk_leak::{LeakEvent, LeakEventKind};
use fixmunk_replay::{Checksum, Simulation};
use serde::Serialize;

use crate::{Event, World};

/// Writes the lines of `fixmunk run --json`: a tick, its hash, its bodies, and the events since the
/// line before. Numbers are the shortest decimals that parse back to the same bits.
#[derive(Clone, Debug)]
pub struct Report {
    /// The events so far, as text, unless they are left out.
    events: Option<Vec<u8>>,
}

impl Report {
    /// A report whose lines have `events`, or lack that field.
    pub fn new(events: bool) -> Self {
        Self { events: events.then(Vec::new) }
    }

    /// Takes in the events of the tick that has just been simulated.
    pub fn note(&mut self, world: &World) -> io::Result<()> {
        let Some(text) = &mut self.events else { return Ok(()) };
        for event in world.events() {
            let comma = if text.is_empty() { "" } else { "," };
            write!(text, r#"{comma}{{"tick":{}"#, world.tick())?;
            write_event(Fields(text), world, event)?;
            text.push(b'}');
        }
        Ok(())
    }

    /// Writes one line.
    pub fn write_line(&mut self, world: &World, out: &mut impl Write) -> io::Result<()> {
        let hash = Checksum(world.checksum());
        write!(out, r#"{{"tick":{},"hash":"{hash}","bodies":{{"#, world.tick())?;
        for (index, (name, body)) in world.bodies().enumerate() {
            out.write_all(if index == 0 { b"" } else { b"," })?;
            serde_json::to_writer(&mut *out, &name)?;
            let (position, velocity) = (body.position(), body.velocity());
            write!(
                out,
                r#":{{"position":[{},{}],"angle":{}"#,
                position.x,
                position.y,
                body.angle()
            )?;
            write!(out, r#","velocity":[{},{}],"spin":{}}}"#, velocity.x, velocity.y, body.spin())?;
        }
        out.write_all(b"}")?;
        if let Some(events) = &mut self.events {
            out.write_all(br#","events":["#)?;
            out.write_all(events)?;
            out.write_all(b"]")?;
            events.clear();
        }
        out.write_all(b"}\n")
    }
}

/// Adds fields to an open JSON object.
struct Fields<'a>(&'a mut Vec<u8>);

impl Fields<'_> {
    fn with(self, field: &str, value: impl Serialize) -> io::Result<Self> {
        for piece in [",\"", field, "\":"] {
            self.0.extend(piece.as_bytes());
        }
        serde_json::to_writer(&mut *self.0, &value)?;
        Ok(self)
    }

    fn flag(self, field: &str, is_set: bool) -> io::Result<Self> {
        if is_set { self.with(field, true) } else { Ok(self) }
    }
}

fn write_event<'a>(fields: Fields<'a>, world: &World, event: &Event) -> io::Result<Fields<'a>> {
    let fields = fields.with("kind", kind_of(event))?;
    let name = |key| world.body_name(key);
    match *event {
        Event::Join(player) | Event::Leave(player) => fields.with("player", player),
        Event::Begin { a, b, .. } => fields.with("a", name(a))?.with("b", name(b)),
        Event::Separate { a, b, removed } => {
            fields.with("a", name(a))?.with("b", name(b))?.flag("removed", removed)
        }
        Event::JointBroke(key) => fields.with("joint", world.joint_name(key)),
        Event::RopeCut(key) => fields.with("rope", world.joint_name(key)),
        Event::ReachedEdge(key) => fields.with("body", name(key)),
        Event::Sound(ref impact) => {
            let [a, b] = impact.bodies.map(name);
            let fields = fields.with("a", a)?.with("b", b)?.with("materials", &impact.materials)?;
            fields.with("strength", fixmunk_parts::text::Num(impact.strength))
        }
        Event::Leak(LeakEvent { leak, kind }) => {
            let fields = fields.with("leak", world.leak_name(leak))?;
            match kind {
                LeakEventKind::Enter { body } => fields.with("body", name(body)),
                LeakEventKind::Leave { body, removed } => {
                    fields.with("body", name(body))?.flag("removed", removed)
                }
                LeakEventKind::Start | LeakEventKind::Stop | LeakEventKind::Empty => Ok(fields),
            }
        }
    }
}

fn kind_of(event: &Event) -> &'static str {
    match event {
        Event::Join(_) => "join",
        Event::Leave(_) => "leave",
        Event::Begin { .. } => "begin",
        Event::Separate { .. } => "separate",
        Event::JointBroke(_) => "joint_broke",
        Event::RopeCut(_) => "rope_cut",
        Event::ReachedEdge(_) => "reached_edge",
        Event::Sound(_) => "sound",
        Event::Leak(event) => match event.kind {
            LeakEventKind::Enter { .. } => "leak_enter",
            LeakEventKind::Leave { .. } => "leak_leave",
            LeakEventKind::Start => "leak_start",
            LeakEventKind::Stop => "leak_stop",
            LeakEventKind::Empty => "leak_empty",
        },
    }
}
