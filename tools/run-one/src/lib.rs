//! Runs one test program on Hermes and gives its result.

mod args;
mod child;
pub mod cli;
mod dialogue;
mod error;
mod host;
mod inspector;
mod parents;
mod process;
mod profile;
mod quoting;
mod remap;
mod runner;
mod seal;
mod sealed;
mod segments;
mod shell;
mod signals;
mod snapshots;
mod time_zone;
mod verdict;

pub use args::{RunArgs, TrialArgs, random_seed};
pub use argus_core::ports::{Cancel, Job};
pub use cli::identify_vm;
pub use inspector::{DEFAULT_PORT, Inspector, InspectorError};
pub use quoting::shell_line;
pub use runner::{Extra, Measurements, Runner};
pub use seal::SealError;
pub use sealed::AnswerArgs;
pub use signals::cancel_on_signals;
