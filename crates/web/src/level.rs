//! Levels.

use fixmunk_replay::{Digest, Replay, Verifier};
use wasm_bindgen::prelude::*;

use crate::convert::{Result, json_text};

/// Everything that a world starts from.
#[wasm_bindgen]
pub struct Level(pub(crate) fixmunk_level::Level);

#[wasm_bindgen]
impl Level {
    /// Reads a level file's text, or an object of that form. Its parts are built in, or defined in
    /// it.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "string | object")] source: &JsValue,
    ) -> Result<Self> {
        Ok(Self(fixmunk_level::Level::from_json(&json_text(source)?)?))
    }

    /// The level that a replay was played on.
    #[wasm_bindgen(js_name = fromReplay)]
    pub fn from_replay(replay: &[u8]) -> Result<Self> {
        let level = Replay::open(replay)?.level::<fixmunk_level::World>()?;
        level.map(Self).ok_or_else(|| JsError::new("the replay starts from a state, not a level"))
    }

    /// The hash by which replays and servers know it.
    #[wasm_bindgen(getter)]
    pub fn digest(&self) -> Result<String> {
        Ok(Digest::of(&self.0)?.to_string())
    }

    /// The text of a level file that needs no other.
    pub fn text(&self) -> String {
        self.0.to_json()
    }

    /// Simulates a replay again, and accepts it only if it is of this level.
    #[wasm_bindgen(unchecked_return_type = "Verdict")]
    pub fn verify(&self, replay: &[u8]) -> Result<JsValue> {
        crate::judge(&Verifier::for_level(self.0.clone())?, replay)
    }
}
