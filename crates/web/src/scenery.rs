//! What a page needs to draw a world, besides its poses.

use fixmunk_solver::BodyKind;
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::World;
use crate::convert::{Result, pairs, to_js};

#[wasm_bindgen]
impl World {
    /// Every shape. They change only when bodies come or go.
    #[wasm_bindgen(unchecked_return_type = "Shape[]")]
    pub fn shapes(&self) -> Result<JsValue> {
        let shapes = self.state.space().bodies().enumerate().flat_map(|(place, body)| {
            body.shapes().map(move |shape| {
                json!({
                    "body": place,
                    "points": pairs(shape.def().geometry.points()),
                    "radius": shape.def().radius.to_f64(),
                    "sensor": shape.def().sensor,
                    "static": body.kind() == BodyKind::Static,
                })
            })
        });
        to_js(&Vec::from_iter(shapes))
    }

    /// The line of each rope.
    #[wasm_bindgen(unchecked_return_type = "Point[][]")]
    pub fn ropes(&self) -> Result<JsValue> {
        let lines = self.state.ropes().iter().map(|rope| pairs(rope.points(self.state.space())));
        to_js(&Vec::from_iter(lines))
    }

    /// The outline of each leak's jet, while it blows.
    #[wasm_bindgen(unchecked_return_type = "Point[][]")]
    pub fn jets(&self) -> Result<JsValue> {
        let blowing = self.state.leaks().iter().filter(|leak| leak.is_blowing());
        let jets = blowing.filter_map(|leak| leak.jet(self.state.space()));
        to_js(&Vec::from_iter(jets.map(|jet| pairs(jet.outline()))))
    }
}
