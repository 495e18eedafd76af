//! The WebAssembly half of the npm package. `docs/web.md` is the guide.
//!
//! A JavaScript number is rounded to fixed point on its way in, and one that does not fit is
//! refused. On the way out it is exact, since a double holds every Q16.16 value.

mod client;
mod convert;
mod edit;
mod level;
mod query;
mod scenery;
mod world;

use fixmunk_replay::Verifier;
use serde_json::json;
use wasm_bindgen::prelude::*;

pub use client::Client;
use convert::{Result, seed_from, to_js, whole};
pub use level::Level;
pub use world::World;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

/// Simulates a replay again, on the level that it brings. `Level.verify` trusts one level alone.
#[wasm_bindgen(unchecked_return_type = "Verdict")]
pub fn verify(replay: &[u8]) -> Result<JsValue> {
    judge(&Verifier::for_any_level(), replay)
}

fn judge(verifier: &Verifier<fixmunk_level::World>, replay: &[u8]) -> Result<JsValue> {
    to_js(&match verifier.verify(replay) {
        Ok(accepted) => {
            let mut verdict = serde_json::to_value(&accepted)?;
            // A double would round it.
            verdict["seed"] = accepted.seed.to_string().into();
            verdict["outcome"]["players"] = (accepted.outcome.players.iter())
                .map(|one| json!({"name": one.name, "position": convert::pair(one.position)}))
                .collect();
            json!({"ok": true, "accepted": verdict})
        }
        Err(rejection) => {
            let kind = &serde_json::to_value(&rejection)?["verdict"];
            json!({"ok": false, "kind": kind, "message": rejection.to_string()})
        }
    })
}

/// The controls of the bot that `fixmunk run` and `fixmunk bot` fly with.
#[wasm_bindgen(js_name = botInput, unchecked_return_type = "Input")]
pub fn bot_input(
    #[wasm_bindgen(unchecked_param_type = "Seed")] seed: JsValue,
    tick: f64,
) -> Result<JsValue> {
    let input = fixmunk_level::bot_input(seed_from(seed)?, whole("tick", tick)?);
    to_js(&json!({"thrust": input.thrust.to_f64(), "turn": input.turn.to_f64()}))
}

/// Caps the instruction set of each world that is made from now on. It changes no result.
#[wasm_bindgen(js_name = capSimd)]
pub fn cap_simd(#[wasm_bindgen(unchecked_param_type = "Simd")] level: &str) -> Result<()> {
    fixmunk_level::cap_simd(level.parse()?);
    Ok(())
}
