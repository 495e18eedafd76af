//! Shrinks any `serde` value by its structure: it drops items and options, and rounds numbers.
//!
//! A list of bodies shrinks far better this way than by undoing the choices that drew it, because
//! dropping one body leaves every other as it was.

use std::collections::VecDeque;
use std::fmt::{self, Debug};
use std::ops::Range;
use std::sync::Arc;

use fixmunk_math::{Fx, Wide};
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

type Test<T> = Arc<dyn Fn(&T) -> bool>;

/// See [`shrinking`](crate::strategy::shrinking).
pub(crate) struct Shrinking<S: Strategy> {
    pub source: S,
    pub is_valid: Test<S::Value>,
}

impl<S: Strategy> Debug for Shrinking<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shrinking").field(&self.source).finish()
    }
}

impl<S: Strategy<Value: Clone + Serialize + DeserializeOwned>> Strategy for Shrinking<S> {
    type Tree = Tree<S::Value>;
    type Value = S::Value;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let failing = self.source.new_tree(runner)?.current();
        Ok(Tree {
            failing,
            trial: None,
            is_valid: self.is_valid.clone(),
            next: 0,
            progress: false,
            cuts: None,
        })
    }
}

/// Tries each cut in turn and keeps those that still fail, until a whole round has kept none.
pub(crate) struct Tree<T> {
    failing: T,
    trial: Option<T>,
    is_valid: Test<T>,
    /// `failing` as JSON, and its cuts.
    cuts: Option<(Value, Vec<Cut>)>,
    next: usize,
    progress: bool,
}

impl<T: Clone + Debug + Serialize + DeserializeOwned> ValueTree for Tree<T> {
    type Value = T;

    fn current(&self) -> T {
        self.trial.as_ref().unwrap_or(&self.failing).clone()
    }

    fn simplify(&mut self) -> bool {
        if let Some(trial) = self.trial.take() {
            (self.failing, self.cuts, self.progress) = (trial, None, true);
            self.next -= 1;
        }
        self.trial = self.next_trial();
        self.trial.is_some()
    }

    fn complicate(&mut self) -> bool {
        let was_trying = self.trial.is_some();
        self.trial = if was_trying { self.next_trial() } else { None };
        was_trying
    }
}

impl<T: Serialize + DeserializeOwned> Tree<T> {
    fn next_trial(&mut self) -> Option<T> {
        let (whole, cuts) = self.cuts.get_or_insert_with(|| {
            let whole = serde_json::to_value(&self.failing).unwrap_or_default();
            let cuts = cuts_of(&whole);
            (whole, cuts)
        });
        loop {
            if self.next >= cuts.len() && std::mem::take(&mut self.progress) {
                self.next = 0;
            }
            let cut = cuts.get(self.next)?;
            self.next += 1;
            // A cut that a default undoes is no step forward.
            let is_new = |trial: &T| serde_json::to_value(trial).is_ok_and(|json| json != *whole);
            let trial = cut.made_in(whole).and_then(|json| serde_json::from_value(json).ok());
            if let Some(trial) = trial.filter(|trial| is_new(trial) && (self.is_valid)(trial)) {
                return Some(trial);
            }
        }
    }
}

/// One way to make a value simpler, at a JSON pointer.
enum Cut {
    Drop(String, Range<usize>),
    Replace(String, Value),
}

impl Cut {
    fn made_in(&self, whole: &Value) -> Option<Value> {
        let mut whole = whole.clone();
        match self {
            Self::Replace(pointer, simpler) => *whole.pointer_mut(pointer)? = simpler.clone(),
            Self::Drop(pointer, range) => match whole.pointer_mut(pointer)? {
                Value::Array(items) => _ = items.drain(range.clone()),
                Value::Object(entries) => {
                    let mut places = 0..;
                    entries
                        .retain(|_, _| places.next().is_some_and(|place| !range.contains(&place)));
                }
                _ => return None,
            },
        }
        Some(whole)
    }
}

/// Every cut, from the outside in, so that whole bodies go before their details are looked at.
fn cuts_of(whole: &Value) -> Vec<Cut> {
    let (mut cuts, mut queue) = (Vec::new(), VecDeque::from([(String::new(), whole)]));
    while let Some((pointer, value)) = queue.pop_front() {
        let children: Vec<(String, &Value)> = match value {
            Value::Array(items) => {
                items.iter().enumerate().map(|(at, item)| (at.to_string(), item)).collect()
            }
            Value::Object(entries) => {
                let escaped = |name: &str| name.replace('~', "~0").replace('/', "~1");
                entries.iter().map(|(name, entry)| (escaped(name), entry)).collect()
            }
            Value::String(text) => {
                cuts.extend(rounder(text).map(|text| Cut::Replace(pointer.clone(), text.into())));
                continue;
            }
            _ => continue,
        };
        cuts.extend(stretches(children.len()).map(|range| Cut::Drop(pointer.clone(), range)));
        queue
            .extend(children.into_iter().map(|(name, child)| (format!("{pointer}/{name}"), child)));
    }
    cuts
}

/// All of `0..len`, its halves, its quarters, and so on down to each item.
fn stretches(len: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors((len > 0).then_some(len), |&size| {
        (size > 1).then(|| size.div_ceil(2))
    });
    sizes
        .flat_map(move |size| (0..len).step_by(size).map(move |start| start..len.min(start + size)))
}

/// Zero, and the shorter decimals near a fixed-point number. A 1 is more often a default, and stays.
fn rounder(text: &str) -> impl Iterator<Item = String> {
    let number =
        text.parse::<Wide>().ok().filter(|&number| number != Wide::ZERO && number != Wide::ONE);
    let rounded = number.into_iter().flat_map(|number| {
        [1, 10, 100].map(|parts| ((number * parts).to_fx().round() / Fx::from(parts)).to_string())
    });
    number
        .map(|_| "0".to_owned())
        .into_iter()
        .chain(rounded.filter(|short| short.len() < text.len()))
}
