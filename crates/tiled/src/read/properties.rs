//! Custom properties. Their declared types are ignored: each is text until something asks for it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::str::FromStr;

use fixmunk_math::{Wide, round};
use fixmunk_parts::LoadError;

use super::element::{Element, Place, quoted, too_long};
use crate::limits::MAX_TEXT;

/// The form in which names are compared: `bodyType`, `Body Type` and `body_type` are one.
pub fn fold(name: &str) -> String {
    name.chars().filter(|c| !matches!(c, ' ' | '_' | '-')).flat_map(char::to_lowercase).collect()
}

#[derive(Clone, Debug)]
pub struct Property {
    pub name: String,
    pub value: String,
    pub place: Place,
}

impl Property {
    pub fn parse<T: FromStr<Err: Display>>(&self) -> Result<T, LoadError> {
        self.value.parse().map_err(|why| self.bad(why))
    }

    /// The value times `factor`, in decimal, so that 0.22 × 20 is the number nearest to 4.4.
    pub fn times(&self, factor: Wide) -> Result<Wide, LoadError> {
        let shortest = self.parse::<Wide>()?.to_string();
        let places = shortest.split_once('.').map_or(0, |(_, fraction)| fraction.len() as u32);
        let digits: i128 = shortest.replace('.', "").parse().map_err(|why| self.bad(why))?;
        let product = digits.saturating_mul(factor.raw().into());
        Ok(Wide::saturating_from_raw(round::divide_wide(product, 10_i128.pow(places))))
    }

    /// The meaning of the one of `choices` that the value names.
    pub fn choose<T: Clone>(&self, choices: &[(&str, T)]) -> Result<T, LoadError> {
        let chosen = choices.iter().find(|(name, _)| fold(name) == fold(&self.value));
        chosen.map(|(_, meaning)| meaning.clone()).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            self.bad(format_args!("expected one of {}", names.join(", ")))
        })
    }

    pub fn flag(&self) -> Result<bool, LoadError> {
        match &*self.value.to_lowercase() {
            "true" | "yes" | "on" | "1" => Ok(true),
            "false" | "no" | "off" | "0" => Ok(false),
            _ => Err(self.bad("expected true or false")),
        }
    }

    pub fn bad(&self, why: impl Display) -> LoadError {
        let (name, value) = (quoted(&self.name), quoted(&self.value));
        self.place.refuse(format_args!("the property {name} is {value}: {why}"))
    }
}

/// The properties of one thing, by folded name. An empty value counts as none.
#[derive(Clone, Debug, Default)]
pub struct Properties(BTreeMap<String, Vec<Property>>);

impl Properties {
    pub fn read(owner: &Element) -> Self {
        let elements = owner.all("properties").flat_map(|list| list.all("property"));
        let property = |element: &Element| Property {
            name: element.get("name").unwrap_or_default().into(),
            value: element.get("value").unwrap_or(element.text.trim()).into(),
            place: element.place.clone(),
        };
        elements.map(property).collect()
    }

    /// Refuses two spellings of the name that disagree, but only once the property is wanted.
    fn get(&self, folded: &str) -> Result<Option<&Property>, LoadError> {
        match self.0.get(folded).map(Vec::as_slice) {
            Some([first, second]) => {
                let (name, value) = (quoted(&first.name), quoted(&first.value));
                Err(second.bad(format_args!("but {name} is {value}, so remove one of them")))
            }
            Some([only]) if only.value.len() > MAX_TEXT => Err(only.bad(too_long())),
            spellings => Ok(spellings.and_then(<[_]>::first)),
        }
    }
}

impl FromIterator<Property> for Properties {
    fn from_iter<I: IntoIterator<Item = Property>>(properties: I) -> Self {
        let mut all = BTreeMap::<_, Vec<Property>>::new();
        for property in properties.into_iter().filter(|property| !property.value.is_empty()) {
            let spellings = all.entry(fold(&property.name)).or_default();
            if spellings.len() < 2 && spellings.iter().all(|other| other.value != property.value) {
                spellings.push(property);
            }
        }
        Self(all)
    }
}

/// The properties of several things, nearest first: say an object, its template and its tile.
#[derive(Clone, Default)]
pub struct Lookup<'a>(Vec<&'a Properties>);

impl<'a> Lookup<'a> {
    /// The same, falling back on `further`.
    pub fn or(mut self, further: impl IntoIterator<Item = &'a Properties>) -> Self {
        self.0.extend(further);
        self
    }

    /// The same, falling back on all of `further`.
    pub fn or_all(self, further: &Self) -> Self {
        self.or(further.0.iter().copied())
    }

    pub fn get(&self, name: &str) -> Result<Option<&'a Property>, LoadError> {
        let folded = fold(name);
        self.0.iter().find_map(|properties| properties.get(&folded).transpose()).transpose()
    }

    /// The name and value of each property that no nearer one hides.
    pub fn texts(&self) -> Vec<(&'a str, &'a str)> {
        let furthest_first = self.0.iter().rev().flat_map(|properties| &properties.0);
        let nearest: BTreeMap<_, _> = furthest_first.collect();
        nearest
            .into_values()
            .flatten()
            .map(|property| (&*property.name, &*property.value))
            .collect()
    }

    pub fn parse<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, LoadError> {
        self.get(name)?.map(Property::parse).transpose()
    }

    pub fn flag(&self, name: &str) -> Result<Option<bool>, LoadError> {
        self.get(name)?.map(Property::flag).transpose()
    }

    pub fn choose<T: Clone>(
        &self,
        name: &str,
        choices: &[(&str, T)],
    ) -> Result<Option<T>, LoadError> {
        self.get(name)?.map(|property| property.choose(choices)).transpose()
    }
}
