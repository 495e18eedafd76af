//! Objects that become copies of parts.

use std::collections::BTreeMap;
use std::sync::Arc;

use fixmunk_math::{Angle, Wide};
use fixmunk_parts::text::{Named, PartFile, PlacementText};
use fixmunk_parts::{Catalogue, LoadError, Part, Placement};

use super::Scale;
use super::bodies::scale_mass;
use super::carriers::Carrier;
use super::items::Item;
use crate::geometry::radians;

pub struct Copies<'a> {
    catalogue: &'a Catalogue,
    parts: BTreeMap<String, Arc<Part>>,
}

impl<'a> Copies<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        Self { catalogue, parts: BTreeMap::new() }
    }

    /// The copy, and its body if it has just one. A scaled mass adds a part to `definitions`.
    pub fn place(
        &mut self,
        item: &Item<'_>,
        scale: &Scale,
        definitions: &mut Named<PartFile>,
    ) -> Result<(PlacementText, Option<Carrier>), LoadError> {
        let mut name = item.part.clone().unwrap_or_default();
        let part = self.part(&name, item)?;
        if let Some(factor) = item.mass_factor()?.filter(|&factor| factor != Wide::ONE) {
            name = format!("{name}*{factor}");
            definitions.entry(name.clone()).or_insert_with(|| {
                let mut file = PartFile::of(&part);
                file.bodies.values_mut().for_each(|body| scale_mass(body, factor));
                file
            });
        }
        let (flip, angle) = orientation(item)?;
        let placement =
            Placement { position: item.position(scale)?, angle, flip, ..Placement::of(name) };
        Ok((PlacementText::of(&placement), Carrier::copy(&item.name, &part, &placement)))
    }

    fn part(&mut self, name: &str, item: &Item<'_>) -> Result<Arc<Part>, LoadError> {
        if let Some(part) = self.parts.get(name) {
            return Ok(part.clone());
        }
        let part = self.catalogue.part(name).map_err(|cause| item.object.place.error(cause))?;
        self.parts.insert(name.into(), part.clone());
        Ok(part)
    }
}

/// Whether a copy is mirrored left to right, and the angle by which it is then turned.
fn orientation(item: &Item<'_>) -> Result<(bool, Angle), LoadError> {
    let flips = item.object.tile.as_ref().map(|tile| tile.flips);
    let [horizontal, vertical] =
        flips.map_or([false; 2], |flips| [flips.horizontal, flips.vertical]);
    let flip = horizontal ^ vertical ^ item.properties.flag("Flip")?.unwrap_or(false);
    let upside_down = Wide::from(if vertical { 180 } else { 0 });
    Ok((flip, radians(upside_down - item.object.rotation)))
}
