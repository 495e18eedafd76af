//! Loads a real `fixmunk serve` on loopback with clients that send inputs and do not simulate.
//!
//! `cargo bench -p fixmunk-cli --bench load -- [--rooms N] [--players N] [--seconds N] [--level FILE]`

use std::error::Error;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use clap::Parser;
use fixmunk::level::{Input, bot_input};
use fixmunk::lockstep::protocol::{Build, Hello, ToClient, ToRoom};
use fixmunk::lockstep::{Role, TickRate};
use fixmunk::replay::codec;
use fixmunk::{Simulation, World};
use futures_util::{SinkExt, StreamExt};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// Rooms start one after another over this time, and then as long again passes unmeasured.
const RAMP: Duration = Duration::from_secs(1);

#[derive(Parser)]
struct Args {
    #[arg(long, default_value_t = 100)]
    rooms: u32,
    #[arg(long, default_value_t = 4)]
    players: u32,
    #[arg(long, default_value_t = 20)]
    seconds: u64,
    /// Each client changes its input once in this many ticks
    #[arg(long, default_value_t = 6)]
    hold: u64,
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/levels/major-tom.json"))]
    level: PathBuf,
    /// Passed by `cargo bench`. Without it, nothing runs
    #[arg(long)]
    bench: bool,
}

/// What one client saw between two instants.
#[derive(Default)]
struct Seen {
    /// For each tick, how long after it was due it arrived here.
    lateness: Vec<Duration>,
    payload_bytes: usize,
}

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

impl Server {
    /// Resident memory, where `/proc` tells it.
    fn memory(&self) -> Option<String> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.0.id())).ok()?;
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")).map(|size| size.trim().into())
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result {
    let Some(args) = std::env::args().any(|arg| arg == "--bench").then(Args::parse) else {
        return Ok(());
    };
    let (replays, rate) =
        (tempfile::tempdir()?, TickRate::new(World::load(&args.level, 0)?.tick_rate()));
    let mut command = Command::new(env!("CARGO_BIN_EXE_fixmunk"));
    command.arg("serve").arg(&args.level).arg("--replays").arg(replays.path());
    command.args([
        "--listen",
        "127.0.0.1:0",
        "--log",
        "warn",
        "--max-rooms",
        &args.rooms.to_string(),
    ]);
    let mut server = Server(command.env_remove("FIXMUNK_TOKEN").stdout(Stdio::piped()).spawn()?);
    let greeting = BufReader::new(server.0.stdout.take().ok_or("no pipe")?)
        .lines()
        .next()
        .ok_or("no server")??;
    let address: SocketAddr = greeting.trim_start_matches("listening on ws://").parse()?;

    let (from, length) = (Instant::now() + 2 * RAMP, Duration::from_secs(args.seconds));
    let mut clients = JoinSet::new();
    for index in 0..args.rooms * args.players {
        let (room, hold) = (index / args.players, args.hold);
        clients.spawn(async move {
            sleep(RAMP * room / args.rooms).await;
            play(
                format!("ws://{address}/room-{room}"),
                index.into(),
                hold,
                rate,
                from..from + length,
            )
            .await
        });
    }
    for quarter in 1..=4 {
        sleep_until(from + length * quarter / 4 - Duration::from_millis(100)).await;
        println!(
            "memory at {:?}: {}",
            length * quarter / 4,
            server.memory().unwrap_or("unknown".into())
        );
    }
    report(clients.join_all().await.into_iter().collect::<Result<_>>()?, rate, &args);
    Ok(())
}

async fn play(
    url: String,
    seed: u64,
    hold: u64,
    rate: TickRate,
    measured: std::ops::Range<Instant>,
) -> Result<Seen> {
    let config = WebSocketConfig::default().read_buffer_size(2048);
    let (mut socket, _) =
        tokio_tungstenite::connect_async_with_config(url, Some(config), true).await?;
    let started = Instant::now();
    let hello = Hello {
        build: Build::of::<World>(),
        level: None,
        token: None,
        role: Role::Player,
        ticket: None,
        sent: Duration::ZERO,
    };
    socket.send(Message::binary(codec::encode(&hello)?)).await?;
    // The room's clock read zero at `origin`. A ping that comes back at once bounds it closely.
    let (mut seen, mut tick, mut origin, mut arrivals) =
        (Seen::default(), 0, measured.end, Vec::new());
    while let Ok(message) = timeout_at(measured.end, socket.next()).await {
        let (message, now, mut replies) =
            (message.ok_or("dropped")??.into_data(), Instant::now(), Vec::new());
        match codec::decode::<ToClient<Input>>(&message)? {
            ToClient::Welcome { state, .. } => tick = World::from_bytes(state)?.tick(),
            ToClient::Pong(echo) => origin = origin.min(now - echo.arrived),
            ToClient::Tick(_) => {
                tick += 1;
                arrivals.extend(measured.contains(&now).then_some((tick, now)));
                if (tick + seed).is_multiple_of(hold) {
                    replies.push(ToRoom::Input {
                        tick: tick + 1,
                        input: bot_input(seed + (tick << 16), 0),
                    });
                }
                if (tick + seed).is_multiple_of(rate.get() / 4) {
                    replies.push(ToRoom::Ping { sent: started.elapsed() });
                }
            }
            other => return Err(format!("unexpected {other:?}").into()),
        }
        let mut bytes = message.len();
        for reply in replies {
            let reply = codec::encode(&reply)?;
            bytes += reply.len();
            socket.send(Message::binary(reply)).await?;
        }
        seen.payload_bytes += if measured.contains(&now) { bytes } else { 0 };
    }
    seen.lateness =
        arrivals.into_iter().map(|(tick, at)| at - (origin + rate.time_of(tick))).collect();
    Ok(seen)
}

fn report(seen: Vec<Seen>, rate: TickRate, args: &Args) {
    let most_bytes = seen.iter().map(|seen| seen.payload_bytes).max().unwrap_or(0);
    let mut lateness: Vec<Duration> = seen.into_iter().flat_map(|seen| seen.lateness).collect();
    lateness.sort_unstable();
    let due = u64::from(args.rooms * args.players) * args.seconds * rate.get();
    let in_time = lateness.partition_point(|&late| late < rate.time_of(1));
    let at = |percent: usize| {
        lateness.get(lateness.len().saturating_sub(1) * percent / 100).copied().unwrap_or_default()
    };
    println!(
        "{} rooms of {}: {} of {due} ticks delivered",
        args.rooms,
        args.players,
        lateness.len()
    );
    println!("less than a tick late: {:.3}%", 100.0 * in_time as f64 / lateness.len() as f64);
    println!(
        "lateness: median {:.2?}, 99th percentile {:.2?}, worst {:.2?}",
        at(50),
        at(99),
        at(100)
    );
    println!(
        "payload of the busiest client, both ways: {} bytes a second",
        most_bytes as u64 / args.seconds
    );
}
