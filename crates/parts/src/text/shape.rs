//! A shape, as text.

use fixmunk_math::{Angle, Fx, Rot, Vec2, Wide};
use fixmunk_solver::geometry::{convex_decomposition, convex_hull, is_convex};
use fixmunk_solver::{Filter, Geometry, ShapeDef, limits};

use super::{Given, Label, Layers, MaterialText, Num, Scope, unless};
use crate::{At, Cause, Fault, ShapeSpec, record};

record! {
    /// A shape, in its body's frame. It has one of `circle`, `box`, `polygon`, `hull` and `segment`.
    pub struct ShapeText {
        optional {
            /// The name by which hooks and saved levels know it.
            id: Option<String>,
            /// A circle of this radius.
            circle: Option<Num<Fx>>,
            /// A box of this full width and height.
            #[serde(rename = "box")]
            rectangle: Option<Num<Vec2>>,
            /// The corners of an outline, in either winding. A concave one is split.
            polygon: Option<Vec<Num<Vec2>>>,
            /// The convex hull of these points, in any order.
            hull: Option<Vec<Num<Vec2>>>,
            /// The two ends of a line or, with a `radius`, a capsule.
            segment: Option<Vec<Num<Vec2>>>,
            /// Rounding that is added around a box, polygon or segment.
            radius: Option<Num<Fx>>,
            /// Moves it.
            offset: Option<Num<Vec2>>,
            /// Turns it, before it is moved.
            angle: Option<Num<Angle>>,
            /// Mass for each unit of area. Default 1.
            density: Option<Num<Wide>>,
            /// Overrides the mass that its density gives.
            mass: Option<Num<Wide>>,
            /// A material from the tables, which gives its friction and elasticity.
            material: Option<String>,
            /// Overrides the material's. Default 0.
            friction: Option<Num<Fx>>,
            /// Overrides the material's. Default 0.
            elasticity: Option<Num<Fx>>,
            /// A sound material from the tables.
            sound: Option<String>,
            /// The velocity of its surface, as on a conveyor belt.
            surface_velocity: Option<Num<Vec2>>,
            /// Whether it only raises events, and pushes nothing.
            sensor: bool,
            /// Makes it solid only to what comes from this direction.
            one_way: Option<Num<Vec2>>,
            /// Shapes of one group, other than 0, pass through each other. In a part the default
            /// is one group for all shapes, and each copy has groups of its own.
            group: Option<Label>,
            /// Selects its collision handlers: a name from the tables, or a number.
            collision_type: Option<Label>,
            /// Sets both `categories` and `mask`, so that it meets only shapes that share a layer.
            layers: Option<Layers>,
            /// The layers that it is in. Default: all.
            categories: Option<Layers>,
            /// The layers that it collides with. Default: all.
            mask: Option<Layers>,
            /// Yours to use.
            user_data: Option<Num<u64>>,
            /// Whether a saved level keeps changes to its surface. Default true.
            saved: Option<bool>,
        }
    }
}

impl ShapeText {
    /// The shape, whose group is `default_group` unless it names one.
    pub fn resolve<'a>(
        &self,
        tables: impl Into<Scope<'a>>,
        default_group: u64,
    ) -> Result<ShapeSpec, Fault> {
        let tables = tables.into();
        let plain = MaterialText::default();
        let material = self.material.as_ref().map(|name| tables.material(name));
        let material = material.transpose().at("material")?.unwrap_or(&plain);
        let collision_type = self.collision_type.as_ref().map(|label| tables.collision_type(label));
        let def = ShapeDef {
            density: self.density.value_or(Wide::ONE),
            mass: self.mass.value(),
            friction: self.friction.or(material.friction).value_or(Fx::ZERO),
            elasticity: self.elasticity.or(material.elasticity).value_or(Fx::ZERO),
            surface_velocity: self.surface_velocity.value_or(Vec2::ZERO),
            sensor: self.sensor,
            one_way: self.one_way.value(),
            filter: self.filter(tables, default_group)?,
            collision_type: collision_type.transpose().at("collision_type")?.unwrap_or(0),
            user_data: self.user_data.value_or(0),
            ..self.placed(self.form()?)
        };
        let pieces = match &def.geometry {
            Geometry::Polygon(outline) if self.rectangle.is_none() && !is_one_piece(outline) => {
                convex_decomposition(outline).at("polygon")?
            }
            _ => Vec::new(),
        };
        Ok(ShapeSpec {
            id: self.id.clone(),
            def,
            pieces,
            sound: self.sound.as_ref().map(|name| tables.sound(name)).transpose().at("sound")?,
            saved: self.saved.unwrap_or(true),
        })
    }

    fn form(&self) -> Result<ShapeDef, Fault> {
        let points = |points: &[Num<Vec2>]| points.iter().map(|point| point.0).collect::<Vec<_>>();
        let def = match (self.circle, self.rectangle, &self.polygon, &self.hull, &self.segment) {
            (Some(_), ..) if self.radius.is_some() => {
                return Err(Cause::invalid("`circle` is the radius already")).at("radius");
            }
            (Some(Num(radius)), None, None, None, None) => return Ok(ShapeDef::circle(radius)),
            (None, Some(Num(size)), None, None, None) if size.x.min(size.y) <= Fx::ZERO => {
                return Err(Cause::invalid("the width and height must be more than 0")).at("box");
            }
            (None, Some(Num(size)), None, None, None) => ShapeDef::rectangle(size.x, size.y),
            (None, None, Some(outline), None, None) => ShapeDef::polygon(points(outline)),
            (None, None, None, Some(cloud), None) => {
                ShapeDef::polygon(convex_hull(&points(cloud)).at("hull")?)
            }
            (None, None, None, None, Some(ends)) => match ends[..] {
                [Num(a), Num(b)] => ShapeDef::segment(a, b),
                _ => return Err(Cause::invalid("a segment has two ends")).at("segment"),
            },
            _ => Err(Cause::invalid(
                "a shape needs exactly one of `circle`, `box`, `polygon`, `hull` and `segment`",
            ))?,
        };
        Ok(def.radius(self.radius.value_or(Fx::ZERO)))
    }

    fn placed(&self, mut def: ShapeDef) -> ShapeDef {
        if let Some(turn) = self.angle.value().map(Rot::from_angle) {
            def.geometry = def.geometry.map(|point| turn.rotate(point));
        }
        match self.offset {
            Some(Num(offset)) => def.offset(offset),
            None => def,
        }
    }

    fn filter(&self, tables: Scope<'_>, default_group: u64) -> Result<Filter, Fault> {
        let bits = |field, layers: &Option<Layers>, default| {
            layers.as_ref().map_or(Ok(default), |layers| tables.bits(layers).at(field))
        };
        let layers = bits("layers", &self.layers, u32::MAX)?;
        Ok(Filter {
            group: self.group.as_ref().map_or(default_group, Label::group),
            categories: bits("categories", &self.categories, layers)?,
            mask: bits("mask", &self.mask, layers)?,
        })
    }

    /// The text that resolves to `spec`, given the same `default_group`.
    pub fn of(spec: &ShapeSpec, default_group: u64) -> Self {
        let def = &spec.def;
        Self {
            id: spec.id.clone(),
            density: unless(def.density, Wide::ONE),
            mass: def.mass.map(Num),
            friction: unless(def.friction, Fx::ZERO),
            elasticity: unless(def.elasticity, Fx::ZERO),
            sound: spec.sound.as_ref().map(|sound| sound.material.to_string()),
            surface_velocity: unless(def.surface_velocity, Vec2::ZERO),
            sensor: def.sensor,
            one_way: def.one_way.map(Num),
            group: unless(def.filter.group, default_group),
            collision_type: unless(u64::from(def.collision_type), 0),
            categories: unless(def.filter.categories, u32::MAX),
            mask: unless(def.filter.mask, u32::MAX),
            user_data: unless(def.user_data, 0),
            saved: unless(spec.saved, true),
            ..Self::of_form(&def.geometry, def.radius)
        }
    }

    /// A shape of this form, with every other field at its default.
    pub fn of_form(geometry: &Geometry, radius: Fx) -> Self {
        let rounded = Self { radius: unless(radius, Fx::ZERO), ..Self::default() };
        let points = || Some(geometry.points().map(Num).collect());
        let size = geometry.points().nth(2).unwrap_or_default() * 2;
        match *geometry {
            Geometry::Circle(centre) => Self {
                circle: Some(Num(radius)),
                offset: unless(centre, Vec2::ZERO),
                ..Self::default()
            },
            Geometry::Segment(..) => Self { segment: points(), ..rounded },
            _ if size.x.min(size.y) > Fx::ZERO
                && *geometry == ShapeDef::rectangle(size.x, size.y).geometry =>
            {
                Self { rectangle: Some(Num(size)), ..rounded }
            }
            Geometry::Polygon(_) => Self { polygon: points(), ..rounded },
        }
    }
}

fn is_one_piece(outline: &[Vec2]) -> bool {
    outline.len() <= limits::MAX_CORNERS && is_convex(outline)
}
