//! Runs each file in a fork of a process that has already run the setup files.
//!
//! A parent starts with the epilogue of the first file that needs it, and notes whatever the setup
//! files learn of that file. A child checks those notes against its own file. If one differs, the
//! child says so, and the file goes to another parent or to a new one.

use std::{
    collections::HashMap,
    io,
    os::{fd::AsFd, unix::process::ExitStatusExt},
    process::ExitStatus,
    sync::Mutex,
    thread::{self, ThreadId},
    time::{Duration, Instant},
};

use argus_core::{nonce::Nonce, options::Limits, transcript::is_unshared};

use crate::{
    epilogue::Epilogue,
    host::{Channel, Extra, Host},
    process::{Conditions, Ending, Output, Process},
};

/// Files fall into a few kinds by what their setup files see. Each parent that is tried costs a fork.
const PARENTS_PER_THREAD: usize = 3;

/// A parent has one child at a time, and dies with the thread that started it. So each thread has
/// its own, the last that it used first.
#[derive(Default)]
pub(crate) struct Parents(Mutex<HashMap<ThreadId, Vec<Parent>>>);

struct Parent {
    process: Process,
    channel: Channel,
    settings: String,
    limits: Limits,
    /// What the setup files printed and how long they took. Both count for every child.
    printed: [String; 2],
    setup_time: Duration,
}

impl Parents {
    pub(crate) fn run(
        &self,
        host: &Host,
        conditions: Conditions<'_>,
        epilogue: &Epilogue<'_>,
        nonce: Nonce,
    ) -> io::Result<Output> {
        let thread = thread::current().id();
        let mut parents = self.0.lock().unwrap().remove(&thread).unwrap_or_default();
        parents.retain(|it| it.settings == epilogue.settings && it.limits == conditions.limits);
        let output = run_on_any(&mut parents, host, conditions, epilogue, nonce);
        self.0.lock().unwrap().insert(thread, parents);
        output
    }
}

fn run_on_any(
    parents: &mut Vec<Parent>,
    host: &Host,
    conditions: Conditions<'_>,
    epilogue: &Epilogue<'_>,
    nonce: Nonce,
) -> io::Result<Output> {
    for index in 0..parents.len() {
        let (output, parent) = parents.remove(index).run(conditions, epilogue, nonce)?;
        let Some(parent) = parent else { return Ok(output) };
        if !is_unshared(&output.stdout) {
            parents.insert(0, parent);
            return Ok(output);
        }
        parents.insert(index, parent);
    }
    parents.truncate(PARENTS_PER_THREAD - 1);
    let (output, parent) = match Parent::start(host, conditions, epilogue)? {
        Ok(parent) => parent.run(conditions, epilogue, nonce)?,
        Err(output) => (output, None),
    };
    parents.splice(..0, parent);
    Ok(output)
}

impl Parent {
    /// The inner error is the output of a VM that did not get through the setup files.
    fn start(
        host: &Host,
        conditions: Conditions<'_>,
        epilogue: &Epilogue<'_>,
    ) -> io::Result<Result<Self, Output>> {
        let started = Instant::now();
        let (process, channel) = host.start(conditions, Extra::Forks)?;
        channel.send(&epilogue.parts());
        let mut parent = Self {
            process,
            channel,
            settings: epilogue.settings.clone(),
            limits: conditions.limits,
            printed: Default::default(),
            setup_time: Duration::ZERO,
        };
        if let Err(ending) = parent.next_message(conditions)? {
            return Ok(Err(parent.output(ending)));
        }
        parent.printed = parent.process.take_output();
        parent.setup_time = started.elapsed();
        Ok(Ok(parent))
    }

    /// Gives the parent back only if its child ended well.
    fn run(
        mut self,
        conditions: Conditions<'_>,
        epilogue: &Epilogue<'_>,
        nonce: Nonce,
    ) -> io::Result<(Output, Option<Self>)> {
        self.channel.send(&[&nonce.to_string(), &epilogue.file_data, &epilogue.code]);
        let (ending, is_sound) = match self.next_message(conditions)? {
            Ok(status) => {
                let status = ExitStatus::from_raw(status.parse().map_err(io::Error::other)?);
                (Ending::Exited(status), status.success())
            }
            Err(ending) => (ending, false),
        };
        Ok((self.output(ending), is_sound.then_some(self)))
    }

    /// The inner error says why no message came.
    fn next_message(&mut self, conditions: Conditions<'_>) -> io::Result<Result<String, Ending>> {
        let wall_clock = self.limits.wall_clock.saturating_sub(self.setup_time);
        let limits = Limits { wall_clock, ..self.limits };
        let socket = self.channel.0.as_fd();
        if let Some(ending) = self.process.wait(Some(socket), limits, conditions.cancel)? {
            return Ok(Err(ending));
        }
        if let Some(message) = self.channel.receive() {
            return Ok(Ok(message));
        }
        let ending = self.process.wait(None, limits, conditions.cancel)?;
        Ok(Err(ending.expect("there is no socket")))
    }

    fn output(&mut self, ending: Ending) -> Output {
        let [stdout, stderr] = self.process.take_output();
        let [setup_stdout, setup_stderr] = self.printed.clone();
        Output { ending, stdout: setup_stdout + &stdout, stderr: setup_stderr + &stderr }
    }
}
