//! The `argus-bundle` binary.

use std::{env, error::Error, io, path::Path, process::ExitCode};

use argus_bazel::{
    ActionError, ActionInputs,
    actions::{Cli, run},
    worker,
};
use argus_core::exit::Exit;
use argus_files::Store;
use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[expect(clippy::print_stderr, reason = "this is where errors and warnings reach the user")]
fn main() -> ExitCode {
    match start() {
        Ok(warnings) => {
            eprint!("{warnings}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            if let Some(&ActionError::Reported(exit)) = error.downcast_ref() {
                return exit.into();
            }
            eprintln!("error: {error}");
            Exit::Error.into()
        }
    }
}

fn start() -> Result<String, Box<dyn Error>> {
    let with_name = |arguments| [vec!["argus-bundle".to_owned()], arguments].concat();
    let first = env::args_os().nth(1).unwrap_or_default();
    if first == "--persistent_worker" {
        let store = Store::in_memory();
        worker::serve(io::stdin().lock(), io::stdout(), |arguments, inputs| {
            let cli = Cli::try_parse_from(with_name(arguments)).map_err(|it| it.to_string())?;
            run(cli, &store, inputs).map_err(|error| format!("error: {error}\n"))
        })?;
        return Ok(String::new());
    }
    // Bazel gives a worker's one-shot form its arguments in a file, one a line.
    let cli = match first.to_str().and_then(|first| first.strip_prefix('@')) {
        Some(file) if env::args_os().len() == 2 => {
            let text = argus_files::read_text(Path::new(file))?;
            Cli::parse_from(with_name(text.lines().map(String::from).collect()))
        }
        _ => Cli::parse(),
    };
    Ok(run(cli, &Store::disabled(), &ActionInputs::default())?)
}
