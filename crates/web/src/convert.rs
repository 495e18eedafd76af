//! Values on their way between JavaScript and Rust.

use fixmunk_level::Input;
use fixmunk_math::{Fx, Rot, Vec2};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// An error is thrown as an `Error` with its text.
pub type Result<T> = std::result::Result<T, JsError>;

/// Doubles hold every whole number up to this.
const MAX_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = JSON)]
    fn parse(text: &str) -> JsValue;

    #[wasm_bindgen(js_namespace = JSON, catch)]
    fn stringify(value: &JsValue) -> std::result::Result<Option<String>, JsValue>;
}

pub fn to_js(value: &impl Serialize) -> Result<JsValue> {
    Ok(parse(&serde_json::to_string(value)?))
}

/// A string as it is, and any other value as JSON.
pub fn json_text(value: &JsValue) -> Result<String> {
    (value.as_string().or_else(|| stringify(value).ok()?))
        .ok_or_else(|| JsError::new("expected JSON text, or an object that JSON can hold"))
}

pub fn number(name: &str, value: f64) -> Result<Fx> {
    if (Fx::MIN.to_f64()..=Fx::MAX.to_f64()).contains(&value) {
        Ok(Fx::from_f64(value))
    } else {
        Err(JsError::new(&format!("{name} is {value}, but must be a number within ±32768")))
    }
}

pub fn point(x: f64, y: f64) -> Result<Vec2> {
    Ok(Vec2 { x: number("x", x)?, y: number("y", y)? })
}

pub fn input(thrust: f64, turn: f64) -> Result<Input> {
    Ok(Input { thrust: number("thrust", thrust)?, turn: number("turn", turn)? })
}

/// `wasm-bindgen` would wrap and truncate a number that does not fit an integer.
pub fn whole<T: TryFrom<u64>>(name: &str, value: f64) -> Result<T> {
    let is_whole = (0.0..=MAX_SAFE_INTEGER).contains(&value) && value.fract() == 0.0;
    (T::try_from(value as u64).ok().filter(|_| is_whole)).ok_or_else(|| {
        JsError::new(&format!("{name} is {value}, which is negative, too large or not whole"))
    })
}

pub fn seed_from(seed: JsValue) -> Result<u64> {
    match seed.as_f64() {
        Some(seed) => whole("seed", seed),
        None => u64::try_from(seed)
            .map_err(|_| JsError::new("the seed must be a number or bigint from 0 to 2^64 - 1")),
    }
}

pub fn pair(vector: Vec2) -> [f64; 2] {
    [vector.x.to_f64(), vector.y.to_f64()]
}

pub fn pairs(points: impl IntoIterator<Item = Vec2>) -> Vec<[f64; 2]> {
    points.into_iter().map(pair).collect()
}

pub fn direction(direction: Rot) -> [f64; 2] {
    pair(direction.to_vec2())
}
