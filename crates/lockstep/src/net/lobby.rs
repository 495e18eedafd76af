//! The rooms that are running, and what all connections share.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;

use fixmunk_replay::Simulation;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use tracing::error;

use super::ServerSettings;
use super::http::RoomName;
use super::room_thread::{self, Inbound, Inbox, SendQueue};
use crate::protocol::Hello;
use crate::{Dismissal, Gate, PeerId};

/// What `/health` reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Health {
    /// Rooms now running.
    pub rooms: usize,
    /// Connections now open, the asking one included.
    pub connections: usize,
    /// Ticks played by all rooms since the server started.
    pub ticks: u64,
    /// How many of those were finished a whole tick late, or more.
    pub late_ticks: u64,
}

#[derive(Default)]
struct Rooms {
    open: BTreeMap<RoomName, Inbox>,
    is_closing: bool,
}

pub(super) struct Lobby<S: Simulation> {
    pub level: S::Level,
    pub gate: Gate,
    pub settings: ServerSettings,
    rooms: Mutex<Rooms>,
    /// Each room's thread holds a receiver, until its replay is finished.
    threads: watch::Sender<()>,
    /// Each connection holds a clone.
    connections: Arc<()>,
    ticks: AtomicU64,
    late_ticks: AtomicU64,
}

impl<S: Simulation> Lobby<S> {
    pub fn new(level: S::Level, gate: Gate, settings: ServerSettings) -> Self {
        let (rooms, threads, connections, ticks, late_ticks) = Default::default();
        Self { level, gate, settings, rooms, threads, connections, ticks, late_ticks }
    }

    fn rooms(&self) -> MutexGuard<'_, Rooms> {
        self.rooms.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sends a peer to its room, which is started if it is not running.
    pub fn enter(
        self: &Arc<Self>,
        name: RoomName,
        peer: PeerId,
        hello: Hello,
        queue: SendQueue,
    ) -> Result<Inbox, Dismissal> {
        let mut rooms = self.rooms();
        let arrival = Inbound::Arrival(peer, hello, queue);
        if rooms.is_closing {
            return Err(Dismissal::ShuttingDown);
        }
        if let Some(inbox) = rooms.open.get(&name) {
            return inbox.send(arrival).map(|()| inbox.clone()).or(Err(Dismissal::RoomFailed));
        }
        if rooms.open.len() >= self.settings.rooms {
            return Err(Dismissal::ServerFull);
        }
        let (inbox, inbound) = mpsc::channel();
        inbox.send(arrival).or(Err(Dismissal::RoomFailed))?;
        let (lobby, room, running) = (self.clone(), name.clone(), self.threads.subscribe());
        let spawned = thread::Builder::new().name(format!("room {name}")).spawn(move || {
            room_thread::run(&lobby, &room, &inbound);
            drop(running);
        });
        spawned
            .inspect_err(|error| error!(%error, "cannot start a room"))
            .or(Err(Dismissal::ServerFull))?;
        rooms.open.insert(name, inbox.clone());
        Ok(inbox)
    }

    /// Takes a room off the list, unless `last_look` finds something, which is returned. Nobody
    /// can enter between the two.
    pub fn retire_unless<T>(
        &self,
        name: &RoomName,
        last_look: impl FnOnce() -> Option<T>,
    ) -> Option<T> {
        let mut rooms = self.rooms();
        last_look().or_else(|| rooms.open.remove(name).and(None))
    }

    /// Ends every room, and waits for their replays.
    pub async fn close(&self) {
        {
            let mut rooms = self.rooms();
            rooms.is_closing = true;
            for inbox in rooms.open.values() {
                inbox.send(Inbound::Stop).ok();
            }
        }
        self.threads.closed().await;
    }

    /// Counts a connection for as long as the result lives.
    pub fn count_connection(&self) -> Arc<()> {
        self.connections.clone()
    }

    pub fn count_tick(&self, is_late: bool) {
        self.ticks.fetch_add(1, Ordering::Relaxed);
        self.late_ticks.fetch_add(is_late.into(), Ordering::Relaxed);
    }

    pub fn health(&self) -> Health {
        Health {
            rooms: self.rooms().open.len(),
            connections: Arc::strong_count(&self.connections) - 1,
            ticks: self.ticks.load(Ordering::Relaxed),
            late_ticks: self.late_ticks.load(Ordering::Relaxed),
        }
    }
}
