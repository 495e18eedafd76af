//! The chunks that hold a replay's ticks: their checksums, then their commands.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::chunk::{Chunk, ChunkReader, Tag};
use crate::codec::{self, CodecError};
use crate::{Checksum, Command, FileError, Simulation};

/// The front of a chunk of ticks.
#[derive(Serialize, Deserialize)]
struct Checks<'a> {
    /// The low byte of the checksum after each tick but the last.
    low_bytes: &'a [u8],
    last: Checksum,
}

/// Gathers ticks until there are enough for a chunk.
#[derive(Default)]
pub(crate) struct TicksWriter {
    checksums: Vec<Checksum>,
    commands: Vec<u8>,
}

impl TicksWriter {
    /// Adds a tick. There may be 255 in a chunk.
    pub fn push<I: Serialize>(
        &mut self,
        commands: &[Command<I>],
        after: Checksum,
    ) -> Result<(), CodecError> {
        let place = self.ticks();
        let encoded: Result<Vec<_>, _> =
            commands.iter().map(|command| codec::encode(&(place, command))).collect();
        self.commands.extend(encoded?.into_iter().flatten());
        self.checksums.push(after);
        Ok(())
    }

    pub fn ticks(&self) -> u8 {
        self.checksums.len() as u8
    }

    /// The payload of the ticks gathered, if there are any.
    pub fn take(&mut self) -> Result<Option<Vec<u8>>, CodecError> {
        let Some(last) = self.checksums.pop() else { return Ok(None) };
        let low_bytes: Vec<u8> = self.checksums.drain(..).map(Checksum::low_byte).collect();
        let mut payload = codec::encode(&Checks { low_bytes: &low_bytes, last })?;
        payload.append(&mut self.commands);
        Ok(Some(payload))
    }
}

/// A chunk of ticks, and the keyframe that may follow it.
pub(super) struct Stretch<'a> {
    checks: Checks<'a>,
    pub commands: &'a [u8],
    pub keyframe: Option<Chunk<'a>>,
    offset: u64,
}

impl<'a> Stretch<'a> {
    pub fn read(chunks: &mut ChunkReader<'a>) -> Result<Option<Self>, FileError> {
        let Some(Chunk { mut payload, offset, .. }) = chunks.read_if(Tag::TICKS)? else {
            return Ok(None);
        };
        let checks: Checks =
            codec::take(&mut payload).map_err(|error| FileError::undecodable(offset, error))?;
        if checks.low_bytes.len() >= usize::from(u8::MAX) {
            return Err(FileError::invalid(offset, "it holds more than 255 ticks"));
        }
        Ok(Some(Self { checks, commands: payload, keyframe: chunks.read_if(Tag::STATE)?, offset }))
    }

    /// The tick and checksum at its end, if it starts at `tick`.
    pub fn end(&self, tick: u64) -> Result<super::Mark, FileError> {
        let tick = tick.checked_add(self.checks.low_bytes.len() as u64 + 1);
        let tick = tick.ok_or_else(|| FileError::invalid(self.offset, "its ticks pass 2⁶⁴"))?;
        Ok(super::Mark { tick, hash: self.checks.last })
    }

    fn take_commands<I: DeserializeOwned>(
        &mut self,
        place: u8,
    ) -> Result<Vec<Command<I>>, FileError> {
        let mut commands = Vec::new();
        while let Some(rest) = self.commands.strip_prefix(&[place]) {
            if commands.len() > usize::from(u8::MAX) {
                return Err(FileError::invalid(
                    self.offset,
                    "a tick has more commands than there are players",
                ));
            }
            self.commands = rest;
            let command = codec::take(&mut self.commands);
            commands.push(command.map_err(|error| FileError::undecodable(self.offset, error))?);
        }
        Ok(commands)
    }
}

/// As much of a checksum as a replay stores for a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// Its low byte.
    Byte(u8),
    /// All of it.
    Whole(Checksum),
}

impl Check {
    /// Whether both could be of the same checksum.
    pub fn agrees_with(self, other: Self) -> bool {
        match (self, other) {
            (Self::Byte(byte), Self::Whole(whole)) | (Self::Whole(whole), Self::Byte(byte)) => {
                byte == whole.low_byte()
            }
            _ => self == other,
        }
    }
}

/// One tick of a replay, as its file claims it.
#[derive(Clone, Debug)]
pub struct RecordedTick<'a, I> {
    /// The tick that the commands advance from.
    pub tick: u64,
    /// What the players did.
    pub commands: Vec<Command<I>>,
    /// The checksum of the state that they lead to.
    pub check: Check,
    pub(crate) keyframe: Option<Chunk<'a>>,
}

/// Decodes a replay's ticks one at a time. It ends after an error.
pub struct Ticks<'a, S> {
    chunks: Option<ChunkReader<'a>>,
    stretch: Option<Stretch<'a>>,
    place: u8,
    tick: u64,
    game: PhantomData<fn() -> S>,
}

impl<'a, S: Simulation> Ticks<'a, S> {
    pub(super) fn new(chunks: ChunkReader<'a>, tick: u64) -> Self {
        Self { chunks: Some(chunks), stretch: None, place: 0, tick, game: PhantomData }
    }

    fn read(&mut self) -> Result<Option<RecordedTick<'a, S::Input>>, FileError> {
        if let (None, Some(chunks)) = (&self.stretch, &mut self.chunks) {
            (self.stretch, self.place) = (Stretch::read(chunks)?, 0);
        }
        let Some(mut stretch) = self.stretch.take() else { return Ok(None) };
        let (tick, commands) = (self.tick, stretch.take_commands(self.place)?);
        let (check, keyframe) = match stretch.checks.low_bytes.get(usize::from(self.place)) {
            Some(&byte) => {
                self.stretch = Some(stretch);
                (Check::Byte(byte), None)
            }
            None if stretch.commands.is_empty() => {
                (Check::Whole(stretch.checks.last), stretch.keyframe)
            }
            None => return Err(FileError::invalid(stretch.offset, "a command is out of place")),
        };
        self.place += 1;
        self.tick += 1;
        Ok(Some(RecordedTick { tick, commands, check, keyframe }))
    }
}

impl<'a, S: Simulation> Iterator for Ticks<'a, S> {
    type Item = Result<RecordedTick<'a, S::Input>, FileError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read().inspect_err(|_| self.chunks = None).transpose()
    }
}
