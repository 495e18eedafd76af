//! Bodies, shapes, joints and leaks as parts and levels store them.

use fixmunk_leak::LeakDef;
use fixmunk_math::{Fx, Vec2, Wide};
use fixmunk_solver::geometry::area_for_polygon;
use fixmunk_solver::{BodyDef, Geometry, JointProperties, ShapeDef};
use serde::{Deserialize, Serialize};

use crate::{Key, Sound};

/// A body and its shapes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct BodySpec {
    /// The body. Its key comes from its name.
    pub def: BodyDef,
    /// Its density against the air's.
    pub buoyant_density: Option<Wide>,
    /// Whether its swing dies down at the end of a taut rope.
    pub damps_rope: bool,
    /// Whether a saved level keeps its place and motion.
    pub saved: bool,
    /// Its shapes.
    pub shapes: Vec<ShapeSpec>,
}

impl BodySpec {
    /// The shape from which the solver's shape with this key was made.
    pub fn shape_with_key(&self, key: u64) -> Option<&ShapeSpec> {
        self.shapes.get(Key::split(key).owner as usize)
    }

    /// The share of gravity that is left after the lift of the air: `1 − lighter / denser`,
    /// upwards if the body is the lighter. Unlike Archimedes' law, that is never more than gravity.
    pub(crate) fn gravity_share(&self, air_density: Wide) -> Fx {
        match self.buoyant_density {
            Some(density) if air_density > Wide::ZERO => {
                ((density - air_density) / density.max(air_density)).to_fx()
            }
            _ => Fx::ONE,
        }
    }
}

/// A shape, which may be a concave outline.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ShapeSpec {
    /// The name by which hooks and saved levels know it.
    pub id: Option<String>,
    /// The shape. Its key comes from its place in its body's list.
    pub def: ShapeDef,
    /// The convex pieces that stand in for its outline, if that had to be split.
    pub pieces: Vec<Vec<Vec2>>,
    /// What an impact on it sounds like.
    pub sound: Option<Sound>,
    /// Whether a saved level keeps changes to its surface.
    pub saved: bool,
}

impl ShapeSpec {
    /// One for each of the solver's shapes that it takes, and one more for every 16 corners.
    pub(crate) fn size(&self) -> usize {
        let corners =
            self.def.geometry.points().count() + self.pieces.iter().map(Vec::len).sum::<usize>();
        self.pieces.len().max(1) + corners / 16
    }

    /// The solver's shapes for it, keyed for this `index` in its body. They share its mass by area.
    pub(crate) fn defs(&self, index: u32) -> impl Iterator<Item = ShapeDef> {
        let area = |piece: &Vec<Vec2>| area_for_polygon(piece, Fx::ZERO);
        let total: Wide = self.pieces.iter().map(area).sum();
        let plain = ShapeDef { geometry: Geometry::Circle(Vec2::ZERO), ..self.def };
        let pieces = self.pieces.iter().map(move |piece| ShapeDef {
            geometry: Geometry::Polygon(piece.clone()),
            mass: plain.mass.map(|mass| mass.mul_div(area(piece), total)),
            ..plain
        });
        let whole = self.pieces.is_empty().then(|| self.def.clone());
        (0..).zip(whole.into_iter().chain(pieces)).map(move |(n, def)| def.key(Key::join(index, n)))
    }
}

/// A joint between two named bodies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JointSpec {
    /// The name of its first body.
    pub a: String,
    /// The name of its second body.
    pub b: String,
    /// What it does.
    pub properties: JointProperties,
    /// Whether a saved level keeps changes to it.
    pub saved: bool,
}

/// A leak, which a named body may carry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeakSpec {
    /// The name of the body that carries it.
    pub body: Option<String>,
    /// The leak. Its `body` comes from that name.
    pub def: LeakDef,
    /// Whether a saved level keeps its state.
    pub saved: bool,
}
