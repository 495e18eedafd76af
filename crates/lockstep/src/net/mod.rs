//! A WebSocket server and client around [`Room`](crate::Room) and [`Client`](crate::Client).
//!
//! Connections live on `tokio`. Each room has a thread of its own, so a slow game or a slow disk
//! holds up no other room.

mod connection;
mod http;
mod link;
mod lobby;
mod room_thread;
mod server;

pub use link::{Link, LinkError};
pub use lobby::Health;
pub use server::{Server, ServerError, ServerSettings};

use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

/// Small buffers, since nearly every message is a few bytes.
fn socket_config(most_message_bytes: usize) -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(2048)
        .max_message_size(Some(most_message_bytes))
        .max_frame_size(Some(most_message_bytes))
}
