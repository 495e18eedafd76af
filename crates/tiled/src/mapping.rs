//! The mapping file, which says what a game's own types mean.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display};
use std::path::Path;

use fixmunk_parts::text::{Named, Num, Source, check_format};
use fixmunk_parts::{At, Cause, Fault, LoadError};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::convert::PROPERTIES;
use crate::read::{Place, Properties, Property, fold};

/// What an object becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// A static body.
    Wall,
    /// A body that moves.
    Body,
    /// A gas leak.
    Leak,
    /// A copy of a part.
    Part,
    /// A copy of a part that a player flies.
    Player,
    /// A named place, which the simulation leaves alone.
    Marker,
    /// It is left out.
    Nothing,
}

impl Display for Role {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What a game's own types mean. `docs/tiled.md` describes the file.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    /// Defaults for the map's own properties.
    pub(crate) properties: Properties,
    types: BTreeMap<String, Rule>,
    ignored_layers: BTreeSet<String>,
}

/// What one type means.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub role: Role,
    pub part: Option<String>,
    pub mass_scale: Option<String>,
    /// Defaults for the object's own properties.
    pub properties: Properties,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object")]
struct MappingFile {
    format: Num<u32>,
    #[serde(default)]
    properties: Named<Box<RawValue>>,
    #[serde(default)]
    types: Named<RuleText>,
    #[serde(default)]
    ignore_layers: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object, as in {\"is\": \"wall\"}")]
struct RuleText {
    is: Role,
    part: Option<String>,
    mass_scale: Option<String>,
    #[serde(default)]
    properties: Named<Box<RawValue>>,
}

impl Mapping {
    /// Reads a mapping file.
    pub fn load(file: impl AsRef<Path>) -> Result<Self, LoadError> {
        let source = Source::read(file.as_ref())?;
        let place = Place { file: file.as_ref().into(), line: None };
        Self::resolve(&source.parse()?, &place).map_err(|fault| source.locate(fault))
    }

    fn resolve(file: &MappingFile, place: &Place) -> Result<Self, Fault> {
        check_format(file.format)?;
        let mut types = BTreeMap::new();
        for (name, text) in file.types.iter() {
            let rule = text.resolve(place).at_item("types", &**name)?;
            if types.insert(fold(name), rule).is_some() {
                return Err(Cause::Repeated(name.clone())).at_item("types", &**name);
            }
        }
        Ok(Self {
            properties: resolve_properties(&file.properties, place)?,
            types,
            ignored_layers: file.ignore_layers.iter().map(|name| fold(name)).collect(),
        })
    }

    pub(crate) fn rule(&self, kind: &str) -> Option<&Rule> {
        self.types.get(&fold(kind))
    }

    pub(crate) fn ignores(&self, layer: &str) -> bool {
        self.ignored_layers.contains(&fold(layer))
    }
}

impl RuleText {
    fn resolve(&self, place: &Place) -> Result<Rule, Fault> {
        let is_copy = matches!(self.is, Role::Part | Role::Player);
        if self.is == Role::Part && self.part.is_none() {
            Err(Cause::Missing("part"))?;
        }
        if self.part.is_some() && !is_copy {
            return Err(Cause::invalid("only a `part` or a `player` takes one")).at("part");
        }
        if self.mass_scale.is_some() && !is_copy && self.is != Role::Body {
            let why = "only a `body`, a `part` or a `player` takes one";
            return Err(Cause::invalid(why)).at("mass_scale");
        }
        Ok(Rule {
            role: self.is,
            part: self.part.clone().or_else(|| is_copy.then(|| "astronaut".into())),
            mass_scale: self.mass_scale.clone(),
            properties: resolve_properties(&self.properties, place)?,
        })
    }
}

fn resolve_properties(values: &Named<Box<RawValue>>, place: &Place) -> Result<Properties, Fault> {
    let property = |name: &String, json: &RawValue| {
        if !PROPERTIES.iter().any(|known| fold(known) == fold(name)) {
            let known = PROPERTIES.join(", ");
            return Err(Cause::invalid(format_args!(
                "no such property is read: expected one of {known}"
            )));
        }
        let value = serde_json::from_str(json.get()).unwrap_or_else(|_| json.get().into());
        Ok(Property { name: name.clone(), value, place: place.clone() })
    };
    values.iter().map(|(name, json)| property(name, json).at_item("properties", &**name)).collect()
}
