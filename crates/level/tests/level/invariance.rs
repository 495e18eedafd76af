//! Names, order and place change no bit of any body.

use fixmunk_level::{Level, LevelFile, Pilot, World};
use fixmunk_math::{Vec2, fx, vec2};
use fixmunk_parts::text::{Given, Named, Num, Source};
use fixmunk_parts::{Catalogue, Motion};
use fixmunk_replay::Simulation;

use crate::{fixture, level, motion};

/// Adds a copy of each of some things, under a prefixed name.
fn copy<T: Clone>(
    things: &mut Named<T>,
    originals: &Named<T>,
    prefix: &str,
    change: impl Fn(&mut T),
) {
    for (name, thing) in originals.iter() {
        let mut thing = thing.clone();
        change(&mut thing);
        things.insert(format!("{prefix}{name}"), thing);
    }
}

/// Pastes all of `original` into `file`.
fn paste(file: &mut LevelFile, original: &LevelFile, prefix: &str, offset: Vec2) {
    let moved =
        |point: &mut Option<Num<Vec2>>| *point = Some(Num(point.value_or(Vec2::ZERO) + offset));
    let renamed = |name: &mut String| name.insert_str(0, prefix);
    copy(&mut file.bodies, &original.bodies, prefix, |body| moved(&mut body.position));
    copy(&mut file.joints, &original.joints, prefix, |joint| {
        [&mut joint.a, &mut joint.b].into_iter().for_each(renamed);
        [&mut joint.ground_a, &mut joint.ground_b]
            .into_iter()
            .filter(|point| point.is_some())
            .for_each(moved);
    });
    for (copies, originals) in
        [(&mut file.parts, &original.parts), (&mut file.players, &original.players)]
    {
        copy(copies, originals, prefix, |copy| {
            moved(&mut copy.position);
            copy.links.values_mut().for_each(renamed);
        });
    }
    copy(&mut file.ropes, &original.ropes, prefix, |rope| {
        [&mut rope.from, &mut rope.to].into_iter().chain(&mut rope.over).for_each(renamed);
    });
    copy(&mut file.leaks, &original.leaks, prefix, |leak| match &mut leak.body {
        Some(body) => renamed(body),
        None => moved(&mut leak.origin),
    });
}

fn played(level: Level) -> World {
    let (mut world, mut bot) = (World::new(level, 3).unwrap(), Pilot::bot(3));
    for _ in 0..600 {
        world.play(bot.commands(&world)).unwrap();
    }
    world
}

#[test]
fn copies_pasted_elsewhere_run_as_the_original_does_alone() {
    let copies = [
        ("", Vec2::ZERO),
        ("c/", vec2(fx!(9000.123), fx!(-777.7))),
        ("zz-", vec2(fx!(-300.01), 12_000)),
    ];
    for name in ["contraption", "major-tom", "joints", "leaks", "sleep"] {
        let original = LevelFile::of(&fixture(name));
        let mut file = original.clone();
        for (prefix, offset) in &copies[1..] {
            paste(&mut file, &original, prefix, *offset);
        }
        let (alone, together) =
            (played(fixture(name)), played(file.resolve(&Catalogue::new()).unwrap()));
        for (body, expected) in alone.bodies().map(|(name, body)| (name, Motion::of(body))) {
            for (prefix, offset) in copies {
                let expected = Motion { position: expected.position + offset, ..expected };
                assert_eq!(
                    motion(&together, &format!("{prefix}{body}")),
                    expected,
                    "{name}: {prefix}{body}"
                );
            }
        }
    }
}

#[test]
fn the_order_in_the_file_means_nothing() {
    let [a, b] = [r#""a": {"mass": 1}"#, r#""b": {"mass": 2}"#];
    let [c, d] = [r#""c": {"part": "crate"}"#, r#""d": {"part": "gear"}"#];
    assert_eq!(
        level(&format!(r#""bodies": {{{a}, {b}}}, "parts": {{{c}, {d}}}"#)),
        level(&format!(r#""parts": {{{d}, {c}}}, "bodies": {{{b}, {a}}}"#))
    );
}

#[test]
fn a_file_from_windows_is_the_same_level() {
    let text = fixture("contraption").to_json().replace('\n', "\r\n");
    let utf16 = "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(u16::to_le_bytes);
    for bytes in [format!("\u{feff}{text}").into_bytes(), utf16.collect()] {
        let file: LevelFile = Source::decode("a.json".as_ref(), &bytes).unwrap().parse().unwrap();
        assert_eq!(file.resolve(&Catalogue::new()).unwrap(), fixture("contraption"));
    }
}
