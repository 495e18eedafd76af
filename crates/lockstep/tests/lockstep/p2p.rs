use fixmunk_lockstep::p2p::ggrs::{GgrsRequest, InputStatus, SessionBuilder};
use fixmunk_lockstep::p2p::{Adapter, Config};
use fixmunk_replay::{Command, Player, Simulation, Verifier};

use crate::toy::{TRACK, Toy, mix};

fn start() -> Toy {
    Toy::start(&TRACK, 1).unwrap()
}

#[test]
fn rolling_back_on_every_frame_ends_where_a_straight_run_does() {
    let mut session = SessionBuilder::<Config<Toy>>::new()
        .with_check_distance(7)
        .start_synctest_session()
        .unwrap();
    let (mut adapter, mut straight) = (Adapter::recording(start()), start());
    for frame in 0..300 {
        let pushes = [0, 1].map(|player| (Player(player), (mix(&(player, frame / 5)) % 100) as i8));
        for (player, push) in pushes {
            session.add_local_input(player.0.into(), push).unwrap();
        }
        adapter.handle(session.advance_frame().unwrap()).unwrap();
        let commands = pushes.map(|(player, push)| {
            if frame == 0 { Command::join(player) } else { Command::input(player, push) }
        });
        straight.play(&commands).unwrap();
    }
    assert_eq!(*adapter.state(), straight);
    let verdict = |frame| {
        let replay = adapter.tape(frame).unwrap().replay(&TRACK, 1).unwrap();
        Verifier::<Toy>::for_level(TRACK).unwrap().verify(&replay).unwrap()
    };
    assert_eq!((verdict(299).hash.0, verdict(99).ticks), (straight.checksum(), 100));
}

#[test]
fn an_illegal_input_is_left_out_and_a_disconnected_player_leaves() {
    let mut adapter = Adapter::new(start());
    let frame = |push, status| GgrsRequest::<Config<Toy>>::AdvanceFrame {
        inputs: vec![(push, InputStatus::Confirmed), (0, status)],
    };
    let (here, gone) = (InputStatus::Confirmed, InputStatus::Disconnected);
    adapter
        .handle(vec![frame(0, here), frame(9, here), frame(101, gone), frame(101, gone)])
        .unwrap();
    let pushes: Vec<_> =
        adapter.state().pucks.iter().map(|(player, puck)| (player.0, puck.push)).collect();
    assert_eq!(pushes, [(0, 9)]);
}
