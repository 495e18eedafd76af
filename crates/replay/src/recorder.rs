//! Streams a match to a replay file.

use std::io::Write;
use std::marker::PhantomData;

use crate::file::{ChunkWriter, End, Start, Tag, TicksWriter};
use crate::simulation::out_of_order;
use crate::{Checksum, Command, FileKind, Mark, RecordError, Simulation, codec};

/// Writes a replay as it is played, in constant memory.
///
/// Call [`record`](Self::record) after every tick, and [`finish`](Self::finish) at the end. Each
/// second of play is written and flushed as one chunk, so `W` needs no buffer. A file that was
/// never finished is not accepted until it has been [recovered](crate::recover).
pub struct Recorder<S, W> {
    chunks: ChunkWriter<W>,
    pending: TicksWriter,
    tick: u64,
    chunk_ticks: u8,
    keyframe_ticks: u64,
    game: PhantomData<fn(S)>,
}

impl<S: Simulation, W: Write> Recorder<S, W> {
    /// Starts the replay of a match. `start` is what `S::start(level, seed)` returned.
    pub fn new(out: W, level: &S::Level, seed: u64, start: &S) -> Result<Self, RecordError> {
        expect_tick(0, start)?;
        Self::begin(out, start, seed, Tag::LEVEL, &codec::encode(level)?)
    }

    /// Starts a replay in the middle of a match, from `state` itself. It can be played and
    /// compared, but no trusted level will match it.
    pub fn from_state(out: W, state: &S) -> Result<Self, RecordError> {
        Self::begin(out, state, 0, Tag::STATE, &state.to_bytes())
    }

    fn begin(out: W, state: &S, seed: u64, tag: Tag, origin: &[u8]) -> Result<Self, RecordError> {
        let tick_rate = state.tick_rate();
        let mut chunks = ChunkWriter::begin::<S>(out, FileKind::Replay)?;
        chunks.write_value(Tag::START, &Start { mark: Mark::of(state), tick_rate, seed })?;
        chunks.write(tag, origin)?;
        Ok(Self {
            chunks,
            pending: TicksWriter::default(),
            tick: state.tick(),
            chunk_ticks: u8::try_from(tick_rate).unwrap_or(u8::MAX),
            keyframe_ticks: 0,
            game: PhantomData,
        })
    }

    /// Also stores the whole state at every multiple of `ticks`, for seeking. 0 stores none.
    #[must_use]
    pub fn keyframe_every(mut self, ticks: u64) -> Self {
        self.keyframe_ticks = ticks;
        self
    }

    /// Writes a chunk every `ticks`, which is the most that a crash can lose.
    #[must_use]
    pub fn chunk_every(mut self, ticks: u8) -> Self {
        self.chunk_ticks = ticks;
        self
    }

    /// Records a tick: its `commands`, and the state `after` it.
    pub fn record(&mut self, commands: &[Command<S::Input>], after: &S) -> Result<(), RecordError> {
        expect_tick(self.tick.saturating_add(1), after)?;
        if let Some(player) = out_of_order(commands) {
            return Err(RecordError::OutOfOrder(player));
        }
        self.pending.push(commands, Checksum(after.checksum()))?;
        self.tick = after.tick();
        if self.tick.is_multiple_of(self.keyframe_ticks) {
            self.write_keyframe(after)?;
        } else if self.pending.ticks() >= self.chunk_ticks {
            self.write_pending()?;
        }
        Ok(())
    }

    /// The size of the file so far, without the ticks that wait for their chunk.
    pub fn bytes_written(&self) -> u64 {
        self.chunks.written
    }

    /// Ends the file, and returns the writer.
    pub fn finish(self) -> Result<W, RecordError> {
        self.end(End { recovered: false })
    }

    pub(crate) fn end(mut self, end: End) -> Result<W, RecordError> {
        self.write_pending()?;
        self.chunks.write_value(Tag::END, &end)?;
        Ok(self.chunks.out)
    }

    fn write_pending(&mut self) -> Result<(), RecordError> {
        self.pending.take()?.map_or(Ok(()), |payload| self.chunks.write(Tag::TICKS, &payload))
    }

    /// Stores `state`, which was recorded last, as a keyframe.
    fn write_keyframe(&mut self, state: &S) -> Result<(), RecordError> {
        self.write_pending()?;
        self.chunks.write(Tag::STATE, &state.to_bytes())
    }
}

fn expect_tick(expected: u64, state: &impl Simulation) -> Result<(), RecordError> {
    match state.tick() {
        found if found == expected => Ok(()),
        found => Err(RecordError::WrongTick { expected, found }),
    }
}
