//! The match itself: its state, its clock and its replay.

use std::io::Write;
use std::time::Duration;

use fixmunk_replay::{Budget, Command, Recorder, Rejection, Resource, Simulation};

use super::history::History;
use super::{RoomError, RoomSettings, Setup};
use crate::TickRate;

/// A room that falls further behind than this lets the time go, rather than racing through it.
const MOST_CATCH_UP: Duration = Duration::from_millis(500);

/// The match ends this far below the limit on a replay's size, which leaves room for a last chunk.
const LAST_CHUNK_BYTES: u64 = 1 << 20;

pub(super) struct Game<S: Simulation, W> {
    pub state: S,
    pub history: History<S>,
    pub recorder: Recorder<S, W>,
    budget: Budget,
    file_bytes: u64,
    rate: TickRate,
    /// When the room's clock read zero.
    origin: Duration,
}

impl<S: Simulation, W: Write> Game<S, W> {
    pub fn start(
        setup: Setup<'_, S, W>,
        settings: RoomSettings,
        now: Duration,
    ) -> Result<Self, RoomError> {
        let RoomSettings { limits, silence, seat_kept, .. } = settings;
        // Each end may take its time to notice the silence.
        let away = silence.saturating_mul(2).saturating_add(seat_kept);
        let state =
            S::start(setup.level, setup.seed).map_err(|error| RoomError::Level(error.into()))?;
        let rate = TickRate::new(state.tick_rate());
        // A crash then loses half a second at most.
        let chunk_ticks = u8::try_from(rate.get() / 2).unwrap_or(u8::MAX);
        Ok(Self {
            budget: Budget::new(&state, limits)?,
            recorder: Recorder::new(setup.replay, setup.level, setup.seed, &state)?
                .chunk_every(chunk_ticks),
            history: History::new(&state, away),
            state,
            file_bytes: limits.file_bytes,
            rate,
            origin: now,
        })
    }

    pub fn clock(&self, now: Duration) -> Duration {
        now.saturating_sub(self.origin)
    }

    pub fn next_tick_at(&self) -> Duration {
        self.origin + self.rate.time_of(self.state.tick() + 1)
    }

    pub fn is_due(&mut self, now: Duration) -> bool {
        self.origin += now.saturating_sub(self.next_tick_at() + MOST_CATCH_UP);
        now >= self.next_tick_at()
    }

    /// Plays a tick. It is recorded only if a verifier with the same limits would accept it.
    pub fn play(&mut self, commands: &[Command<S::Input>]) -> Result<(), RoomError> {
        if self.recorder.bytes_written() + LAST_CHUNK_BYTES > self.file_bytes {
            return Err(Rejection::OverBudget {
                resource: Resource::FileBytes,
                limit: self.file_bytes,
            }
            .into());
        }
        self.budget.play(&mut self.state, commands)?;
        self.recorder.record(commands, &self.state)?;
        self.history.push(commands, &self.state);
        Ok(())
    }
}
