use std::assert_matches;

use fixmunk_replay::{
    FileError, Limits, Rejection, Replay, Simulation, Snapshot, Verifier, diff_replays, migrate,
    recover,
};

use crate::forge::{forge, split};
use crate::take::{TAKE, Take, verify};
use crate::toy::{Toy, mix};

fn each_flip(file: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..file.len() * 8).map(|bit| {
        let mut flipped = file.to_vec();
        flipped[bit / 8] ^= 1 << (bit % 8);
        flipped
    })
}

fn is_corrupt(file: &[u8]) -> bool {
    matches!(verify(file), Err(Rejection::Corrupt { .. }))
}

#[test]
fn any_flipped_bit_makes_a_replay_corrupt_whatever_its_revision() {
    let take = Take { ticks: 130, keyframe_every: 100, ..TAKE };
    for replay in [take.replay(), take.play::<2>().0] {
        assert!(each_flip(&replay).all(|flipped| is_corrupt(&flipped)));
    }
}

#[test]
fn any_flipped_bit_in_a_snapshot_is_damage() {
    let file = Snapshot::write(Vec::new(), &TAKE.end()).unwrap();
    assert_eq!(Snapshot::open(&file).unwrap().restore(), Ok(TAKE.end()));
    for flipped in each_flip(&file) {
        assert_matches!(
            Snapshot::open(&flipped),
            Err(FileError::Damaged { .. } | FileError::NotA(_))
        );
    }
}

#[test]
fn a_snapshot_must_hold_the_state_that_it_names() {
    let file = Snapshot::write(Vec::new(), &TAKE.end()).unwrap();
    let forged = forge(&file, |chunks| chunks[2].1 = Take { seed: 1, ..TAKE }.end().to_bytes());
    assert_matches!(
        Snapshot::open(&forged).unwrap().restore::<Toy>(),
        Err(FileError::Invalid { .. })
    );
}

#[test]
fn bytes_after_the_end_are_corrupt() {
    assert!(is_corrupt(&[TAKE.replay(), vec![0]].concat()));
}

#[test]
fn a_file_cut_anywhere_is_corrupt_and_recovers_to_its_last_whole_chunk() {
    let replay = TAKE.replay();
    let chunk_ends: Vec<usize> = split(&replay)
        .iter()
        .scan(8, |end, (_, payload)| {
            *end += 17 + payload.len();
            Some(*end)
        })
        .collect();
    for length in 0..replay.len() {
        let cut = &replay[..length];
        assert!(is_corrupt(cut));
        let whole_chunks = chunk_ends.iter().filter(|&&end| end <= length).count();
        let Some(seconds) = whole_chunks.checked_sub(3) else {
            assert!(recover(cut).is_err());
            continue;
        };
        let recovered = recover(cut).unwrap();
        let accepted = verify(&recovered.bytes).unwrap();
        assert_eq!((accepted.ticks, accepted.recovered), ((60 * seconds as u64).min(200), true));
        assert_eq!(recovered.lost_bytes as usize, length - chunk_ends[whole_chunks - 1]);
    }
}

#[test]
fn a_tail_of_zeros_is_dropped_and_a_whole_file_recovers_unchanged() {
    let mut replay = TAKE.replay();
    assert_eq!(recover(&replay).unwrap().bytes, replay);
    let tail = replay.len() - 30;
    replay[tail..].fill(0);
    assert_eq!(verify(&recover(&replay).unwrap().bytes).unwrap().ticks, 180);
}

#[test]
fn sealed_chunks_that_are_dropped_repeated_or_swapped_are_refused() {
    let replay = Take { keyframe_every: 120, ..TAKE }.replay();
    let count = split(&replay).len();
    for index in 0..count - 1 {
        assert!(
            verify(&forge(&replay, |chunks| chunks.insert(index, chunks[index].clone()))).is_err()
        );
        assert!(verify(&forge(&replay, |chunks| chunks.swap(index, index + 1))).is_err());
    }
    assert!(verify(&forge(&replay, |chunks| drop(chunks.remove(3)))).is_err());
}

#[test]
fn sealed_nonsense_never_panics_or_changes_the_outcome() {
    let replay = Take { ticks: 70, ..TAKE }.replay();
    let (honest, outcome) = (Replay::open(&replay).unwrap(), verify(&replay).unwrap().outcome);
    for round in 0..3000 {
        let pick = |purpose: u8, below: usize| mix(&(round, purpose)) as usize % below;
        let forged = forge(&replay, |chunks| {
            let index = pick(0, chunks.len());
            let payload = &mut chunks[index].1;
            let place = pick(1, payload.len());
            // The game has a planted panic on the push 0x80.
            payload[place] = [0, 1, 2, 60, 251, 252, 253, 254, 255][pick(2, 9)];
            payload.truncate(place + 1 + pick(3, 400));
        });
        if let Ok(accepted) = Verifier::<Toy>::for_any_level().verify(&forged) {
            assert_eq!(accepted.outcome, outcome);
        }
        migrate::<Toy, _>(&forged, Vec::new(), Limits::default()).ok();
        if let Ok(forged) = Replay::open(&forged) {
            diff_replays::<Toy>(&honest, &forged, Limits::default()).ok();
        }
    }
}
