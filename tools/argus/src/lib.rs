//! The `argus` command: the composition root that runs Jest tests on Hermes.

mod apps;
mod args;
mod bazel;
mod check;
mod choices;
mod commands;
mod compare;
mod decisions;
mod doctor;
mod environment;
mod error;
mod execute;
mod explain;
mod history;
mod init;
mod inputs;
mod jest;
mod json_text;
mod launch_config;
mod measurements;
mod node_tests;
mod obsolete_files;
mod output;
mod pool;
mod reports;
mod result_cache;
mod runners;
mod selection;
mod setup;
mod signals;
mod snapshots;
mod suite;
mod test_run;
mod watch;

use std::{ffi::OsString, panic, process::ExitCode};

use argus_core::exit::Exit;

/// Runs a whole command line, the program's name included.
pub fn run(words: Vec<OsString>) -> ExitCode {
    // A panic has printed its message by now, and must exit 2 like any other lack of a verdict.
    let outcome = panic::catch_unwind(|| args::parse(words).and_then(commands::dispatch));
    let exit = outcome.unwrap_or(Ok(Exit::Error.into())).unwrap_or_else(|error| {
        output::complain(&error);
        Exit::Error.into()
    });
    signals::die_of_the_one_received();
    exit
}
