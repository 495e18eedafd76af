//! What must not change a result by one bit, on scenes with every kind of leak.

use fixmunk_leak::{Falloff, LeakDef, LeakEvent, LeakEventKind, Leaks, Pulse, Tank, Turbulence};
use fixmunk_math::{Angle, Fx, Rng, Vec2, fx, vec2};
use fixmunk_solver::{BodyDef, Settings, ShapeDef, Space};
use proptest::prelude::*;

use crate::rig::{Rig, seeded};

const BODIES: u64 = 14;
const LEAKS: u64 = 8;
const TICKS: u32 = 50;

#[derive(Clone)]
enum Thing {
    Body(BodyDef, ShapeDef),
    Leak(u64, LeakDef),
}

/// A scene that depends on the seed alone, placed at `offset`, with each key passed through `key`.
fn scene(seed: u64, offset: Vec2, key: impl Fn(u64) -> u64) -> Vec<Thing> {
    let mut rng = Rng::new(seed, 0, 0);
    let place = |rng: &mut Rng| offset + rng.direction().scale(rng.fx_in(Fx::ZERO..fx!(6)));
    let mut things = Vec::new();
    for index in 0..BODIES {
        let size = rng.fx_in(fx!(0.3)..fx!(1));
        let shape =
            [ShapeDef::circle(size), ShapeDef::rectangle(size, 1)][index as usize % 2].clone();
        let body = if index < 2 { BodyDef::fixed() } else { BodyDef::dynamic() };
        let body = body.key(key(index)).at(place(&mut rng)).angle(rng.direction().angle());
        things.push(Thing::Body(body, shape));
    }
    for index in 0..LEAKS {
        let carrier = rng.chance(fx!(0.3)).then(|| key(rng.below(BODIES)));
        let origin = if carrier.is_some() { vec2(fx!(0.3), fx!(0.1)) } else { place(&mut rng) };
        let leak = LeakDef {
            body: carrier,
            end_width: rng.chance(Fx::HALF).then(|| rng.fx_in(Fx::ZERO..fx!(8))),
            falloff: if rng.chance(Fx::HALF) { Falloff::Linear } else { Falloff::Smooth },
            shadows: rng.chance(Fx::HALF),
            tank: rng.chance(fx!(0.3)).then(|| Tank::new(3)),
            pulse: rng.chance(fx!(0.3)).then(|| Pulse::new(fx!(0.2), fx!(0.1))),
            turbulence: rng.chance(Fx::HALF).then(Turbulence::default),
            ..LeakDef::new(origin, rng.direction().angle(), 9, 3, rng.int_in(5..20))
        };
        things.push(Thing::Leak(key(index), leak));
    }
    things
}

fn original(seed: u64) -> Vec<Thing> {
    scene(seed, Vec2::ZERO, |key| key)
}

fn add(rig: &mut Rig, things: impl IntoIterator<Item = Thing>) {
    for thing in things {
        match thing {
            Thing::Body(body, shape) => _ = rig.add(body, [shape]),
            Thing::Leak(key, leak) => rig.leaks.add(key, leak).unwrap(),
        }
    }
}

fn build(things: impl IntoIterator<Item = Thing>) -> Rig {
    let mut rig = Rig::new(Settings::default());
    add(&mut rig, things);
    rig
}

/// Where a scene's bodies end, relative to `offset`, and how they move.
fn outcome(mut rig: Rig, offset: Vec2, key: impl Fn(u64) -> u64) -> Vec<(Vec2, Angle, Vec2, Fx)> {
    rig.run(TICKS);
    let bodies = (0..BODIES).map(|index| rig.body(key(index)));
    bodies
        .map(|body| (body.position() - offset, body.angle(), body.velocity(), body.spin()))
        .collect()
}

fn history(rig: &mut Rig, ticks: u32) -> Vec<(u64, u64, Vec<LeakEvent>)> {
    let tick = |_| {
        rig.step();
        (rig.space.checksum(), rig.leaks.checksum(), rig.leaks.events().to_vec())
    };
    (0..ticks).map(tick).collect()
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn a_shifted_scene_runs_the_same(
        seed: u64,
        (x, y) in (-1_000_000_000..1_000_000_000, -1_000_000_000..1_000_000_000),
    ) {
        let offset = Vec2::from_raw(x, y);
        let shifted = outcome(build(scene(seed, offset, |key| key)), offset, |key| key);
        prop_assert_eq!(shifted, outcome(build(original(seed)), Vec2::ZERO, |key| key));
    }

    #[test]
    fn the_order_of_adding_does_not_matter(seed: u64) {
        let mut shuffled = original(seed);
        Rng::new(seed, 1, 0).shuffle(&mut shuffled);
        let expected = history(&mut build(original(seed)), TICKS);
        prop_assert_eq!(history(&mut build(shuffled), TICKS), expected);
    }

    #[test]
    fn a_copy_pasted_later_among_bystanders_runs_as_the_original(seed: u64, wait in 0..9_u32) {
        let (offset, renamed) = (vec2(fx!(500.123), -40), |key| 1001 + 2 * key);
        let mut rig = build(scene(!seed, Vec2::ZERO, |key| 1000 + 2 * key));
        rig.run(wait);
        add(&mut rig, scene(seed, offset, renamed));
        let alone = outcome(build(original(seed)), Vec2::ZERO, |key| key);
        prop_assert_eq!(outcome(rig, offset, renamed), alone);
    }

    #[test]
    fn saving_at_any_tick_is_invisible(seed: u64, tick in 0..30_u32) {
        let mut rig = build(original(seed));
        rig.run(tick);
        rig.leaks.remove(seed % LEAKS).unwrap();
        let config = bincode::config::standard();
        let bytes = bincode::serde::encode_to_vec(&rig.leaks, config).unwrap();
        let leaks: Leaks = bincode::serde::decode_from_slice(&bytes, config).unwrap().0;
        prop_assert_eq!(&leaks, &rig.leaks);
        let mut loaded = Rig { space: Space::from_bytes(&rig.space.to_bytes()).unwrap(), leaks, ..rig };
        prop_assert_eq!(history(&mut loaded, TICKS), history(&mut rig, TICKS));
    }

    #[test]
    fn rolling_back_after_wrong_inputs_is_invisible(seed: u64) {
        let (mut rig, mut saved) = (build(original(seed)), build([]));
        for (tick, expected) in (0..).zip(history(&mut build(original(seed)), 25)) {
            saved.space.clone_from(&rig.space);
            saved.leaks.clone_from(&rig.leaks);
            rig.leaks.switch(tick % LEAKS, false).unwrap();
            rig.leaks.remove((tick + 3) % LEAKS).unwrap();
            rig.run(3);
            rig.space.clone_from(&saved.space);
            rig.leaks.clone_from(&saved.leaks);
            prop_assert_eq!(history(&mut rig, 1), [expected]);
        }
    }

    #[test]
    fn enters_and_leaves_add_up_to_the_bodies_inside(seed: u64) {
        let mut rig = build(original(seed));
        let mut inside = std::collections::BTreeSet::new();
        for event in history(&mut rig, 2 * TICKS).into_iter().flat_map(|(_, _, events)| events) {
            match event.kind {
                LeakEventKind::Enter { body } => prop_assert!(inside.insert((event.leak, body))),
                LeakEventKind::Leave { body, .. } => prop_assert!(inside.remove(&(event.leak, body))),
                _ => {}
            }
        }
        let listed = rig.leaks.iter().flat_map(|leak| leak.bodies().into_iter().map(|b| (leak.key(), b)));
        prop_assert_eq!(inside, listed.collect());
    }
}

#[test]
fn the_checksum_sees_definitions_switches_clocks_and_bodies() {
    let plain = Rig::with(crate::rig::pipe());
    let changes: [fn(&mut Rig); 6] = [
        |_| {},
        |rig| *rig = Rig::with(LeakDef { shadows: true, ..crate::rig::pipe() }),
        |rig| rig.leaks.switch(0, false).unwrap(),
        |rig| _ = rig.step(),
        |rig| _ = rig.run(2),
        |rig| _ = (rig.add_crate(1.0, 0.0), rig.step()),
    ];
    let checksums = changes.map(|change| {
        let mut rig = plain.clone();
        change(&mut rig);
        rig.leaks.checksum()
    });
    assert_eq!(std::collections::BTreeSet::from(checksums).len(), changes.len());
}

#[test]
fn a_warm_copy_keeps_its_buffers() {
    let mut rig = build(original(1));
    rig.step();
    let mut saved = rig.leaks.clone();
    assert!(saved.iter().any(|leak| !leak.bodies().is_empty()));
    assert_eq!(allocation_counter::measure(|| saved.clone_from(&rig.leaks)).count_total, 0);
}
