//! A file's text, kept so that a fault can be traced to its line.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_path_to_error::Segment;

use crate::{Cause, Fault, LoadError, Step};

/// The text of a JSON file.
#[derive(Clone, Debug)]
pub struct Source {
    file: Option<PathBuf>,
    first_line: usize,
    text: String,
}

impl Source {
    /// The size of the largest file that is read.
    pub const MAX_BYTES: u64 = 256 << 20;

    /// Text that comes from no file.
    pub fn new(text: impl Into<String>) -> Self {
        Self { file: None, first_line: 1, text: text.into() }
    }

    /// Reads `file`.
    pub fn read(file: &Path) -> Result<Self, LoadError> {
        let mut bytes = Vec::new();
        File::open(file)
            .and_then(|opened| opened.take(Self::MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| unreadable(file, error.to_string()))?;
        Self::decode(file, &bytes)
    }

    /// The text in `bytes`, which were read from `file`.
    pub fn decode(file: &Path, bytes: &[u8]) -> Result<Self, LoadError> {
        if bytes.len() as u64 > Self::MAX_BYTES {
            return Err(unreadable(file, format!("it is over {} MiB", Self::MAX_BYTES >> 20)));
        }
        match encoding_rs::UTF_8.decode(bytes) {
            (text, _, false) => Ok(Self { file: Some(file.into()), ..Self::new(text) }),
            (_, _, true) => Err(unreadable(file, "it is not UTF-8 text".into())),
        }
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The folder that holds the file.
    pub fn folder(&self) -> Option<&Path> {
        self.file.as_deref()?.parent()
    }

    /// Each line that is not blank, as a source of its own: the records of a JSON Lines file.
    pub fn records(&self) -> impl Iterator<Item = Self> {
        let lines = (self.first_line..).zip(self.text.lines());
        lines.filter(|(_, line)| !line.trim().is_empty()).map(|(first_line, line)| Self {
            file: self.file.clone(),
            first_line,
            text: line.into(),
        })
    }

    /// Parses the text, which must be one JSON object.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, LoadError> {
        let start = self.text.trim_start().lines().next().unwrap_or("nothing");
        if !start.starts_with('{') {
            let cause = Cause::Malformed(format!("expected a JSON object, and found {start:.20}"));
            return Err(self.error(1, cause.into()));
        }
        serde_json::from_str(&self.text).map_err(|error| self.explain::<T>(&error))
    }

    /// Adds the file and the line to a fault in what was parsed from this text.
    pub fn locate(&self, fault: Fault) -> LoadError {
        let field = match *fault.cause {
            Cause::Solver(fixmunk_solver::Error::OutOfRange { field, .. }) => Some(field.into()),
            _ => None,
        };
        let line = self.line_of(fault.element.iter().chain(&field));
        self.error(line.unwrap_or(1), fault)
    }

    /// Parses again to learn the element, since tracking it would slow every good file down.
    fn explain<T: DeserializeOwned>(&self, error: &serde_json::Error) -> LoadError {
        let mut parser = serde_json::Deserializer::from_str(&self.text);
        let tracked = serde_path_to_error::deserialize::<_, T>(&mut parser).err();
        let element: Vec<Step> = (tracked.iter().flat_map(|tracked| tracked.path()))
            .filter_map(|segment| match segment {
                Segment::Seq { index } => Some(Step::Index(*index)),
                Segment::Map { key } => Some(key.as_str().into()),
                Segment::Enum { .. } | Segment::Unknown => None,
            })
            .collect();
        let (line, column) = (error.line(), error.column());
        let message = error.to_string();
        let message = message.trim_end_matches(&format!(" at line {line} column {column}"));
        let (line, message) = if error.is_data() {
            // The parser has by now moved on to the end of the value, or of its parent.
            (self.line_of(&element).map_or(line, |start| start.min(line)), message.into())
        } else {
            (line, format!("not valid JSON at column {column}: {message}"))
        };
        self.error(line, Fault { element, cause: Box::new(Cause::Malformed(message)) })
    }

    /// The line on which the element starts or, if it was left out, its nearest parent.
    fn line_of<'a>(&self, element: impl IntoIterator<Item = &'a Step>) -> Option<usize> {
        let mut value: &RawValue = serde_json::from_str(&self.text).ok()?;
        for step in element {
            let Some(inner) = child(value, step) else { break };
            value = inner;
        }
        let offset = self.text.substr_range(value.get())?.start;
        Some(1 + self.text[..offset].matches('\n').count())
    }

    fn error(&self, line: usize, fault: Fault) -> LoadError {
        LoadError { file: self.file.clone(), line: Some(self.first_line + line.max(1) - 1), fault }
    }
}

fn child<'a>(parent: &'a RawValue, step: &Step) -> Option<&'a RawValue> {
    let text = parent.get();
    match step {
        Step::Key(key) => serde_json::from_str::<BTreeMap<String, _>>(text).ok()?.remove(key),
        Step::Index(index) => serde_json::from_str::<Vec<_>>(text).ok()?.get(*index).copied(),
    }
}

fn unreadable(file: &Path, why: String) -> LoadError {
    LoadError { file: Some(file.into()), line: None, fault: Cause::Unreadable(why).into() }
}
