//! A room and a client, in memory, whose messages are changed on the way.

use std::time::Duration;

use fixmunk_level::{World, bot_input};
use fixmunk_lockstep::{Client, ClientSettings, Gate, Outgoing, PeerId, Room, RoomSettings, Setup};
use fixmunk_replay::Digest;

const PEER: PeerId = PeerId(1);

/// `script` says what happens to each message in turn.
pub fn lockstep(mut script: &[u8]) -> Option<()> {
    let level = crate::small_level();
    let gate = Gate::new::<World>(Digest::of(&level).ok()?, None);
    let setup = Setup { level: &level, seed: 0, secret: [0; 32], replay: std::io::sink() };
    let mut room = Room::<World, _>::new(setup, RoomSettings::default(), Duration::ZERO).ok()?;
    let mut client = Client::<World>::new(ClientSettings::default());
    client.connect(Duration::ZERO).ok()?;
    let hello = changed(client.outgoing().pop()?, &mut script)?;
    room.admit(PEER, &gate.check(&hello).ok()?, Duration::ZERO);
    for tick in 0..40 {
        let now = Duration::from_millis(17 * tick);
        room.update(now).ok()?;
        for (_, outgoing) in room.outgoing() {
            let Outgoing::Message(message) = outgoing else { return None };
            client.receive(&changed(message, &mut script)?, now).ok()?;
        }
        client.set_input(bot_input(0, 20 * tick));
        client.update(now).ok()?;
        for message in client.outgoing() {
            room.receive(PEER, &changed(message, &mut script)?, now);
        }
    }
    Some(())
}

/// Most bytes let a message pass. The others are followed by a place, two lengths and new bytes.
fn changed(mut message: Vec<u8>, script: &mut &[u8]) -> Option<Vec<u8>> {
    if *script.split_off_first()? < 224 {
        return Some(message);
    }
    let &[place, cut, put] = script.split_off(..3)? else { return None };
    let start = usize::from(place) % (message.len() + 1);
    let end = message.len().min(start + usize::from(cut % 32));
    message.splice(start..end, script.split_off(..usize::from(put % 32))?.iter().copied());
    Some(message)
}
