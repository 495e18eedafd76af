//! A lockstep client. `js/room.js` gives it a WebSocket and a clock.

use std::collections::VecDeque;
use std::time::Duration;

use fixmunk_level::Input;
use fixmunk_lockstep::protocol::ToClient;
use fixmunk_lockstep::{ClientError, ClientSettings, Dismissal, Mode, Notice, Role};
use fixmunk_replay::{Simulation, codec};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::World;
use crate::convert::{Result, input, to_js};
use crate::tape::Tape;

/// Follows a room, over any reliable and ordered transport. `Room` does so over a WebSocket.
///
/// Each `now` is in milliseconds, from one monotonic clock.
#[wasm_bindgen]
pub struct Client {
    client: fixmunk_lockstep::Client<fixmunk_level::World>,
    outgoing: VecDeque<Vec<u8>>,
    /// The room's ticks since the last welcome.
    tape: Option<Tape>,
}

fn time(milliseconds: f64) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(milliseconds / 1000.0)?)
}

fn not_joined() -> JsError {
    JsError::new("the room has not answered yet")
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
        Self { client, outgoing: VecDeque::new(), tape: None }
    }

    /// Greets the server on a new connection. After a lost one, this asks for the old seat.
    pub fn connect(&mut self, now: f64) -> Result<()> {
        self.outgoing.clear();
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
            (ToClient::Welcome { .. }, tape) => {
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
        let notices = self.client.notices().into_iter().filter_map(|notice| match notice {
            Notice::Joined { seat, tick } => {
                Some(json!({"kind": "joined", "seat": seat, "tick": tick}))
            }
            Notice::InputRefused(why) => Some(json!({"kind": "input_refused", "message": why})),
            Notice::Desync(desync) => {
                Some(json!({"kind": "desync", "message": desync.to_string()}))
            }
            Notice::Event { .. } => None,
        });
        to_js(&Vec::from_iter(notices))
    }

    /// Gives up the seat. The server then closes the connection.
    pub fn leave(&mut self) -> Result<()> {
        Ok(self.client.leave()?)
    }

    /// Takes the next message to send.
    #[wasm_bindgen(js_name = nextMessage)]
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

    /// The bytes of a replay file of the match since it last connected.
    pub fn replay(&self) -> Result<Vec<u8>> {
        self.tape.as_ref().ok_or_else(not_joined)?.replay()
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
