//! The HTTP side of the inspector: it lists the one target, and accepts debuggers.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use serde_json::{Value, json};
use tungstenite::{WebSocket, handshake::derive_accept_key, protocol::Role};

const MAX_HEAD_BYTES: u64 = 16 << 10;
const MAX_HEADERS: usize = 64;
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
/// What Chrome's own tools send as their origin. A web page cannot.
const DEVTOOLS_ORIGIN: &str = "devtools://devtools";

pub(super) type Client = WebSocket<TcpStream>;

pub(super) struct Target {
    address: SocketAddr,
    /// It is random, so only a program that can read the list can connect.
    id: String,
    title: String,
    url: String,
}

impl Target {
    pub(super) fn new(address: SocketAddr, title: &str, url: String) -> io::Result<Self> {
        let id = format!("{:016x}{:016x}", getrandom::u64()?, getrandom::u64()?);
        Ok(Self { address, id, title: title.into(), url })
    }

    pub(super) fn socket_url(&self) -> String {
        format!("ws://{}/{}", self.address, self.id)
    }

    fn listing(&self) -> Value {
        let Self { address, id, title, url } = self;
        let tools = format!("{DEVTOOLS_ORIGIN}/bundled/js_app.html?v8only=true");
        json!([{
            "description": "Argus on Hermes",
            "devtoolsFrontendUrl": format!("{tools}&ws={address}/{id}"),
            "id": id,
            "title": title,
            "type": "node",
            "url": url,
            "webSocketDebuggerUrl": self.socket_url(),
        }])
    }
}

/// Answers requests for as long as the process lives, and gives each debugger that connects.
pub(super) fn serve(listener: TcpListener, target: Target) -> mpsc::Receiver<Client> {
    let (sender, receiver) = mpsc::channel();
    let target = Arc::new(target);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let (sender, target) = (sender.clone(), Arc::clone(&target));
            // Browsers open connections that they never use, so each gets a thread.
            thread::spawn(move || {
                if let Ok(Some(client)) = answer(stream, &target) {
                    sender.send(client).ok();
                }
            });
        }
    });
    receiver
}

fn answer(mut stream: TcpStream, target: &Target) -> io::Result<Option<Client>> {
    let head = read_head(&stream)?;
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(head.as_bytes()).map_err(io::Error::other)?;
    let header = |name: &str| {
        let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
        found.map(|header| String::from_utf8_lossy(header.value))
    };
    let path = request.path.unwrap_or_default().split('?').next().unwrap_or_default();

    // A page can make its own name lead here, and the browser then sends that name.
    let is_local = header("Host").is_some_and(|host| is_loopback_name(&host));
    let is_from_page = header("Origin").is_some_and(|origin| origin != DEVTOOLS_ORIGIN);
    let (status, body) = match (path, header("Sec-WebSocket-Key")) {
        _ if !is_local || is_from_page => ("403 Forbidden", json!("Only local tools may connect.")),
        ("/json" | "/json/list", _) => ("200 OK", target.listing()),
        ("/json/version", _) => {
            let browser = concat!("Argus/", env!("CARGO_PKG_VERSION"));
            ("200 OK", json!({ "Browser": browser, "Protocol-Version": "1.1" }))
        }
        (_, Some(key)) if path.strip_prefix('/') == Some(&target.id) => {
            let accept = derive_accept_key(key.as_bytes());
            let upgrade = "Upgrade: websocket\r\nConnection: Upgrade";
            let head = format!(
                "HTTP/1.1 101 Switching Protocols\r\n{upgrade}\r\nSec-WebSocket-Accept: {accept}\r\n\r\n"
            );
            stream.write_all(head.as_bytes())?;
            stream.set_nodelay(true)?;
            return Ok(Some(WebSocket::from_raw_socket(stream, Role::Server, None)));
        }
        _ => ("404 Not Found", json!("See /json/list.")),
    };
    let body = body.to_string();
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: application/json; charset=UTF-8\r\n\
         Content-Length: {}\r\nConnection: close\r\n\r\n{body}",
        body.len()
    );
    stream.write_all(response.as_bytes())?;
    Ok(None)
}

/// A client sends nothing more until it has the answer, so the buffer takes no more than this.
fn read_head(stream: &TcpStream) -> io::Result<String> {
    stream.set_read_timeout(Some(HEAD_TIMEOUT))?;
    let mut reader = BufReader::new(stream.take(MAX_HEAD_BYTES));
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        if reader.read_line(&mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    Ok(head)
}

fn is_loopback_name(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => host,
    };
    ["localhost", "127.0.0.1", "[::1]"].iter().any(|local| name.eq_ignore_ascii_case(local))
}
