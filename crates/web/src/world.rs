//! A world: stepping, saving and recording it.

use std::collections::BTreeMap;

use fixmunk_level::{Input, NamedEvent};
use fixmunk_replay::{Checksum, Command, Player, Simulation, Snapshot, Tape};
use wasm_bindgen::prelude::*;

use crate::Level;
use crate::convert::{Result, input, seed_from, to_js, whole};

/// A running level.
#[wasm_bindgen]
pub struct World {
    pub(crate) state: fixmunk_level::World,
    /// The controls that change in the coming tick.
    changes: BTreeMap<Player, Input>,
    tape: Option<Tape<fixmunk_level::World>>,
}

impl World {
    pub(crate) fn of(state: fixmunk_level::World) -> Self {
        Self { state, changes: BTreeMap::new(), tape: None }
    }

    /// The state, for a change that no replay could hold.
    pub(crate) fn edit(&mut self) -> Result<&mut fixmunk_level::World> {
        match self.tape {
            None => Ok(&mut self.state),
            Some(_) => Err(JsError::new(
                "a replay holds only inputs: call stopRecording() before changing the world",
            )),
        }
    }

    pub(crate) fn become_like(&mut self, other: &fixmunk_level::World) -> Result<()> {
        self.edit()?.clone_from(other);
        self.changes.clear();
        Ok(())
    }
}

#[wasm_bindgen]
impl World {
    /// Starts a level.
    #[wasm_bindgen(constructor)]
    pub fn new(
        level: &Level,
        #[wasm_bindgen(unchecked_param_type = "Seed")] seed: JsValue,
    ) -> Result<Self> {
        Ok(Self::of(fixmunk_level::World::start(&level.0, seed_from(seed)?)?))
    }

    /// How many ticks it has simulated.
    #[wasm_bindgen(getter)]
    pub fn tick(&self) -> f64 {
        self.state.tick() as f64
    }

    /// Ticks a second.
    #[wasm_bindgen(getter, js_name = tickRate)]
    pub fn tick_rate(&self) -> u32 {
        self.state.tick_rate()
    }

    /// A hash of its state, in hexadecimal.
    #[wasm_bindgen(getter)]
    pub fn checksum(&self) -> String {
        Checksum(self.state.checksum()).to_string()
    }

    /// The instruction set that it runs on.
    #[wasm_bindgen(getter, unchecked_return_type = "Simd")]
    pub fn simd(&self) -> String {
        self.state.space().simd().to_string()
    }

    /// Sets a seat's controls, each from −1 to 1. They hold from the next step until set again.
    #[wasm_bindgen(js_name = setInput)]
    pub fn set_input(&mut self, seat: f64, thrust: f64, turn: f64) -> Result<()> {
        let (player, input) = (Player(whole("seat", seat)?), input(thrust, turn)?);
        self.state.check(&Command::input(player, input))?;
        match self.state.seats()[usize::from(player.0)].input == input {
            true => self.changes.remove(&player),
            false => self.changes.insert(player, input),
        };
        Ok(())
    }

    /// Simulates one tick.
    pub fn step(&mut self) -> Result<()> {
        let changes = std::mem::take(&mut self.changes).into_iter();
        let commands = Vec::from_iter(changes.map(|(player, input)| Command::input(player, input)));
        self.state.play(&commands)?;
        if let Some(tape) = &mut self.tape {
            tape.push(commands);
        }
        Ok(())
    }

    /// What happened in the last tick.
    #[wasm_bindgen(unchecked_return_type = "WorldEvent[]")]
    pub fn events(&self) -> Result<JsValue> {
        let (world, tick) = (&self.state, self.state.tick());
        to_js(&Vec::from_iter(world.events().iter().map(|event| NamedEvent { world, tick, event })))
    }

    /// The bytes of a snapshot file, which any machine can go on from.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn snapshot(&self) -> Result<Vec<u8>> {
        Ok(Snapshot::write(Vec::new(), &self.state)?)
    }

    /// The world in a snapshot file.
    pub fn restore(snapshot: &[u8]) -> Result<Self> {
        Ok(Self::of(Snapshot::open(snapshot)?.restore()?))
    }

    /// A world in the same state, which is not recording.
    pub fn copy(&self) -> Self {
        Self::of(self.state.clone())
    }

    /// Takes on another world's state and keeps its own buffers: the quick way to roll back.
    #[wasm_bindgen(js_name = copyFrom)]
    pub fn copy_from(&mut self, other: &Self) -> Result<()> {
        self.become_like(&other.state)
    }

    /// Starts a recording, unless one is running.
    pub fn record(&mut self) {
        self.tape.get_or_insert_with(|| Tape::new(self.state.clone()));
    }

    /// The bytes of a replay file of the recording so far, which goes on.
    #[wasm_bindgen(unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn replay(&self) -> Result<Vec<u8>> {
        replay_of(self.tape.as_ref().ok_or_else(|| JsError::new("call record() first"))?)
    }

    /// Ends the recording, and returns its replay.
    #[wasm_bindgen(js_name = stopRecording, unchecked_return_type = "Uint8Array<ArrayBuffer>")]
    pub fn stop_recording(&mut self) -> Result<Vec<u8>> {
        self.replay().inspect(|_| self.tape = None)
    }
}

pub fn replay_of(tape: &Tape<fixmunk_level::World>) -> Result<Vec<u8>> {
    Ok(tape.replay(tape.start().level(), tape.start().seed())?)
}
