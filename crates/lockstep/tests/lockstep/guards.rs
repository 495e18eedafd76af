use std::assert_matches;

use fixmunk_lockstep::protocol::{Build, Hello, Ticket, ToClient, ToRoom};
use fixmunk_lockstep::{
    Client, ClientError, ClientSettings, Dismissal, Notice, Outgoing, PeerId, Role, Room,
    RoomSettings,
};
use fixmunk_replay::{Digest, Limits, Player, Simulation, Verifier, codec};

use crate::network::{Network, gate, millis, room};
use crate::toy::{TRACK, Toy, Track, mix};

type ToyRoom = Room<Toy, Vec<u8>>;

fn greeting<S: Simulation>(settings: ClientSettings) -> Vec<u8> {
    let mut client = Client::<S>::new(settings);
    client.connect(millis(0)).unwrap();
    client.outgoing().remove(0)
}

fn hello(role: Role) -> Hello {
    gate(None)
        .check(&greeting::<Toy>(ClientSettings { role, ..ClientSettings::default() }))
        .unwrap()
}

fn messages(room: &mut ToyRoom) -> impl Iterator<Item = (u64, Vec<u8>)> {
    room.outgoing().into_iter().filter_map(|(peer, outgoing)| match outgoing {
        Outgoing::Message(message) => Some((peer.0, message)),
        Outgoing::Close => None,
    })
}

fn dismissals(room: &mut ToyRoom) -> Vec<(u64, Dismissal)> {
    let dismissals = messages(room).filter_map(|(peer, message)| {
        match codec::decode::<ToClient<i8>>(&message) {
            Ok(ToClient::Dismissed(why)) => Some((peer, why)),
            _ => None,
        }
    });
    dismissals.collect()
}

fn seat_given(room: &mut ToyRoom, peer: u64, ticket: Option<Ticket>) -> (Player, Ticket) {
    room.admit(PeerId(peer), &Hello { ticket, ..hello(Role::Player) }, millis(0));
    let (_, message) = messages(room).last().unwrap();
    let Ok(ToClient::Welcome { seat: Some(seat), .. }) = codec::decode::<ToClient<i8>>(&message)
    else {
        panic!("no seat")
    };
    seat
}

#[test]
fn a_client_of_another_level_or_revision_or_without_the_token_is_told_which() {
    let with = |token: &str, track| ClientSettings {
        token: Some(token.into()),
        level: Some(Digest::of(&track).unwrap()),
        ..ClientSettings::default()
    };
    let refusal = |greeting: Vec<u8>| gate(Some("sesame")).check(&greeting).err();
    assert_eq!(refusal(greeting::<Toy>(with("sesame", TRACK))), None);
    assert_eq!(refusal(greeting::<Toy>(with("sesam", TRACK))), Some(Dismissal::BadToken));
    assert_eq!(refusal(greeting::<Toy>(ClientSettings::default())), Some(Dismissal::BadToken));
    assert_eq!(
        refusal(greeting::<Toy>(with("sesame", Track { length: 9, ..TRACK }))),
        Some(Dismissal::OtherLevel(Digest::of(&TRACK).unwrap()))
    );
    assert_eq!(
        refusal(greeting::<Toy<2>>(with("sesame", TRACK))),
        Some(Dismissal::OtherBuild(Build::of::<Toy>()))
    );
    assert_eq!(refusal(Vec::new()), Some(Dismissal::Garbled));
}

#[test]
fn a_ninth_player_and_a_spectator_too_many_find_the_room_full() {
    let mut room = room(RoomSettings { players: 200, spectators: 2, ..RoomSettings::default() });
    for peer in 0..12 {
        room.admit(
            PeerId(peer),
            &hello(if peer < 9 { Role::Player } else { Role::Spectator }),
            millis(0),
        );
    }
    assert_eq!(dismissals(&mut room), [(8, Dismissal::RoomFull), (11, Dismissal::RoomFull)]);
}

#[test]
fn only_its_own_ticket_takes_a_seat_over() {
    let mut room = room(RoomSettings::default());
    let (player, ticket) = seat_given(&mut room, 0, None);
    assert_ne!(seat_given(&mut room, 1, Some(Ticket([0; 32]))).0, player);
    assert_eq!(seat_given(&mut room, 2, Some(ticket)).0, player);
    room.receive(
        PeerId(0),
        &codec::encode(&ToRoom::Input { tick: 0, input: 50_i8 }).unwrap(),
        millis(0),
    );
    while room.update(millis(100)).unwrap() {}
    assert_eq!(room.state().pucks[&player].push, 0);
}

#[test]
fn garbled_and_flooding_clients_and_playing_spectators_are_dropped_alone() {
    let mut room = room(RoomSettings::default());
    for peer in 0..5 {
        room.admit(
            PeerId(peer),
            &hello(if peer == 3 { Role::Spectator } else { Role::Player }),
            millis(0),
        );
    }
    let never_due = codec::encode(&ToRoom::Input { tick: u64::MAX, input: 1_i8 }).unwrap();
    room.receive(PeerId(1), b"\xff\xff", millis(0));
    (0..1000).for_each(|_| room.receive(PeerId(2), &[], millis(0)));
    room.receive(PeerId(3), &never_due, millis(0));
    (0..1000).for_each(|index| room.receive(PeerId(4), &never_due, millis(10 * index)));
    assert_eq!(
        dismissals(&mut room),
        [
            (1, Dismissal::Garbled),
            (2, Dismissal::Flooding),
            (3, Dismissal::Garbled),
            (4, Dismissal::Flooding)
        ]
    );
    room.update(millis(20)).unwrap();
    assert_eq!(messages(&mut room).map(|(peer, _)| peer).collect::<Vec<_>>(), [0]);
}

#[test]
fn an_illegal_input_is_left_out_and_its_sender_is_told_why() {
    let mut network = Network::new(0);
    network.add(ClientSettings::default(), 20).fidget = 0;
    network.peers[0].client.set_input(101);
    network.run(500);
    assert_matches!(
        &network.peers[0].notices[..2],
        [_, Notice::InputRefused(cause)] if cause == "the push is too hard"
    );
    assert_eq!(network.room.state().pucks[&Player(0)].push, 0);
    network.assert_in_step(0);
    network.finish();
}

#[test]
fn a_match_ends_while_its_replay_is_still_within_the_verifiers_limits() {
    let most = Limits::default();
    for limits in [
        Limits { ticks: 100, ..most },
        Limits { work: 1000, ..most },
        Limits { file_bytes: (1 << 20) + 500, ..most },
    ] {
        let mut room = room(RoomSettings { limits, ..RoomSettings::default() });
        let error = (0..1000).find_map(|step| room.update(millis(17 * step)).err()).unwrap();
        assert_eq!(error.dismissal(), Dismissal::LimitReached);
        let replay = room.finish(&error.dismissal(), millis(17_000)).1.unwrap();
        assert!(
            Verifier::<Toy>::for_any_level().limits(limits).verify(&replay).unwrap().ticks >= 100
        );
    }
}

#[test]
fn a_room_that_was_frozen_catches_up_half_a_second_and_no_more() {
    let mut room = room(RoomSettings::default());
    while room.update(millis(60_000)).unwrap() {}
    assert_eq!(room.state().tick(), 31);
}

#[test]
fn mangled_messages_panic_neither_end() {
    for round in 0..2000 {
        let pick = |purpose: u8, below: usize| mix(&(round, purpose)) as usize % below;
        let mangle = |mut message: Vec<u8>, is_chosen: bool| {
            let place = pick(0, message.len());
            if is_chosen {
                // The game has a planted panic on the push 0x80.
                message.splice(
                    place..=place,
                    [0, 1, 3, 0xfd, 0xff][pick(1, 5)..].iter().copied().take(pick(2, 3)),
                );
            }
            message
        };
        let (mut room, mut client) =
            (room(RoomSettings::default()), Client::<Toy>::new(ClientSettings::default()));
        client.connect(millis(0)).unwrap();
        let Ok(hello) = gate(None).check(&mangle(client.outgoing().remove(0), pick(3, 9) == 0))
        else {
            continue;
        };
        room.admit(PeerId(0), &hello, millis(0));
        for step in 1..5 {
            let now = millis(20 * step as u64);
            room.update(now).unwrap();
            for (_, message) in messages(&mut room).collect::<Vec<_>>() {
                client.receive(&mangle(message, pick(3, 9) == step), now).ok();
            }
            client.set_input(step as i8);
            client.update(now).unwrap();
            for message in client.outgoing() {
                room.receive(PeerId(0), &mangle(message, pick(3, 9) == step + 4), now);
            }
        }
    }
    let tick_before_welcome = Client::<Toy>::new(ClientSettings::default())
        .receive(&[2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], millis(0));
    assert_matches!(tick_before_welcome, Err(ClientError::Protocol(_)));
}
