//! The collision shapes of all tile layers, as one static body.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use fixmunk_math::{WideVec2, wide_vec2};
use fixmunk_parts::LoadError;
use fixmunk_parts::text::{BodyKindText, BodyText};

use super::Scale;
use super::bodies::{Shaper, Surface};
use super::items::TileLayer;
use crate::budget::Budget;
use crate::geometry::{Form, Merger, Transform, narrow};
use crate::limits::MAX_PILE_UP;
use crate::read::{Gid, Lookup, Map};

/// The body's name.
pub const NAME: &str = "tiles";

/// The body, unless no tile is solid, and the number of cells in it.
pub fn merged(
    map: &Map,
    layers: &[TileLayer<'_>],
    scale: &Scale,
    corners: &mut Budget,
) -> Result<(Option<BodyText>, u64), LoadError> {
    let mut mergers = BTreeMap::new();
    let mut pile_up = Budget::new("overlaps among its tiles' collision shapes", MAX_PILE_UP);
    let mut solid_cells = 0;
    for layer in layers {
        let mut stamps = BTreeMap::new();
        for ([column, row], gid) in layer.chunks.iter().flat_map(|chunk| chunk.tiles()) {
            let stamp = match stamps.entry(gid) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(stamp(map, layer, gid, corners)?),
            };
            solid_cells += u64::from(!stamp.is_empty());
            for (surface, form) in stamp {
                let corner = layer.offset + WideVec2::new(map.cell.x * column, map.cell.y * row);
                let merger =
                    mergers.entry(surface.weightless()).or_insert_with(|| Merger::new(map.cell));
                (narrow(scale.to_level.apply(corner)))
                    .and_then(|_| corners.spend(form.geometry.points().count() as u64))
                    .and_then(|()| merger.add(form, corner, &mut pile_up))
                    .map_err(|cause| layer.place.error(cause))?;
            }
        }
    }
    let mut shapes = Vec::new();
    for (surface, merger) in mergers {
        let forms = merger.finish(scale.to_level).map_err(|cause| map.place.error(cause))?;
        shapes.extend(forms.iter().map(|form| surface.shape(form)));
    }
    let body = BodyText { kind: BodyKindText::Static, shapes, ..BodyText::default() };
    Ok((Some(body).filter(|body| !body.shapes.is_empty()), solid_cells))
}

/// What a tile puts in a cell of a layer, in pixels from the cell's top-left corner.
fn stamp(
    map: &Map,
    layer: &TileLayer<'_>,
    gid: Gid,
    corners: &mut Budget,
) -> Result<Vec<(Surface, Form)>, LoadError> {
    let tile = map.tilesets.find(gid, layer.place)?;
    let properties =
        Lookup::default().or(tile.details().map(|tile| &tile.properties)).or_all(&layer.properties);
    let layer_is_scenery = layer.properties.flag("solid")? == Some(false);
    let has_shapes = !tile.collision().is_empty();
    let mut shaper = Shaper { place: layer.place, corners, shapes: Vec::new() };
    if !layer_is_scenery && properties.flag("solid")?.unwrap_or(has_shapes) {
        let size = if tile.tileset.fits_grid { map.cell } else { tile.size() };
        let onto_floor = Transform::shift(wide_vec2(0, map.cell.y - size.y));
        shaper.add_tile(&tile, size, onto_floor, [&Lookup::default(), &properties])?;
    }
    Ok(shaper.shapes)
}
