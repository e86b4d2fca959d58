//! The `argus-bundle` binary.

use std::process::ExitCode;

use argus_bundle::cli::{Cli, run};
use argus_core::exit::Exit;
use argus_files::Store;
use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[expect(clippy::print_stderr, reason = "this is where errors reach the user")]
fn main() -> ExitCode {
    match run(Cli::parse(), &Store::disabled()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            Exit::Error.into()
        }
    }
}
