//! Simulates a replay again, tick by tick.

use crate::{
    Budget, Check, Checksum, Limits, Mark, RecordedTick, Rejection, Replay, Simulation, Stamp,
    Ticks,
};

/// A replay being played: each tick is checked against the rules, the limits and the record.
pub struct Playback<'a, S> {
    state: S,
    ticks: Ticks<'a, S>,
    budget: Budget,
}

impl<'a, S: Simulation> Playback<'a, S> {
    /// Stands at the start of `replay`, built from its own level.
    pub fn new(replay: &Replay<'a>, limits: Limits) -> Result<Self, Rejection> {
        expect_current::<S>(&replay.summary().stamp)?;
        Self::from_start(replay, replay.start()?, limits)
    }

    /// Stands at `tick`, or at the nearer end of a replay that does not reach it, having played
    /// from the last keyframe before it.
    ///
    /// That keyframe must match the recorded checksum. Only a [`Verifier`](crate::Verifier) shows
    /// that the inputs lead to it, so verify a stranger's replay once before seeking in it.
    pub fn seek(replay: &Replay<'a>, tick: u64, limits: Limits) -> Result<Self, Rejection> {
        expect_current::<S>(&replay.summary().stamp)?;
        let mut playback = match replay.keyframe_before(tick)? {
            Some((keyframe, mark, ticks)) => {
                let state = keyframe.restore()?;
                if Mark::of(&state) != mark {
                    return Err(Rejection::Diverged { tick: mark.tick, keyframe: true });
                }
                Self { budget: Budget::for_replay(replay, &state, limits)?, state, ticks }
            }
            None => Self::new(replay, limits)?,
        };
        while playback.state.tick() < tick && playback.step()?.is_some() {}
        Ok(playback)
    }

    pub(crate) fn from_start(
        replay: &Replay<'a>,
        state: S,
        limits: Limits,
    ) -> Result<Self, Rejection> {
        let budget = Budget::for_replay(replay, &state, limits)?;
        let claimed = replay.summary();
        if Mark::of(&state) != claimed.start || state.tick_rate() != claimed.tick_rate {
            return Err(Rejection::Diverged { tick: state.tick(), keyframe: false });
        }
        Ok(Self { state, ticks: replay.ticks()?, budget })
    }

    /// Plays one tick and returns its record, or `None` at the end.
    pub fn step(&mut self) -> Result<Option<RecordedTick<'a, S::Input>>, Rejection> {
        let Some(recorded) = self.ticks.next().transpose()? else { return Ok(None) };
        self.budget.play(&mut self.state, &recorded.commands)?;
        let tick = self.state.tick();
        if !recorded.check.agrees_with(Check::Whole(Checksum(self.state.checksum()))) {
            return Err(Rejection::Diverged { tick, keyframe: false });
        }
        if recorded.keyframe.is_some_and(|keyframe| keyframe.payload != self.state.to_bytes()) {
            return Err(Rejection::Diverged { tick, keyframe: true });
        }
        Ok(Some(recorded))
    }

    /// The state now.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// The state now, to go on with.
    pub fn into_state(self) -> S {
        self.state
    }

    /// The work of the ticks played so far.
    pub fn work(&self) -> u64 {
        self.budget.work()
    }
}

pub(crate) fn expect_current<S: Simulation>(stamp: &Stamp) -> Result<(), Rejection> {
    stamp.expect_game::<S>()?;
    let expected = Stamp::of::<S>();
    if *stamp != expected {
        return Err(Rejection::OtherRevision { expected, found: stamp.clone() });
    }
    Ok(())
}
