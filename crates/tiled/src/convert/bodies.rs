//! Walls and crates: objects that become a body of their own outline.

use fixmunk_math::{Angle, Fx, Wide, WideVec2};
use fixmunk_parts::LoadError;
use fixmunk_parts::text::{BodyKindText, BodyText, Given, Num, ShapeText, unless};
use fixmunk_solver::Moment;

use super::Scale;
use super::items::Item;
use crate::budget::Budget;
use crate::geometry::{Form, Transform, forms_of};
use crate::read::{Lookup, Outline, Place, PlacedTile};

/// What a shape is like, apart from its form.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Surface {
    density: Option<Wide>,
    friction: Fx,
    elasticity: Fx,
    sensor: bool,
}

impl Surface {
    fn of(properties: &Lookup<'_>) -> Result<Self, LoadError> {
        Ok(Self {
            density: properties.parse("density")?,
            friction: properties.parse("friction")?.unwrap_or_default(),
            elasticity: properties.parse("restitution")?.unwrap_or_default(),
            sensor: properties.flag("sensor")?.unwrap_or_default(),
        })
    }

    /// The same without a density, which would only keep static tiles from merging.
    pub fn weightless(self) -> Self {
        Self { density: None, ..self }
    }

    pub fn shape(self, form: &Form) -> ShapeText {
        ShapeText {
            density: self.density.map(Num),
            friction: unless(self.friction, Fx::ZERO),
            elasticity: unless(self.elasticity, Fx::ZERO),
            sensor: self.sensor,
            ..ShapeText::of_form(&form.geometry, form.radius)
        }
    }
}

/// Makes forms, and counts their corners.
pub struct Shaper<'a> {
    pub place: &'a Place,
    pub corners: &'a mut Budget,
    pub shapes: Vec<(Surface, Form)>,
}

impl Shaper<'_> {
    pub fn add(
        &mut self,
        outline: &Outline,
        size: WideVec2,
        transform: Transform,
        properties: &Lookup<'_>,
    ) -> Result<(), LoadError> {
        let surface = Surface::of(properties)?;
        let forms = (self.corners.spend(outline.corners()))
            .and_then(|()| forms_of(outline, size, transform))
            .map_err(|cause| self.place.error(cause))?;
        self.shapes.extend(forms.into_iter().map(|form| (surface, form)));
        Ok(())
    }

    /// Adds a tile that is drawn at `size`: its collision shapes or, if it has none, its whole image.
    ///
    /// Each shape's own properties come between those that are `nearer` and those `further` out.
    pub fn add_tile(
        &mut self,
        tile: &PlacedTile,
        size: WideVec2,
        transform: Transform,
        [nearer, further]: [&Lookup<'_>; 2],
    ) -> Result<(), LoadError> {
        if tile.size().x.min(tile.size().y) <= Wide::ZERO {
            return Err(self
                .place
                .refuse("its tile has no size: give the tileset a tile width and height"));
        }
        let transform = Transform::tile(tile, size).then(transform);
        if tile.collision().is_empty() {
            let properties = nearer.clone().or_all(further);
            return self.add(&Outline::Rectangle, tile.size(), transform, &properties);
        }
        for shape in tile.collision() {
            let properties = nearer.clone().or_all(&shape.properties()).or_all(further);
            self.add(
                &shape.outline,
                shape.size,
                Transform::object(shape).then(transform),
                &properties,
            )?;
        }
        Ok(())
    }
}

pub fn body(item: &Item<'_>, scale: &Scale, corners: &mut Budget) -> Result<BodyText, LoadError> {
    let (object, kind, properties) = (item.object, item.body_kind()?, item.body_properties());
    // No angle is exactly a right one, so a wall has that turn built in, and lies flush.
    let is_square =
        kind == BodyKindText::Static && object.rotation.raw() % Wide::from(90).raw() == 0;
    let (built_in, angle) =
        if is_square { (object.rotation, Angle::ZERO) } else { (Wide::ZERO, item.angle()) };
    let to_body = (Transform::shift(-item.centre()).then(Transform::turn(built_in)))
        .then(Transform::to_metres(scale.pixels_per_metre));

    let mut shaper = Shaper { place: &object.place, corners, shapes: Vec::new() };
    match &object.tile {
        Some(tile) => {
            shaper.add_tile(tile, object.size, to_body, [&object.own_properties(), &properties])?
        }
        None => shaper.add(&object.outline, object.size, to_body, &properties)?,
    }
    let mut body = BodyText {
        kind,
        position: Some(Num(item.position(scale)?)),
        angle: unless(angle, Angle::ZERO),
        mass: item.properties.parse("mass")?.map(Num),
        shapes: shaper.shapes.iter().map(|(surface, form)| surface.shape(form)).collect(),
        ..BodyText::default()
    };
    if let Some(factor) = item.mass_factor()? {
        scale_mass(&mut body, factor);
    }
    Ok(body)
}

/// Multiplies a body's mass and moment, from whichever fields they come.
pub fn scale_mass(body: &mut BodyText, factor: Wide) {
    let scale = |Num(value): Num<Wide>| Num(value * factor);
    if let Some(Num(Moment::Given(moment))) = &mut body.moment {
        *moment *= factor;
    }
    body.mass = body.mass.map(scale);
    for shape in body.shapes.iter_mut().filter(|_| body.mass.is_none()) {
        shape.mass = shape.mass.map(scale);
        shape.density = Some(scale(Num(shape.density.value_or(Wide::ONE))));
    }
}
