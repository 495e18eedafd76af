//! A leaderboard for a game of one's own: mini-golf, with its own input, rules and score.
//!
//! `cargo run -p fixmunk --example mini_golf`

mod game;

use fixmunk::replay::{Command, Player, Recorder, Verdict, Verifier};
use fixmunk::{Simulation, vec2};

use game::{Course, Golf, Stroke};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// An L-shaped green, with the hole round the corner.
fn course() -> Course {
    let outline = [(0, 0), (8, 0), (8, 8), (6, 8), (6, 2), (0, 2)];
    Course { tee: vec2(1, 1), hole: vec2(7, 6), outline: outline.map(|(x, y)| vec2(x, y)).into() }
}

/// What a player's machine does: plays each stroke at its tick, and records the round.
///
/// It calls `advance` where an honest client calls `play`, so that it can break the rules.
fn record(course: &Course, strokes: &[(u64, Stroke)]) -> Result<Vec<u8>> {
    let mut golf = Golf::start(course, 0)?;
    let mut recorder = Recorder::new(Vec::new(), course, 0, &golf)?;
    for tick in 0..900 {
        let stroke = strokes.iter().find(|(at, _)| *at == tick);
        let command = stroke.map(|&(_, stroke)| Command::input(Player(0), stroke));
        golf.advance(command.as_slice())?;
        recorder.record(command.as_slice(), &golf)?;
    }
    Ok(recorder.finish()?)
}

/// What the leaderboard does: judges three uploads against its own copy of the course.
fn judge() -> Result<[(&'static str, Verdict<Golf>); 3]> {
    let (along, up) = (Stroke { degrees: 0, power: 55 }, Stroke { degrees: 90, power: 50 });
    let nearer_hole = Course { hole: vec2(7, 1), ..course() };
    let uploads = [
        ("two strokes", record(&course(), &[(0, along), (400, up)])?),
        ("a stroke at a rolling ball", record(&course(), &[(0, along), (200, up)])?),
        ("a hole in one, with the hole moved", record(&nearer_hole, &[(0, along)])?),
    ];
    let verifier = Verifier::<Golf>::for_level(course())?;
    Ok(uploads.map(|(name, replay)| (name, verifier.verify(&replay))))
}

fn main() -> Result<()> {
    for (name, verdict) in judge()? {
        match verdict {
            Ok(accepted) => println!("{name}: {:?}", accepted.outcome),
            Err(rejection) => println!("{name}: {rejection}"),
        }
    }
    Ok(())
}

#[test]
fn the_honest_round_is_scored_and_both_cheats_are_caught() {
    use std::assert_matches;

    use fixmunk::replay::Rejection;

    let [(_, honest), (_, rolling), (_, moved)] = judge().unwrap();
    assert_eq!(honest.unwrap().outcome, game::Score { strokes: 2, holed: true });
    assert_eq!(
        rolling.unwrap_err().to_string(),
        "illegal input at tick 200 by player 0: the ball is still rolling"
    );
    assert_matches!(moved, Err(Rejection::WrongLevel { .. }));
}

#[test]
fn a_round_saved_while_the_ball_rolls_goes_on_alike() {
    let mut golf = Golf::start(&course(), 0).unwrap();
    golf.play(&[Command::input(Player(0), Stroke { degrees: 30, power: 100 })]).unwrap();
    let mut restored = Golf::from_bytes(&golf.to_bytes()).unwrap();
    for _ in 0..200 {
        golf.play(&[]).and(restored.play(&[])).unwrap();
    }
    assert_eq!((golf.checksum(), golf.first_difference(&restored)), (restored.checksum(), None));
}
