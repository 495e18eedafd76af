//! What the strategies draw is valid, and varied.

use std::collections::BTreeSet;
use std::mem::discriminant;

use fixmunk_level::{Level, World};
use fixmunk_math::{Fx, fx, vec2};
use fixmunk_proptest::{Happening, Physical, Recipe, strategy};
use fixmunk_replay::Simulation;
use fixmunk_solver::{BodyDef, JointDef, Settings, Space};
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

fn samples<S: Strategy>(strategy: S, count: usize) -> impl Iterator<Item = S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count).map(move |_| strategy.new_tree(&mut runner).unwrap().current())
}

#[test]
fn numbers_keep_to_their_range_and_reach_its_ends() {
    let numbers: BTreeSet<Fx> = samples(strategy::number(fx!(-3)..=fx!(1000)), 200).collect();
    assert_eq!((numbers.first(), numbers.last()), (Some(&fx!(-3)), Some(&fx!(1000))));
    assert!(numbers.len() > 100);
}

#[test]
fn single_definitions_are_accepted_even_at_the_limits() {
    let mut space = Space::new(Settings::default()).unwrap();
    let ends = [BodyDef::dynamic(), BodyDef::dynamic().at(vec2(2, 1))];
    let [a, b] = ends.map(|def| space.add_body(def).unwrap());
    for shape in samples(strategy::shape(Recipe::extreme()), 100) {
        space.add_shape(a, shape).unwrap();
    }
    for body in samples(strategy::body(Recipe::extreme()), 100) {
        space.apply(fixmunk_solver::Command::AddBody(body.def, body.shapes)).unwrap();
    }
    for properties in samples(strategy::joint(Recipe::extreme(), ends[0], ends[1]), 200) {
        space.add_joint(JointDef { key: None, a, b, properties }).unwrap();
    }
    let kinds: std::collections::HashSet<_> =
        space.joints().map(|joint| discriminant(&joint.properties().kind)).collect();
    assert_eq!(kinds.len(), 13);
    samples(strategy::leak(Recipe::extreme()), 100).for_each(|leak| leak.validate().unwrap());
    let parts: BTreeSet<_> =
        samples(strategy::part(Recipe::default()), 200).map(|copy| copy.part).collect();
    assert_eq!(parts.len(), fixmunk_parts::Catalogue::built_in().count());
}

#[test]
fn a_level_reads_back_from_its_json() {
    for level in samples(strategy::level(Recipe::default()), 20)
        .chain(samples(strategy::level(Recipe::extreme()), 20))
    {
        let [drawn, read] = [level.clone(), Level::from_json(&level.to_json()).unwrap()];
        let [drawn, read] = [drawn, read].map(|level| World::new(level, 0).unwrap());
        assert_eq!(drawn.checksum(), read.checksum(), "{:?}", drawn.first_difference(&read));
    }
}

#[test]
fn default_matches_meet_sleep_sensors_removals_and_breaking_joints() {
    let mut seen = BTreeSet::new();
    for run in samples(strategy::sandbox_run(Recipe::default(), 40), 30) {
        let note = |sandbox: &fixmunk_proptest::Sandbox| {
            let space = sandbox.space();
            seen.extend(space.bodies().any(|body| body.is_sleeping()).then_some("sleep"));
            seen.extend(space.arbiters().any(|arbiter| arbiter.is_sensor()).then_some("sensor"));
            seen.extend(sandbox.events().iter().filter_map(|event| match event {
                Happening::Begin(_, speed) if *speed > fx!(50) => Some("fast impact"),
                Happening::Separate(_, true) => Some("removal"),
                Happening::JointBroke(_) => Some("break"),
                _ => None,
            }));
            Ok(())
        };
        run.watch(note).unwrap();
    }
    assert_eq!(Vec::from_iter(seen), ["break", "fast impact", "removal", "sensor", "sleep"]);
}
