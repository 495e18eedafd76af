//! Writes JSON as people lay it out: one element a line.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::Formatter;

/// `value` as JSON. Objects, and lists of objects, have a line for each item down to `depth`.
pub fn to_json(value: &impl Serialize, depth: usize) -> String {
    let mut text = Vec::new();
    let layout = Layout { depth, open: Vec::new() };
    value
        .serialize(&mut serde_json::Serializer::with_formatter(&mut text, layout))
        .expect("the text types have only string keys, and a vector takes every write");
    String::from_utf8_lossy_owned(text) + "\n"
}

struct Layout {
    depth: usize,
    open: Vec<Bracket>,
}

/// An object or a list that has not been closed yet.
struct Bracket {
    is_list: bool,
    has_lines: bool,
}

impl Layout {
    fn new_line(&self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        write!(out, "\n{:1$}", "", 2 * self.open.len())
    }

    /// Starts a line for an item of the innermost bracket, if that is shallow enough.
    fn try_new_line(&mut self, out: &mut (impl Write + ?Sized)) -> io::Result<bool> {
        let is_shallow = self.open.len() <= self.depth;
        if let (true, Some(bracket)) = (is_shallow, self.open.last_mut()) {
            bracket.has_lines = true;
            self.new_line(out)?;
        }
        Ok(is_shallow)
    }

    fn close(&mut self, out: &mut (impl Write + ?Sized), bracket: &[u8]) -> io::Result<()> {
        if self.open.pop().is_some_and(|open| open.has_lines) {
            self.new_line(out)?;
        }
        out.write_all(bracket)
    }
}

impl Formatter for Layout {
    fn begin_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.open.push(Bracket { is_list: true, has_lines: false });
        out.write_all(b"[")
    }

    fn end_array<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"]")
    }

    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        let has_lines = self.open.last().is_some_and(|list| list.has_lines);
        out.write_all(match (first, has_lines) {
            (true, _) => b"",
            (false, true) => b",",
            (false, false) => b", ",
        })
    }

    fn begin_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        if self.open.last().is_some_and(|parent| parent.is_list) {
            self.try_new_line(out)?;
        }
        self.open.push(Bracket { is_list: false, has_lines: false });
        out.write_all(b"{")
    }

    fn end_object<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        self.close(out, b"}")
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        out.write_all(if first { b"" } else { b"," })?;
        let on_new_line = self.try_new_line(out)?;
        out.write_all(if first || on_new_line { b"" } else { b" " })
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}
