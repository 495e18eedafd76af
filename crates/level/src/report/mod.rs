//! A world as lines of JSON, with everything by name.

mod event;

use std::io::{self, Write};

use fixmunk_replay::{Checksum, Simulation};

pub use event::NamedEvent;

use crate::World;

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
            if !text.is_empty() {
                text.push(b',');
            }
            serde_json::to_writer(&mut *text, &NamedEvent { world, tick: world.tick(), event })?;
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
