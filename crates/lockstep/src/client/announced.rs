//! The predicted events that are not settled yet.

use std::collections::{BTreeMap, VecDeque};

use fixmunk_replay::Simulation;

/// Events by tick, each tick's in the order that they happened.
///
/// A tick that is simulated again mostly repeats its events in that order, so a search ends at
/// once, however many there are.
pub(super) struct Announced<S: Simulation>(BTreeMap<u64, VecDeque<S::Event>>);

impl<S: Simulation> Announced<S> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    pub fn push(&mut self, tick: u64, event: S::Event) {
        self.0.entry(tick).or_default().push_back(event);
    }

    /// Removes the like of `event` that is nearest to `tick`, and at most `slack` ticks from it.
    pub fn take_near(&mut self, event: &S::Event, tick: u64, slack: u64) -> bool {
        let ticks = (0..=slack).flat_map(|gap| [tick.checked_sub(gap), tick.checked_add(gap)]);
        ticks.flatten().skip(1).any(|tick| self.take(event, tick).is_some())
    }

    fn take(&mut self, event: &S::Event, tick: u64) -> Option<S::Event> {
        let events = self.0.get_mut(&tick)?;
        events.remove(events.iter().position(|other| S::same_event(other, event))?)
    }

    /// Removes those up to `tick`.
    pub fn take_through(&mut self, tick: u64) -> impl Iterator<Item = (u64, S::Event)> {
        (self.0.extract_if(..=tick, |_, _| true))
            .flat_map(|(tick, events)| events.into_iter().map(move |event| (tick, event)))
    }

    /// Moves all of `other`'s here, in front: they are likelier to come again than older leftovers.
    pub fn absorb(&mut self, other: &mut Self) {
        for (tick, mut events) in std::mem::take(&mut other.0) {
            events.extend(self.0.remove(&tick).unwrap_or_default());
            self.0.insert(tick, events);
        }
    }
}
