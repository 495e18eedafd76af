//! Carries one client's messages to and from its room.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use fixmunk_replay::{Simulation, codec};
use futures_util::{Sink, SinkExt, Stream, StreamExt};
use tokio::net::TcpStream;
use tokio::sync::{Semaphore, mpsc};
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::Role;
use tokio_tungstenite::tungstenite::{self, Bytes, Message};
use tracing::{debug, info};

use super::lobby::Lobby;
use super::room_thread::{Inbound, Inbox};
use super::{http, socket_config};
use crate::protocol::ToClient;
use crate::{Dismissal, PeerId};

/// How many of a client's messages may wait for its room. Then the client is no longer read.
const UNREAD_MESSAGES: usize = 64;

/// How long a dismissed client gets to read why, before the socket is reset under it.
const LINGER: Duration = Duration::from_secs(1);

type Failure = Box<dyn Error + Send + Sync>;

pub(super) async fn serve<S: Simulation>(stream: TcpStream, peer: PeerId, lobby: Arc<Lobby<S>>) {
    let _counted = lobby.count_connection();
    if let Err(error) = converse(stream, peer, &lobby).await {
        debug!(%error, "connection failed");
    }
}

async fn converse<S: Simulation>(
    stream: TcpStream,
    peer: PeerId,
    lobby: &Arc<Lobby<S>>,
) -> Result<(), Failure> {
    let patience = lobby.settings.room.silence;
    stream.set_nodelay(true)?;
    let Some((room, stream)) = timeout(patience, http::handshake(stream, lobby)).await?? else {
        return Ok(());
    };
    let config = socket_config(lobby.settings.message_bytes).write_buffer_size(0);
    let (mut writer, mut reader) =
        WebSocketStream::from_raw_socket(stream, Role::Server, Some(config)).await.split();
    let hello =
        timeout(patience, reader.next()).await?.ok_or("closed before its hello")??.into_data();

    let (sender, queue) = mpsc::channel(lobby.settings.send_queue.clamp(1, Semaphore::MAX_PERMITS));
    match lobby.gate.check(&hello).and_then(|hello| lobby.enter(room, peer, hello, sender)) {
        Ok(inbox) => {
            let ended = tokio::select! {
                ended = read(&mut reader, peer, &inbox) => ended,
                ended = write(&mut writer, queue, patience) => ended,
            };
            inbox.send(Inbound::Lost(peer)).ok();
            ended?;
        }
        Err(why) => dismiss(&mut writer, why, patience).await?,
    }
    timeout(LINGER, async {
        writer.close().await?;
        while reader.next().await.transpose()?.is_some() {}
        Ok(())
    })
    .await?
}

async fn read(
    reader: &mut (impl Stream<Item = tungstenite::Result<Message>> + Unpin),
    peer: PeerId,
    inbox: &Inbox,
) -> Result<(), Failure> {
    let unread = Arc::new(Semaphore::new(UNREAD_MESSAGES));
    while let Some(message) = reader.next().await {
        let bytes = match message? {
            Message::Close(_) => break,
            // The socket answers these itself, and the room counts them.
            Message::Ping(_) | Message::Pong(_) => Bytes::new(),
            message => message.into_data(),
        };
        // A room that has ended hears nothing, and its last words are still to be written.
        inbox.send(Inbound::Message(peer, bytes, unread.clone().acquire_owned().await?)).ok();
    }
    Ok(())
}

async fn write(
    writer: &mut (impl Sink<Message, Error = tungstenite::Error> + Unpin),
    mut queue: mpsc::Receiver<Vec<u8>>,
    patience: Duration,
) -> Result<(), Failure> {
    while let Some(message) = queue.recv().await {
        timeout(patience, writer.send(Message::binary(message))).await??;
    }
    Ok(())
}

async fn dismiss(
    writer: &mut (impl Sink<Message, Error = tungstenite::Error> + Unpin),
    why: Dismissal,
    patience: Duration,
) -> Result<(), Failure> {
    info!(%why, "refused");
    let message = codec::encode(&ToClient::<()>::Dismissed(why))?;
    Ok(timeout(patience, writer.send(Message::binary(message))).await??)
}
