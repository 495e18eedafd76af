//! What can be wrong with a part or a level, and where.

use std::fmt::{self, Display};
use std::path::PathBuf;

use fixmunk_solver::geometry::GeometryError;

/// What is wrong with an element.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// The file could not be read as text.
    #[error("{0}")]
    Unreadable(String),
    /// The text is not JSON of the right form.
    #[error("{0}")]
    Malformed(String),
    /// The file is of a format version that this build does not know.
    #[error("the file has format {0}, and this build reads format {FORMAT}", FORMAT = crate::text::FORMAT)]
    OtherFormat(u32),
    /// A name refers to nothing.
    #[error("there is no {what} named {name:?}{}", Choices(known))]
    Unknown {
        /// The kind of thing that was looked for.
        what: &'static str,
        /// The name given.
        name: String,
        /// The first few names that there are.
        known: Vec<String>,
    },
    /// Two things have one name.
    #[error("the name {0:?} is repeated")]
    Repeated(String),
    /// A field that has no default was left out.
    #[error("missing field `{0}`")]
    Missing(&'static str),
    /// A rule of the format is broken.
    #[error("{0}")]
    Invalid(String),
    /// The solver refused a value.
    #[error(transparent)]
    Solver(#[from] fixmunk_solver::Error),
    /// Some points do not make a polygon.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// A leak's definition was refused.
    #[error(transparent)]
    Leak(#[from] fixmunk_leak::LeakError),
    /// Another file, to which the element refers, is at fault.
    #[error(transparent)]
    InFile(#[from] LoadError),
}

impl Cause {
    /// `name` is none of the `known` names.
    pub fn unknown(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let known = known.into_iter().take(Choices::SHOWN + 1).map(Into::into).collect();
        Self::Unknown { what, name: name.into(), known }
    }

    /// A rule of the format, which the element breaks.
    pub fn invalid(rule: impl Display) -> Self {
        Self::Invalid(rule.to_string())
    }
}

struct Choices<'a>(&'a [String]);

impl Choices<'_> {
    const SHOWN: usize = 16;
}

impl Display for Choices<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.len() {
            1..=Self::SHOWN => write!(f, ": expected one of {:?}", self.0),
            _ => Ok(()),
        }
    }
}

/// One step of the way into a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    /// A field or a name.
    Key(String),
    /// A place in a list.
    Index(usize),
}

impl From<&str> for Step {
    fn from(key: &str) -> Self {
        Self::Key(key.into())
    }
}

impl From<usize> for Step {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// An element that was refused, such as `bodies.ball.shapes[0]`, and why.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct Fault {
    /// The way to the element. It is empty if the whole is at fault.
    pub element: Vec<Step>,
    /// What is wrong with it.
    pub cause: Box<Cause>,
}

impl<C: Into<Cause>> From<C> for Fault {
    fn from(cause: C) -> Self {
        Self { element: Vec::new(), cause: Box::new(cause.into()) }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (depth, step) in self.element.iter().enumerate() {
            match step {
                Step::Key(key) if depth == 0 => write!(f, "{}", key.escape_debug())?,
                Step::Key(key) => write!(f, ".{}", key.escape_debug())?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        write!(f, "{}{}", if self.element.is_empty() { "" } else { ": " }, self.cause)
    }
}

/// Says where an error arose, from the inside out.
pub trait At<T>: Sized {
    /// Places the error under `step`.
    fn at(self, step: impl Into<Step>) -> Result<T, Fault>;

    /// Places the error under one `item` of a `section`.
    fn at_item(self, section: &str, item: impl Into<Step>) -> Result<T, Fault> {
        self.at(item).at(section)
    }
}

impl<T, E: Into<Fault>> At<T> for Result<T, E> {
    fn at(self, step: impl Into<Step>) -> Result<T, Fault> {
        self.map_err(|error| {
            let mut fault = error.into();
            fault.element.insert(0, step.into());
            fault
        })
    }
}

/// A [`Fault`], with the file and the line that hold it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct LoadError {
    /// The file, unless the text came from memory.
    pub file: Option<PathBuf>,
    /// The line, counted from 1, unless the file could not be read.
    pub line: Option<usize>,
    /// The element and the cause.
    pub fault: Fault,
}

impl Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{}: ", file.display())?;
        }
        if let Some(line) = self.line {
            write!(f, "line {line}: ")?;
        }
        self.fault.fmt(f)
    }
}
