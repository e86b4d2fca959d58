//! `argus-test`: run-one and aggregate in one process, under a build system's test contract.

mod action;
mod args;
mod snapshots;

use std::{io::Write, process::ExitCode};

use argus_core::exit::Exit;

fn main() -> ExitCode {
    let args = args::Args::from_command_line().unwrap_or_else(|error| error.exit());
    match action::run(&args) {
        Ok(exit) => exit.into(),
        Err(error) => {
            writeln!(std::io::stderr(), "argus-test: {error}").ok();
            Exit::Error.into()
        }
    }
}
