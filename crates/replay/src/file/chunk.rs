//! Sealed chunks, of which both kinds of file are made.
//!
//! A chunk is a tag, a length, the length's complement, a payload and a seal. The seal hashes the
//! chunk and the seal before it, so no chunk can be changed, dropped or moved by accident. The
//! complement tells a damaged length from a file that was cut short.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::{FORMAT_VERSION, FileKind, Stamp};
use crate::{FileError, RecordError, Simulation, codec};

type Seal = [u8; 8];
type Head = [u8; 9];

/// What a chunk holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tag(u8);

impl Tag {
    pub const STAMP: Self = Self(b'H');
    pub const START: Self = Self(b'B');
    pub const LEVEL: Self = Self(b'L');
    pub const STATE: Self = Self(b'S');
    pub const TICKS: Self = Self(b'T');
    pub const END: Self = Self(b'E');
}

fn head(tag: Tag, length: u32) -> Head {
    let [a, b, c, d] = length.to_le_bytes();
    [tag.0, a, b, c, d, !a, !b, !c, !d]
}

fn seal(before: &Seal, head: &Head, payload: &[u8]) -> Seal {
    let hash = blake3::Hasher::new().update(before).update(head).update(payload).finalize();
    std::array::from_fn(|index| hash.as_bytes()[index])
}

pub(crate) struct ChunkWriter<W> {
    pub out: W,
    pub written: u64,
    seal: Seal,
}

impl<W: Write> ChunkWriter<W> {
    /// Writes the magic bytes and the stamp.
    pub fn begin<S: Simulation>(mut out: W, kind: FileKind) -> Result<Self, RecordError> {
        out.write_all(&kind.magic())?;
        let mut writer = Self { out, written: kind.magic().len() as u64, seal: kind.magic() };
        writer.write_value(Tag::STAMP, &Stamp::of::<S>())?;
        Ok(writer)
    }

    /// Goes on from where `reader` stands, with `out` holding all that it has read.
    pub fn after(reader: &ChunkReader<'_>, out: W) -> Self {
        Self { out, written: reader.offset, seal: reader.seal }
    }

    pub fn write_value(&mut self, tag: Tag, value: &impl Serialize) -> Result<(), RecordError> {
        self.write(tag, &codec::encode(value)?)
    }

    /// Writes a chunk in one piece and flushes it, so that it outlives a crash of the process.
    pub fn write(&mut self, tag: Tag, payload: &[u8]) -> Result<(), RecordError> {
        let length = u32::try_from(payload.len())
            .map_err(|_| io::Error::from(io::ErrorKind::FileTooLarge))?;
        let head = head(tag, length);
        self.seal = seal(&self.seal, &head, payload);
        let chunk = [&head[..], payload, &self.seal].concat();
        self.out.write_all(&chunk)?;
        self.written += chunk.len() as u64;
        Ok(self.out.flush()?)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Chunk<'a> {
    pub tag: Tag,
    pub payload: &'a [u8],
    pub offset: u64,
}

impl<'a> Chunk<'a> {
    pub fn decode<T: Deserialize<'a>>(&self) -> Result<T, FileError> {
        codec::decode(self.payload).map_err(|error| FileError::undecodable(self.offset, error))
    }

    pub fn restore<S: Simulation>(&self) -> Result<S, FileError> {
        S::from_bytes(self.payload).map_err(|error| FileError::invalid(self.offset, error))
    }

    pub fn misplaced(&self) -> FileError {
        let tag = self.tag.0.escape_ascii();
        FileError::invalid(
            self.offset,
            format_args!("a chunk of tag '{tag}' does not belong there"),
        )
    }
}

#[derive(Clone, Debug)]
pub(crate) struct ChunkReader<'a> {
    rest: &'a [u8],
    pub offset: u64,
    seal: Seal,
    /// Whether every seal has been checked already.
    intact: bool,
}

impl<'a> ChunkReader<'a> {
    pub fn new(bytes: &'a [u8], kind: FileKind) -> Result<Self, FileError> {
        let seal = kind.magic();
        let rest = bytes.strip_prefix(&seal).ok_or(FileError::NotA(kind))?;
        Ok(Self { rest, offset: seal.len() as u64, seal, intact: false })
    }

    /// Checks every seal, and only then reads the stamp, so that damage is never mistaken for
    /// another version.
    pub fn open(bytes: &'a [u8], kind: FileKind) -> Result<(Stamp, Self), FileError> {
        let first = Self::new(bytes, kind)?;
        let mut scan = first.clone();
        while scan.read()?.tag != Tag::END {}
        if !scan.rest.is_empty() {
            return Err(FileError::invalid(scan.offset, "it follows the end mark"));
        }
        let mut reader = Self { intact: true, ..first };
        let stamp: Stamp = reader.expect(Tag::STAMP)?.decode()?;
        if stamp.format != FORMAT_VERSION {
            return Err(FileError::OtherFormat(stamp));
        }
        Ok((stamp, reader))
    }

    /// The next chunk. After an error the reader stands where it stood.
    pub fn read(&mut self) -> Result<Chunk<'a>, FileError> {
        let offset = self.offset;
        let cut = || FileError::Cut { offset };
        let (found, rest): (&Head, _) = self.rest.split_first_chunk().ok_or_else(cut)?;
        let [tag, a, b, c, d, ..] = *found;
        let (tag, length) = (Tag(tag), u32::from_le_bytes([a, b, c, d]));
        if *found != head(tag, length) {
            return Err(FileError::Damaged { offset });
        }
        let (payload, rest) = rest.split_at_checked(length as usize).ok_or_else(cut)?;
        let (stored, rest): (&Seal, _) = rest.split_first_chunk().ok_or_else(cut)?;
        if !self.intact && *stored != seal(&self.seal, found, payload) {
            return Err(FileError::Damaged { offset });
        }
        self.offset += (self.rest.len() - rest.len()) as u64;
        (self.rest, self.seal) = (rest, *stored);
        Ok(Chunk { tag, payload, offset })
    }

    pub fn expect(&mut self, tag: Tag) -> Result<Chunk<'a>, FileError> {
        let chunk = self.read()?;
        if chunk.tag == tag { Ok(chunk) } else { Err(chunk.misplaced()) }
    }

    /// The next chunk, if it has `tag`.
    pub fn read_if(&mut self, tag: Tag) -> Result<Option<Chunk<'a>>, FileError> {
        (self.rest.first() == Some(&tag.0)).then(|| self.read()).transpose()
    }
}
