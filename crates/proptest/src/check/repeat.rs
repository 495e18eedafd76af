//! Checks for any [`Simulation`]: it repeats, and neither rollback nor saving shows.

use fixmunk_replay::Simulation;
use fixmunk_solver::RollbackRing;

use crate::{Run, Violation};

/// How far back [`rollback_is_invisible`] goes.
const DEPTH: u64 = 3;

/// Two plays of the match have the same checksums, events and bytes on every tick.
pub fn repeatable<S: Simulation>(run: &Run<S>) -> Result<(), Violation> {
    let (mut first, mut second) = (run.start()?, run.start()?);
    (0..run.ticks).try_for_each(|tick| {
        run.advance(&mut first, tick)?;
        run.advance(&mut second, tick)?;
        identical(&first, &second).map_err(Violation::at(tick + 1))
    })
}

/// On every tick a second play guesses wrong, rolls back three ticks and plays them again. It stays
/// identical to the first.
pub fn rollback_is_invisible<S: Simulation>(run: &Run<S>) -> Result<(), Violation> {
    let (mut straight, mut rolled) = (run.start()?, run.start()?);
    let mut ring = RollbackRing::new(DEPTH as usize + 1);
    for tick in 0..run.ticks {
        ring.save(tick, &rolled);
        // The wrong guess is another tick's commands. The game may refuse to go on from them.
        _ = run.advance(&mut rolled, (tick * 7 + 3) % run.ticks);
        let back = tick.saturating_sub(DEPTH - 1);
        ring.restore(back, &mut rolled).map_err(Violation::at(tick))?;
        for again in back..=tick {
            ring.save(again, &rolled);
            run.advance(&mut rolled, again)?;
        }
        run.advance(&mut straight, tick)?;
        identical(&straight, &rolled).map_err(Violation::at(tick + 1))?;
    }
    Ok(())
}

/// On every tick a second play is saved as bytes and loaded afresh. It saves the same bytes again,
/// has the same checksum, and stays identical to the first.
pub fn saving_is_invisible<S: Simulation>(run: &Run<S>) -> Result<(), Violation> {
    let mut straight = run.start()?;
    (0..run.ticks).try_for_each(|tick| {
        let mut loaded = S::from_bytes(&straight.to_bytes()).map_err(Violation::at(tick))?;
        same_state(&straight, &loaded)
            .map_err(|what| Violation::at(tick)(format!("once loaded, {what}")))?;
        run.advance(&mut straight, tick)?;
        run.advance(&mut loaded, tick)?;
        identical(&straight, &loaded).map_err(Violation::at(tick + 1))
    })
}

pub(super) fn identical<S: Simulation>(a: &S, b: &S) -> Result<(), String> {
    same_state(a, b)?;
    same_events(a, b)?;
    if a.work() == b.work() {
        Ok(())
    } else {
        Err(format!("the work is {} and {}", a.work(), b.work()))
    }
}

pub(super) fn same_checksum<S: Simulation>(a: &S, b: &S) -> Result<(), String> {
    (a.checksum() == b.checksum()).ok_or_else(|| parting("checksums", a, b))
}

pub(super) fn same_events<S: Simulation>(a: &S, b: &S) -> Result<(), String> {
    let (a, b) = (a.events(), b.events());
    (a == b).ok_or_else(|| format!("the events are {a:?} and {b:?}"))
}

fn same_state<S: Simulation>(a: &S, b: &S) -> Result<(), String> {
    same_checksum(a, b)?;
    (a.to_bytes() == b.to_bytes()).ok_or_else(|| parting("bytes", a, b))
}

fn parting<S: Simulation>(what: &str, a: &S, b: &S) -> String {
    let field = a.first_difference(b).map_or("no field does".into(), |field| field.to_string());
    format!("the {what} differ: {field}")
}
