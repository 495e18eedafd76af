use std::assert_matches;

use fixmunk_lockstep::{ClientSettings, Desync};
use fixmunk_replay::{Player, Simulation, Snapshot, diff_states};

use crate::network::Network;
use crate::toy::Toy;

/// Two peers, nine ticks from the room.
fn two_peers() -> Network {
    let mut network = Network::new(3);
    network.add(ClientSettings::default(), 150);
    network.add(ClientSettings::default(), 150);
    network.run(10_000);
    network
}

/// Adds one to a velocity on the second peer, and returns the tick.
fn nudge(network: &mut Network) -> u64 {
    network.peers[1].client.tamper(|toy| toy.pucks.get_mut(&Player(0)).unwrap().velocity += 1);
    network.peers[1].confirmed().tick()
}

#[test]
fn latency_raises_no_alarm_and_one_wrong_unit_is_reported_and_healed() {
    let mut network = two_peers();
    assert!(network.peers.iter().all(|peer| peer.desyncs().is_empty()));
    let tick = nudge(&mut network);
    assert!(!network.peers[1].client.is_in_sync());
    network.run(3000);

    let [desync] = network.peers[1].desyncs()[..] else { panic!("not one report") };
    let right = network.states[tick as usize].pucks[&Player(0)].velocity;
    assert_eq!(
        desync.to_string(),
        format!(
            "desync at tick {tick}: pucks.0.velocity is {} here and {right} on the server",
            right + 1
        )
    );
    assert!(network.peers[0].desyncs().is_empty());
    network.assert_in_step(1);

    let folder = tempfile::tempdir().unwrap();
    let [client, server] = desync.save(folder.path()).unwrap().map(|path| {
        Snapshot::open(&std::fs::read(path).unwrap()).unwrap().restore::<Toy>().unwrap()
    });
    assert_eq!(
        diff_states(&client, &server).state.map(|state| state.difference),
        desync.difference
    );
    network.finish();
}

#[test]
fn a_desync_older_than_the_rooms_memory_is_healed_without_a_field() {
    let mut network = two_peers();
    network.peers[1].latency = 4000;
    network.run(4500);
    let tick = nudge(&mut network);
    network.run(100);
    network.peers[1].latency = 150;
    network.run(10_000);
    assert_matches!(
        network.peers[1].desyncs()[..],
        [Desync { tick: at, difference: None, .. }] if *at == tick
    );
    network.assert_in_step(1);
}

#[test]
fn a_client_that_keeps_going_wrong_is_healed_once_a_second_at_most() {
    let mut network = two_peers();
    network.peers[1].latency = 10;
    for _ in 0..250 {
        nudge(&mut network);
        network.run(20);
    }
    assert!((4..=6).contains(&network.peers[1].desyncs().len()));
    network.run(2000);
    network.assert_in_step(1);
}
