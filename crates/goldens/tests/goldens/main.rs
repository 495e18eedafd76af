//! The goldens hold, and cover what they are meant to.

use std::collections::BTreeSet;
use std::mem::discriminant;

use fixmunk_goldens::{Golden, SEED, TICKS, check_all};
use fixmunk_leak::{Leak, LeakEvent, LeakEventKind};
use fixmunk_level::{Event, Pilot, World};
use fixmunk_replay::Simulation;
use fixmunk_solver::Geometry;

/// Plays a golden, and shows `watch` the world after each tick.
fn play(name: &str, mut watch: impl FnMut(&World)) {
    let golden = Golden::all().unwrap().into_iter().find(|golden| golden.name == name).unwrap();
    let (mut world, mut bot) = (World::new(golden.level, SEED).unwrap(), Pilot::bot(SEED));
    for _ in 0..TICKS {
        world.play(bot.commands(&world)).unwrap();
        watch(&world);
    }
}

#[test]
fn every_instruction_set_gives_the_pinned_files() {
    check_all().unwrap();
}

#[test]
fn rolling_back_on_every_tick_is_invisible() {
    for Golden { name, level } in Golden::all().unwrap() {
        let mut straight = World::new(level, SEED).unwrap();
        let (mut rolled, mut saved) = (straight.clone(), straight.clone());
        let (mut bot, mut wrong) = (Pilot::bot(SEED), Pilot::bot(SEED + 1));
        for tick in 0..TICKS {
            saved.clone_from(&rolled);
            for _ in 0..2 {
                rolled.play(wrong.commands(&rolled)).unwrap();
            }
            match tick % 10 {
                0 => rolled = World::from_bytes(&saved.to_bytes()).unwrap(),
                _ => rolled.clone_from(&saved),
            }
            let commands = bot.commands(&straight);
            straight.play(commands).unwrap();
            rolled.play(commands).unwrap();
            assert_eq!(rolled.checksum(), straight.checksum(), "{name}, tick {tick}");
            assert_eq!(rolled.events(), straight.events(), "{name}, tick {tick}");
        }
    }
}

#[test]
fn every_kind_of_joint_bears_a_load_and_one_breaks() {
    let (mut loaded, mut broke) = (Vec::new(), false);
    play("joints", |world| {
        for joint in world.space().joints().filter(|joint| joint.impulse() != Default::default()) {
            let kind = discriminant(&joint.properties().kind);
            if !loaded.contains(&kind) {
                loaded.push(kind);
            }
        }
        broke |= world.events().iter().any(|event| matches!(event, Event::JointBroke(_)));
    });
    assert_eq!((loaded.len(), broke), (13, true));
}

#[test]
fn every_pair_of_forms_meets() {
    let mut pairs = BTreeSet::new();
    play("shapes", |world| {
        for arbiter in world.space().arbiters() {
            let mut forms = arbiter.shapes().unwrap().map(|shape| match shape.def().geometry {
                Geometry::Circle(_) => "circle",
                Geometry::Segment(..) => "segment",
                Geometry::Polygon(_) => "polygon",
            });
            forms.sort_unstable();
            pairs.insert(forms);
        }
    });
    assert_eq!(pairs.len(), 6, "{pairs:?}");
}

#[test]
fn a_tower_falls_asleep_and_is_woken() {
    let mut asleep = Vec::new();
    play("sleep", |world| asleep.push(world.body("tower-0-3").unwrap().is_sleeping()));
    asleep.dedup();
    assert!(asleep.starts_with(&[false, true, false]), "{asleep:?}");
}

#[test]
fn no_bullet_leaves_its_room() {
    play("bullets", |world| {
        for (name, body) in world.bodies() {
            let reach = body.position().abs();
            assert!(reach.x < 15.into() && reach.y < 8.into(), "{name} at tick {}", world.tick());
        }
    });
}

#[test]
fn every_leak_of_the_deck_blows_on_something() {
    let mut used = BTreeSet::new();
    play("major-tom", |world| {
        for event in world.events() {
            if let Event::Leak(LeakEvent { leak, kind: LeakEventKind::Enter { .. } }) = event {
                used.insert(world.leak_name(*leak).to_string());
            }
        }
    });
    assert_eq!(Vec::from_iter(used), ["coolant", "fuel", "oxygen", "steam", "vent"]);
}

#[test]
fn every_leak_of_the_gallery_blows_on_something_and_both_tanks_run_out() {
    let (mut idle, mut emptied) = (None, Vec::new());
    play("leak-gallery", |world| {
        let idle = idle.get_or_insert_with(|| Vec::from_iter(world.leaks().iter().map(Leak::key)));
        for leak in world.leaks() {
            if leak.is_blowing() && !leak.bodies().is_empty() {
                idle.retain(|&key| key != leak.key());
            }
        }
        for event in world.events() {
            if let Event::Leak(LeakEvent { leak, kind: LeakEventKind::Empty }) = event {
                emptied.push(world.leak_name(*leak).to_string());
            }
        }
    });
    assert_eq!(idle.map(|idle| idle.len()), Some(1), "only `closed` never blows");
    assert_eq!(emptied, ["canister", "puncture"]);
}
