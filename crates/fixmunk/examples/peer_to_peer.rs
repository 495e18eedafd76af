//! Two astronauts and no server: `ggrs` with rollback.
//!
//! `cargo run -p fixmunk --features ggrs --example peer_to_peer` passes the sync test, then starts
//! two copies of itself, which play each other over loopback UDP, and compares their hashes.

use std::error::Error;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, UdpSocket};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use fixmunk::level::bot_input;
use fixmunk::lockstep::p2p::ggrs::{GgrsError, PlayerType, SessionBuilder};
use fixmunk::lockstep::p2p::{Adapter, Config, Udp};
use fixmunk::replay::Verifier;
use fixmunk::{Level, Simulation, World};

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const FRAMES: i32 = 180;
const FRAME: Duration = Duration::from_micros(16_667);
const PATIENCE: Duration = Duration::from_secs(60);

const LEVEL: &str = r#"{
    "format": 1,
    "players": {"ann": {"part": "astronaut", "position": [-1, 0]}, "tom": {"part": "astronaut", "position": [1, 0]}},
    "parts": {"cooler": {"part": "aidans-cooler", "position": [0, 2]}},
    "leaks": {"pipe": {"origin": [-4, 0], "length": 10, "width": 6, "force": 40}}
}"#;

fn main() -> Result {
    if let Ok(handle) = env::var("PEER") {
        return play(handle.parse()?);
    }
    sync_test()?;
    println!("the sync test passed");
    play_two_processes()
}

fn start() -> Result<Adapter<World>> {
    Ok(Adapter::recording(World::start(&Level::from_json(LEVEL)?, 0)?))
}

/// Rolls back seven frames on every frame, and fails if a checksum comes out otherwise.
fn sync_test() -> Result {
    let mut session =
        SessionBuilder::<Config<World>>::new().with_check_distance(7).start_synctest_session()?;
    let mut game = start()?;
    for _ in 0..FRAMES {
        for handle in 0..2 {
            session.add_local_input(handle, bot_input(handle as u64, game.state().tick()))?;
        }
        game.handle(session.advance_frame()?)?;
    }
    Ok(())
}

/// One peer. It prints its address, reads the other's, plays, and verifies its own replay for the last hash.
fn play(handle: usize) -> Result {
    let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
    println!("{}", socket.local_addr()?);
    let other = next_line(io::stdin().lock())?.parse()?;
    let mut session = SessionBuilder::<Config<World>>::new()
        .with_disconnect_timeout(PATIENCE)
        .add_player(PlayerType::Local, handle)?
        .add_player(PlayerType::Remote(other), 1 - handle)?
        .start_p2p_session(Udp::new(socket)?)?;
    let (mut game, started) = (start()?, Instant::now());
    while session.confirmed_frame() < FRAMES {
        if started.elapsed() > PATIENCE {
            return Err("the other peer does not answer".into());
        }
        thread::sleep(FRAME);
        session.add_local_input(handle, bot_input(handle as u64, game.state().tick()))?;
        let requests = match session.advance_frame() {
            Err(GgrsError::NotSynchronized) => continue,
            requests => requests?,
        };
        game.handle(requests)?;
    }
    let (level, tape) = (Level::from_json(LEVEL)?, game.tape(FRAMES - 1).ok_or("no tape")?);
    let replay = tape.replay(&level, 0)?;
    println!("{}", Verifier::<World>::for_level(level)?.verify(&replay)?.hash);
    Ok(())
}

fn play_two_processes() -> Result {
    let spawn = |handle| {
        Command::new(env::current_exe()?)
            .env("PEER", handle)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
    };
    let mut peers = [spawn("0")?, spawn("1")?];
    let mut outputs: Vec<_> =
        peers.iter_mut().filter_map(|peer| peer.stdout.take()).map(BufReader::new).collect();
    for (peer, other) in peers.iter_mut().zip(outputs.iter_mut().rev()) {
        writeln!(peer.stdin.as_mut().ok_or("no pipe")?, "{}", next_line(other)?)?;
    }
    let hashes = [next_line(&mut outputs[0])?, next_line(&mut outputs[1])?];
    for peer in &mut peers {
        peer.wait()?;
    }
    println!("after {FRAMES} frames the peers have {} and {}", hashes[0], hashes[1]);
    if hashes[0] == hashes[1] { Ok(()) } else { Err("the peers disagree".into()) }
}

fn next_line(input: impl BufRead) -> Result<String> {
    Ok(input.lines().next().ok_or("a peer has stopped")??)
}
