//! Saves what is left of a replay whose recorder never finished.

use super::chunk::{ChunkReader, ChunkWriter, Tag};
use super::{End, FileKind, Replay, Summary};
use crate::FileError;

/// A whole replay, made from the front of a cut or damaged one.
#[derive(Clone, Debug)]
pub struct Recovered {
    /// The new file.
    pub bytes: Vec<u8>,
    /// What it holds.
    pub summary: Summary,
    /// How many bytes at the end of the old file were of no use.
    pub lost_bytes: u64,
}

/// Keeps a replay up to its last whole chunk, and ends it there, marked as recovered. A whole
/// replay comes back unchanged.
pub fn recover(bytes: &[u8]) -> Result<Recovered, FileError> {
    let mut chunks = ChunkReader::new(bytes, FileKind::Replay)?;
    let mut has_origin = false;
    let fault = loop {
        match chunks.read() {
            Ok(chunk) if chunk.tag == Tag::END => break None,
            Ok(chunk) => has_origin |= matches!(chunk.tag, Tag::LEVEL | Tag::STATE),
            Err(fault) => break Some(fault),
        }
    };
    let (kept, lost) = bytes.split_at(chunks.offset as usize);
    let mut writer = ChunkWriter::after(&chunks, kept.to_vec());
    match fault {
        Some(fault) if !has_origin => return Err(fault),
        Some(fault) => writer.write_value(Tag::END, &End { recovered: true }).or(Err(fault))?,
        None => {}
    }
    let summary = Replay::open(&writer.out)?.summary().clone();
    Ok(Recovered { bytes: writer.out, summary, lost_bytes: lost.len() as u64 })
}
