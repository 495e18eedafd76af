//! Code that a step calls: collision handlers and velocity rules.

mod collision;
mod command;
mod listener;

pub use collision::Collision;
pub use command::Command;
pub(crate) use listener::{Hooks, Listener};

use crate::{Body, BodyId, Velocity};
use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use core::fmt;

type Callback<T> = Box<dyn Fn(&mut Collision, &mut T) -> bool + Send + Sync>;
type Rule<T> = Box<dyn Fn(Body, Velocity, &mut T) -> Velocity + Send + Sync>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Begin,
    PreSolve,
    PostSolve,
    Separate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Selector {
    Default,
    Wildcard(u32),
    Pair(u32, u32),
}

/// The callbacks for [`Space::step_with`](crate::Space::step_with), which hands each of them a `T`.
///
/// They are no part of the space's state. Keep what they remember in the `T`, and roll that back
/// with the space.
///
/// At each stage a pair of shapes gets the callback for its two collision types. Without one it
/// gets the wildcard callback of each type, and without those the default callback. Where two
/// apply, both run, that of the lower type first, and either may refuse the pair.
///
/// ```
/// use fixmunk_solver::{Command, Handlers};
///
/// const PLAYER: u32 = 1;
/// const COIN: u32 = 2;
/// let mut handlers = Handlers::<u32>::new();
/// handlers.pair(PLAYER, COIN).begin(|collision, score| {
///     *score += 1;
///     collision.defer(Command::RemoveBody(collision.parties()[1].body));
///     false
/// });
/// ```
pub struct Handlers<T = ()> {
    callbacks: BTreeMap<(Stage, Selector), Callback<T>>,
    rules: BTreeMap<BodyId, Rule<T>>,
}

impl<T> Default for Handlers<T> {
    fn default() -> Self {
        Self { callbacks: BTreeMap::new(), rules: BTreeMap::new() }
    }
}

impl<T> Handlers<T> {
    /// No callbacks.
    pub fn new() -> Self {
        Self::default()
    }

    /// The handler for shapes of these two collision types, which it sees in this order.
    #[doc(alias("add_collision_handler", "on_collision"))]
    pub fn pair(&mut self, a: u32, b: u32) -> Handler<'_, T> {
        Handler { handlers: self, selector: Selector::Pair(a, b) }
    }

    /// The handler for a shape of this collision type, which it sees first, and any other.
    pub fn wildcard(&mut self, a: u32) -> Handler<'_, T> {
        Handler { handlers: self, selector: Selector::Wildcard(a) }
    }

    /// The handler for pairs that have no other.
    pub fn default_handler(&mut self) -> Handler<'_, T> {
        Handler { handlers: self, selector: Selector::Default }
    }

    /// Gives a body its own velocity rule. At the start of each tick for which the body is awake,
    /// `rule` gets the velocity that damping, gravity and forces would lead to, and returns the one
    /// to reach instead. The change is spread over the tick, as gravity's is.
    #[doc(alias("velocity_func"))]
    pub fn velocity_rule(
        &mut self,
        body: BodyId,
        rule: impl Fn(Body, Velocity, &mut T) -> Velocity + Send + Sync + 'static,
    ) {
        self.rules.insert(body, Box::new(rule));
    }

    /// Gives a body the usual rule again.
    pub fn remove_velocity_rule(&mut self, body: BodyId) {
        self.rules.remove(&body);
    }

    /// The callbacks for a pair of types, each with whether it sees the shapes the other way round.
    fn select(&self, stage: Stage, [a, b]: [u32; 2]) -> [Option<(&Callback<T>, bool)>; 2] {
        let find = |selector, swapped| {
            self.callbacks.get(&(stage, selector)).map(|callback| (callback, swapped))
        };
        // The lower type goes first, so that the order of two callbacks never depends on keys.
        let both = |forward, backward: Option<Selector>| {
            let found = [find(forward, false), backward.and_then(|selector| find(selector, true))];
            if a <= b { found } else { [found[1], found[0]] }
        };
        let pairs = both(Selector::Pair(a, b), (a != b).then_some(Selector::Pair(b, a)));
        if pairs.iter().any(Option::is_some) {
            return pairs;
        }
        match both(Selector::Wildcard(a), Some(Selector::Wildcard(b))) {
            [None, None] => [find(Selector::Default, false), None],
            wildcards => wildcards,
        }
    }
}

impl<T> fmt::Debug for Handlers<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.callbacks.keys()).entries(self.rules.keys()).finish()
    }
}

/// Sets the callbacks of one handler.
pub struct Handler<'a, T> {
    handlers: &'a mut Handlers<T>,
    selector: Selector,
}

impl<T> Handler<'_, T> {
    /// Runs when a pair first touches, or will within this tick. Return false to ignore the pair
    /// until it parts.
    pub fn begin(
        self,
        callback: impl Fn(&mut Collision, &mut T) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.set(Stage::Begin, Box::new(callback))
    }

    /// Runs on every tick for which the pair touches and is awake, before its first impulse, and
    /// for sensors too. Return false to skip the pair for this tick.
    pub fn pre_solve(
        self,
        callback: impl Fn(&mut Collision, &mut T) -> bool + Send + Sync + 'static,
    ) -> Self {
        self.set(Stage::PreSolve, Box::new(callback))
    }

    /// Runs on every tick for which the pair was solved, once its impulse is known.
    pub fn post_solve(
        self,
        callback: impl Fn(&mut Collision, &mut T) + Send + Sync + 'static,
    ) -> Self {
        self.observe(Stage::PostSolve, callback)
    }

    /// Runs once for every begin, when the pair parts or one of its shapes is removed.
    pub fn separate(
        self,
        callback: impl Fn(&mut Collision, &mut T) + Send + Sync + 'static,
    ) -> Self {
        self.observe(Stage::Separate, callback)
    }

    fn observe(
        self,
        stage: Stage,
        callback: impl Fn(&mut Collision, &mut T) + Send + Sync + 'static,
    ) -> Self {
        self.set(
            stage,
            Box::new(move |collision, data| {
                callback(collision, data);
                true
            }),
        )
    }

    fn set(self, stage: Stage, callback: Callback<T>) -> Self {
        self.handlers.callbacks.insert((stage, self.selector), callback);
        self
    }
}
