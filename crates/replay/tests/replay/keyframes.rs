use std::assert_matches;

use fixmunk_replay::{Limits, Playback, Rejection, Replay, Simulation};

use crate::forge::forge;
use crate::take::{ME, TAKE, Take, verify};
use crate::toy::Toy;

const KEYED: Take = Take { keyframe_every: 50, ..TAKE };

fn seek(replay: &[u8], tick: u64) -> Result<Playback<'_, Toy>, Rejection> {
    Playback::seek(&Replay::open(replay)?, tick, Limits::default())
}

#[test]
fn seeking_gives_the_played_state_and_starts_from_the_last_keyframe() {
    let replay = KEYED.replay();
    assert!(verify(&replay).is_ok());
    for tick in [0, 1, 49, 50, 51, 149, 200] {
        let playback = seek(&replay, tick).unwrap();
        assert_eq!(*playback.state(), Take { ticks: tick, ..TAKE }.end());
        assert_eq!(playback.work(), 4 * (tick % 50));
    }
    assert_eq!(seek(&replay, 999).unwrap().state().tick(), 200);
}

#[test]
fn a_keyframe_that_teleports_is_rejected_though_every_checksum_follows_it() {
    let replay = Take { teleport_at: Some(100), ..KEYED }.replay();
    assert_matches!(verify(&replay), Err(Rejection::Diverged { tick: 100, .. }));
}

#[test]
fn an_edited_keyframe_among_honest_checksums_fails_verifying_and_seeking() {
    let mut edited = Take { ticks: 50, ..TAKE }.end();
    edited.pucks.get_mut(&ME).unwrap().position += 1;
    let replay = forge(&KEYED.replay(), |chunks| chunks[4] = (b'S', edited.to_bytes()));
    let diverged = Rejection::Diverged { tick: 50, keyframe: true };
    assert_eq!(verify(&replay), Err(diverged.clone()));
    assert_eq!(seek(&replay, 70).err(), Some(diverged));
}
