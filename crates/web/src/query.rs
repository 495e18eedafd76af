//! Questions about bodies. The spatial ones see every shape but sensors.

use fixmunk_level::Name;
use fixmunk_math::{Aabb, Fx, Rot, Vec2};
use fixmunk_solver::{Query, ShapeId};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use crate::World;
use crate::convert::{Result, direction, number, pair, point, to_js};

impl World {
    fn owner(&self, shape: ShapeId) -> Result<Name<'_>> {
        Ok(self.state.body_name(self.state.space().shape(shape)?.body().key()))
    }

    fn hit(&self, shape: ShapeId, point: Vec2, normal: Rot, distance: Fx) -> Result<Value> {
        Ok(json!({
            "body": self.owner(shape)?,
            "point": pair(point),
            "normal": direction(normal),
            "distance": distance.to_f64(),
        }))
    }
}

#[wasm_bindgen]
impl World {
    /// The x, y and angle of every body, in the order of `bodyNames()`.
    pub fn poses(&self) -> Vec<f64> {
        let mut poses = Vec::with_capacity(3 * self.state.space().body_count());
        for body in self.state.space().bodies() {
            let [x, y] = pair(body.position());
            poses.extend([x, y, body.angle().to_f64()]);
        }
        poses
    }

    /// Every body's name. The order changes only when bodies come or go.
    #[wasm_bindgen(js_name = bodyNames)]
    pub fn body_names(&self) -> Vec<String> {
        self.state.bodies().map(|(name, _)| name.to_string()).collect()
    }

    /// The body of this name. A part's is `copy/id`.
    #[wasm_bindgen(unchecked_return_type = "BodyState")]
    pub fn body(&self, name: &str) -> Result<JsValue> {
        let body = self.state.body(name)?;
        to_js(&json!({
            "position": pair(body.position()),
            "angle": body.angle().to_f64(),
            "velocity": pair(body.velocity()),
            "spin": body.spin().to_f64(),
            "mass": body.mass().to_f64(),
            "sleeping": body.is_sleeping(),
        }))
    }

    /// For each seat, the name of the body that its player flies, if it has one.
    #[wasm_bindgen(js_name = playerBodies, unchecked_return_type = "(string | null)[]")]
    pub fn player_bodies(&self) -> Result<JsValue> {
        let bodies = self.state.seats().iter().map(|seat| {
            let copy = self.state.parts().owner_of(fixmunk_parts::Key::join(seat.copy?, 0))?;
            Some(self.state.body_name(copy.body_key(&copy.part().thruster.as_ref()?.body).ok()?))
        });
        to_js(&Vec::from_iter(bodies))
    }

    /// Every shape on the way from one point to another, nearest first. A radius makes it thick.
    #[wasm_bindgen(js_name = segmentQuery, unchecked_return_type = "Hit[]")]
    pub fn segment_query(
        &self,
        x0: f64,
        y0: f64,
        x1: f64,
        y1: f64,
        radius: Option<f64>,
    ) -> Result<JsValue> {
        let (from, to) = (point(x0, y0)?, point(x1, y1)?);
        let radius = number("radius", radius.unwrap_or(0.0))?;
        let hits = self.state.space().segment_query(from, to, radius, Query::default());
        let hits = hits.iter().map(|hit| self.hit(hit.shape, hit.point, hit.normal, hit.distance));
        to_js(&hits.collect::<Result<Vec<_>>>()?)
    }

    /// The shapes that hold a point, or are within `reach` of it, nearest first.
    #[wasm_bindgen(js_name = pointQuery, unchecked_return_type = "Hit[]")]
    pub fn point_query(&self, x: f64, y: f64, reach: Option<f64>) -> Result<JsValue> {
        let reach = number("reach", reach.unwrap_or(0.0))?;
        let hits = self.state.space().point_query(point(x, y)?, reach, Query::default());
        let hits =
            hits.iter().map(|hit| self.hit(hit.shape, hit.point, hit.gradient, hit.distance));
        to_js(&hits.collect::<Result<Vec<_>>>()?)
    }

    /// The bodies that have a shape whose box overlaps the one between two corners.
    #[wasm_bindgen(js_name = boxQuery)]
    pub fn box_query(&self, x0: f64, y0: f64, x1: f64, y1: f64) -> Result<Vec<String>> {
        let bounds = Aabb::from_points([point(x0, y0)?, point(x1, y1)?]);
        let shapes = self.state.space().box_query(bounds, Query::default());
        let names = shapes.into_iter().map(|shape| Ok(self.owner(shape)?.to_string()));
        let mut names = names.collect::<Result<Vec<_>>>()?;
        names.dedup();
        Ok(names)
    }
}
