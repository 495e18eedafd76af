//! A body, as text.

use fixmunk_math::{Angle, Fx, Vec2, Wide};
use fixmunk_solver::{BodyDef, BodyKind, BodyProperties, Geometry, Moment};
use serde::{Deserialize, Deserializer, Serialize};

use super::{Given, Num, Scope, ShapeText, unless};
use crate::{At, BodySpec, Cause, Fault, ShapeSpec, record};

/// How a body moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum BodyKindText {
    /// By gravity, forces, contacts and joints.
    #[default]
    Dynamic,
    /// By its velocity alone.
    Kinematic,
    /// Not at all.
    Static,
}

record! {
    /// A body and its shapes.
    pub struct BodyText {
        optional {
            /// Default `dynamic`.
            kind: BodyKindText,
            /// Where its origin is. In a part, its offset from the part's origin.
            position: Option<Num<Vec2>>,
            /// Radians, anticlockwise.
            angle: Option<Num<Angle>>,
            /// The velocity of its centre of gravity.
            velocity: Option<Num<Vec2>>,
            /// Radians a second, anticlockwise.
            spin: Option<Num<Fx>>,
            /// Overrides the total of its shapes, and scales the moment with it.
            mass: Option<Num<Wide>>,
            /// Its moment of inertia, or "infinite".
            moment: Option<Num<Moment>>,
            /// Overrides the centre of mass of its shapes.
            center_of_gravity: Option<Num<Vec2>>,
            /// Multiplies gravity. Default 1.
            gravity_scale: Option<Num<Fx>>,
            /// Whether gravity leaves it alone, as it does a ball on a table that is seen from above.
            no_gravity: bool,
            /// Its density against the level's `air_density`. It rises if it is the lighter.
            buoyant_density: Option<Num<Wide>>,
            /// The share of its velocity that it keeps each second. Default 1.
            damping: Option<Num<Fx>>,
            /// The share of its spin that it keeps each second. Default 1.
            spin_damping: Option<Num<Fx>>,
            /// Its speed is cut to this.
            max_speed: Option<Num<Fx>>,
            /// Whether it may sleep. Default true.
            can_sleep: Option<bool>,
            /// Whether its swing dies down at the end of a taut rope.
            damps_rope: bool,
            /// Yours to use.
            user_data: Option<Num<u64>>,
            /// Whether a saved level keeps its place and motion. Default true.
            saved: Option<bool>,
            /// Its shapes.
            #[serde(deserialize_with = "tight_list")]
            shapes: Vec<ShapeText>,
        }
    }
}

impl BodyText {
    /// The body. Its shapes are in `default_group` unless they name one.
    pub fn resolve<'a>(
        &self,
        tables: impl Into<Scope<'a>>,
        default_group: u64,
    ) -> Result<BodySpec, Fault> {
        let tables = tables.into();
        let mut shapes = Vec::with_capacity(self.shapes.len());
        for (index, shape) in self.shapes.iter().enumerate() {
            shapes.push(shape.resolve(tables, default_group).at_item("shapes", index)?);
        }
        if self.kind == BodyKindText::Dynamic && self.mass.is_none() && !shapes.iter().any(weighs) {
            Err(Cause::invalid("a dynamic body needs a `mass`, or a shape that has some"))?;
        }
        if self.buoyant_density.value_or(Wide::ZERO) < Wide::ZERO {
            return Err(Cause::invalid("it must not be negative")).at("buoyant_density");
        }
        let def = BodyDef {
            key: None,
            position: self.position.value_or(Vec2::ZERO),
            angle: self.angle.value_or(Angle::ZERO),
            velocity: self.velocity.value_or(Vec2::ZERO),
            spin: self.spin.value_or(Fx::ZERO),
            properties: self.properties(),
        };
        Ok(BodySpec {
            def,
            buoyant_density: self.buoyant_density.value(),
            damps_rope: self.damps_rope,
            saved: self.saved.unwrap_or(true),
            shapes,
        })
    }

    fn properties(&self) -> BodyProperties {
        let gravity_scale = self.gravity_scale.value_or(Fx::ONE);
        BodyProperties {
            kind: match self.kind {
                BodyKindText::Dynamic => BodyKind::Dynamic,
                BodyKindText::Kinematic => BodyKind::Kinematic,
                BodyKindText::Static => BodyKind::Static,
            },
            mass: self.mass.value(),
            moment: self.moment.value_or(Moment::FromShapes),
            center_of_gravity: self.center_of_gravity.value(),
            gravity_scale: if self.no_gravity { Fx::ZERO } else { gravity_scale },
            damping: self.damping.value_or(Fx::ONE),
            spin_damping: self.spin_damping.value_or(Fx::ONE),
            max_speed: self.max_speed.value(),
            can_sleep: self.can_sleep.unwrap_or(true),
            user_data: self.user_data.value_or(0),
        }
    }

    /// The text that resolves to `spec`, given the same `default_group`.
    pub fn of(spec: &BodySpec, default_group: u64) -> Self {
        let (def, properties) = (&spec.def, &spec.def.properties);
        Self {
            kind: match properties.kind {
                BodyKind::Dynamic => BodyKindText::Dynamic,
                BodyKind::Kinematic => BodyKindText::Kinematic,
                BodyKind::Static => BodyKindText::Static,
            },
            position: unless(def.position, Vec2::ZERO),
            angle: unless(def.angle, Angle::ZERO),
            velocity: unless(def.velocity, Vec2::ZERO),
            spin: unless(def.spin, Fx::ZERO),
            mass: properties.mass.map(Num),
            moment: unless(properties.moment, Moment::FromShapes),
            center_of_gravity: properties.center_of_gravity.map(Num),
            gravity_scale: unless(properties.gravity_scale, Fx::ONE),
            no_gravity: false,
            buoyant_density: spec.buoyant_density.map(Num),
            damping: unless(properties.damping, Fx::ONE),
            spin_damping: unless(properties.spin_damping, Fx::ONE),
            max_speed: properties.max_speed.map(Num),
            can_sleep: unless(properties.can_sleep, true),
            damps_rope: spec.damps_rope,
            user_data: unless(properties.user_data, 0),
            saved: unless(spec.saved, true),
            shapes: spec.shapes.iter().map(|shape| ShapeText::of(shape, default_group)).collect(),
        }
    }
}

/// A negative value counts, so that the solver gets to say what is wrong with it.
fn weighs(ShapeSpec { def, .. }: &ShapeSpec) -> bool {
    let is_line = matches!(def.geometry, Geometry::Segment(..)) && def.radius == Fx::ZERO;
    def.mass.map_or(def.density != Wide::ZERO && !is_line, |mass| mass != Wide::ZERO)
}

/// Most bodies have one shape, where a vector would keep room for four.
fn tight_list<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<ShapeText>, D::Error> {
    Box::<[ShapeText]>::deserialize(deserializer).map(Vec::from)
}
