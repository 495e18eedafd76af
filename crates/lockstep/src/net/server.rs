//! Listens, and hands each connection on.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use fixmunk_replay::{Digest, RecordError, Simulation};
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tracing::{Instrument, debug, info_span, warn};

use super::connection;
use super::lobby::Lobby;
use crate::{Gate, PeerId, Room, RoomError, RoomSettings, Setup};

/// How long connections get to deliver their last message when the server stops.
const FAREWELL: Duration = Duration::from_secs(1);

/// The wait after a failed `accept`, which mostly means that file descriptors have run out.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// Where a server listens, whom it lets in, and how much.
#[derive(Clone, Debug)]
pub struct ServerSettings {
    /// Default `127.0.0.1:7878`. Port 0 takes any free one.
    pub listen: SocketAddr,
    /// What clients must show. Required on any address but loopback.
    pub token: Option<String>,
    /// The web origins whose pages may connect, such as `https://example.com`. If there are none,
    /// pages on loopback may.
    pub origins: Vec<String>,
    /// The folder that each match is recorded in.
    pub replays: Option<PathBuf>,
    /// The seed of every match. By default each gets a random one.
    pub seed: Option<u64>,
    /// The most rooms at once. Default 256.
    pub rooms: usize,
    /// The most connections at once. Default 2,048.
    pub connections: usize,
    /// The largest message from a client. Default 1,024 bytes.
    pub message_bytes: usize,
    /// The most messages that may wait for a client before it is dropped. Default 512.
    pub send_queue: usize,
    /// The settings of each room.
    pub room: RoomSettings,
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, 7878).into(),
            token: None,
            origins: Vec::new(),
            replays: None,
            seed: None,
            rooms: 256,
            connections: 2048,
            message_bytes: 1024,
            send_queue: 512,
            room: RoomSettings::default(),
        }
    }
}

impl ServerSettings {
    /// Checks that the settings are safe, without touching the network.
    pub fn check(&self) -> Result<(), ServerError> {
        match self.token.as_deref() {
            Some(token) if !(1..=256).contains(&token.len()) => Err(ServerError::TokenLength),
            None if !self.listen.ip().to_canonical().is_loopback() => {
                Err(ServerError::TokenNeeded(self.listen))
            }
            _ => Ok(()),
        }
    }
}

/// Why a server cannot start.
#[derive(Debug, thiserror::Error)]
pub enum ServerError {
    /// The address can be reached from other machines.
    #[error("listening on {0} needs a token, since it is not a loopback address")]
    TokenNeeded(SocketAddr),
    /// The token is empty or too long.
    #[error("the token must be 1 to 256 bytes long")]
    TokenLength,
    /// No match could start.
    #[error(transparent)]
    Room(#[from] RoomError),
    /// The folder for replays cannot be made.
    #[error("cannot keep replays in {}: {}", .0.display(), .1)]
    Replays(PathBuf, io::Error),
    /// The address cannot be had.
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
}

/// Serves rooms of one level. `ws://ADDRESS/NAME` joins the room `NAME`, and starts it if need be.
/// `http://ADDRESS/health` reports [`Health`](super::Health) as JSON.
pub struct Server<S: Simulation> {
    listener: TcpListener,
    address: SocketAddr,
    lobby: Arc<Lobby<S>>,
}

impl<S: Simulation> Server<S> {
    /// Checks the settings and the level, and starts to listen.
    pub async fn bind(level: S::Level, settings: ServerSettings) -> Result<Self, ServerError> {
        settings.check()?;
        let rehearsal = Setup {
            level: &level,
            seed: settings.seed.unwrap_or(0),
            secret: [0; 32],
            replay: io::sink(),
        };
        Room::<S, _>::new(rehearsal, settings.room, Duration::ZERO)?;
        let digest =
            Digest::of(&level).map_err(|error| RoomError::from(RecordError::from(error)))?;
        if let Some(folder) = &settings.replays {
            std::fs::create_dir_all(folder)
                .map_err(|error| ServerError::Replays(folder.clone(), error))?;
        }
        let cannot_listen = |error| ServerError::Listen(settings.listen, error);
        let listener = TcpListener::bind(settings.listen).await.map_err(cannot_listen)?;
        let address = listener.local_addr().map_err(cannot_listen)?;
        let gate = Gate::new::<S>(digest, settings.token.as_deref());
        Ok(Self { listener, address, lobby: Arc::new(Lobby::new(level, gate, settings)) })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until `stop` completes. Then it dismisses everyone and finishes every replay.
    pub async fn run(self, stop: impl Future<Output = ()>) {
        let Self { listener, lobby, .. } = self;
        let mut connections = JoinSet::new();
        let mut stop = std::pin::pin!(stop);
        for peer in (0..).map(PeerId) {
            let accepted = tokio::select! {
                () = &mut stop => break,
                accepted = listener.accept() => accepted,
            };
            while connections.try_join_next().is_some() {}
            match accepted {
                Ok((_, address)) if connections.len() >= lobby.settings.connections => {
                    debug!(%address, "turned away: too many connections");
                }
                Ok((stream, address)) => {
                    let span = info_span!("connection", peer = peer.0, %address);
                    connections
                        .spawn(connection::serve(stream, peer, lobby.clone()).instrument(span));
                }
                Err(error) => {
                    warn!(%error, "cannot accept a connection");
                    sleep(ACCEPT_PAUSE).await;
                }
            }
        }
        drop(listener);
        lobby.close().await;
        timeout(FAREWELL, async { while connections.join_next().await.is_some() {} }).await.ok();
    }
}
