//! The WebSocket layer, on loopback.

use std::assert_matches;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use fixmunk_lockstep::net::{Health, Link, LinkError, Server, ServerError, ServerSettings};
use fixmunk_lockstep::{Client, ClientError, ClientSettings, Dismissal, Notice, RoomSettings};
use fixmunk_replay::{Player, Simulation, Verifier};
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::Message;

use crate::toy::{FATAL_PUSH, TRACK, Toy};

/// Only a test that has hung waits this long.
const HUNG: Duration = Duration::from_secs(30);

struct Running {
    address: SocketAddr,
    stop: oneshot::Sender<()>,
    task: JoinHandle<()>,
}

async fn serve(settings: ServerSettings) -> Running {
    let settings = ServerSettings { listen: (Ipv4Addr::LOCALHOST, 0).into(), ..settings };
    let server = Server::<Toy>::bind(TRACK, settings).await.unwrap();
    let (stop, stopped) = oneshot::channel();
    Running {
        address: server.address(),
        stop,
        task: tokio::spawn(server.run(async { stopped.await.unwrap_or(()) })),
    }
}

impl Running {
    fn url(&self, room: &str) -> String {
        format!("ws://{}/{room}", self.address)
    }

    async fn join(&self, room: &str) -> Result<Link<Toy>, LinkError> {
        Link::connect(&self.url(room), ClientSettings::default()).await
    }

    /// The first part of the answer to a request.
    async fn ask(&self, path: &str, headers: &str) -> String {
        let mut stream = TcpStream::connect(self.address).await.unwrap();
        stream
            .write_all(
                format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n").as_bytes(),
            )
            .await
            .unwrap();
        let mut answer = Vec::with_capacity(4096);
        stream.read_buf(&mut answer).await.unwrap();
        String::from_utf8(answer).unwrap()
    }

    async fn upgrade_status(&self, path: &str, headers: &str) -> String {
        let upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n\
            Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";
        self.ask(path, &format!("{upgrade}{headers}")).await[9..12].into()
    }

    async fn health(&self) -> Health {
        serde_json::from_str(self.ask("/health", "").await.split_once("\r\n\r\n").unwrap().1)
            .unwrap()
    }
}

async fn play(link: &mut Link<Toy>, ticks: u64) -> Result<(), LinkError> {
    let end = link.client.confirmed().unwrap().tick() + ticks;
    let playing = async {
        while link.client.confirmed().unwrap().tick() < end {
            link.next_tick().await?;
        }
        Ok(())
    };
    timeout(HUNG, playing).await.unwrap()
}

fn dismissal<T>(result: Result<T, LinkError>) -> Dismissal {
    match result.err() {
        Some(LinkError::Client(ClientError::Dismissed(why))) => why,
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn a_game_that_panics_ends_its_own_room_and_every_replay_is_whole_at_shutdown() {
    let folder = tempfile::tempdir().unwrap();
    let server =
        serve(ServerSettings { replays: Some(folder.path().into()), ..ServerSettings::default() })
            .await;
    let mut calm = server.join("calm").await.unwrap();
    let delayed =
        ClientSettings { mode: fixmunk_lockstep::Mode::Delay, ..ClientSettings::default() };
    let mut doomed = Link::connect(&server.url("doomed"), delayed).await.unwrap();
    doomed.client.set_input(FATAL_PUSH);
    assert_eq!(dismissal(play(&mut doomed, 600).await), Dismissal::RoomFailed);

    calm.client.set_input(20);
    play(&mut calm, 60).await.unwrap();
    assert_eq!(server.health().await.rooms, 1);
    server.stop.send(()).unwrap();
    assert_eq!(dismissal(play(&mut calm, 600).await), Dismissal::ShuttingDown);
    drop((calm, doomed));
    server.task.await.unwrap();

    let verifier = Verifier::<Toy>::for_level(TRACK).unwrap();
    let verdicts =
        folder.path().read_dir().unwrap().map(|entry| verifier.verify_file(entry.unwrap().path()));
    assert_eq!(verdicts.map(Result::unwrap).count(), 2);
}

#[tokio::test]
async fn a_dropped_link_comes_back_to_its_seat() {
    let room = RoomSettings { silence: Duration::from_secs(1), ..RoomSettings::default() };
    let server = serve(ServerSettings { room, ..ServerSettings::default() }).await;
    let (_first, mut second) = (server.join("a").await.unwrap(), server.join("a").await.unwrap());
    sleep(Duration::from_millis(1500)).await;
    play(&mut second, 100).await.unwrap();
    let notices = second.client.notices();
    let seats: Vec<_> = notices
        .iter()
        .filter_map(|notice| if let Notice::Joined { seat, .. } = notice { *seat } else { None })
        .collect();
    assert!(seats.len() >= 2 && seats.iter().all(|&seat| seat == Player(1)), "{seats:?}");
}

#[tokio::test]
async fn a_room_ends_with_its_last_player_and_frees_its_place() {
    let server = serve(ServerSettings { rooms: 1, ..ServerSettings::default() }).await;
    let link = server.join("a").await.unwrap();
    assert_eq!(dismissal(server.join("b").await), Dismissal::ServerFull);
    link.leave().await.unwrap();
    timeout(HUNG, async { while server.health().await.rooms > 0 {} }).await.unwrap();
    server.join("b").await.unwrap();
}

#[test]
fn only_loopback_is_served_without_a_token() {
    let check = |listen: &str, token: Option<&str>| {
        ServerSettings {
            listen: listen.parse().unwrap(),
            token: token.map(Into::into),
            ..ServerSettings::default()
        }
        .check()
    };
    assert!(ServerSettings::default().listen.ip().is_loopback());
    assert!(
        check("127.0.0.1:1", None).is_ok()
            && check("[::1]:1", None).is_ok()
            && check("0.0.0.0:1", Some("x")).is_ok()
    );
    assert_matches!(check("0.0.0.0:1", None), Err(ServerError::TokenNeeded(_)));
    assert_matches!(check("[::]:1", None), Err(ServerError::TokenNeeded(_)));
    assert_matches!(check("0.0.0.0:1", Some("")), Err(ServerError::TokenLength));
}

#[tokio::test]
async fn a_client_without_the_token_starts_no_room_and_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let (token, replays) = (Some("sesame".to_owned()), Some(folder.path().into()));
    let server =
        serve(ServerSettings { token: token.clone(), replays, ..ServerSettings::default() }).await;
    assert_eq!(dismissal(server.join("a").await), Dismissal::BadToken);
    assert_eq!((server.health().await.rooms, folder.path().read_dir().unwrap().count()), (0, 0));
    Link::<Toy>::connect(&server.url("a"), ClientSettings { token, ..ClientSettings::default() })
        .await
        .unwrap();
}

#[tokio::test]
async fn only_plain_names_are_rooms() {
    let server = serve(ServerSettings::default()).await;
    for path in [
        "/",
        "/..",
        "/../x",
        "/a/b",
        "/a.replay",
        "/%2e%2e%2fx",
        "/a%00",
        &format!("/{}", "x".repeat(65)),
    ] {
        assert_eq!(server.upgrade_status(path, "").await, "404", "{path}");
    }
    assert_eq!(server.upgrade_status("/Deck_7-b", "").await, "101");
}

#[tokio::test]
async fn only_pages_of_welcome_origins_connect() {
    let local = serve(ServerSettings::default()).await;
    let public = serve(ServerSettings {
        origins: vec!["https://game.example/".into()],
        ..ServerSettings::default()
    })
    .await;
    for (server, origin, status) in [
        (&local, "http://localhost:8000", "101"),
        (&local, "http://[::1]:8000", "101"),
        (&local, "https://game.example", "403"),
        (&local, "http://localhost.game.example", "403"),
        (&local, "null", "403"),
        (&public, "https://game.example", "101"),
        (&public, "http://game.example", "403"),
        (&public, "http://localhost:8000", "403"),
    ] {
        assert_eq!(
            server.upgrade_status("/a", &format!("Origin: {origin}\r\n")).await,
            status,
            "{origin}"
        );
    }
}

#[tokio::test]
async fn idle_and_surplus_connections_are_closed() {
    let room = RoomSettings { silence: Duration::from_secs(1), ..RoomSettings::default() };
    let server = serve(ServerSettings { connections: 1, room, ..ServerSettings::default() }).await;
    let mut idle = TcpStream::connect(server.address).await.unwrap();
    assert!(server.join("a").await.is_err());
    assert_eq!(timeout(HUNG, idle.read(&mut [0])).await.unwrap().unwrap(), 0);
    server.join("a").await.unwrap();
}

#[tokio::test]
async fn oversized_and_garbled_messages_close_their_sender_alone() {
    let server = serve(ServerSettings::default()).await;
    let mut bystander = server.join("a").await.unwrap();
    for message in [Message::binary(vec![0; 2000]), Message::text("hello?")] {
        let (mut socket, _) = tokio_tungstenite::connect_async(server.url("a")).await.unwrap();
        let mut client = Client::<Toy>::new(ClientSettings::default());
        client.connect(Duration::ZERO).unwrap();
        socket.send(Message::binary(client.outgoing().remove(0))).await.unwrap();
        socket.send(message).await.unwrap();
        // Silence alone would end it too, but only after 300 ticks.
        assert!(timeout(HUNG, socket.count()).await.unwrap() < 200);
    }
    play(&mut bystander, 30).await.unwrap();
    assert!(bystander.client.is_in_sync());
}
