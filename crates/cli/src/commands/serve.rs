//! `fixmunk serve`.

use std::io::{self, IsTerminal, Write};
use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;

use fixmunk::World;
use fixmunk::lockstep::net::{Server, ServerError, ServerSettings};
use tracing_subscriber::filter::LevelFilter;

use crate::failure::{Failure, Status};
use crate::input::Loader;
use crate::output;

/// Runs a lockstep server. A room starts at its first join, and SIGTERM ends them all cleanly
#[derive(clap::Args)]
pub struct Args {
    /// The level that every room plays
    level: PathBuf,
    /// The address to listen on. Any but loopback needs a token, and port 0 takes a free one
    #[arg(long, value_name = "ADDR", value_parser = resolve, default_value_t = ServerSettings::default().listen)]
    listen: SocketAddr,
    /// Records each match in this folder
    #[arg(long, value_name = "DIR")]
    replays: Option<PathBuf>,
    /// The token that clients must show
    #[arg(long, env = "FIXMUNK_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// A web origin whose pages may connect, such as https://game.example [default: those on loopback]
    #[arg(long = "origin", value_name = "ORIGIN")]
    origins: Vec<String>,
    /// The seed of every match [default: a random one for each]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// The most rooms at once
    #[arg(long, value_name = "N", default_value_t = ServerSettings::default().rooms)]
    max_rooms: usize,
    /// The most connections at once
    #[arg(long, value_name = "N", default_value_t = ServerSettings::default().connections)]
    max_connections: usize,
    /// How much to log: off, error, warn, info or debug
    #[arg(long, value_name = "LEVEL", default_value_t = LevelFilter::INFO)]
    log: LevelFilter,
    #[command(flatten)]
    loader: Loader,
}

impl Args {
    #[tokio::main]
    pub async fn run(self) -> Result<Status, Failure> {
        let level = self.loader.level(&self.level)?;
        let Self {
            listen,
            replays,
            token,
            origins,
            seed,
            max_rooms: rooms,
            max_connections: connections,
            ..
        } = self;
        let settings = ServerSettings {
            listen,
            replays,
            token,
            origins,
            seed,
            rooms,
            connections,
            ..ServerSettings::default()
        };
        let logs =
            tracing_subscriber::fmt().with_writer(io::stderr).with_ansi(io::stderr().is_terminal());
        logs.with_max_level(self.log).with_target(false).init();
        let stop = stop_signal()?;
        let server = Server::<World>::bind(level, settings).await.map_err(|error| match error {
            ServerError::TokenNeeded(_) => {
                Failure::new(format!("{error}: set FIXMUNK_TOKEN or pass --token"))
            }
            other => other.into(),
        })?;
        let mut out = output::results();
        writeln!(out, "listening on ws://{}", server.address())?;
        out.flush()?;
        server.run(stop).await;
        Ok(Status::Success)
    }
}

fn resolve(address: &str) -> io::Result<SocketAddr> {
    address.to_socket_addrs()?.min().ok_or_else(|| io::ErrorKind::AddrNotAvailable.into())
}

/// Completes at SIGTERM or Ctrl-C. Both are caught from the moment of the call.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}
