//! A lockstep client. `js/room.js` gives it a WebSocket and a clock.

use std::collections::VecDeque;
use std::time::Duration;

use fixmunk_level::{Event, Input, NamedEvent, World as State};
use fixmunk_lockstep::protocol::ToClient;
use fixmunk_lockstep::{Certainty, ClientError, ClientSettings, Dismissal, Mode, Notice, Role};
use fixmunk_replay::{Simulation, Tape, codec};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::World;
use crate::convert::{Result, input, to_js};
use crate::world::replay_of;

/// Follows a room, over any reliable and ordered transport. `Room` does so over a WebSocket.
///
/// Each `now` is in milliseconds, from one monotonic clock.
#[wasm_bindgen]
pub struct Client {
    client: fixmunk_lockstep::Client<State>,
    outgoing: VecDeque<Vec<u8>>,
    /// The room's ticks since it came in.
    tape: Option<Tape<State>>,
    /// Whether the tape leads up to the welcome that is about to come.
    is_mended: bool,
    /// The state of the latest join, which can still name a guest who has left since.
    census: Option<State>,
}

fn time(milliseconds: f64) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(milliseconds / 1000.0)?)
}

fn not_joined() -> JsError {
    JsError::new("the room has not answered yet")
}

impl Client {
    fn describe(&mut self, notice: Notice<State>) -> Value {
        if let Notice::Joined { .. } | Notice::Event { event: Event::Join(_), .. } = notice {
            self.census = self.client.confirmed().cloned();
        }
        match notice {
            Notice::Joined { seat, tick } => json!({"kind": "joined", "seat": seat, "tick": tick}),
            Notice::InputRefused(why) => json!({"kind": "input_refused", "message": why}),
            Notice::Desync(desync) => json!({"kind": "desync", "message": desync.to_string()}),
            Notice::Event { tick, ref event, certainty } => json!({
                "kind": "event",
                "event": self.census.as_ref().map(|world| NamedEvent { world, tick, event }),
                "certainty": match certainty {
                    Certainty::Predicted => "predicted",
                    Certainty::Confirmed { .. } => "confirmed",
                    Certainty::Retracted => "retracted",
                },
                "first": certainty.is_first(),
            }),
        }
    }
}

#[wasm_bindgen]
impl Client {
    /// A client that has not connected yet.
    #[wasm_bindgen(constructor)]
    pub fn new(spectate: bool, predict: bool, token: Option<String>) -> Self {
        let role = if spectate { Role::Spectator } else { Role::Player };
        let mode = if predict { Mode::default() } else { Mode::Delay };
        let settings = ClientSettings { role, mode, token, level: None };
        let client = fixmunk_lockstep::Client::new(settings);
        Self { client, outgoing: VecDeque::new(), tape: None, is_mended: false, census: None }
    }

    /// Greets the server on a new connection. After a lost one, this asks for the old seat.
    pub fn connect(&mut self, now: f64) -> Result<()> {
        self.outgoing.clear();
        self.is_mended = false;
        Ok(self.client.connect(time(now)?)?)
    }

    /// Takes a message from the server. False means that it has dropped a silent connection, and
    /// keeps the seat for a new one.
    pub fn receive(&mut self, message: &[u8], now: f64) -> Result<bool> {
        match self.client.receive(message, time(now)?) {
            Err(ClientError::Dismissed(Dismissal::Silent)) => return Ok(false),
            other => other?,
        }
        match (codec::decode::<ToClient<'_, Input>>(message)?, &mut self.tape) {
            (ToClient::Missed(missed), Some(tape)) => self.is_mended = missed.mend(tape),
            (ToClient::Welcome { .. }, tape) if !self.is_mended => {
                *tape = self.client.confirmed().cloned().map(Tape::new);
            }
            (ToClient::Tick(tick), Some(tape)) => tape.push(tick.commands),
            _ => {}
        }
        Ok(true)
    }

    /// Sets the controls, each from −1 to 1. They hold until set again.
    #[wasm_bindgen(js_name = setInput)]
    pub fn set_input(&mut self, thrust: f64, turn: f64) -> Result<()> {
        self.client.set_input(input(thrust, turn)?);
        Ok(())
    }

    /// Confirms what has arrived, predicts up to the present, and returns what has happened.
    #[wasm_bindgen(unchecked_return_type = "Notice[]")]
    pub fn update(&mut self, now: f64) -> Result<JsValue> {
        self.client.update(time(now)?)?;
        let notices = self.client.notices().into_iter().map(|notice| self.describe(notice));
        to_js(&Vec::from_iter(notices))
    }

    /// Gives up the seat. The server then closes the connection.
    pub fn leave(&mut self) -> Result<()> {
        Ok(self.client.leave()?)
    }

    /// Takes the next message to send.
    #[wasm_bindgen(js_name = nextMessage, unchecked_return_type = "Uint8Array<ArrayBuffer> | undefined")]
    pub fn next_message(&mut self) -> Option<Vec<u8>> {
        self.outgoing.extend(self.client.outgoing());
        self.outgoing.pop_front()
    }

    /// A copy of the last state that the room has confirmed.
    pub fn confirmed(&self) -> Result<World> {
        self.client.confirmed().cloned().map(World::of).ok_or_else(not_joined)
    }

    /// Puts the state to draw, predicted or else confirmed, into `world`.
    pub fn show(&self, world: &mut World) -> Result<()> {
        world.become_like(self.client.state().ok_or_else(not_joined)?)
    }

    /// The bytes of a replay file of the match since it came in.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn replay(&self) -> Result<Vec<u8>> {
        replay_of(self.tape.as_ref().ok_or_else(not_joined)?)
    }

    /// Its seat, for a player.
    #[wasm_bindgen(getter)]
    pub fn seat(&self) -> Option<u8> {
        self.client.seat().map(|player| player.0)
    }

    /// The last tick that the room has confirmed.
    #[wasm_bindgen(getter, js_name = confirmedTick)]
    pub fn confirmed_tick(&self) -> f64 {
        self.client.confirmed().map_or(0, Simulation::tick) as f64
    }

    /// Whether the room has answered, and the confirmed state has the room's checksum.
    #[wasm_bindgen(getter, js_name = inSync)]
    pub fn in_sync(&self) -> bool {
        self.client.is_in_sync()
    }
}
