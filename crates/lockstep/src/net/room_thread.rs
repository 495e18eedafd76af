//! Runs one room in real time. Whatever goes wrong here ends this room alone.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::File;
use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Instant, SystemTime};

use fixmunk_replay::{Simulation, codec};
use tokio::sync::OwnedSemaphorePermit;
use tokio_tungstenite::tungstenite::Bytes;
use tracing::{error, info, info_span, warn};

use super::http::RoomName;
use super::lobby::Lobby;
use crate::protocol::{Hello, ToClient};
use crate::{Dismissal, Outgoing, PeerId, Room, RoomError, Setup};

/// The messages that wait for one client. Dropping it closes the connection.
pub(super) type SendQueue = tokio::sync::mpsc::Sender<Vec<u8>>;

pub(super) type Inbox = Sender<Inbound>;

pub(super) enum Inbound {
    Arrival(PeerId, Hello, SendQueue),
    /// The permit bounds how many of a connection's messages wait here.
    Message(PeerId, Bytes, OwnedSemaphorePermit),
    Lost(PeerId),
    Stop,
}

pub(super) fn run<S: Simulation>(lobby: &Lobby<S>, name: &RoomName, inbound: &Receiver<Inbound>) {
    let _span = info_span!("room", %name).entered();
    let dismissal = match contain(|| Host::start(lobby, name)) {
        Ok(mut host) => {
            let ended = contain(|| Ok(host.serve(inbound))).unwrap_or_else(|error| {
                error!(%error, "failed");
                Some(Dismissal::RoomFailed)
            });
            host.finish(ended.as_ref());
            ended
        }
        Err(error) => {
            error!(%error, "cannot start");
            Some(Dismissal::RoomFailed)
        }
    };
    // A deserted room has retired already, and its name may be another's by now.
    let Some(dismissal) = dismissal else { return };
    lobby.retire_unless(name, || None::<()>);
    let Ok(message) = codec::encode(&ToClient::<()>::Dismissed(dismissal)) else { return };
    for event in inbound.try_iter() {
        if let Inbound::Arrival(_, _, queue) = event {
            queue.try_send(message.clone()).ok();
        }
    }
}

fn contain<T>(work: impl FnOnce() -> Result<T, Box<dyn Error>>) -> Result<T, Box<dyn Error>> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("the game panicked".into()))
}

struct Host<'a, S: Simulation> {
    lobby: &'a Lobby<S>,
    name: &'a RoomName,
    room: Room<S, Box<dyn Write>>,
    queues: BTreeMap<PeerId, SendQueue>,
    /// Connections that close after the next tick or, if that leaves the room deserted, once its
    /// replay is finished. So whoever leaves last can verify the replay at once.
    closing: Vec<SendQueue>,
    started: Instant,
}

impl<'a, S: Simulation> Host<'a, S> {
    fn start(lobby: &'a Lobby<S>, name: &'a RoomName) -> Result<Self, Box<dyn Error>> {
        let settings = &lobby.settings;
        let (seed, mut secret) = (settings.seed.map_or_else(getrandom::u64, Ok)?, [0; 32]);
        getrandom::fill(&mut secret)?;
        let replay: Box<dyn Write> = match &settings.replays {
            Some(folder) => {
                let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
                let path =
                    folder.join(format!("{name}-{seconds}-{:08x}.replay", getrandom::u32()?));
                info!(path = %path.display(), "recording");
                Box::new(File::create_new(path)?)
            }
            None => Box::new(io::sink()),
        };
        let room = Room::new(
            Setup { level: &lobby.level, seed, secret, replay },
            settings.room,
            Default::default(),
        )?;
        info!(seed, "started");
        let (queues, closing) = Default::default();
        Ok(Self { lobby, name, room, queues, closing, started: Instant::now() })
    }

    /// Serves until the room is deserted, or until those in it must be dismissed.
    fn serve(&mut self, inbound: &Receiver<Inbound>) -> Option<Dismissal> {
        loop {
            let event = if self.room.is_deserted() {
                Some(self.lobby.retire_unless(self.name, || inbound.try_recv().ok())?)
            } else {
                inbound
                    .recv_timeout(self.room.next_tick_at().saturating_sub(self.started.elapsed()))
                    .ok()
            };
            // A room that is behind still hears everyone between its ticks, but not for ever.
            for event in event.into_iter().chain(inbound.try_iter().take(256)) {
                let now = self.started.elapsed();
                match event {
                    Inbound::Arrival(peer, hello, queue) => {
                        self.queues.insert(peer, queue);
                        self.room.admit(peer, &hello, now);
                    }
                    Inbound::Message(peer, message, _permit) => {
                        self.room.receive(peer, &message, now)
                    }
                    Inbound::Lost(peer) => self.room.disconnect(peer, now),
                    Inbound::Stop => return Some(Dismissal::ShuttingDown),
                }
            }
            if let Err(error) = self.tick() {
                warn!(%error, "cannot go on");
                return Some(error.dismissal());
            }
        }
    }

    fn tick(&mut self) -> Result<(), RoomError> {
        let has_ticked = self.room.update(self.started.elapsed())?;
        for slow in deliver(&mut self.queues, &mut self.closing, self.room.outgoing()) {
            self.room.disconnect(slow, self.started.elapsed());
        }
        if has_ticked && !self.room.is_deserted() {
            self.closing.clear();
        }
        if has_ticked {
            self.lobby.count_tick(self.started.elapsed() >= self.room.next_tick_at());
        }
        Ok(())
    }

    fn finish(mut self, why: Option<&Dismissal>) {
        let (last_words, replay) =
            self.room.finish(why.unwrap_or(&Dismissal::ShuttingDown), self.started.elapsed());
        deliver(&mut self.queues, &mut self.closing, last_words);
        match replay {
            Ok(_) => info!("ended"),
            Err(error) => error!(%error, "the replay cannot be finished"),
        }
    }
}

/// Queues messages without ever waiting, and returns the peers whose queue was full or gone.
fn deliver(
    queues: &mut BTreeMap<PeerId, SendQueue>,
    closing: &mut Vec<SendQueue>,
    outgoing: Vec<(PeerId, Outgoing)>,
) -> Vec<PeerId> {
    let mut slow = Vec::new();
    for (peer, item) in outgoing {
        let Some(queue) = queues.get(&peer) else { continue };
        match item {
            Outgoing::Message(message) => {
                if queue.try_send(message).is_ok() {
                    continue;
                }
                slow.push(peer);
            }
            Outgoing::Close => closing.push(queue.clone()),
        }
        queues.remove(&peer);
    }
    slow
}

#[cfg(test)]
mod tests {
    use tokio::sync::mpsc::channel;

    use super::*;

    #[test]
    fn a_client_whose_queue_is_full_is_dropped_and_the_next_misses_nothing() {
        let ((slow, _unread), (quick, received)) = (channel(2), channel(8));
        let mut queues = BTreeMap::from([(PeerId(0), slow), (PeerId(1), quick)]);
        let outgoing = (0..10).map(|index| (PeerId(index % 2), Outgoing::Message(Vec::new())));
        assert_eq!(deliver(&mut queues, &mut Vec::new(), outgoing.collect()), [PeerId(0)]);
        assert_eq!((queues.len(), received.len()), (1, 5));
    }
}
