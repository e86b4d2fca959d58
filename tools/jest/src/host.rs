//! The Node process that runs `node/host.cjs`, and the conversation with it.
//!
//! Messages are lines of JSON on a socket of their own, so nothing that a test prints is one.

use std::{
    collections::VecDeque,
    fs,
    io::{self, BufRead, BufReader, Read, Write},
    net::Shutdown,
    os::{
        fd::OwnedFd,
        unix::{net::UnixStream, process::CommandExt},
    },
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::{Duration, Instant},
};

use argus_core::{
    ports::{Cancel, Reporter},
    result::FileResult,
};
use nix::{
    sys::signal::{Signal, killpg},
    unistd::Pid,
};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{error::JestError, invocation::Invocation};

const SCRIPTS: [(&str, &str); 9] = [
    ("coverage.cjs", include_str!("../node/coverage.cjs")),
    ("failures.cjs", include_str!("../node/failures.cjs")),
    ("hooks.cjs", include_str!("../node/hooks.cjs")),
    ("host.cjs", include_str!("../node/host.cjs")),
    ("project.cjs", include_str!("../node/project.cjs")),
    ("reporters.cjs", include_str!("../node/reporters.cjs")),
    ("results.cjs", include_str!("../node/results.cjs")),
    ("run.cjs", include_str!("../node/run.cjs")),
    ("test-results.cjs", include_str!("../node/test-results.cjs")),
];

/// The standard library passes on three descriptors, so the shell moves the socket to a fourth.
const LAUNCHER: &str = r#"exec node "$0" 3<&0 </dev/null"#;
const CANCEL_CHECK: Duration = Duration::from_millis(50);
/// How long Node gets for each step of winding down, such as `globalTeardown` in a cancelled run.
const GRACE: Duration = Duration::from_secs(5);
/// How much of its output explains a Node that died.
const LINES_KEPT: usize = 30;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Message {
    /// Something that happened on the way to the answer.
    Event(Value),
    Answer(Value),
    Error(String),
}

enum Received {
    Message(String),
    Output(String),
    /// The socket has closed.
    End,
}

/// What the caller of [`Host::next`] has to deal with.
pub(crate) enum Step {
    Event(Value),
    Answer(Value),
    /// Nothing came for a moment.
    Idle,
}

/// Where the text that Node prints goes.
pub(crate) enum Output {
    /// Line by line, to the reporter that each call is given.
    Forwarded,
    /// Untouched, to `stdout` and to Argus's own stderr.
    Shown { stdout: OwnedFd },
}

/// For a call during which there is no report to print to.
pub(crate) struct Unheard;

impl Reporter for Unheard {
    fn file_started(&mut self, _: usize, _: &str) {}
    fn file_finished(&mut self, _: usize, _: FileResult) {}
    fn printed(&mut self, _: &str) {}
}

pub(crate) struct Host {
    child: Child,
    socket: UnixStream,
    received: Receiver<Received>,
    last_lines: VecDeque<String>,
    has_died: bool,
    /// When the current question was first seen to be cancelled.
    cancelled_at: Option<Instant>,
    _scripts: TempDir,
}

impl Host {
    pub(crate) fn start(invocation: &Invocation, output: Output) -> Result<Self, JestError> {
        let scripts = tempfile::tempdir()?;
        for (name, source) in SCRIPTS {
            fs::write(scripts.path().join(name), source)?;
        }
        let (socket, their_socket) = UnixStream::pair()?;
        let (sender, received) = mpsc::channel();
        let (stdout, stderr): (Stdio, Stdio) = match output {
            Output::Shown { stdout } => (stdout.into(), Stdio::inherit()),
            Output::Forwarded => {
                let (reader, writer) = io::pipe()?;
                let sender = sender.clone();
                thread::spawn(move || forward_lines(reader, &sender, Received::Output));
                (writer.try_clone()?.into(), writer.into())
            }
        };
        // In a group of its own, Node outlives Ctrl-C for long enough to run `globalTeardown`.
        let child = Command::new("/bin/sh")
            .args(["-c", LAUNCHER])
            .arg(scripts.path().join("host.cjs"))
            .current_dir(&invocation.cwd)
            .process_group(0)
            .stdin(OwnedFd::from(their_socket))
            .stdout(stdout)
            .stderr(stderr)
            .spawn()?;

        let messages = socket.try_clone()?;
        thread::spawn(move || {
            forward_lines(messages, &sender, Received::Message);
            sender.send(Received::End).ok();
        });
        let mut host = Self {
            child,
            socket,
            received,
            last_lines: VecDeque::new(),
            has_died: false,
            cancelled_at: None,
            _scripts: scripts,
        };
        host.send(&json!(invocation));
        Ok(host)
    }

    pub(crate) fn send(&mut self, message: &Value) {
        // If Node is gone, reading says more about why than this error would.
        self.socket.write_all(format!("{message}\n").as_bytes()).ok();
    }

    /// For a question that has no events.
    pub(crate) fn ask(
        &mut self,
        question: &Value,
        cancel: &Cancel,
        reporter: &mut dyn Reporter,
    ) -> Result<Value, JestError> {
        self.send(question);
        loop {
            if let Step::Answer(answer) = self.next(cancel, reporter)? {
                return Ok(answer);
            }
        }
    }

    /// Waits a moment for Node's next message, and hands what it prints to `reporter`.
    pub(crate) fn next(
        &mut self,
        cancel: &Cancel,
        reporter: &mut dyn Reporter,
    ) -> Result<Step, JestError> {
        if self.has_died {
            return Err(JestError::Died(self.last_lines.make_contiguous().join("\n")));
        }
        if cancel.is_cancelled()
            && self.cancelled_at.get_or_insert_with(Instant::now).elapsed() > GRACE
        {
            self.kill();
            return Err(JestError::Interrupted);
        }
        match self.received.recv_timeout(CANCEL_CHECK) {
            Ok(Received::Message(line)) => {
                return match serde_json::from_str(&line)? {
                    Message::Event(event) => Ok(Step::Event(event)),
                    Message::Error(reason) => Err(JestError::Failed(reason)),
                    Message::Answer(answer) => {
                        self.cancelled_at = None;
                        Ok(Step::Answer(answer))
                    }
                };
            }
            Ok(Received::Output(line)) => self.show(line, reporter),
            Ok(Received::End) | Err(RecvTimeoutError::Disconnected) => self.close(reporter),
            Err(RecvTimeoutError::Timeout) => {}
        }
        Ok(Step::Idle)
    }

    /// Waits, within a limit, for the work that the project's code began and did not await.
    pub(crate) fn let_finish(&mut self) {
        self.send(&json!({ "tell": "leave" }));
        let cancel = Cancel::default();
        cancel.cancel();
        while self.next(&cancel, &mut Unheard).is_ok() {}
    }

    /// Ends the process, and shows the last of its output.
    pub(crate) fn close(&mut self, reporter: &mut dyn Reporter) {
        self.kill();
        // A detached process that the project started may hold the pipe open, hence the limit.
        while let Ok(received) = self.received.recv_timeout(CANCEL_CHECK * 4) {
            if let Received::Output(line) = received {
                self.show(line, reporter);
            }
        }
    }

    fn show(&mut self, line: String, reporter: &mut dyn Reporter) {
        reporter.printed(&line);
        if self.last_lines.len() == LINES_KEPT {
            self.last_lines.pop_front();
        }
        self.last_lines.push_back(line);
    }

    /// Jest's workers are in the group too.
    fn kill(&mut self) {
        if !self.has_died {
            self.has_died = true;
            killpg(Pid::from_raw(self.child.id().cast_signed()), Signal::SIGKILL).ok();
            self.child.wait().ok();
            self.socket.shutdown(Shutdown::Both).ok();
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.kill();
    }
}

fn forward_lines(stream: impl Read, sender: &Sender<Received>, wrap: fn(String) -> Received) {
    for line in BufReader::new(stream).split(b'\n').map_while(Result::ok) {
        if sender.send(wrap(String::from_utf8_lossy(&line).into_owned())).is_err() {
            return;
        }
    }
}
