use std::{error::Error, io::Write, process::ExitCode};

use argus_core::exit::Exit;
use argus_run_one::{cancel_on_signals, cli::Cli};
use clap::Parser;

fn main() -> ExitCode {
    match run(&Cli::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            // With stderr closed, the exit code is all that is left to say it.
            let _ = writeln!(std::io::stderr(), "argus-run-one: {error}");
            Exit::Error.into()
        }
    }
}

fn run(cli: &Cli) -> Result<(), Box<dyn Error>> {
    let cancel = cancel_on_signals()?;
    let result = cli.inputs.run(&cli.run.options(), cli.run.limits(), cli.run.trials, &cancel)?;
    if cancel.is_cancelled() {
        return Err("interrupted".into());
    }
    Ok(argus_files::write_format(&cli.output, &result)?)
}
