//! Connects a [`Client`] to a server, and keeps it connected.

use std::time::Duration;

use fixmunk_replay::{Simulation, codec};
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use tracing::warn;

use super::socket_config;
use crate::{Client, ClientError, ClientSettings, Dismissal, TickRate};

/// How long the server may be silent before the connection counts as lost.
const PATIENCE: Duration = Duration::from_secs(5);

/// The waits before each attempt to reconnect, in milliseconds.
const RETRIES: [u64; 5] = [0, 250, 500, 1000, 2000];

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// Why a link has ended.
#[derive(Debug, thiserror::Error)]
pub enum LinkError {
    /// The server dismissed the client, or broke the protocol.
    #[error(transparent)]
    Client(#[from] ClientError),
    /// The server answered with this HTTP status and text instead of a WebSocket.
    #[error("the server refused the connection ({0}): {1}")]
    Refused(u16, String),
    /// The connection failed.
    #[error(transparent)]
    Socket(Box<tungstenite::Error>),
    /// The server stopped answering.
    #[error("the server does not answer")]
    Silent,
}

impl From<tungstenite::Error> for LinkError {
    fn from(error: tungstenite::Error) -> Self {
        match error {
            tungstenite::Error::Http(response) => {
                let text = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
                Self::Refused(
                    response.status().as_u16(),
                    text.trim().replace(char::is_control, " "),
                )
            }
            other => Self::Socket(other.into()),
        }
    }
}

impl LinkError {
    fn may_pass(&self) -> bool {
        matches!(
            self,
            Self::Socket(_)
                | Self::Silent
                | Self::Client(ClientError::Dismissed(Dismissal::Silent))
        )
    }
}

/// A [`Client`] on a WebSocket. A lost connection is made again, with the same seat.
pub struct Link<S: Simulation> {
    /// Takes the inputs, and has the states and notices.
    pub client: Client<S>,
    url: String,
    socket: Socket,
    started: Instant,
    heard_at: Instant,
}

impl<S: Simulation> Link<S> {
    /// Joins the room at `url`, such as `ws://127.0.0.1:7878/lobby`, and waits for its state.
    pub async fn connect(url: &str, settings: ClientSettings) -> Result<Self, LinkError> {
        let (socket, now) = (open(url).await?, Instant::now());
        let mut link = Self {
            client: Client::new(settings),
            url: url.into(),
            socket,
            started: now,
            heard_at: now,
        };
        link.greet().await?;
        Ok(link)
    }

    /// Follows the room until the next tick's time, and then [updates](Self::update). This paces a
    /// program that has no frames of its own.
    pub async fn next_tick(&mut self) -> Result<(), LinkError> {
        let rate = TickRate::new(self.client.state().map_or(1, S::tick_rate));
        self.follow_until(self.started + rate.time_of(rate.ticks_in(self.started.elapsed()) + 1))
            .await
    }

    /// Takes what has arrived, updates the client, and sends its input.
    pub async fn update(&mut self) -> Result<(), LinkError> {
        self.follow_until(Instant::now()).await
    }

    async fn follow_until(&mut self, deadline: Instant) -> Result<(), LinkError> {
        let mut result = self.exchange(deadline).await;
        for wait in RETRIES {
            let Some(error) = result.as_ref().err().filter(|error| error.may_pass()) else { break };
            warn!(%error, "reconnecting");
            sleep(Duration::from_millis(wait)).await;
            result = self.reconnect().await;
        }
        result
    }

    /// Gives up the seat, and waits for the server to close the connection.
    pub async fn leave(mut self) -> Result<(), LinkError> {
        self.client.leave()?;
        self.flush().await?;
        let closed = async { while let Some(Ok(_)) = self.socket.next().await {} };
        timeout(PATIENCE, closed).await.or(Err(LinkError::Silent))
    }

    async fn reconnect(&mut self) -> Result<(), LinkError> {
        self.socket = open(&self.url).await?;
        self.greet().await
    }

    async fn greet(&mut self) -> Result<(), LinkError> {
        self.client.connect(self.started.elapsed())?;
        self.flush().await?;
        let deadline = Instant::now() + PATIENCE;
        while !self.client.is_in_sync() {
            timeout_at(deadline, self.receive()).await.or(Err(LinkError::Silent))??;
        }
        Ok(())
    }

    async fn exchange(&mut self, deadline: Instant) -> Result<(), LinkError> {
        while let Ok(received) = timeout_at(deadline, self.receive()).await {
            received?;
        }
        self.client.update(self.started.elapsed())?;
        self.flush().await?;
        if self.heard_at.elapsed() > PATIENCE { Err(LinkError::Silent) } else { Ok(()) }
    }

    async fn receive(&mut self) -> Result<(), LinkError> {
        let message = self.socket.next().await.ok_or(tungstenite::Error::ConnectionClosed)??;
        self.heard_at = Instant::now();
        if let Message::Binary(bytes) = message {
            self.client.receive(&bytes, self.started.elapsed())?;
        }
        Ok(())
    }

    async fn flush(&mut self) -> Result<(), LinkError> {
        let mut messages = futures_util::stream::iter(self.client.outgoing())
            .map(|bytes| Ok(Message::binary(bytes)));
        Ok(timeout(PATIENCE, self.socket.send_all(&mut messages))
            .await
            .or(Err(LinkError::Silent))??)
    }
}

async fn open(url: &str) -> Result<Socket, LinkError> {
    let connecting = connect_async_with_config(url, Some(socket_config(codec::DECODE_LIMIT)), true);
    Ok(timeout(PATIENCE, connecting).await.or(Err(LinkError::Silent))??.0)
}
