//! How a command ends.

use std::error::Error;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use fixmunk::replay::Rejection;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    /// A replay was rejected, or two files differ.
    Rejected = 1,
    /// The input or the arguments cannot be used. `clap` exits with the same.
    Unusable = 2,
    /// A replay is of another physics revision.
    OtherRevision = 3,
}

impl Status {
    pub const HELP: &str = "Exit status: 0 success; 1 a replay was rejected, or two files differ; \
        2 unusable input or arguments; 3 a replay is of another physics revision.";
}

impl From<&Rejection> for Status {
    fn from(rejection: &Rejection) -> Self {
        match rejection {
            Rejection::OtherRevision { .. } => Self::OtherRevision,
            Rejection::Unreadable { .. } => Self::Unusable,
            _ => Self::Rejected,
        }
    }
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

/// Why a command could not finish. Any error converts to one, as [`Status::Unusable`].
#[derive(Debug)]
pub struct Failure {
    pub status: Status,
    pub message: String,
}

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self { status: Status::Unusable, message: message.to_string() }
    }

    /// Tells the user.
    pub fn report(self) -> Status {
        _ = writeln!(io::stderr(), "error: {}", self.message);
        self.status
    }
}

impl<E: Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

/// Names the file that an error is about.
pub trait InFile<T> {
    fn in_file(self, file: &Path) -> Result<T, Failure>;
}

impl<T, E: Display> InFile<T> for Result<T, E> {
    fn in_file(self, file: &Path) -> Result<T, Failure> {
        self.map_err(|error| Failure::new(format_args!("{}: {error}", file.display())))
    }
}
