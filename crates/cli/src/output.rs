//! Writes files whole or not at all, and results to a reader that may stop reading.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, StdoutLock, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::failure::{Failure, InFile};

/// A file that takes its name only at [`commit`](Self::commit). Dropped before, it leaves nothing,
/// and an older file of that name is untouched.
///
/// Until then it lies beside its target as `NAME.….partial`, where a crash leaves it.
pub struct Output {
    /// The target, as the user gave it.
    path: PathBuf,
    file: File,
    /// The partial file and the target, unless that is a device or a pipe and is written directly.
    rename: Option<(TempPath, PathBuf)>,
}

impl Output {
    /// Starts a file. Do so before a long job, so that a bad path fails first.
    pub fn create(path: &Path) -> Result<Self, Failure> {
        Self::open(path).in_file(path)
    }

    /// Writes a whole file at once.
    pub fn save(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
        Self::create(path)?.finish_with(bytes)
    }

    fn open(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Ok(Self { path: path.into(), file: File::create(path)?, rename: None });
        }
        let target = real_path(path)?;
        let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else {
            return Err(ErrorKind::InvalidFilename.into());
        };
        let prefix = format!("{:.40}.", name.to_string_lossy());
        let (file, partial) = (tempfile::Builder::new().prefix(&prefix).suffix(".partial"))
            .make_in(folder, |partial| File::create_new(partial))?
            .into_parts();
        old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
        Ok(Self { path: path.into(), file, rename: Some((partial, target)) })
    }

    /// The target, for messages.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the last bytes, and commits.
    pub fn finish_with(mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.write_all(bytes).in_file(&self.path)?;
        self.commit()
    }

    /// Gives the file its name.
    pub fn commit(self) -> Result<(), Failure> {
        let Some((partial, target)) = self.rename else { return Ok(()) };
        self.file.sync_data().in_file(&self.path)?;
        partial.persist(target).map_err(|error| error.error).in_file(&self.path)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// `path` with its links followed, whether or not the file itself exists.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize().or_else(|error| {
        let path = std::path::absolute(path)?;
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(error)?;
        Ok(folder.canonicalize()?.join(name))
    })
}

/// Refuses a command whose `outputs` would overwrite each other, or one of its `inputs`.
pub fn check_distinct(inputs: &[&Path], outputs: &[&Path]) -> Result<(), Failure> {
    let mut taken: Vec<_> = inputs.iter().filter_map(|input| real_path(input).ok()).collect();
    for output in outputs {
        let real = real_path(output).in_file(output)?;
        if taken.contains(&real) && fs::metadata(&real).map_or(true, |old| old.is_file()) {
            return Err("this command already reads or writes it: choose another name")
                .in_file(output);
        }
        taken.push(real);
    }
    Ok(())
}

/// `text` with its control characters escaped, so that a name from a stranger's file can neither
/// forge a line nor steer the terminal.
pub fn one_line(text: impl std::fmt::Display) -> String {
    let escaped = |letter: char| {
        if letter.is_control() { letter.escape_debug().to_string() } else { letter.into() }
    };
    text.to_string().chars().map(escaped).collect()
}

/// Standard output, buffered. Once its reader has gone, as `head` does, writes succeed unheard, so
/// that the command still finishes its files.
pub type Results = BufWriter<Listener>;

/// Takes standard output. Flush it at the end.
pub fn results() -> Results {
    BufWriter::with_capacity(1 << 16, Listener { out: io::stdout().lock(), has_gone: false })
}

/// Prints the whole of a command's result.
pub fn print(text: impl std::fmt::Display) -> io::Result<()> {
    let mut out = results();
    write!(out, "{text}")?;
    out.flush()
}

/// The reader of standard output.
pub struct Listener {
    out: StdoutLock<'static>,
    pub has_gone: bool,
}

impl Listener {
    fn forgive<T>(&mut self, result: io::Result<T>, unheard: T) -> io::Result<T> {
        match result {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {
                self.has_gone = true;
                Ok(unheard)
            }
            other => other,
        }
    }
}

impl Write for Listener {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes);
        self.forgive(written, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.out.flush();
        self.forgive(flushed, ())
    }
}
