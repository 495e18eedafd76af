//! Saved state, changed one field at a time.

use std::collections::BTreeSet;

use fixmunk_math::Rng;
use fixmunk_proptest::strategy::sandbox_run;
use fixmunk_proptest::{Physical, Recipe, Run, Sandbox, Search, Violation};
use fixmunk_solver::{SimdLevel, Space};
use serde_json::{Value, json};

/// Fields that are history, handles, or reports of the last tick.
const NOT_SUMMED: [&str; 8] =
    ["physics_revision", "tick", "work", "events", "largest_keys", "handles", "first", "total"];

fn last_space(run: &Run<Sandbox>) -> Result<Space, Violation> {
    let mut sandbox = run.start()?;
    (0..run.ticks).try_for_each(|tick| run.advance(&mut sandbox, tick).map(drop))?;
    Ok(sandbox.space().clone())
}

fn image(space: &Space) -> Value {
    serde_json::to_value(space.image()).unwrap()
}

fn load(image: Value) -> Option<Space> {
    Space::from_image(serde_json::from_value(image).ok()?).ok()
}

/// The JSON pointer of every value within `value`.
fn pointers(value: &Value) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        Value::Object(fields) => fields.iter().map(|(name, field)| (name.clone(), field)).collect(),
        _ => Vec::new(),
    };
    let below = |(name, child): (String, &Value)| {
        std::iter::once(String::new())
            .chain(pointers(child))
            .map(move |rest| format!("/{name}{rest}"))
    };
    children.into_iter().flat_map(below).collect()
}

fn nudged(value: &Value) -> Option<Value> {
    Some(match value {
        Value::Bool(flag) => json!(!flag),
        Value::Number(number) => json!(number.as_i64()? ^ 1),
        Value::String(text) => match text.as_str() {
            "Solid" | "Passive" => json!("Ignored"),
            "Lasting" | "Brief" => json!("Outdated"),
            number => json!((number.parse::<f64>().ok()? + 0.001).to_string()),
        },
        _ => return None,
    })
}

#[test]
fn the_checksum_covers_each_saved_field_but_history_handles_and_reports() {
    let seen = std::cell::RefCell::new(BTreeSet::new());
    let recipe = Recipe { bodies: 4..=4, joints: 2..=2, ..Recipe::default() };
    Search::new(12).assert(sandbox_run(recipe, 30), |run| {
        let space = last_space(run)?;
        let original = image(&space);
        for pointer in pointers(&original) {
            // The same field of each body or contact is tried until it has once been accepted.
            let field: String = pointer
                .split('/')
                .enumerate()
                .filter(|&(depth, _)| depth != 2 || pointer.starts_with("/settings"))
                .map(|(_, name)| format!("{name}/"))
                .collect();
            let Some(new) = original
                .pointer(&pointer)
                .and_then(nudged)
                .filter(|_| !seen.borrow().contains(&field))
            else {
                continue;
            };
            let mut changed = original.clone();
            *changed.pointer_mut(&pointer).unwrap() = new;
            let Some(loaded) = load(changed).filter(|loaded| loaded.image() != space.image())
            else {
                continue;
            };
            let is_summed = !pointer
                .split('/')
                .enumerate()
                .any(|(depth, name)| NOT_SUMMED.contains(&name) && (name != "first" || depth == 3));
            if (loaded.checksum() != space.checksum()) != is_summed {
                return Err(Violation::at(run.ticks)(format!(
                    "{pointer} should count: {is_summed}"
                )));
            }
            seen.borrow_mut().insert(field);
        }
        Ok(())
    });
    for name in [
        "travel_rest",
        "idle_ticks",
        "bearing",
        "colour",
        "fit",
        "arms",
        "gaps",
        "grip/impulses",
        "notch",
        "drift",
        "tick",
        "generation",
    ] {
        assert!(seen.borrow().iter().any(|field| field.contains(name)), "{name} was never changed");
    }
}

/// Puts in a value of the same sort from anywhere in its range, or reorders a list.
fn corrupt(value: &mut Value, rng: &mut Rng) {
    let any = rng.next_u64() as i64 >> rng.below(64);
    let mut pick = |choices: &[Value]| choices[rng.below(choices.len() as u64) as usize].clone();
    *value = match value.take() {
        Value::Bool(flag) => json!(!flag),
        Value::Number(_) => pick(&[
            json!(0),
            json!(1),
            json!(any),
            json!(any as i32),
            json!(any as u32),
            json!(any as i16),
            json!(any as u8),
            json!(i32::MIN),
            json!(i32::MAX),
            json!(u64::MAX),
        ]),
        Value::String(text) if text.parse::<f64>().is_ok() => pick(&[
            json!("0"),
            json!("-32768"),
            json!("32767.99998"),
            json!("-2147483648"),
            json!((any as f64 / 4294967296.0).to_string()),
        ]),
        Value::String(_) => pick(
            &[
                "Solid",
                "Passive",
                "Ignored",
                "Lasting",
                "Brief",
                "Outdated",
                "Static",
                "Kinematic",
                "Dynamic",
            ]
            .map(Value::from),
        ),
        Value::Array(mut items) if !items.is_empty() => {
            let item = pick(&items);
            match any & 3 {
                0 => items.push(item),
                1 => items.retain(|other| *other != item),
                2 => items[0] = item,
                _ => items.reverse(),
            }
            items.into()
        }
        _ => Value::Null,
    };
}

#[test]
fn a_hostile_image_is_refused_or_else_runs_and_saves_like_any_other() {
    let accepted = std::cell::Cell::new(0);
    let recipe = Recipe { bodies: 3..=6, joints: 0..=3, ..Recipe::default() };
    Search::new(30).assert(sandbox_run(recipe, 24), |run| {
        let (original, mut rng) = (image(&last_space(run)?), Rng::new(run.seed, 0, 0));
        // Definitions meet the checks that calls do, so most changes go to the hidden state.
        let mut targets = pointers(&original);
        targets.retain(|pointer| {
            !pointer.starts_with("/bodies") || !pointer.contains("/shapes/") || rng.below(8) == 0
        });
        for _ in 0..50 {
            let mut hostile = original.clone();
            for _ in 0..rng.int_in(1..=2) {
                let target = &targets[rng.below(targets.len() as u64) as usize];
                hostile.pointer_mut(target).into_iter().for_each(|value| corrupt(value, &mut rng));
            }
            let Some(mut space) = load(hostile) else { continue };
            accepted.set(accepted.get() + 1);
            space.set_simd(SimdLevel::Scalar);
            space.arbiters().for_each(|arbiter| {
                _ = (arbiter.points().count(), arbiter.total_impulse(), arbiter.energy_lost())
            });
            space.joints().for_each(|joint| _ = joint.impulse());
            (0..3).for_each(|_| space.step());
            let loaded = Space::from_bytes(&space.to_bytes()).map_err(Violation::at(run.ticks))?;
            assert_eq!(loaded.checksum(), space.checksum());
        }
        Ok(())
    });
    assert!(accepted.get() > 200, "only {} were accepted", accepted.get());
}
