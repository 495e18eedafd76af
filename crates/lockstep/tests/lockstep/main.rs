//! Rooms and clients, on a seeded network and on loopback.

mod desync;
mod guards;
mod matches;
mod network;
#[cfg(feature = "ggrs")]
mod p2p;
#[cfg(feature = "net")]
mod sockets;
#[path = "../../../replay/tests/replay/toy.rs"]
mod toy;
