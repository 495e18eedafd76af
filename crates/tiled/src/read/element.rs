//! The tree that both XML and JSON are parsed to.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;
use std::sync::Arc;

use fixmunk_math::{Wide, WideVec2};
use fixmunk_parts::{Cause, Fault, LoadError};

use crate::limits::{MAX_DEPTH, MAX_ELEMENTS, MAX_PIXELS, MAX_TEXT};

/// A line of a file.
#[derive(Clone, Debug)]
pub struct Place {
    pub file: Arc<Path>,
    pub line: Option<usize>,
}

impl Place {
    pub fn error(&self, fault: impl Into<Fault>) -> LoadError {
        LoadError { file: Some(self.file.to_path_buf()), line: self.line, fault: fault.into() }
    }

    pub fn refuse(&self, why: impl Display) -> LoadError {
        self.error(Cause::invalid(why))
    }
}

/// Starts the elements of one file, and keeps them within the limits.
pub struct Document<'a> {
    pub text: &'a str,
    file: Arc<Path>,
    line_ends: Vec<usize>,
    elements: usize,
}

impl<'a> Document<'a> {
    pub fn new(file: &Path, text: &'a str) -> Self {
        let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
        Self { text, file: file.into(), line_ends, elements: 0 }
    }

    pub fn place(&self, offset: usize) -> Place {
        let line = 1 + self.line_ends.partition_point(|&end| end < offset);
        Place { file: self.file.clone(), line: Some(line) }
    }

    pub fn element(
        &mut self,
        tag: &str,
        offset: usize,
        depth: usize,
    ) -> Result<Element, LoadError> {
        let place = self.place(offset);
        self.elements += 1;
        if depth > MAX_DEPTH {
            return Err(place.refuse(format_args!("elements may nest at most {MAX_DEPTH} deep")));
        }
        if self.elements > MAX_ELEMENTS {
            return Err(
                place.refuse(format_args!("a file may have at most {MAX_ELEMENTS} elements"))
            );
        }
        let (attributes, children, text) = Default::default();
        Ok(Element { tag: tag.into(), attributes, children, text, place })
    }
}

#[derive(Debug)]
pub struct Element {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    pub text: String,
    pub place: Place,
}

impl Element {
    pub fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child<'a>(&'a self, tag: &'a str) -> Option<&'a Self> {
        self.all(tag).next()
    }

    /// An attribute, trimmed, unless that leaves nothing.
    pub fn get(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key == name)?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }

    /// Its type, which Tiled 1.9 saved as `class`.
    pub fn kind(&self) -> Result<Option<&str>, LoadError> {
        Ok(self.label("type")?.or(self.label("class")?))
    }

    /// An attribute that is a name.
    pub fn label(&self, name: &str) -> Result<Option<&str>, LoadError> {
        match self.get(name) {
            Some(text) if text.len() > MAX_TEXT => Err(self.bad(name, text, too_long())),
            label => Ok(label),
        }
    }

    pub fn parse<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, LoadError> {
        let parse = |text: &str| text.parse().map_err(|why| self.bad(name, text, why));
        self.get(name).map(parse).transpose()
    }

    pub fn require<T: FromStr<Err: Display>>(&self, name: &'static str) -> Result<T, LoadError> {
        let missing = || self.place.refuse(format_args!("the {} has no `{name}`", self.tag));
        self.parse(name)?.ok_or_else(missing)
    }

    pub fn pixels(&self, name: &str) -> Result<Option<Wide>, LoadError> {
        self.get(name).map(|text| self.pixels_in(name, text)).transpose()
    }

    /// Two attributes, each of which is 0 unless given.
    pub fn pixel_pair(&self, x: &str, y: &str) -> Result<WideVec2, LoadError> {
        Ok(WideVec2::new(self.pixels(x)?.unwrap_or_default(), self.pixels(y)?.unwrap_or_default()))
    }

    /// The pixels in `text`, which is all or part of the attribute `name`.
    pub fn pixels_in(&self, name: &str, text: &str) -> Result<Wide, LoadError> {
        match text.parse::<Wide>() {
            Ok(pixels) if pixels.abs() <= Wide::from(MAX_PIXELS) => Ok(pixels),
            Ok(_) => Err(self.bad(name, text, format_args!("the limit is {MAX_PIXELS} pixels"))),
            Err(why) => Err(self.bad(name, text, why)),
        }
    }

    pub fn bad(&self, name: &str, text: &str, why: impl Display) -> LoadError {
        self.place.refuse(format_args!("the {}'s `{name}` is {}: {why}", self.tag, quoted(text)))
    }
}

pub fn too_long() -> String {
    format!("it may be at most {MAX_TEXT} bytes long")
}

/// The start of a user's text, fit for a message.
pub fn quoted(text: &str) -> String {
    format!("{:?}", format!("{text:.40}"))
}
