//! Changes to a running world. Snapshots hold them, and replays do not.

use fixmunk_math::WideVec2;
use fixmunk_parts::{Catalogue, Placement};
use fixmunk_solver::BodyMut;
use wasm_bindgen::prelude::*;

use crate::World;
use crate::convert::{Result, point};

impl World {
    fn body_mut(&mut self, name: &str) -> Result<BodyMut<'_>> {
        let id = self.state.body(name)?.id();
        Ok(self.edit()?.space_mut().body_mut(id)?)
    }
}

#[wasm_bindgen]
impl World {
    /// Places a copy of one of the level's parts, or of a built-in one.
    #[wasm_bindgen(js_name = placePart)]
    pub fn place_part(&mut self, name: &str, part: &str, x: f64, y: f64) -> Result<()> {
        let definition = match self.state.level().definitions.find("part", part) {
            Ok((_, definition)) => definition.clone(),
            Err(_) => Catalogue::new().part(part)?,
        };
        let placement = Placement { position: point(x, y)?, ..Placement::of(part) };
        Ok(self.edit()?.place_part(name, &definition, &placement)?)
    }

    /// Removes a copy of a part, with its joints and ropes.
    #[wasm_bindgen(js_name = removePart)]
    pub fn remove_part(&mut self, name: &str) -> Result<()> {
        Ok(self.edit()?.remove_part(name)?)
    }

    /// Cuts a rope, and says whether it was still whole.
    #[wasm_bindgen(js_name = cutRope)]
    pub fn cut_rope(&mut self, name: &str) -> Result<bool> {
        Ok(self.edit()?.cut_rope(name)?)
    }

    /// Moves a body at once.
    #[wasm_bindgen(js_name = setPosition)]
    pub fn set_position(&mut self, body: &str, x: f64, y: f64) -> Result<()> {
        Ok(self.body_mut(body)?.set_position(point(x, y)?)?)
    }

    /// Sets a body's velocity.
    #[wasm_bindgen(js_name = setVelocity)]
    pub fn set_velocity(&mut self, body: &str, x: f64, y: f64) -> Result<()> {
        Ok(self.body_mut(body)?.set_velocity(point(x, y)?)?)
    }

    /// Pushes a body at its centre of gravity.
    #[wasm_bindgen(js_name = applyImpulse)]
    pub fn apply_impulse(&mut self, body: &str, x: f64, y: f64) -> Result<()> {
        self.body_mut(body)?.apply_impulse(WideVec2::from(point(x, y)?));
        Ok(())
    }
}
