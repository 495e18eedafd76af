//! Changes to a running world. Snapshots hold them, and replays do not.

use fixmunk_math::WideVec2;
use fixmunk_parts::text::{BodyText, JointText, RopeText, Source};
use fixmunk_parts::{Catalogue, Placement};
use fixmunk_solver::BodyMut;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::World;
use crate::convert::{Result, json_text, number, point};

/// Reads an entry of a level file.
fn entry<T: DeserializeOwned>(value: &JsValue) -> Result<T> {
    Ok(Source::new(json_text(value)?).parse().map_err(|error| error.fault)?)
}

impl World {
    fn body_mut(&mut self, name: &str) -> Result<BodyMut<'_>> {
        let id = self.state.body(name)?.id();
        Ok(self.edit()?.space_mut().body_mut(id)?)
    }
}

#[wasm_bindgen]
impl World {
    /// Adds a body, written as in a level file, and returns its name. Its materials are built in.
    #[wasm_bindgen(js_name = addBody)]
    pub fn add_body(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "object")] body: &JsValue,
    ) -> Result<String> {
        let body = entry::<BodyText>(body)?.resolve(Catalogue::built_in_tables(), 0)?;
        Ok(self.edit()?.add_body(&body)?)
    }

    /// Removes a body, with its joints.
    #[wasm_bindgen(js_name = removeBody)]
    pub fn remove_body(&mut self, name: &str) -> Result<()> {
        Ok(self.edit()?.remove_body(name)?)
    }

    /// Adds a joint, written as in a level file, and returns its name.
    #[wasm_bindgen(js_name = addJoint)]
    pub fn add_joint(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "object")] joint: &JsValue,
    ) -> Result<String> {
        Ok(self.edit()?.add_joint(&entry::<JointText>(joint)?.resolve()?)?)
    }

    /// Removes a joint.
    #[wasm_bindgen(js_name = removeJoint)]
    pub fn remove_joint(&mut self, name: &str) -> Result<()> {
        Ok(self.edit()?.remove_joint(name)?)
    }

    /// Places a copy of one of the level's parts, or of a built-in one.
    #[wasm_bindgen(js_name = placePart)]
    pub fn place_part(&mut self, name: &str, part: &str, x: f64, y: f64) -> Result<()> {
        let defined = self.state.level().definitions.get(part).map(|(_, definition)| definition);
        let definition = match defined.or_else(|| self.state.parts().definition(part)) {
            Some(definition) => definition.clone(),
            None => Catalogue::new().part(part)?,
        };
        let placement = Placement { position: point(x, y)?, ..Placement::of(part) };
        Ok(self.edit()?.place_part(name, &definition, &placement)?)
    }

    /// Removes a copy of a part, with its joints and ropes.
    #[wasm_bindgen(js_name = removePart)]
    pub fn remove_part(&mut self, name: &str) -> Result<()> {
        Ok(self.edit()?.remove_part(name)?)
    }

    /// Ties a rope, written as in a level file.
    #[wasm_bindgen(js_name = tieRope)]
    pub fn tie_rope(
        &mut self,
        name: &str,
        #[wasm_bindgen(unchecked_param_type = "object")] rope: &JsValue,
    ) -> Result<()> {
        Ok(self.edit()?.tie_rope(name, &entry::<RopeText>(rope)?.resolve())?)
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

    /// Turns a body at once, to an angle in radians.
    #[wasm_bindgen(js_name = setAngle)]
    pub fn set_angle(&mut self, body: &str, angle: f64) -> Result<()> {
        Ok(self.body_mut(body)?.set_angle(number("angle", angle)?)?)
    }

    /// Sets a body's spin, in radians a second.
    #[wasm_bindgen(js_name = setSpin)]
    pub fn set_spin(&mut self, body: &str, spin: f64) -> Result<()> {
        Ok(self.body_mut(body)?.set_spin(number("spin", spin)?)?)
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
