use std::assert_matches;

use fixmunk_replay::{
    Checksum, Command, Digest, Limits, Player, RecordError, Recorder, Rejection, Resource,
    Simulation, Verifier, codec,
};
use serde_json::json;

use crate::forge::forge;
use crate::take::{ME, TAKE, Take, verifier, verify};
use crate::toy::{TRACK, Toy, Track};

#[test]
fn an_honest_replay_is_accepted_with_the_outcome_of_its_inputs() {
    for ticks in [0, 1, 59, 60, 61, 600] {
        let (replay, end) = Take { ticks, ..TAKE }.play::<1>();
        let accepted = verify(&replay).unwrap();
        assert_eq!((accepted.ticks, accepted.hash), (ticks, Checksum(end.checksum())));
        assert_eq!(accepted.outcome, end.laps);
        assert_eq!(accepted.work, 4 * ticks);
        assert!(accepted.level_trusted);
    }
}

#[test]
fn an_edited_level_is_refused_by_the_trusted_one_and_named_without_it() {
    let short = Track { length: 50, ..TRACK };
    let replay = Take { track: short.clone(), ..TAKE }.replay();
    let (expected, found) = (Digest::of(&TRACK).unwrap(), Digest::of(&short).unwrap());
    assert_eq!(verify(&replay), Err(Rejection::WrongLevel { expected, found }));
    let accepted = Verifier::<Toy>::for_any_level().verify(&replay).unwrap();
    assert_eq!((accepted.level, accepted.level_trusted), (found, false));
}

#[test]
fn a_replay_that_names_the_trusted_level_but_started_elsewhere_diverges_at_once() {
    let replay = Take { track: Track { length: 50, ..TRACK }, ..TAKE }.replay();
    let forged = forge(&replay, |chunks| chunks[2].1 = codec::encode(&TRACK).unwrap());
    assert_eq!(verify(&forged), Err(Rejection::Diverged { tick: 0, keyframe: false }));
}

#[test]
fn a_replay_from_a_saved_state_matches_no_trusted_level() {
    let mut toy = TAKE.end();
    let mut recorder = Recorder::from_state(Vec::new(), &toy).unwrap();
    toy.play(&[]).unwrap();
    recorder.record(&[], &toy).unwrap();
    let replay = recorder.finish().unwrap();
    assert_matches!(verify(&replay), Err(Rejection::WrongLevel { .. }));
    let accepted = Verifier::<Toy>::for_any_level().verify(&replay).unwrap();
    assert_eq!((accepted.ticks, accepted.hash.0), (1, toy.checksum()));
}

#[test]
fn a_required_seed_is_enforced() {
    assert!(verifier().seed(7).verify(&TAKE.replay()).is_ok());
    assert_eq!(
        verifier().seed(8).verify(&TAKE.replay()),
        Err(Rejection::WrongSeed { expected: 8, found: 7 })
    );
}

#[test]
fn a_teleport_diverges_at_its_tick() {
    for tick in [1, 59, 60, 61, 200] {
        let replay = Take { teleport_at: Some(tick), ..TAKE }.replay();
        assert_eq!(verify(&replay), Err(Rejection::Diverged { tick, keyframe: false }));
    }
}

#[test]
fn an_illegal_input_names_its_tick_player_and_rule() {
    let rejection = verify(&Take { push_at: Some((77, 101)), ..TAKE }.replay()).unwrap_err();
    assert_eq!(rejection.to_string(), "illegal input at tick 77 by player 0: the push is too hard");
}

#[test]
fn two_commands_of_one_player_in_a_tick_are_illegal() {
    let twice = forge(&Take { ticks: 1, ..TAKE }.replay(), |chunks| chunks[3].1.extend([0, 0, 0]));
    assert_matches!(
        verify(&twice),
        Err(Rejection::IllegalInput(illegal)) if illegal.player == Some(ME)
    );
}

#[test]
fn other_physics_is_another_revision_and_not_a_divergence() {
    let Err(Rejection::OtherRevision { expected, found }) = verify(&TAKE.play::<2>().0) else {
        panic!()
    };
    assert_eq!((expected.physics_revision, found.physics_revision), (1, 2));
}

#[test]
fn an_intact_file_of_a_later_format_is_another_revision() {
    let later = forge(&TAKE.replay(), |chunks| {
        chunks[0].1[0] = 2;
        chunks[1] = (b'?', vec![1, 2, 3]);
    });
    assert_matches!(
        verify(&later),
        Err(Rejection::OtherRevision { found, .. }) if found.format == 2
    );
}

#[test]
fn another_games_replay_is_refused_by_name() {
    let other = forge(&TAKE.replay(), |chunks| chunks[0].1[2] = b'j');
    assert_eq!(
        verify(&other).unwrap_err().to_string(),
        r#"corrupt: the file is of the game "joy", not "toy""#
    );
}

#[test]
fn each_limit_admits_its_value_and_refuses_one_more() {
    let replay = TAKE.replay();
    let exact =
        Limits { file_bytes: replay.len() as u64, ticks: 200, bodies: 4, tick_work: 4, work: 800 };
    assert!(verifier().limits(exact).verify(&replay).is_ok());
    for (limits, resource, limit) in [
        (
            Limits { file_bytes: exact.file_bytes - 1, ..exact },
            Resource::FileBytes,
            exact.file_bytes - 1,
        ),
        (Limits { ticks: 199, ..exact }, Resource::Ticks, 199),
        (Limits { bodies: 3, ..exact }, Resource::Bodies, 3),
        (Limits { tick_work: 3, ..exact }, Resource::TickWork, 3),
        (Limits { work: 799, ..exact }, Resource::Work, 799),
    ] {
        assert_eq!(
            verifier().limits(limits).verify(&replay),
            Err(Rejection::OverBudget { resource, limit })
        );
    }
}

#[test]
fn an_endless_file_is_read_no_further_than_the_limit() {
    let limits = Limits { file_bytes: 1000, ..Limits::default() };
    assert_matches!(limits.read(std::io::repeat(0)), Err(Rejection::OverBudget { .. }));
}

#[test]
fn a_length_of_terabytes_is_over_budget_without_being_allocated() {
    let hostile =
        forge(&TAKE.replay(), |chunks| chunks[0].1 = codec::encode(&(1_u32, 1_u64 << 40)).unwrap());
    assert_matches!(
        verify(&hostile),
        Err(Rejection::OverBudget { resource: Resource::DecodedBytes, .. })
    );
}

#[test]
fn verdicts_are_flat_json() {
    let accepted = verify(&TAKE.replay()).unwrap();
    let line = serde_json::to_value(&accepted).unwrap();
    assert_eq!(
        (&line["verdict"], &line["hash"]),
        (&json!("ok"), &json!(accepted.hash.to_string()))
    );
    let illegal = verify(&Take { push_at: Some((3, 101)), ..TAKE }.replay()).unwrap_err();
    assert_eq!(
        serde_json::to_value(illegal).unwrap(),
        json!({"verdict": "illegal_input", "tick": 3, "player": 0, "cause": "the push is too hard"})
    );
}

#[test]
fn the_recorder_refuses_what_the_verifier_would() {
    let mut toy: Toy = Toy::start(&TRACK, 0).unwrap();
    let mut recorder = Recorder::new(Vec::new(), &TRACK, 0, &toy).unwrap();
    assert_matches!(
        recorder.record(&[], &toy),
        Err(RecordError::WrongTick { expected: 1, found: 0 })
    );
    let backwards = [Command::join(Player(1)), Command::join(ME)];
    toy.advance(&backwards).unwrap();
    assert_matches!(recorder.record(&backwards, &toy), Err(RecordError::OutOfOrder(ME)));
    assert_matches!(
        Recorder::new(Vec::new(), &TRACK, 0, &toy).err(),
        Some(RecordError::WrongTick { .. })
    );
}
