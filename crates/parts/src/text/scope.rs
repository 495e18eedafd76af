//! Looks names up in the tables.

use std::collections::BTreeSet;

use fixmunk_math::fx;

use super::{Given, Label, Layers, MaterialText, Named, Num, Tables};
use crate::{Cause, Sound};

/// The tables in which a shape or a leak looks names up. A `&Tables` converts to one.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// A part's own.
    pub(super) near: &'a Tables,
    pub(super) far: &'a Tables,
}

impl<'a> From<&'a Tables> for Scope<'a> {
    fn from(tables: &'a Tables) -> Self {
        Self { near: tables, far: tables }
    }
}

impl<'a> Scope<'a> {
    fn find<T>(
        self,
        what: &'static str,
        name: &str,
        table: impl Fn(&Tables) -> &Named<T>,
    ) -> Result<&'a T, Cause> {
        let [near, far] = [self.near, self.far].map(table);
        near.get(name).or_else(|| far.get(name)).ok_or_else(|| {
            Cause::unknown(what, name, BTreeSet::from_iter(near.keys().chain(far.keys())))
        })
    }

    pub(super) fn material(self, name: &str) -> Result<&'a MaterialText, Cause> {
        self.find("material", name, |tables| &tables.materials)
    }

    pub(super) fn sound(self, name: &str) -> Result<Sound, Cause> {
        let sound = self.find("sound material", name, |tables| &tables.sound_materials)?;
        Ok(Sound { material: name.into(), min_speed: sound.min_speed.value_or(fx!(0.3)) })
    }

    pub(super) fn collision_type(self, label: &Label) -> Result<u32, Cause> {
        match label {
            Label::Name(name) => {
                Ok(self.find("collision type", name, |tables| &tables.collision_types)?.0)
            }
            Label::Number(number) => u32::try_from(*number)
                .map_err(|_| Cause::invalid(format_args!("it must be at most {}", u32::MAX))),
        }
    }

    pub(super) fn bits(self, layers: &Layers) -> Result<u32, Cause> {
        match layers {
            Layers::Bits(bits) => Ok(*bits),
            Layers::Names(names) => names.iter().try_fold(0, |bits, name| {
                let Num(bit) = *self.find("layer", name, |tables| &tables.layers)?;
                1u32.checked_shl(bit).map(|layer| bits | layer).ok_or_else(|| {
                    Cause::invalid(format_args!("the layer {name:?} has bit {bit}, past 31"))
                })
            }),
        }
    }
}
