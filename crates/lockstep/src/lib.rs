//! Lockstep multiplayer for any [`Simulation`](fixmunk_replay::Simulation).
//!
//! A [`Room`] orders the players' inputs, simulates them and records the match. Each [`Client`]
//! simulates the same inputs, and compares checksums. Neither does any I/O: they take messages and
//! the time, and give messages, so they run under a test's network or in a browser.
//!
//! The `net` feature adds a WebSocket server and client on `tokio`, and the `ggrs` feature an
//! adapter for peer-to-peer play. `docs/lockstep.md` is the guide.
#![deny(clippy::float_arithmetic)]

mod client;
mod input_queue;
#[cfg(feature = "net")]
pub mod net;
#[cfg(feature = "ggrs")]
pub mod p2p;
pub mod protocol;
mod room;
mod tick_rate;

pub use client::{Certainty, Client, ClientError, ClientSettings, Desync, Mode, Notice};
pub use protocol::{Dismissal, Role};
pub use room::{Gate, MAX_PLAYERS, Outgoing, PeerId, Room, RoomError, RoomSettings, Setup};
pub use tick_rate::TickRate;
