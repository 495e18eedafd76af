//! The files to verify, in a stable order and in bounded memory.

use std::collections::BinaryHeap;
use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::{fs, iter};

use crate::failure::{Failure, InFile};

/// A folder is sorted this many names at a time, and read again for the next ones.
const PAGE: usize = 1 << 16;

type Files<'a> = Box<dyn Iterator<Item = Result<PathBuf, Failure>> + 'a>;

pub struct Batch(Vec<PathBuf>);

impl Batch {
    pub fn new(paths: &[PathBuf]) -> Result<Self, Failure> {
        match paths {
            [] if io::stdin().is_terminal() => {
                Err(Failure::new("name a replay or a folder, or pipe in a list"))
            }
            [] => Ok(Self(vec!["-".into()])),
            paths => Ok(Self(paths.to_vec())),
        }
    }

    /// How many files there are, unless some come from standard input.
    pub fn count(&self) -> Option<u64> {
        (!self.0.iter().any(|path| path == "-")).then(|| self.files().count() as u64)
    }

    pub fn files(&self) -> impl Iterator<Item = Result<PathBuf, Failure>> {
        self.0.iter().flat_map(|path| -> Files {
            if path == "-" {
                Box::new(listed())
            } else if path.is_dir() {
                Box::new(in_folder(path, PAGE))
            } else {
                Box::new(iter::once(Ok(path.clone())))
            }
        })
    }
}

fn listed() -> impl Iterator<Item = Result<PathBuf, Failure>> {
    let text = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .strip_bom(true)
        .utf8_passthru(true)
        .build(io::stdin());
    let lines = io::BufRead::lines(io::BufReader::new(text));
    let paths = lines.filter(|line| !line.as_ref().is_ok_and(|line| line.trim().is_empty()));
    paths.map(|line| Ok(line.in_file("standard input".as_ref())?.trim_end().into()))
}

/// The folder's replays in the order of their names.
fn in_folder(folder: &Path, page_size: usize) -> impl Iterator<Item = Result<PathBuf, Failure>> {
    let pages = iter::successors(Some(page(folder, &OsString::new(), page_size)), move |before| {
        Some(page(folder, before.as_ref().ok()?.get(page_size - 1)?, page_size))
    });
    pages.flat_map(move |page| -> Files {
        match page.in_file(folder) {
            Ok(names) => Box::new(names.into_iter().map(move |name| Ok(folder.join(name)))),
            Err(failure) => Box::new(iter::once(Err(failure))),
        }
    })
}

/// The first `size` names of replays that come `after` a name.
fn page(folder: &Path, after: &OsString, size: usize) -> io::Result<Vec<OsString>> {
    let mut names = BinaryHeap::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        if name > *after
            && Path::new(&name).extension().is_some_and(|end| end.eq_ignore_ascii_case("replay"))
        {
            names.push(name);
        }
        if names.len() > size {
            names.pop();
        }
    }
    Ok(names.into_sorted_vec())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_is_listed_in_order_whatever_the_size_of_a_page() {
        let folder = tempfile::tempdir().unwrap();
        let files: Vec<_> =
            (10..22).map(|number| folder.path().join(format!("{number}.replay"))).collect();
        files.iter().for_each(|file| fs::write(file, "").unwrap());
        for size in [1, 4, 5, 12, 13] {
            assert_eq!(
                in_folder(folder.path(), size).map(Result::unwrap).collect::<Vec<_>>(),
                files
            );
        }
    }
}
