use std::collections::BTreeMap;

use fixmunk_replay::{Limits, Parting, Replay, diff_replays, diff_states, first_difference};
use serde::Serialize;

use crate::take::{ME, TAKE, Take};
use crate::toy::{TRACK, Toy, Track};

fn diff(a: &[u8], b: &[u8]) -> Parting {
    diff_replays::<Toy>(&Replay::open(a).unwrap(), &Replay::open(b).unwrap(), Limits::default())
        .unwrap()
}

fn diff_from_plain(take: Take) -> Parting {
    diff(&TAKE.replay(), &take.replay())
}

#[test]
fn the_same_run_does_not_part_however_it_was_stored() {
    assert_eq!(diff_from_plain(Take { keyframe_every: 7, ..TAKE }), Parting::default());
}

#[test]
fn another_input_is_named_with_the_field_that_it_changes() {
    let parting = diff_from_plain(Take { push_at: Some((77, -9)), ..TAKE });
    let (input, state) = (parting.input.unwrap(), parting.state.unwrap());
    assert_eq!((input.tick, input.player, &*input.a, &*input.b), (77, ME, "no change", "-9"));
    assert_eq!((state.tick, &*state.difference.path), (78, "pucks.0.position"));
    assert_eq!(parting.tick, Some(77));
}

#[test]
fn another_level_seed_or_length_is_named() {
    let level = diff_from_plain(Take { track: Track { length: 50, ..TRACK }, ..TAKE });
    assert_eq!(level.start.unwrap().to_string(), "level.length: 5000 against 50");
    assert_eq!(
        diff_from_plain(Take { seed: 8, ..TAKE }).start.unwrap().to_string(),
        "seed: 7 against 8"
    );
    let shorter = diff_from_plain(Take { ticks: 90, ..TAKE });
    assert_eq!((shorter.tick, shorter.length), (Some(90), Some((200, 90))));
}

#[test]
fn a_recorder_that_went_wrong_is_dated_by_checksums_and_explained_by_its_next_keyframe() {
    let wrong = Take { teleport_at: Some(33), ..TAKE };
    let bare = diff_from_plain(wrong.clone());
    assert_eq!((bare.tick, bare.checksum, bare.state), (Some(33), Some(33), None));
    let state = diff_from_plain(Take { keyframe_every: 50, ..wrong }).state.unwrap();
    assert_eq!((state.tick, &*state.difference.path), (50, "pucks.0.position"));
}

#[test]
fn another_revision_is_compared_by_its_stored_states_alone() {
    let parting = diff(&TAKE.replay(), &Take { keyframe_every: 50, ..TAKE }.play::<2>().0);
    assert_eq!(parting.start.unwrap().path, "physics_revision");
    assert_eq!((parting.checksum, parting.state.unwrap().tick), (Some(1), 50));
}

#[test]
fn states_part_in_one_field_with_both_values() {
    let (a, mut b) = (TAKE.end(), TAKE.end());
    assert!(diff_states(&a, &b).is_none());
    b.pucks.get_mut(&ME).unwrap().velocity += 1;
    let velocity = a.pucks[&ME].velocity;
    assert_eq!(
        diff_states(&a, &b).state.unwrap().difference.to_string(),
        format!("pucks.0.velocity: {velocity} against {}", velocity + 1)
    );
}

#[test]
fn differences_are_found_in_every_shape_of_data() {
    #[derive(Serialize)]
    enum Shape {
        Dot,
        Disc { radius: i128 },
    }
    #[derive(Serialize)]
    struct Ordered {
        z: u8,
        a: u8,
    }
    fn text<T: Serialize>(a: T, b: T) -> String {
        first_difference(&a, &b).unwrap().to_string()
    }
    let disc = |radius| Shape::Disc { radius };
    let map = |keys: &[(u8, u8)]| keys.iter().map(|&key| (key, 0)).collect::<BTreeMap<_, _>>();
    assert_eq!(text(Ordered { z: 0, a: 0 }, Ordered { z: 1, a: 1 }), "z: 0 against 1");
    assert_eq!(text(disc(1 << 70), disc(-1)), "Disc.radius: 1180591620717411303424 against -1");
    assert_eq!(text([Shape::Dot], [disc(1)]), "[0]: Dot against {Disc: {radius: 1}}");
    assert_eq!(text(vec![1], vec![1, 2]), "[1]: absent against 2");
    assert_eq!(text(Some(None::<u8>), None), "the value: none (present) against none");
    assert_eq!(text(map(&[(1, 2), (3, 4)]), map(&[(3, 4)])), "[1, 2]: 0 against absent");
    assert_eq!(text(map(&[(3, 4)]), map(&[(1, 2), (3, 4)])), "[1, 2]: absent against 0");
}
