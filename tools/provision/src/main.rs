use std::process::ExitCode;

use argus_provision::ProvisionArgs;
use clap::Parser;

/// Finds, downloads or builds the Hermes that a project pins, and fetches the runtime packages.
#[derive(Parser)]
#[command(name = "argus-provision", version)]
struct Cli {
    #[command(flatten)]
    args: ProvisionArgs,
}

fn main() -> ExitCode {
    Cli::parse().args.run().into()
}
