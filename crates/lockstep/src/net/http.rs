//! The HTTP that comes before a WebSocket: the room's name, the page's origin, and health.

use std::fmt::{self, Display};
use std::sync::{Mutex, PoisonError};

use fixmunk_replay::Simulation;
use hyper::body::Incoming;
use hyper::header::{CONTENT_TYPE, HeaderValue, ORIGIN, UPGRADE};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::upgrade::Upgraded;
use hyper::{Request, Response, StatusCode, Uri};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::handshake::server::create_response_with_body;
use tracing::info;

use super::lobby::Lobby;

const MOST_HEADER_BYTES: usize = 16 << 10;

/// One to 64 ASCII letters, digits, hyphens and underscores: safe in a file name and in a log.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RoomName(String);

impl RoomName {
    fn from_path(path: &str) -> Option<Self> {
        let name = path.strip_prefix('/')?;
        let is_plain =
            name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        (is_plain && (1..=64).contains(&name.len())).then(|| Self(name.into()))
    }
}

impl Display for RoomName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Answers a connection's HTTP. Returns the stream if it became a WebSocket for a room.
pub(super) async fn handshake<S: Simulation>(
    stream: TcpStream,
    lobby: &Lobby<S>,
) -> hyper::Result<Option<(RoomName, TokioIo<Upgraded>)>> {
    let upgrade = Mutex::new(None);
    let service = service_fn(|request| {
        let (response, room) = answer(&request, lobby);
        *upgrade.lock().unwrap_or_else(PoisonError::into_inner) =
            room.map(|room| (room, hyper::upgrade::on(request)));
        std::future::ready(Ok::<_, !>(response))
    });
    http1::Builder::new()
        .max_buf_size(MOST_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades()
        .await?;
    let Some((room, upgraded)) = upgrade.into_inner().unwrap_or_else(PoisonError::into_inner)
    else {
        return Ok(None);
    };
    Ok(Some((room, TokioIo::new(upgraded.await?))))
}

fn answer<S: Simulation>(
    request: &Request<Incoming>,
    lobby: &Lobby<S>,
) -> (Response<String>, Option<RoomName>) {
    let refuse = |status, why: &str| {
        info!(why, "refused");
        (text(status, "text/plain", why), None)
    };
    let (path, headers) = (request.uri().path(), request.headers());
    if path == "/health" && !headers.contains_key(UPGRADE) {
        return (
            text(StatusCode::OK, "application/json", &serde_json::json!(lobby.health())),
            None,
        );
    }
    if !headers.get_all(ORIGIN).iter().all(|origin| is_welcome(origin, &lobby.settings.origins)) {
        return refuse(StatusCode::FORBIDDEN, "pages of this origin may not connect");
    }
    let Some(room) = RoomName::from_path(path) else {
        return refuse(
            StatusCode::NOT_FOUND,
            "the path must be a room's name: 1 to 64 letters, digits, - and _",
        );
    };
    match create_response_with_body(request, String::new) {
        Ok(response) => (response, Some(room)),
        Err(_) => refuse(StatusCode::BAD_REQUEST, "a room is joined by WebSocket"),
    }
}

fn text(
    status: StatusCode,
    content_type: &'static str,
    body: &(impl Display + ?Sized),
) -> Response<String> {
    let mut response = Response::new(format!("{body}\n"));
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response.headers_mut().insert(hyper::header::CONNECTION, HeaderValue::from_static("close"));
    response
}

fn is_welcome(origin: &HeaderValue, allowed: &[String]) -> bool {
    if allowed.is_empty() {
        let origin = Uri::try_from(origin.as_bytes()).unwrap_or_default();
        return origin.scheme().is_some()
            && matches!(origin.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
    }
    allowed.iter().any(|allowed| {
        allowed.trim_end_matches('/').as_bytes().eq_ignore_ascii_case(origin.as_bytes())
    })
}
