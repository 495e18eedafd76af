//! A room and its clients on a seeded network, in simulated time.

use std::collections::VecDeque;
use std::time::Duration;

use fixmunk_lockstep::{
    Client, ClientError, ClientSettings, Dismissal, Gate, Notice, Outgoing, PeerId, Room,
    RoomSettings, Setup,
};
use fixmunk_replay::{Digest, Simulation, Verifier};

use crate::toy::{TRACK, Toy, mix};

/// The network's time moves in steps of this many milliseconds.
const STEP: u64 = 2;

pub fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

pub fn room(settings: RoomSettings) -> Room<Toy, Vec<u8>> {
    Room::new(
        Setup { level: &TRACK, seed: 5, secret: [9; 32], replay: Vec::new() },
        settings,
        millis(0),
    )
    .unwrap()
}

pub fn gate(token: Option<&str>) -> Gate {
    Gate::new::<Toy>(Digest::of(&TRACK).unwrap(), token)
}

/// One client and its connection, which keeps order as TCP does. Times are in milliseconds.
pub struct Peer {
    pub client: Client<Toy>,
    pub notices: Vec<Notice<Toy>>,
    pub errors: Vec<ClientError>,
    pub latency: u64,
    pub jitter: u64,
    /// Nothing gets through before this.
    pub stalled_until: u64,
    /// How much faster its clock runs than the room's, in thousandths.
    pub drift: i64,
    /// How many frames it keeps an input for, or 0 to leave the input alone.
    pub fidget: u64,
    pub bytes: usize,
    id: Option<PeerId>,
    is_admitted: bool,
    up: VecDeque<(u64, Vec<u8>)>,
    down: VecDeque<(u64, Vec<u8>)>,
}

impl Peer {
    fn clock(&self, now: u64) -> Duration {
        millis(1_000_000 + now.saturating_add_signed(now as i64 * self.drift / 1000))
    }

    fn arrival(&self, seed: u64, now: u64) -> u64 {
        now + self.latency + mix(&(seed, now, self.bytes)) % (self.jitter + 1)
    }

    pub fn shown_tick(&self) -> u64 {
        self.client.state().unwrap().tick()
    }

    pub fn confirmed(&self) -> &Toy {
        self.client.confirmed().unwrap()
    }

    pub fn desyncs(&self) -> Vec<&fixmunk_lockstep::Desync<Toy>> {
        self.notices
            .iter()
            .filter_map(
                |notice| if let Notice::Desync(desync) = notice { Some(&**desync) } else { None },
            )
            .collect()
    }
}

pub struct Network {
    pub room: Room<Toy, Vec<u8>>,
    pub peers: Vec<Peer>,
    /// The room's state at each tick.
    pub states: Vec<Toy>,
    pub now: u64,
    seed: u64,
    connections: u64,
}

impl Network {
    pub fn new(seed: u64) -> Self {
        let room = room(RoomSettings::default());
        Self {
            states: vec![room.state().clone()],
            room,
            peers: Vec::new(),
            now: 0,
            seed,
            connections: 0,
        }
    }

    /// Connects a new client, `latency` milliseconds away in each direction.
    pub fn add(&mut self, settings: ClientSettings, latency: u64) -> &mut Peer {
        let (notices, errors, up, down) = Default::default();
        self.peers.push(Peer {
            client: Client::new(settings),
            notices,
            errors,
            latency,
            jitter: 0,
            stalled_until: 0,
            drift: 0,
            fidget: 7,
            bytes: 0,
            id: None,
            is_admitted: false,
            up,
            down,
        });
        let index = self.peers.len() - 1;
        self.connect(index);
        &mut self.peers[index]
    }

    /// Gives a client a new connection. The room is not told of the old one.
    pub fn connect(&mut self, index: usize) {
        self.connections += 1;
        let peer = &mut self.peers[index];
        (peer.id, peer.is_admitted, peer.up, peer.down) =
            (Some(PeerId(self.connections)), false, [].into(), [].into());
        peer.client.connect(peer.clock(self.now)).unwrap();
    }

    /// Breaks a client's connection, with all that is on its way.
    pub fn cut(&mut self, index: usize) {
        self.room.disconnect(self.peers[index].id.take().unwrap(), millis(self.now));
    }

    pub fn run(&mut self, duration: u64) {
        for _ in 0..duration / STEP {
            self.now += STEP;
            (0..self.peers.len()).for_each(|index| self.run_peer(index));
            if self.room.update(millis(self.now)).unwrap() {
                self.states.push(self.room.state().clone());
            }
            for (id, outgoing) in self.room.outgoing() {
                let peer = self.peers.iter_mut().find(|peer| peer.id == Some(id));
                if let (Some(peer), Outgoing::Message(message)) = (peer, outgoing) {
                    peer.bytes += message.len();
                    peer.down.push_back((peer.arrival(self.seed, self.now), message));
                }
            }
        }
    }

    fn run_peer(&mut self, index: usize) {
        let (peer, now) = (&mut self.peers[index], self.now);
        let (Some(id), clock) = (peer.id, peer.clock(now)) else { return };
        let is_stalled = now < peer.stalled_until;
        let has_arrived = |(at, _): &mut (u64, Vec<u8>)| *at <= now && !is_stalled;
        while let Some((_, message)) = peer.down.pop_front_if(has_arrived) {
            peer.errors.extend(peer.client.receive(&message, clock).err());
        }
        if now.is_multiple_of(16) {
            if let Some(spell) = (now / 16).checked_div(peer.fidget) {
                peer.client.set_input((mix(&(self.seed, index, spell)) % 100) as i8);
            }
            peer.client.update(clock).unwrap();
        }
        peer.notices.extend(peer.client.notices());
        for message in peer.client.outgoing() {
            peer.bytes += message.len();
            peer.up.push_back((peer.arrival(self.seed, now), message));
        }
        while let Some((_, message)) = peer.up.pop_front_if(has_arrived) {
            if std::mem::replace(&mut peer.is_admitted, true) {
                self.room.receive(id, &message, millis(now));
            } else {
                self.room.admit(id, &gate(None).check(&message).unwrap(), millis(now));
            }
        }
    }

    /// Asserts that a client has lately confirmed the very state that the room had.
    pub fn assert_in_step(&self, index: usize) {
        let confirmed = self.peers[index].confirmed();
        assert_eq!(*confirmed, self.states[confirmed.tick() as usize]);
        assert!(
            self.room.state().tick() - confirmed.tick() < 30,
            "client {index} is at {}",
            confirmed.tick()
        );
    }

    /// Ends the match, asserts that its replay leads to the room's state, and returns the replay.
    pub fn finish(self) -> Vec<u8> {
        let last = self.room.state().checksum();
        let replay = self.room.finish(&Dismissal::ShuttingDown, millis(self.now)).1.unwrap();
        assert_eq!(
            Verifier::<Toy>::for_level(TRACK).unwrap().verify(&replay).unwrap().hash.0,
            last
        );
        replay
    }
}
