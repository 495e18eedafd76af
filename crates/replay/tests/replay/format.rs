use fixmunk_replay::{Replay, Simulation, Snapshot};

use crate::forge::join;
use crate::take::{TAKE, Take};

const NUDGED: Take = Take { push_at: Some((2, -5)), ..TAKE };

fn checksum_at(ticks: u64) -> [u8; 8] {
    Take { ticks, ..NUDGED }.end().checksum().to_le_bytes()
}

const STAMP: &[u8] = b"\x01\x03toy\x01";

#[test]
fn a_replay_has_the_documented_bytes() {
    let ticks = [
        &[2, checksum_at(1)[0], checksum_at(2)[0]][..],
        &checksum_at(3),
        &[0, 0, 0],
        &[2, 0, 2, 0xfb],
    ];
    let chunks = [
        (b'H', STAMP.to_vec()),
        (b'B', [&[0][..], &checksum_at(0), &[60, 7]].concat()),
        (b'L', vec![251, 0x10, 0x27, 8, 3]),
        (b'T', ticks.concat()),
        (b'E', vec![0]),
    ];
    assert_eq!(Take { ticks: 3, ..NUDGED }.replay(), join(b"FXMKRPLY", &chunks));
}

#[test]
fn a_snapshot_has_the_documented_bytes() {
    let end = NUDGED.end();
    let chunks = [
        (b'H', STAMP.to_vec()),
        (b'B', [&[200][..], &checksum_at(200)].concat()),
        (b'S', end.to_bytes()),
        (b'E', Vec::new()),
    ];
    assert_eq!(Snapshot::write(Vec::new(), &end).unwrap(), join(b"FXMKSNAP", &chunks));
}

#[test]
fn a_minute_of_one_player_takes_under_ten_kilobytes() {
    let replay = Take { ticks: 3600, ..TAKE }.replay();
    assert!(replay.len() < 10_000, "{}", replay.len());
}

#[test]
fn the_summary_needs_no_simulation_and_no_current_revision() {
    let (replay, end) = Take { keyframe_every: 90, ..TAKE }.play::<2>();
    let summary = Replay::open(&replay).unwrap().summary().clone();
    assert_eq!((summary.ticks(), summary.end.hash.0), (200, end.checksum()));
    assert_eq!((summary.seed, summary.keyframes, summary.stamp.physics_revision), (7, 2, 2));
}
