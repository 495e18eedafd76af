//! Finds where two runs part.

use serde::Serialize;

use crate::difference::describe;
use crate::{
    Action, Budget, Check, Command, Difference, Limits, Player, RecordedTick, Rejection, Replay,
    Simulation, Stamp, Ticks, first_difference,
};

/// The first difference of each kind between two runs. All are `None` if the runs are the same.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Parting {
    /// The first tick that any of the others names.
    pub tick: Option<u64>,
    /// In the physics revision, the level, the seed or the first tick.
    pub start: Option<Difference>,
    /// In what a player did.
    pub input: Option<InputParting>,
    /// The first tick whose recorded checksums differ.
    pub checksum: Option<u64>,
    /// In the states, stored or simulated again. Comparison stops here.
    pub state: Option<StateParting>,
    /// The last tick of each, if one ends sooner.
    pub length: Option<(u64, u64)>,
}

/// A tick in which a player did different things.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct InputParting {
    /// The tick that the commands advance from.
    pub tick: u64,
    /// The player.
    pub player: Player,
    /// What they did in the first run.
    pub a: String,
    /// What they did in the second.
    pub b: String,
}

/// A tick at which two states differ.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct StateParting {
    /// The tick.
    pub tick: u64,
    /// The first field that differs.
    #[serde(flatten)]
    pub difference: Difference,
}

impl Parting {
    /// Whether no difference was found.
    pub fn is_none(&self) -> bool {
        self.tick.is_none()
    }

    fn dated(mut self, start_tick: u64) -> Self {
        let ticks = [
            self.start.as_ref().map(|_| start_tick),
            self.input.as_ref().map(|input| input.tick),
            self.checksum,
            self.state.as_ref().map(|state| state.tick),
            self.length.map(|(a, b)| a.min(b)),
        ];
        self.tick = ticks.into_iter().flatten().min();
        self
    }
}

/// Compares two states, such as those of two snapshots.
pub fn diff_states<S: Simulation>(a: &S, b: &S) -> Parting {
    Parting { state: compare_states(a, b), ..Parting::default() }.dated(0)
}

/// Compares two replays, over the ticks that both have.
///
/// Each is simulated again from its own level, and takes up its own keyframes, so a machine that
/// went wrong while recording is found out too. One of another physics revision has only the
/// states that its keyframes store.
pub fn diff_replays<S: Simulation>(
    a: &Replay<'_>,
    b: &Replay<'_>,
    limits: Limits,
) -> Result<Parting, Rejection> {
    let (about_a, about_b) = (a.summary(), b.summary());
    let first = about_a.start.tick.max(about_b.start.tick);
    let (end_a, end_b) = (about_a.end.tick, about_b.end.tick);
    let mut parting = Parting {
        start: compare_starts::<S>(a, b)?,
        length: (end_a != end_b).then_some((end_a, end_b)),
        ..Parting::default()
    };
    if first <= end_a.min(end_b) {
        let (mut a, mut b) = (Run::<S>::at(a, first, limits)?, Run::<S>::at(b, first, limits)?);
        for tick in first..=end_a.min(end_b) {
            if !a.check.agrees_with(b.check) {
                parting.checksum.get_or_insert(tick);
            }
            parting.state = a.compare(&b);
            if parting.state.is_some() {
                break;
            }
            let (Some(in_a), Some(in_b)) = (a.step()?, b.step()?) else { break };
            parting.input =
                parting.input.or_else(|| compare_commands(tick, &in_a.commands, &in_b.commands));
        }
    }
    Ok(parting.dated(about_a.start.tick.min(about_b.start.tick)))
}

fn compare_starts<S: Simulation>(
    a: &Replay<'_>,
    b: &Replay<'_>,
) -> Result<Option<Difference>, Rejection> {
    let levels = match a.summary().level == b.summary().level {
        true => None,
        false => a.level::<S>()?.zip(b.level::<S>()?),
    };
    let levels = levels.and_then(|(a, b)| Some(first_difference(&a, &b)?.under("level")));
    let (a, b) = (a.summary(), b.summary());
    Ok(first_difference(&a.stamp, &b.stamp)
        .or(levels)
        .or_else(|| Some(first_difference(&a.start.tick, &b.start.tick)?.under("first_tick")))
        .or_else(|| Some(first_difference(&a.level, &b.level)?.under("level")))
        .or_else(|| Some(first_difference(&a.seed, &b.seed)?.under("seed"))))
}

fn compare_commands<I: PartialEq + Serialize>(
    tick: u64,
    a: &[Command<I>],
    b: &[Command<I>],
) -> Option<InputParting> {
    fn action<I>(commands: &[Command<I>], player: Player) -> Option<&Action<I>> {
        commands.iter().find(|command| command.player == player).map(|command| &command.action)
    }
    let players = a.iter().chain(b).map(|command| command.player);
    let player = players.filter(|&player| action(a, player) != action(b, player)).min()?;
    let text = |commands| match action(commands, player) {
        Some(Action::Input(input)) => describe(input),
        Some(other) => describe(other),
        None => "no change".to_owned(),
    };
    Some(InputParting { tick, player, a: text(a), b: text(b) })
}

fn compare_states<S: Simulation>(a: &S, b: &S) -> Option<StateParting> {
    let in_bytes = compare_bytes(&a.to_bytes(), &b.to_bytes())?;
    let difference = first_difference(&a.tick(), &b.tick())
        .map(|difference| difference.under("tick"))
        .or_else(|| a.first_difference(b))
        .unwrap_or(in_bytes);
    Some(StateParting { tick: a.tick().min(b.tick()), difference })
}

fn compare_bytes(a: &[u8], b: &[u8]) -> Option<Difference> {
    let place = (0..a.len().max(b.len())).find(|&place| a.get(place) != b.get(place))?;
    let [a, b] = [a, b].map(|bytes| bytes.get(place).map_or("absent".into(), u8::to_string));
    Some(Difference { path: format!("bytes[{place}]"), a, b })
}

/// One side of a comparison.
struct Run<'a, S> {
    ticks: Ticks<'a, S>,
    budget: Budget,
    /// Whether today's physics is that which made it.
    is_current: bool,
    state: Option<S>,
    /// Whether `state` was stored, so that it may differ in what no checksum covers.
    is_stored: bool,
    check: Check,
}

impl<'a, S: Simulation> Run<'a, S> {
    fn at(replay: &Replay<'a>, tick: u64, limits: Limits) -> Result<Self, Rejection> {
        let (summary, start) = (replay.summary(), replay.start::<S>()?);
        let mut run = Self {
            ticks: replay.ticks()?,
            budget: Budget::for_replay(replay, &start, limits)?,
            is_current: summary.stamp == Stamp::of::<S>(),
            state: Some(start),
            is_stored: false,
            check: Check::Whole(summary.start.hash),
        };
        for _ in summary.start.tick..tick {
            run.step()?;
        }
        Ok(run)
    }

    fn step(&mut self) -> Result<Option<RecordedTick<'a, S::Input>>, Rejection> {
        let Some(recorded) = self.ticks.next().transpose()? else { return Ok(None) };
        match self
            .state
            .as_mut()
            .filter(|_| self.is_current)
            .map(|state| self.budget.play(state, &recorded.commands))
        {
            Some(Ok(())) => {}
            // The inputs and checksums can still be compared.
            None | Some(Err(Rejection::IllegalInput(_))) => self.state = None,
            Some(Err(over_budget)) => return Err(over_budget),
        }
        if let Some(keyframe) = recorded.keyframe {
            self.state = Some(keyframe.restore()?);
        }
        (self.is_stored, self.check) = (recorded.keyframe.is_some(), recorded.check);
        Ok(Some(recorded))
    }

    fn compare(&self, other: &Self) -> Option<StateParting> {
        let (a, b) = (self.state.as_ref()?, other.state.as_ref()?);
        let may_differ = a.checksum() != b.checksum() || self.is_stored || other.is_stored;
        may_differ.then(|| compare_states(a, b))?
    }
}
