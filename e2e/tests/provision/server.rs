//! An HTTP server on loopback that can misbehave.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    sync::{Arc, Mutex},
    thread,
};

#[derive(Clone)]
pub(crate) enum Reply {
    Body(Vec<u8>),
    Status(u16),
    /// Promises the whole body, sends half, and hangs up.
    CutOff(Vec<u8>),
    /// Sends half, and waits for the client to go away.
    Stall(Vec<u8>),
}

#[derive(Default)]
struct State {
    replies: HashMap<String, Reply>,
    requests: Vec<String>,
}

pub(crate) struct Server {
    pub(crate) address: String,
    state: Arc<Mutex<State>>,
}

impl Server {
    pub(crate) fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Self { address: listener.local_addr().unwrap().to_string(), state: Arc::default() };
        let state = server.state.clone();
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let state = state.clone();
                thread::spawn(move || answer(&stream, &state));
            }
        });
        server
    }

    /// Returns the path's URL.
    pub(crate) fn serve(&self, path: &str, reply: Reply) -> String {
        self.state.lock().unwrap().replies.insert(path.into(), reply);
        format!("http://{}{path}", self.address)
    }

    /// The head of each request for `path`.
    pub(crate) fn requests(&self, path: &str) -> Vec<String> {
        let requests = self.state.lock().unwrap().requests.clone();
        requests.into_iter().filter(|head| head.split(' ').nth(1) == Some(path)).collect()
    }
}

fn answer(mut stream: &TcpStream, state: &Mutex<State>) {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok);
    let head = lines.by_ref().take_while(|line| !line.is_empty()).collect::<Vec<_>>().join("\n");
    let reply = {
        let mut state = state.lock().unwrap();
        state.requests.push(head.clone());
        let path = head.split(' ').nth(1).unwrap_or_default();
        state.replies.get(path).cloned().unwrap_or(Reply::Status(404))
    };
    let (status, body, sent) = match &reply {
        Reply::Body(body) => (200, body.as_slice(), body.len()),
        Reply::Status(status) => (*status, &[][..], 0),
        Reply::CutOff(body) | Reply::Stall(body) => (200, body.as_slice(), body.len() / 2),
    };
    let head = format!(
        "HTTP/1.1 {status} X\r\nContent-Length: {}\r\nConnection: close\r\n\r\n",
        body.len()
    );
    stream.write_all(&[head.as_bytes(), &body[..sent]].concat()).ok();
    if matches!(reply, Reply::Stall(_)) {
        lines.next();
    }
}
