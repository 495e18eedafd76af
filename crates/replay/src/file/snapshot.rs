//! The file that holds one state.

use std::io::Write;

use super::chunk::{Chunk, ChunkReader, ChunkWriter, Tag};
use super::{FileKind, Mark, Stamp};
use crate::{FileError, RecordError, Simulation};

/// An intact snapshot file, of any game and physics revision.
#[derive(Clone, Debug)]
pub struct Snapshot<'a> {
    /// Who wrote it.
    pub stamp: Stamp,
    /// The tick and checksum that it claims.
    pub mark: Mark,
    state: Chunk<'a>,
}

impl<'a> Snapshot<'a> {
    /// Writes `state` as a snapshot file, and returns `out`.
    pub fn write<S: Simulation, W: Write>(out: W, state: &S) -> Result<W, RecordError> {
        let mut chunks = ChunkWriter::begin::<S>(out, FileKind::Snapshot)?;
        chunks.write_value(Tag::START, &Mark::of(state))?;
        chunks.write(Tag::STATE, &state.to_bytes())?;
        chunks.write(Tag::END, &[])?;
        Ok(chunks.out)
    }

    /// Checks the file's seals and layout.
    pub fn open(bytes: &'a [u8]) -> Result<Self, FileError> {
        let (stamp, mut chunks) = ChunkReader::open(bytes, FileKind::Snapshot)?;
        let mark = chunks.expect(Tag::START)?.decode()?;
        let state = chunks.expect(Tag::STATE)?;
        chunks.expect(Tag::END)?.decode::<()>()?;
        Ok(Self { stamp, mark, state })
    }

    /// The state that it holds.
    ///
    /// A snapshot of another physics revision is restored too, and goes on under today's physics.
    pub fn restore<S: Simulation>(&self) -> Result<S, FileError> {
        self.stamp.expect_game::<S>()?;
        let state: S = self.state.restore()?;
        if self.stamp == Stamp::of::<S>() && Mark::of(&state) != self.mark {
            return Err(FileError::invalid(
                self.state.offset,
                "the state does not have the recorded tick and checksum",
            ));
        }
        Ok(state)
    }
}
