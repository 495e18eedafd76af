use fixmunk_lockstep::{Certainty, ClientSettings, Dismissal, Mode, Notice, Role};
use fixmunk_replay::{Action, Player, Replay, Simulation};

use crate::network::{Network, Peer};
use crate::toy::{Lap, Toy, mix};

const FIRST: Player = Player(0);

fn in_mode(mode: Mode) -> ClientSettings {
    ClientSettings { mode, ..ClientSettings::default() }
}

fn one_player(mode: Mode, latency: u64) -> Network {
    let mut network = Network::new(0);
    network.add(in_mode(mode), latency).fidget = 0;
    network.run(2000);
    network
}

/// The tick and action of each of a player's commands.
fn actions(replay: &[u8], player: Player) -> Vec<(u64, Action<i8>)> {
    let ticks = Replay::open(replay).unwrap().ticks::<Toy>().unwrap().map(Result::unwrap);
    let commands =
        ticks.flat_map(|tick| tick.commands.into_iter().map(move |command| (tick.tick, command)));
    commands
        .filter(|(_, command)| command.player == player)
        .map(|(tick, command)| (tick, command.action))
        .collect()
}

fn untimed_actions(network: Network) -> Vec<Action<i8>> {
    actions(&network.finish(), FIRST).into_iter().map(|(_, action)| action).collect()
}

#[test]
fn eight_players_on_a_bad_network_end_in_equal_hashes() {
    for seed in 0..3 {
        let mut network = Network::new(seed);
        let modes =
            [Mode::default(), Mode::Delay, Mode::Predict { input_delay: 4, most_ticks: 12 }];
        for index in 0..8 {
            let peer = network.add(in_mode(modes[index % 3]), 150);
            (peer.jitter, peer.fidget, peer.drift) = (60, 1 + index as u64, index as i64 - 4);
            network.run(700);
        }
        network.add(ClientSettings { role: Role::Spectator, ..ClientSettings::default() }, 150);
        for round in 0..8 {
            let pick = |purpose: u8, below: u64| mix(&(seed, round, purpose)) % below;
            network.peers[pick(0, 9) as usize].stalled_until = network.now + pick(1, 2500);
            let dropped = pick(2, 9) as usize;
            network.cut(dropped);
            network.run(pick(3, 2000));
            network.connect(dropped);
            network.run(1000);
        }
        network.run(4000);

        assert_eq!(network.room.state().tick(), network.now * 60 / 1000, "the room never waited");
        for (index, peer) in network.peers.iter().enumerate() {
            network.assert_in_step(index);
            assert_eq!(peer.client.seat(), (index < 8).then_some(Player(index as u8)));
            assert!(peer.errors.is_empty() && peer.desyncs().is_empty());
        }
        assert!(network.peers[0].client.rollbacks() > 0);
        network.finish();
    }
}

#[test]
fn a_lone_predicting_player_sees_inputs_at_once_and_is_never_corrected() {
    let mut network = one_player(Mode::default(), 100);
    let rollbacks = network.peers[0].client.rollbacks();
    for push in 1..30 {
        network.peers[0].client.set_input(push);
        network.run(32);
        assert_eq!(network.peers[0].client.state().unwrap().pucks[&FIRST].push, push);
    }
    let predicted = network.peers[0].client.state().unwrap().clone();
    network.run(1000);
    assert_eq!(predicted, network.states[predicted.tick() as usize]);
    assert_eq!(network.peers[0].client.rollbacks(), rollbacks);
}

#[test]
fn input_delay_shortens_the_prediction_by_as_many_ticks() {
    let shown = |input_delay| {
        one_player(Mode::Predict { input_delay, most_ticks: 30 }, 100).peers[0].shown_tick()
    };
    assert_eq!(shown(0) - shown(5), 5);
}

#[test]
fn without_prediction_confirmed_ticks_are_shown_evenly_despite_jitter() {
    let mut network = one_player(Mode::Delay, 100);
    network.peers[0].jitter = 30;
    network.run(6000);
    for _ in 0..200 {
        let before = network.peers[0].shown_tick();
        network.run(16);
        assert!(network.peers[0].shown_tick() - before <= 2);
        assert_eq!(network.peers[0].client.state(), network.peers[0].client.confirmed());
    }
    network.assert_in_step(0);
}

#[test]
fn a_client_keeps_just_ahead_of_the_room_whatever_its_clock_and_latency_do() {
    for drift in [-10, 10] {
        let mut network = one_player(Mode::default(), 50);
        network.peers[0].drift = drift;
        for latency in [50, 150, 20] {
            network.peers[0].latency = latency;
            network.run(15_000);
            let lead = network.peers[0].shown_tick() - network.room.state().tick();
            assert!(
                (0..=4).contains(&(lead - latency * 60 / 1000)),
                "{lead} ticks at {latency} ms"
            );
        }
    }
}

#[test]
fn prediction_stops_at_its_limit_while_the_room_is_unheard() {
    let mut network = one_player(Mode::default(), 20);
    network.peers[0].stalled_until = network.now + 3000;
    network.run(2000);
    assert_eq!(network.peers[0].shown_tick(), network.peers[0].confirmed().tick() + 30);
}

#[test]
fn a_tap_during_a_stall_is_still_played() {
    let mut network = one_player(Mode::default(), 20);
    network.peers[0].stalled_until = network.now + 1000;
    for push in [50, 0] {
        network.peers[0].client.set_input(push);
        network.run(100);
    }
    network.run(2000);
    assert_eq!(untimed_actions(network), [Action::Join, Action::Input(50), Action::Input(0)]);
}

#[test]
fn a_stall_leaves_no_backlog_of_inputs() {
    let mut network = one_player(Mode::default(), 20);
    (network.peers[0].fidget, network.peers[0].stalled_until) = (1, network.now + 3000);
    network.run(3200);
    network.peers[0].fidget = 0;
    network.peers[0].client.set_input(-7);
    network.run(150);
    assert_eq!(network.room.state().pucks[&FIRST].push, -7);
}

#[test]
fn a_dropped_player_lets_go_and_gets_the_same_seat_and_controls_back() {
    let mut network = one_player(Mode::default(), 20);
    network.peers[0].client.set_input(50);
    network.run(500);
    network.cut(0);
    network.run(3000);
    assert!(!network.room.is_deserted());
    network.connect(0);
    network.run(500);
    network.assert_in_step(0);
    let mut actions = untimed_actions(network);
    actions.dedup();
    assert_eq!(actions, [Action::Join, Action::Input(50), Action::Input(0), Action::Input(50)]);
}

#[test]
fn a_silent_player_is_dropped_and_leaves_when_the_seat_has_been_kept_long_enough() {
    let mut network = one_player(Mode::default(), 20);
    network.peers[0].stalled_until = 20_000;
    network.run(18_100);
    assert_eq!(network.peers[0].errors, [Dismissal::Silent.into()]);
    assert!(network.room.is_deserted());
    let (tick, action) = actions(&network.finish(), FIRST).pop().unwrap();
    assert_eq!((action, (tick + 30) / 60), (Action::Leave, 2 + 5 + 10));
}

#[test]
fn a_seat_that_is_given_up_goes_to_the_next_to_come() {
    let mut network = one_player(Mode::default(), 20);
    network.peers[0].client.leave().unwrap();
    network.run(100);
    assert!(network.room.is_deserted());
    network.add(ClientSettings::default(), 20).fidget = 0;
    network.run(200);
    assert_eq!(untimed_actions(network), [Action::Join, Action::Leave, Action::Join]);
}

fn laps(peer: &Peer, is_wanted: impl Fn(Certainty) -> bool) -> Vec<Lap> {
    let laps = peer.notices.iter().filter_map(|notice| match notice {
        Notice::Event { event, certainty, .. } if is_wanted(*certainty) => Some(event.clone()),
        _ => None,
    });
    let mut laps: Vec<Lap> = laps.collect();
    laps.sort_by_key(|lap| (lap.tick, lap.player));
    laps
}

#[test]
fn each_event_is_confirmed_once_and_each_prediction_is_settled_once() {
    let mut network = Network::new(1);
    for _ in 0..3 {
        network.add(ClientSettings::default(), 80);
    }
    network.run(20_000);
    let peer = &network.peers[0];
    let (first, last) = (5, peer.confirmed().tick() as usize);
    let truth: Vec<Lap> =
        network.states[first..=last].iter().flat_map(|state| state.events().to_vec()).collect();
    assert_eq!(laps(peer, |certainty| matches!(certainty, Certainty::Confirmed { .. })), truth);

    let count = |certainty| laps(peer, |other| other == certainty).len();
    let (came_true, retracted) =
        (count(Certainty::Confirmed { was_predicted: true }), count(Certainty::Retracted));
    assert!(came_true > 20 && retracted > 0, "{came_true} {retracted}");
    let open = count(Certainty::Predicted) - came_true - retracted;
    assert!(open <= 6, "{open} predictions are unsettled");
    // Others' inputs cannot move one's own puck, so no rollback may announce its laps again.
    let own = |laps: Vec<Lap>| {
        laps.into_iter()
            .filter(|lap| lap.player == FIRST && lap.tick <= last as u64)
            .collect::<Vec<_>>()
    };
    assert!(peer.client.rollbacks() > 100);
    assert_eq!(own(laps(peer, Certainty::is_first)), own(truth));
}

#[test]
fn four_players_who_change_inputs_every_frame_need_under_three_kilobytes_a_second() {
    let mut network = Network::new(0);
    for _ in 0..4 {
        network.add(ClientSettings::default(), 20).fidget = 1;
    }
    network.run(10_000);
    assert!(network.peers[0].bytes < 30_000, "{}", network.peers[0].bytes);
}
