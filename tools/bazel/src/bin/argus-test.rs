//! `argus-test`: run-one and aggregate in one process, under a build system's test contract.

use std::{io::Write, process::ExitCode};

use argus_bazel::test_action::{Args, run};
use argus_core::exit::Exit;
use clap::Parser;

fn main() -> ExitCode {
    let args = Args::parse();
    match run(&args.contract, &args) {
        Ok(exit) => exit.into(),
        Err(error) => {
            writeln!(std::io::stderr(), "argus-test: {error}").ok();
            Exit::Error.into()
        }
    }
}
